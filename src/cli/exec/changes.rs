//! Finding what the programs that ran from a mirror have done to it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::links;
use super::mirror::{Mirror, OUTPUT};
use crate::store::{FileKind, LEDGER, is_own_file, ledger, write_atomically};
use crate::{Error, Result};

/// Holds a [`Start`]. Its time is later than that of every copy as it was woven.
const STARTED: &str = "started.json";

/// It must outlast a restart of the machine and an upgrade, so it is not one of the cache's notes.
#[derive(Default, Serialize, Deserialize)]
pub struct Start {
    pub are_resources_verbatim: bool,
    /// The copies of the jars whose names do not show what they are.
    pub jars: BTreeSet<PathBuf>,
}

impl Start {
    /// From now on, a change to a copy is the program's.
    pub fn note(&self, home: &Path) -> Result<()> {
        let path = home.join(STARTED);
        write_atomically(&path, &serde_json::to_vec(self).map_err(|cause| Error::io(&path, cause.into()))?)?;
        wait_for_next_tick(&path, home);
        Ok(())
    }

    /// Before classweave touches the copies, so that none of its own work passes for the program's.
    pub fn forget(home: &Path) {
        let _ = fs::remove_file(home.join(STARTED));
    }
}

/// Where file times count whole seconds, an early edit would have the time of `started`, and be missed. A finer clock
/// ticks before a JVM has started.
fn wait_for_next_tick(started: &Path, home: &Path) {
    let Some(time) = started.metadata().ok().and_then(|it| last_change(&it)) else { return };
    if !time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() == 0) {
        return;
    }
    let now = || last_change(&tempfile::tempfile_in(home).ok()?.metadata().ok()?);
    // The longest tick is FAT's two seconds.
    for _ in 0..100 {
        if now().is_none_or(|now| now > time) {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A path in the mirror, and the one that it stands for.
pub struct Place {
    pub copy: PathBuf,
    pub original: PathBuf,
}

/// A file, link or directory that the program made, or renamed.
pub struct Created {
    pub place: Place,
    pub saved_at: Option<SystemTime>,
}

#[derive(Default)]
pub struct Changes {
    pub output: PathBuf,
    pub start: Start,
    started_at: Option<SystemTime>,
    /// The target of each link that classweave made.
    links: BTreeMap<PathBuf, PathBuf>,
    /// Copies that are as they were woven.
    pub intact: Vec<Place>,
    /// Copies that were written to or replaced.
    pub edited: Vec<Place>,
    /// Copies and links that are gone.
    pub missing: Vec<Place>,
    /// None of these lies inside another.
    pub created: Vec<Created>,
}

/// Without its list of copies, a woven file could pass for a file of the program's.
pub fn can_be_told(home: &Path) -> bool {
    let list = home.join(OUTPUT).join(LEDGER);
    list.is_file() && !ledger::is_damaged(&list)
}

impl Changes {
    /// The mirror must be locked.
    pub fn find(home: &Path) -> Result<Self> {
        let output = home.join(OUTPUT);
        let mut changes = Self { output: output.clone(), links: links::made(home), ..Self::default() };
        if !can_be_told(home) {
            return Ok(changes);
        }
        if let Some(start) = fs::read(home.join(STARTED)).ok().and_then(|it| serde_json::from_slice(&it).ok()) {
            changes.started_at = home.join(STARTED).metadata().ok().and_then(|it| last_change(&it));
            changes.start = start;
        }
        let listed = ledger::read(&output.join(LEDGER))?;
        let place = |copy: PathBuf| Some(Place { original: Mirror::original_of(&output, &copy)?, copy });
        let mut ours = Ours::default();
        for path in &listed {
            let copy = output.join(path);
            if path.ends_with('/') {
                ours.add_folder(&copy);
                continue;
            }
            ours.add_folder(copy.parent().unwrap_or(&output));
            ours.copies.insert(copy.clone());
            let Some(file) = place(copy) else { continue };
            match file.copy.symlink_metadata() {
                Ok(found) if changes.is_recent(&found) => changes.edited.push(file),
                Err(_) if changes.started_at.is_some() => changes.missing.push(file),
                _ => changes.intact.push(file),
            }
        }
        let are_links_complete = links::are_complete(home);
        for link in changes.links.keys() {
            ours.add_folder(link.parent().unwrap_or(&output));
            if are_links_complete && link.symlink_metadata().is_err() {
                changes.missing.extend(place(link.clone()));
            }
        }
        changes.find_created(&output, &ours)?;
        Ok(changes)
    }

    fn find_created(&mut self, folder: &Path, ours: &Ours) -> Result<()> {
        for entry in fs::read_dir(folder).map_err(|cause| Error::io(folder, cause))? {
            let entry = entry.map_err(|cause| Error::io(folder, cause))?;
            let copy = entry.path();
            if ours.copies.contains(&copy) || folder == self.output && is_own_file(&entry.file_name()) {
                continue;
            }
            if ours.folders.contains(&copy) && entry.file_type().is_ok_and(|it| it.is_dir()) {
                self.find_created(&copy, ours)?;
            } else if !self.is_link_in_place(&copy)
                && let Some(original) = Mirror::original_of(&self.output, &copy)
            {
                let saved_at = entry.metadata().ok().and_then(|it| last_change(&it));
                self.created.push(Created { place: Place { copy, original }, saved_at });
            }
        }
        Ok(())
    }

    /// Whether `path` is one of classweave's links, still under its own name.
    pub fn is_link_in_place(&self, path: &Path) -> bool {
        let Ok(target) = fs::read_link(path) else { return false };
        self.links.get(path) == Some(&target) || Mirror::original_of(&self.output, path) == Some(target)
    }

    /// The original that `link` stood for, if it is one of classweave's links under another name.
    pub fn stood_for(&self, link: &Path) -> Option<PathBuf> {
        let target = fs::read_link(link).ok().filter(|it| links::is_marked(it))?;
        let first_place = self.output.join(Mirror::place_of(&target).ok()?);
        (self.links.contains_key(&first_place) && !self.is_link_in_place(link)).then(|| links::unmarked(&target))
    }

    /// Whether the program could see the original.
    pub fn was_linked(&self, place: &Place) -> bool {
        self.links.get(&place.copy).is_some_and(|target| !target.starts_with(&self.output))
    }

    /// Whether this is the place of a woven jar or class.
    pub fn is_code(&self, place: &Place) -> bool {
        (is_named_as_code(&place.copy) || self.start.jars.contains(&place.copy)) && !self.was_linked(place)
    }

    /// A change that weaving and linking again would undo.
    pub fn at_risk(&self) -> Option<&Place> {
        let created = self.created.iter().map(|created| &created.place);
        let over_links = created.filter(|place| self.links.contains_key(&place.copy));
        self.edited.iter().chain(&self.missing).chain(over_links).next()
    }

    /// An original that has changed since it was woven.
    pub fn outdated(&self) -> Option<&Path> {
        let mut originals = self.intact.iter().chain(&self.edited).map(|place| place.original.as_path());
        originals.find(|original| original.metadata().is_ok_and(|it| self.is_recent(&it)))
    }

    /// Whether the file has changed since the program started.
    pub fn is_recent(&self, file: &fs::Metadata) -> bool {
        last_change(file).zip(self.started_at).is_some_and(|(changed, started)| changed > started)
    }
}

/// What classweave put into a mirror, apart from the links.
#[derive(Default)]
struct Ours {
    copies: foldhash::HashSet<PathBuf>,
    folders: foldhash::HashSet<PathBuf>,
}

impl Ours {
    fn add_folder(&mut self, folder: &Path) {
        for folder in folder.ancestors() {
            if !self.folders.insert(folder.to_owned()) {
                break;
            }
        }
    }
}

pub fn is_named_as_code(path: &Path) -> bool {
    matches!(FileKind::of(path.as_os_str().as_encoded_bytes()), FileKind::Class | FileKind::Archive)
}

/// A file that is renamed into place keeps its old modification time.
#[cfg(unix)]
pub fn last_change(file: &fs::Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

#[cfg(not(unix))]
pub fn last_change(file: &fs::Metadata) -> Option<SystemTime> {
    file.modified().ok()
}
