//! The per-class cache of one archive. It holds verdicts only: the bytes are taken from the previous output.

use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::class::ClassResult;
use crate::jvm::Answer;
use crate::store::{Digest, Packed, digest_of, digest_of_bytes};
use crate::weave::Severity;

#[derive(Default, Serialize, Deserialize)]
pub struct ClassCache {
    /// Each once, since many classes ask the same.
    pub answers: Vec<Answer>,
    classes: Vec<(Digest, CachedClass)>,
}

#[derive(Serialize, Deserialize)]
struct CachedClass {
    verdict: ClassResult,
    /// Positions in the table's `answers`.
    answers: Vec<usize>,
}

/// A class of this run, on its way into the new table.
pub struct NewResult {
    pub key: Digest,
    pub verdict: ClassResult,
    pub answers: Vec<Answer>,
}

pub struct Memo {
    old: HashMap<Digest, CachedClass>,
    /// Each with whether it still holds.
    old_answers: Vec<(Answer, OnceLock<bool>)>,
    new: Mutex<(ClassCache, HashMap<Answer, usize>)>,
}

impl Memo {
    pub fn new(old: ClassCache) -> Self {
        let old_answers = old.answers.into_iter().map(|answer| (answer, OnceLock::new())).collect();
        Self { old: old.classes.into_iter().collect(), old_answers, new: Mutex::default() }
    }

    /// The compressed bytes are hashed, which spares inflating a class that has not changed. `names` say where it is.
    pub fn key(packed: Packed<'_>, is_stored: bool, names: [&str; 3]) -> Digest {
        digest_of(&(digest_of_bytes(packed.data), is_stored, names))
    }

    /// What the last run found for this class, if every answer that it relied on still holds.
    pub fn get(&self, key: Digest, still_holds: impl Fn(&Answer) -> bool) -> Option<NewResult> {
        let remembered = self.old.get(&key)?;
        // An error may come of a question that got no answer.
        if remembered.verdict.tally.notes.iter().any(|note| note.severity == Severity::Error) {
            return None;
        }
        let answers = remembered.answers.iter().map(|&position| {
            let (answer, holds) = self.old_answers.get(position)?;
            holds.get_or_init(|| still_holds(answer)).then(|| answer.clone())
        });
        Some(NewResult { key, answers: answers.collect::<Option<_>>()?, verdict: remembered.verdict.clone() })
    }

    /// Makes the whole archive depend on answers that no class asked for.
    pub fn depend_on(&self, answers: Vec<Answer>) {
        let (table, positions) = &mut *self.new.lock().unwrap_or_else(PoisonError::into_inner);
        answers.into_iter().for_each(|answer| _ = position(table, positions, answer));
    }

    pub fn insert(&self, new_results: Vec<NewResult>) {
        let (table, positions) = &mut *self.new.lock().unwrap_or_else(PoisonError::into_inner);
        for NewResult { key, verdict, answers } in new_results {
            let answers = answers.into_iter().map(|answer| position(table, positions, answer)).collect();
            table.classes.push((key, CachedClass { verdict, answers }));
        }
    }

    /// `None` if no class was read or asked about.
    pub fn into_table(self) -> Option<ClassCache> {
        let (table, _) = self.new.into_inner().unwrap_or_else(PoisonError::into_inner);
        (!table.classes.is_empty() || !table.answers.is_empty()).then_some(table)
    }
}

/// Where `table` holds `answer`, which is added if it is new.
fn position(table: &mut ClassCache, positions: &mut HashMap<Answer, usize>, answer: Answer) -> usize {
    *positions.entry(answer).or_insert_with_key(|answer| {
        table.answers.push(answer.clone());
        table.answers.len() - 1
    })
}
