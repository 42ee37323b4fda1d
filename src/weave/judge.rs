//! Judges each rule by its number of matches over the whole run.

use super::{Note, Rule, Severity, Tally, Weaver};

impl Weaver {
    /// The notes on rules whose number of matches over the whole run, in `total`, is not what they should have.
    pub fn judge(&self, total: &Tally) -> Vec<Note> {
        let judge = |(number, rule): (usize, &Rule)| {
            let (severity, reason) = match (total.matches_of(number), rule.expect) {
                (found, Some(expected)) if found != expected => {
                    (Severity::Error, format!("`expect` is {expected}, but it matches {found}"))
                }
                (0, None) if !rule.actions.iter().any(|action| action.needs_matches()) => return None,
                (0, None) if !rule.optional && rule.only_observes() => {
                    (Severity::Warning, "it matches nothing".to_owned())
                }
                (0, None) if !rule.optional && rule.query.is_from_access_file() => {
                    (Severity::Error, "it names nothing among the inputs".to_owned())
                }
                (0, None) if !rule.optional => {
                    (Severity::Error, "it matches nothing; if that is expected, add `optional = true`".to_owned())
                }
                _ => return None,
            };
            Some(Note { severity, target: String::new(), rule: Some(number), reason })
        };
        self.rules().iter().enumerate().filter_map(judge).collect()
    }
}
