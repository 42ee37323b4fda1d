//! `classweave describe`: what a build tool has to know of the rules before it plans a run.

use std::collections::BTreeSet;

use super::options::RuleArgs;
use super::{Console, Status};
use crate::Result;
use crate::rules::{self, RuleSet};
use crate::weave::Weaver;

pub fn execute(args: RuleArgs, console: &Console) -> Result<Status> {
    let RuleSet { rules, run: table, files, .. } = rules::load(&args.rules)?;
    let weaver = Weaver::new(rules, &args.weave_options(&table));
    let actions = || weaver.rules().iter().flat_map(|rule| &rule.actions);

    let mut lines: BTreeSet<_> = files.iter().map(|file| format!("file {}\n", file.display())).collect();
    lines.extend(actions().map(|action| format!("action {}\n", action.name())));
    if actions().any(|action| action.inserts_code()) {
        lines.insert("needs runtime\n".to_owned());
    }
    console.print(String::from_iter(lines))?;
    Ok(Status::Done)
}
