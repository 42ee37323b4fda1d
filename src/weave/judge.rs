//! Judges each rule by its number of matches over the whole run.

use super::{Note, Rule, Severity, Tally, Undecided, Weaver};

impl Weaver {
    /// One note for each rule and each missing class that leaves its matches open.
    pub fn undecided(&self, total: &Tally) -> Vec<Note> {
        let note = |Undecided { rule, missing, first, count }: &Undecided| {
            let others = if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            let reason = format!(
                "this class is not among the inputs or on the class path, so the rule cannot tell whether it matches \
                 {first}{others}; add it to the class path"
            );
            Note { severity: self.rules()[*rule].failure(), target: missing.clone(), rule: Some(*rule), reason }
        };
        total.undecided.iter().map(note).collect()
    }

    /// For a part of a program, whose matches are judged with those of the other parts. Those would go on using the old
    /// name of a class that is renamed here.
    pub fn judge_part(&self, total: &Tally) -> Vec<Note> {
        let reason = "this rule renames a class, but only a part of the program is woven in this run, so the other \
            parts would keep using the old name";
        let renaming =
            total.matches.iter().map(|&(rule, _)| rule).filter(|&rule| self.rules()[rule].renaming().is_some());
        renaming
            .map(|rule| Note {
                severity: Severity::Error,
                target: String::new(),
                rule: Some(rule),
                reason: reason.into(),
            })
            .collect()
    }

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
                    (Severity::Error, "it matches nothing in the inputs".to_owned())
                }
                (0, None) if !rule.optional => {
                    let sought = rule.actions.iter().find_map(|action| action.sought_content());
                    let holding = sought.map(|sought| format!(" that contains {sought}")).unwrap_or_default();
                    (
                        Severity::Error,
                        format!("it matches nothing{holding}; if that is expected, add `optional = true`"),
                    )
                }
                _ => return None,
            };
            Some(Note { severity, target: String::new(), rule: Some(number), reason })
        };
        self.rules().iter().enumerate().filter_map(judge).collect()
    }
}
