//! What is wrong with each rule as a whole, once all its matches are counted.

use std::path::PathBuf;

use super::hint::add_hints;
use super::slips::{Beyond, NameCheck};
use crate::jvm::Hierarchy;
use crate::weave::{Note, Tally, Weaver};

/// The notes on rules with the wrong number of matches in `total`, or with names that name nothing.
pub fn verdicts(
    weaver: &Weaver,
    total: &Tally,
    inputs: &[PathBuf],
    hierarchy: &Hierarchy<'_>,
    beyond: Beyond<'_>,
) -> Vec<Note> {
    let mut notes = weaver.judge(total);
    add_hints(&mut notes, weaver.rules(), total, inputs, hierarchy);
    notes.extend(NameCheck::new(weaver, total, inputs, hierarchy, beyond).run());
    notes
}
