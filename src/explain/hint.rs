//! Near names for a rule or selector that matches nothing.

use std::path::PathBuf;

use crate::classfile::ClassView;
use crate::jvm::Hierarchy;
use crate::select::{Hint, Query};
use crate::source::Subject;
use crate::store::{ClassFile, visit_classes};
use crate::weave::{Note, Rule, Tally};

/// The search reads the inputs again, so it serves only the first few rules.
const MAX_RULES: usize = 8;

/// Adds a guess at what was meant to the `verdicts` on rules that have no match in `total`.
pub(super) fn add_hints(
    verdicts: &mut [Note],
    rules: &[Rule],
    total: &Tally,
    inputs: &[PathBuf],
    hierarchy: &Hierarchy<'_>,
) {
    let unmatched =
        verdicts.iter_mut().filter_map(|note| Some((note.rule.filter(|&rule| total.matches_of(rule) == 0)?, note)));
    let (queries, notes): (Vec<_>, Vec<_>) =
        unmatched.take(MAX_RULES).map(|(rule, note)| (&rules[rule].query, note)).unzip();
    for (note, hint) in notes.into_iter().zip(hints(&queries, inputs, hierarchy)) {
        if let Some(hint) = hint {
            note.reason = format!("{}\n  help: {hint}", note.reason);
        }
    }
}

/// One guess for each query. What cannot be read gives none, since the run has reported it.
pub(super) fn hints(queries: &[&Query], inputs: &[PathBuf], hierarchy: &Hierarchy<'_>) -> Vec<Option<String>> {
    if queries.is_empty() {
        return Vec::new();
    }
    let is_wanted = |file: &ClassFile| queries.iter().any(|query| query.may_hint_at(&file.entry()));
    let by_class = visit_classes(inputs, is_wanted, |file, bytes| {
        let (Ok(class), lookup) = (ClassView::parse(bytes), hierarchy.lookup()) else { return Ok(Vec::new()) };
        let subject = Subject::new(&class, file.input_name(), &lookup);
        let near = queries.iter().enumerate().filter(|(_, query)| query.may_hint_at(&file.entry()));
        Ok(near
            .flat_map(|(number, query)| query.hints(&subject).into_iter().flatten().map(move |hint| (number, hint)))
            .collect())
    });
    let mut by_query = vec![Vec::new(); queries.len()];
    by_class.into_iter().flatten().flatten().for_each(|(number, hint)| by_query[number].push(hint));
    by_query.into_iter().map(Hint::summary).collect()
}
