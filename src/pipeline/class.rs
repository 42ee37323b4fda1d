//! Weaving one class file, and working out where its results belong.

use serde::{Deserialize, Serialize};

use super::Run;
use super::placement::unversioned;
use crate::classfile::mutf8;
use crate::jvm::Answer;
use crate::store::split_path;
use crate::weave::{Change, ClassOrigin, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    Unchanged,
    Rewritten,
    Removed,
}

/// All that weaving a class gave, but for the bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassResult {
    pub fate: Fate,
    pub is_unreadable: bool,
    /// What precedes the class's name in its path.
    root: String,
    /// The new path of a renamed class.
    pub moved: Option<String>,
    /// The paths of new classes.
    pub generated: Vec<String>,
    pub tally: Tally,
}

impl ClassResult {
    /// The root of the classes that this one is loaded with, if it calls the runtime.
    pub fn needs_runtime_at(&self) -> Option<&str> {
        (self.tally.needs_runtime && self.fate != Fate::Removed).then(|| unversioned(&self.root))
    }

    pub fn changes_archive(&self) -> bool {
        self.fate != Fate::Unchanged || !self.generated.is_empty()
    }
}

pub struct ClassOutput {
    pub verdict: ClassResult,
    pub rewritten: Option<Vec<u8>>,
    /// In the order of the verdict's paths.
    pub generated: Vec<Vec<u8>>,
    pub answers: Vec<Answer>,
}

impl Run<'_> {
    pub(super) fn weave(&self, bytes: &[u8], source: ClassOrigin<'_>) -> ClassOutput {
        let lookup = self.hierarchy.lookup_from(source.entry_path);
        let outcome = self.weaver.weave(bytes, source, &lookup);
        let root = root_of(source.entry_path, &mutf8::text(&outcome.name)).to_owned();
        let path_of = |name: &[u8]| format!("{root}{}.class", mutf8::text(name));
        let moved = outcome.renamed.as_deref().map(path_of).filter(|path| path != source.entry_path);
        let (paths, generated) = outcome.generated.into_iter().map(|(name, bytes)| (path_of(&name), bytes)).unzip();
        let (fate, rewritten) = match outcome.change {
            Change::Rewritten(new) if new != bytes => (Fate::Rewritten, Some(new)),
            Change::Rewritten(_) | Change::Unchanged => (Fate::Unchanged, None),
            Change::Removed => (Fate::Removed, None),
        };
        let is_unreadable = outcome.name.is_empty();
        let verdict = ClassResult { fate, is_unreadable, root, moved, generated: paths, tally: outcome.tally };
        ClassOutput { verdict, rewritten, generated, answers: lookup.into_answers() }
    }
}

/// A class that is not at the path its name gives is taken to belong to the top.
fn root_of<'p>(path: &'p str, name: &str) -> &'p str {
    let root = path.strip_suffix(".class").and_then(|path| path.strip_suffix(name));
    root.filter(|root| split_path(root).1.is_empty()).unwrap_or_default()
}
