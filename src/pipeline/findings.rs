//! The counts and notes of a part of a run, which are cached with its output and summed at the end.

use crate::weave::{Note, Rule, Severity, Tally, Undecided};
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::class::{ClassResult, Fate};
use crate::store::Archive;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub seen: u64,
    pub changed: u64,
    pub unreadable: u64,
    /// None of a cached result's classes were worked on in the run that reads it.
    #[serde(skip)]
    pub transformed: u64,
    /// Its notes are kept in `notes` instead.
    pub tally: Tally,
    /// Each with the file or entry that it concerns.
    pub notes: Vec<(String, Note)>,
}

impl Findings {
    /// Adds what became of the class at `place`.
    pub fn count(&mut self, verdict: &ClassResult, place: impl Display) {
        self.changed += u64::from(verdict.fate != Fate::Unchanged);
        self.unreadable += u64::from(verdict.is_unreadable);
        self.tally.merge(&verdict.tally);
        self.notes.extend(self.tally.notes.drain(..).map(|note| (place.to_string(), note)));
    }

    pub fn warn(&mut self, place: impl Display, reason: impl Into<String>) {
        self.note(Severity::Warning, place, reason.into());
    }

    pub fn refuse(&mut self, place: impl Display, reason: String) {
        self.note(Severity::Error, place, reason);
    }

    /// Lists `place` among the skipped, with no warning.
    pub fn leave_out(&mut self, place: impl Display, reason: &str) {
        self.note(Severity::LeftOut, place, reason.to_owned());
    }

    /// For a library. Its user can change neither it nor a pack, so a probe of a pack that is skipped is no warning.
    pub fn quiet_packs(&mut self, rules: &[Rule]) {
        let is_of_pack = |rule: usize| rules[rule].is_from_pack() && rules[rule].only_observes();
        self.tally.undecided.retain(|undecided| !is_of_pack(undecided.rule));
        for (_, note) in &mut self.notes {
            if note.severity == Severity::Skipped && note.rule.is_some_and(is_of_pack) {
                note.severity = Severity::LeftOut;
            }
        }
    }

    /// For a program in which a class that is missing now will be missing when it runs, so that what needs it cannot load.
    pub fn leave_out_undecided(&mut self, place: &str) {
        for Undecided { rule, missing, first, count } in std::mem::take(&mut self.tally.undecided) {
            let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            let reason = format!(
                "this class is not in the Spring Boot jar, so {first}{others} cannot run, and the rule was not applied \
                 there"
            );
            self.notes.push((
                place.to_owned(),
                Note { severity: Severity::LeftOut, target: missing, rule: Some(rule), reason },
            ));
        }
    }

    pub fn warn_of_duplicates(&mut self, archive: &Archive) {
        for name in archive.duplicates() {
            let reason = "the archive has several entries of this name; only the last, which is the one that the JVM \
                loads, is kept";
            self.warn(format_args!("{}!{name}", archive.label()), reason);
        }
    }

    fn note(&mut self, severity: Severity, place: impl Display, reason: String) {
        self.notes.push((place.to_string(), Note { severity, target: String::new(), rule: None, reason }));
    }

    pub fn absorb(&mut self, other: &Self) {
        self.seen += other.seen;
        self.changed += other.changed;
        self.unreadable += other.unreadable;
        self.transformed += other.transformed;
        self.tally.merge(&other.tally);
        self.notes.extend_from_slice(&other.notes);
    }
}
