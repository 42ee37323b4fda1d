//! What is wrong with each rule as a whole, once all its matches are counted.

use std::path::PathBuf;

use super::hint::add_hints;
use crate::jvm::Hierarchy;
use crate::select::Misspelt;
use crate::weave::{Note, Reshaping, Rule, Severity, Tally, Weaver};

/// The notes on rules with the wrong number of matches in `total`, or with names that can match nothing.
pub fn verdicts(weaver: &Weaver, total: &Tally, inputs: &[PathBuf], hierarchy: &Hierarchy<'_>) -> Vec<Note> {
    let (mut notes, mut with_help) = (weaver.judge(total), Vec::new());
    for (number, rule) in weaver.rules().iter().enumerate().filter(|(_, rule)| names_must_exist(rule)) {
        let has_matched = total.matches_of(number) > 0;
        let needs_matches = rule.actions.iter().any(|action| action.needs_matches());
        if needs_matches && !has_matched {
            continue;
        }
        let note = |severity, why| {
            let reason = format!("{why}\n  help: if that is expected, add `optional = true`");
            Note { severity, target: String::new(), rule: Some(number), reason }
        };
        // The run has reported a class that cannot be read.
        for misspelt in rule.query.misspelt(has_matched, &hierarchy.lookup()).unwrap_or_default() {
            match misspelt {
                Misspelt::Member(why) if needs_matches => with_help.push(note(Severity::Warning, why)),
                Misspelt::Member(why) => with_help.push(note(Severity::Error, why)),
                // A list may name classes of other variants, or those that rules generate.
                Misspelt::Class(_) if needs_matches => {}
                Misspelt::Class(why) => notes.push(note(Severity::Warning, why)),
            }
        }
    }
    add_hints(&mut notes, weaver.rules(), total, inputs, hierarchy);
    notes.extend(with_help);
    notes
}

/// What a rule removes is no longer there when its output is woven again.
fn names_must_exist(rule: &Rule) -> bool {
    let removes_definitions = rule.reshapings().any(|it| matches!(it, Reshaping::Removal));
    !rule.optional && !removes_definitions && rule.actions.iter().any(|action| !action.observes())
}
