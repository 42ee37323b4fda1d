//! `classweave describe`: what a build tool has to know of the rules before it plans a run.

use crate::error::one_line;
use crate::runtime::is_runtime_class;
use crate::weave::{Action, Weaver};
use std::collections::BTreeSet;

use super::options::RuleArgs;
use super::{Console, Status};
use crate::Result;
use crate::rules::{self, RuleSet};

pub fn execute(args: RuleArgs, console: &Console) -> Result<Status> {
    let RuleSet { rules, run: table, files, .. } = rules::load(&args.rules)?;
    let weaver = Weaver::new(rules, &args.weave_options(&table));
    let actions = || weaver.rules().iter().flat_map(|rule| &rule.actions);

    let mut lines: BTreeSet<_> = files.iter().map(|file| format!("file {}\n", file.display())).collect();
    lines.extend(actions().map(|action| format!("action {}\n", action.name())));
    let calls_runtime = |action: &dyn Action| {
        action.inserts_code()
            || action.callees().iter().any(|it| it.class.spellings().any(|name| is_runtime_class(&name)))
    };
    for rule in weaver.rules().iter().filter(|rule| rule.may_drop_classes()) {
        lines.insert(format!("drops-classes {}\n", one_line(&rule.to_string())));
    }
    if actions().any(|action| calls_runtime(&**action)) {
        lines.insert("needs runtime\n".to_owned());
    }
    console.print(String::from_iter(lines))?;
    Ok(Status::Done)
}
