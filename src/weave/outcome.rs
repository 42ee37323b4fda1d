//! What weaving did to a class, and what there is to say about it.

use std::collections::BTreeSet;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::verify::Unchecked;

/// The result of weaving one class.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The internal name that the input had; empty if it could not be read.
    pub name: Vec<u8>,
    pub change: Change,
    /// The class's new internal name.
    pub renamed: Option<Vec<u8>>,
    /// New classes, each with its internal name, to be placed beside this one.
    pub generated: Vec<(Vec<u8>, Vec<u8>)>,
    pub tally: Tally,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Change {
    #[default]
    Unchanged,
    Rewritten(Vec<u8>),
    Removed,
}

/// Counts and notes, for one class or summed over many.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The number and the match count of each rule that matched, in order of number.
    pub matches: Vec<(usize, u64)>,
    pub methods_changed: u64,
    /// Whether the code calls the runtime, from this run or an earlier one.
    pub needs_runtime: bool,
    /// The checks of `--verify` that missing classes prevented.
    pub unchecked: Unchecked,
    pub notes: Vec<Note>,
    /// One for each rule and missing class.
    pub undecided: Vec<Undecided>,
    pub sightings: BTreeSet<Sighting>,
    /// The rules that an earlier run has applied to these classes, where it used up their matches.
    pub woven_before: BTreeSet<usize>,
}

/// What a rule matches or not, depending on a class that cannot be found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undecided {
    pub rule: usize,
    pub missing: String,
    /// The first in the alphabet, as a selector.
    pub first: String,
    pub count: u64,
}

/// A name that has one of the words that a rule's action looks for, or nearly has it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sighting {
    pub rule: usize,
    pub word: String,
    /// The name, if it is only a slip away.
    pub near: Option<String>,
}

/// Something that the user should be told.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Note {
    pub severity: Severity,
    /// The class or member, as a selector; empty if the note is about a whole rule or file.
    pub target: String,
    /// The rule's number.
    pub rule: Option<usize>,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Severity {
    /// A wildcard reached a member that is left alone by design. It is in the report's `skipped`, and is no warning.
    LeftOut,
    /// An observing action could not be applied. It is in the report's `skipped`, and is a warning.
    Skipped,
    Warning,
    /// The run fails.
    Error,
}

impl Tally {
    pub fn matches_of(&self, rule: usize) -> u64 {
        self.matches.binary_search_by_key(&rule, |&(rule, _)| rule).map_or(0, |at| self.matches[at].1)
    }

    pub fn add_matches(&mut self, rule: usize, count: u64) {
        match self.matches.binary_search_by_key(&rule, |&(rule, _)| rule) {
            Ok(at) => self.matches[at].1 += count,
            Err(at) if count > 0 => self.matches.insert(at, (rule, count)),
            Err(_) => {}
        }
    }

    pub fn note(&mut self, severity: Severity, target: String, rule: Option<usize>, reason: impl Into<String>) {
        self.notes.push(Note { severity, target, rule, reason: reason.into() });
    }

    /// Two actions of one rule often stop at the same thing.
    pub(super) fn drop_repeated_notes(&mut self) {
        if self.notes.len() > 1 {
            let mut seen = HashSet::default();
            self.notes.retain(|note| seen.insert(note.clone()));
        }
    }

    pub(super) fn add_undecided(&mut self, more: &Undecided) {
        match self.undecided.binary_search_by(|known| (known.rule, &known.missing).cmp(&(more.rule, &more.missing))) {
            Ok(at) => {
                let known = &mut self.undecided[at];
                known.count += more.count;
                if more.first < known.first {
                    known.first.clone_from(&more.first);
                }
            }
            Err(at) => self.undecided.insert(at, more.clone()),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.matches.iter().for_each(|&(rule, count)| self.add_matches(rule, count));
        self.methods_changed += other.methods_changed;
        self.needs_runtime |= other.needs_runtime;
        self.unchecked.merge(&other.unchecked);
        self.notes.extend_from_slice(&other.notes);
        other.undecided.iter().for_each(|undecided| self.add_undecided(undecided));
        self.sightings.extend(other.sightings.iter().cloned());
        self.woven_before.extend(&other.woven_before);
    }
}
