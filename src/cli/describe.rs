//! `classweave describe`: what a build tool has to know of the rules before it plans a run.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};

use super::options::RuleArgs;
use super::{Console, Status};
use crate::Result;
use crate::classfile::mutf8;
use crate::error::one_line;
use crate::rules::RuleSet;
use crate::runtime::is_runtime_class;
use crate::weave::{Action, Reshaping, Weaver};

pub fn execute(args: RuleArgs, console: &Console) -> Result<Status> {
    let RuleSet { rules, run: table, files, .. } = args.load()?;
    let weaver = Weaver::new(rules, &args.weave_options(&table));

    let mut lines: BTreeSet<_> = files.iter().map(|file| format!("file {}\n", file.display())).collect();
    let actions = weaver.rules().iter().flat_map(|rule| &rule.actions);
    lines.extend(actions.map(|action| format!("action {}\n", action.name())));
    for action in weaver.rules().iter().flat_map(|rule| &rule.actions) {
        if let Some(Reshaping::Mixin(patch)) = action.reshaping() {
            lines.extend(patch.spellings().map(|name| format!("patch {}\n", one_line(&mutf8::text(&name)))));
        }
    }
    for rule in weaver.rules().iter().filter(|rule| rule.may_drop_classes()) {
        lines.insert(format!("drops-classes {}\n", one_line(&rule.to_string())));
    }
    if may_need_runtime(&weaver) {
        lines.insert("needs runtime\n".to_owned());
    }
    let text = String::from_iter(lines);
    // A build tool opens the paths, so it gets them as they are.
    if io::stdout().is_terminal() {
        console.print(text)?;
    } else {
        console.print_unescaped(text)?;
    }
    Ok(Status::Done)
}

pub fn may_need_runtime(weaver: &Weaver) -> bool {
    let calls_runtime = |action: &dyn Action| {
        action.inserts_code()
            || action.callees().iter().any(|it| it.class.spellings().any(|name| is_runtime_class(&name)))
    };
    weaver.rules().iter().flat_map(|rule| &rule.actions).any(|action| calls_runtime(&**action))
}
