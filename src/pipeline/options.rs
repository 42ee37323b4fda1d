//! What a run is told besides its rules.

use crate::store::Places;
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Clashes;
use crate::jvm::ClassPath;
use crate::rules::RuntimeChoice;

/// The inputs, the output, and how to get from one to the other.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Archives, class files and directories.
    pub inputs: Vec<PathBuf>,
    /// Archives, directories and files whose contents replace those of the inputs or are added to them.
    pub overlays: Vec<PathBuf>,
    /// Where the results of some inputs go, other than to the top of the output directory.
    pub places: Places,
    /// One archive if it has an archive's extension, and otherwise a directory. A check needs none, and then judges
    /// each input where it lies.
    pub output: Option<PathBuf>,
    /// What a merge does with resources that several inputs have.
    pub clashes: Clashes,
    /// Classes to consult and not to change.
    pub class_path: ClassPath,
    /// From 0 (stored) to 9, for changed entries. By default a fast level, and what was stored stays stored.
    pub compression: Option<u8>,
    /// By default the runtime is embedded in a single archive or a class tree, and is a jar beside several archives.
    pub runtime: Option<RuntimeChoice>,
    /// Without one, all work is done anew.
    pub cache_dir: Option<PathBuf>,
    /// Whether warnings fail the run.
    pub strict: bool,
    /// By default one per core.
    pub threads: Option<NonZeroUsize>,
    /// Files that are no part of the inputs even if they lie in an input directory.
    pub excluded: Vec<PathBuf>,
    /// Fails the run if more classes than this cannot be read, which while watching means that one is half written.
    pub most_unreadable: Option<u64>,
    /// The inputs are only a part of the program, so match counts are not judged.
    pub partial: bool,
    /// Other modules use the same rules, so a name is judged only if its package is here or on the class path.
    pub shared_rules: bool,
    /// What each rule in force, in order, matched in partial runs over the rest of the program.
    pub matches_elsewhere: Vec<u64>,
    /// The names of those runs' inputs.
    pub inputs_elsewhere: BTreeSet<String>,
    /// An archive output gets, and a check with no output reads, only the classes that a dexer takes. In an archive
    /// that is mirrored, the others are not woven.
    pub classes_only: bool,
}

impl Options {
    /// All that a run reads classes and resources from, and so must never write to.
    pub(crate) fn sources(&self) -> Vec<PathBuf> {
        [&self.inputs[..], &self.overlays].concat()
    }
}
