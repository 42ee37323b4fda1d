//! Finding what the programs that ran from a mirror have done to it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::links::{are_complete, linked_originals};
use super::mirror::{Mirror, OUTPUT};
use crate::Result;
use crate::pipeline::{read_note, write_note};
use crate::store::{LEDGER, is_own_file, ledger};

/// A note whose time is later than that of every copy as it was woven.
const STARTED: &str = "started";

/// Before classweave touches the copies, so that none of its own work passes for the program's.
pub fn forget_start(home: &Path) {
    let _ = fs::remove_file(home.join(STARTED));
}

/// From now on, a change to a copy is the program's.
pub fn note_start(home: &Path, are_resources_verbatim: bool) -> Result<()> {
    write_note(&home.join(STARTED), &are_resources_verbatim)
}

/// A path in the mirror, and the one that it stands for.
pub struct Place {
    pub copy: PathBuf,
    pub original: PathBuf,
}

#[derive(Default)]
pub struct Changes {
    started: Option<SystemTime>,
    pub are_resources_verbatim: bool,
    /// The originals that were given links.
    pub linked: BTreeSet<PathBuf>,
    /// Copies that are as they were woven.
    pub intact: Vec<Place>,
    /// Copies that were written to or replaced.
    pub edited: Vec<Place>,
    /// Copies and links that are gone.
    pub missing: Vec<Place>,
    /// Files that are not copies, and links of ours under new names.
    pub created: Vec<Place>,
    /// The directories that hold no copy, each after those inside it, with whether it changed since the start.
    pub folders: Vec<(Place, bool)>,
}

impl Changes {
    /// The mirror must be locked.
    pub fn find(home: &Path) -> Result<Self> {
        let (output, mut changes) = (home.join(OUTPUT), Self::default());
        // Without this list, a woven copy could pass for a file of the program's.
        if !output.join(LEDGER).is_file() || ledger::is_damaged(&output.join(LEDGER)) {
            return Ok(changes);
        }
        if let Some(are_resources_verbatim) = read_note(&home.join(STARTED)) {
            changes.started = home.join(STARTED).metadata().ok().and_then(|it| last_change(&it));
            changes.are_resources_verbatim = are_resources_verbatim;
        }
        changes.linked = linked_originals(home);
        let listed = ledger::read(&output.join(LEDGER))?;
        let place = |copy: PathBuf| Some(Place { original: Mirror::original_of(&output, &copy)?, copy });
        for file in listed.iter().filter(|path| !path.ends_with('/')).filter_map(|path| place(output.join(path))) {
            match file.copy.symlink_metadata() {
                Ok(found) if changes.is_recent(&found) => changes.edited.push(file),
                Err(_) if changes.started.is_some() => changes.missing.push(file),
                _ => changes.intact.push(file),
            }
        }
        if are_complete(home) {
            let links =
                changes.linked.iter().filter_map(|original| place(output.join(Mirror::place_of(original).ok()?)));
            changes.missing.extend(links.filter(|link| link.copy.symlink_metadata().is_err()));
        }

        let woven = Vec::from_iter(listed.iter().map(|path| output.join(path)));
        let woven: BTreeSet<&Path> = woven.iter().flat_map(|path| path.ancestors()).collect();
        for entry in WalkDir::new(&output).into_iter().filter_entry(|it| !is_own_file(it.file_name())).flatten() {
            let Some(found) = place(entry.path().to_owned()).filter(|it| !woven.contains(&*it.copy)) else { continue };
            if entry.file_type().is_dir() {
                let is_recent = found.copy.metadata().is_ok_and(|it| changes.is_recent(&it));
                changes.folders.push((found, is_recent));
            } else if entry.file_type().is_file() || changes.renamed_from(&found).is_some() {
                changes.created.push(found);
            }
        }
        changes.folders.reverse();
        Ok(changes)
    }

    /// The file that the program meant to rename, if `place` holds one of our links under a new name.
    pub fn renamed_from(&self, place: &Place) -> Option<PathBuf> {
        let target = fs::read_link(&place.copy).ok()?;
        (target != place.original && self.linked.contains(&target) && target.is_file()).then_some(target)
    }

    /// A change that weaving and linking again would undo.
    pub fn at_risk(&self) -> Option<&Place> {
        let is_at_link = |place: &&Place| self.linked.contains(&place.original) || place.copy.is_symlink();
        self.edited.iter().chain(&self.missing).chain(self.created.iter().filter(is_at_link)).next()
    }

    /// An original that has changed since it was woven.
    pub fn outdated(&self) -> Option<&Path> {
        let mut originals = self.intact.iter().chain(&self.edited).map(|place| place.original.as_path());
        originals.find(|original| original.metadata().is_ok_and(|it| self.is_recent(&it)))
    }

    fn is_recent(&self, file: &fs::Metadata) -> bool {
        last_change(file).zip(self.started).is_some_and(|(changed, started)| changed > started)
    }
}

/// A file that is renamed into place keeps its old modification time.
#[cfg(unix)]
fn last_change(file: &fs::Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = std::time::Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

#[cfg(not(unix))]
fn last_change(file: &fs::Metadata) -> Option<SystemTime> {
    file.modified().ok()
}
