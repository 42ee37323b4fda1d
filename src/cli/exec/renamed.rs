//! Files that the program meant to rename or move, where it moved only the links that stood for them.
//!
//! A rotated log is the usual case. The moved link still leads to the old name, which the program then gives to a new
//! file. So the link must become a copy of the old content before that file takes its real place.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::changes::Changes;
use super::{links, transfer};
use crate::{Error, Result};

/// The directory above a jar may be the user's home, so the search outside the mirror is bounded.
const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 10_000;

/// Replaces each moved link to a file with a copy of that file. Gives the originals whose content is thus safe.
pub fn fill_links(home: &Path, changes: &Changes) -> Result<BTreeSet<PathBuf>> {
    let mut moved = Vec::from_iter(changes.created.iter().flat_map(|created| links_within(&created.place.copy)));
    // Elsewhere, classweave's links cannot be told from the user's own.
    if cfg!(unix) {
        moved.extend(links_nearby(home, changes));
    }
    let mut copied = BTreeSet::new();
    for link in moved {
        let Some(original) = changes.stood_for(&link).filter(|it| it.is_file()) else { continue };
        let fill = || transfer::replace_with_copy(&link, &fs::canonicalize(&original)?);
        transfer::with_writable_parent(&link, fill).map_err(|cause| Error::io(&link, cause))?;
        copied.insert(original);
    }
    Ok(copied)
}

/// The links at or below `path`.
pub fn links_within(path: &Path) -> Vec<PathBuf> {
    if path.is_symlink() {
        return vec![path.to_owned()];
    }
    WalkDir::new(path).into_iter().flatten().filter(DirEntry::path_is_symlink).map(DirEntry::into_path).collect()
}

/// The links in the real directories around each file whose own link has gone.
fn links_nearby(home: &Path, changes: &Changes) -> BTreeSet<PathBuf> {
    let gone = changes.missing.iter().chain(changes.created.iter().map(|created| &created.place));
    let gone = gone.filter(|place| changes.was_linked(place) && place.original.is_file());
    let folders = BTreeSet::from_iter(gone.flat_map(|place| place.original.ancestors().skip(1).take(2)));
    let mut found = BTreeSet::new();
    for folder in folders {
        let walk = WalkDir::new(folder).max_depth(DEEPEST).into_iter();
        let entries = walk.filter_entry(|entry| Some(entry.path()) != home.parent()).take(MOST_ENTRIES).flatten();
        found.extend(entries.filter(DirEntry::path_is_symlink).map(DirEntry::into_path));
    }
    found.retain(|link| changes.stood_for(link).is_some() && !links::is_in_a_mirror(link));
    found
}
