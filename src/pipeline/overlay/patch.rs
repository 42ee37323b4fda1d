//! The changes to the inputs, and what the rest of a run asks of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::pipeline::job::Input;
use crate::store::{Digest, Holder, digest, split_root, version_of};

#[derive(Default)]
pub struct Overlay {
    /// By the outermost archive's file, the way to a nested archive, and the path in that.
    pub(super) patches: BTreeMap<PathBuf, BTreeMap<String, BTreeMap<String, Vec<u8>>>>,
    /// The new contents of plain files that are merged into an archive.
    pub(super) contents: BTreeMap<PathBuf, Vec<u8>>,
    /// By internal name, each with the name of the input that it has become a part of.
    pub classes: BTreeMap<Vec<u8>, (Vec<u8>, String)>,
    /// How many files of `--overlay` took the place of others, and how many were new.
    pub replaced: usize,
    pub added: usize,
}

impl Overlay {
    /// Takes note of a file for `holder`. If that is a directory, the caller lists the file too.
    pub(super) fn add(&mut self, holder: &Holder, path: &str, content: Vec<u8>) {
        if let Some(class) = split_root(path).1.strip_suffix(".class") {
            // The hierarchy asks for a version of a class by its whole path.
            let versions = version_of(path);
            self.classes.insert(format!("{versions}{class}").into_bytes(), (content.clone(), holder.name.clone()));
        }
        if let Some(file) = &holder.archive {
            let patches = self.patches.entry(file.clone()).or_default().entry(holder.within.clone()).or_default();
            patches.insert(path.to_owned(), content);
        }
    }

    pub(super) fn patch(&self, holder: &Holder, path: &str) -> Option<&[u8]> {
        Some(self.patches.get(holder.archive.as_ref()?)?.get(&holder.within)?.get(path)?)
    }

    /// An archive's entry as the patches so far leave it.
    pub(super) fn read_entry(&self, holder: &Holder, path: &str) -> Result<Option<Vec<u8>>> {
        match self.patch(holder, path) {
            Some(patched) => Ok(Some(patched.to_vec())),
            None => holder.read_entry(path),
        }
    }

    /// Whether the archive at `within` in one of these files is patched, or holds one that is.
    pub fn patches(&self, files: &[Input<'_>], within: &str) -> bool {
        let of_files = files.iter().filter_map(|input| self.patches.get(&input.file.path));
        !self.patches.is_empty() && of_files.flat_map(BTreeMap::keys).any(|way| way.starts_with(within))
    }

    /// The paths that it puts into a holder.
    pub fn paths_in(&self, holder: &Holder) -> impl Iterator<Item = &String> {
        let patches = holder.archive.as_ref().and_then(|file| self.patches.get(file)?.get(&holder.within));
        patches.into_iter().flat_map(BTreeMap::keys)
    }

    /// Equal for two runs only if these files get the same patches.
    pub fn digests_for(&self, files: &[Input<'_>]) -> Vec<Digest> {
        files.iter().filter_map(|input| self.digest_for(&input.file.path)).collect()
    }

    fn digest_for(&self, file: &Path) -> Option<Digest> {
        let mut hasher = blake3::Hasher::new();
        for (within, patches) in self.patches.get(file)? {
            for (path, content) in patches {
                hasher.update(format!("{within:?} {path:?} {}", content.len()).as_bytes()).update(content);
            }
        }
        Some(digest(hasher.finalize()))
    }
}
