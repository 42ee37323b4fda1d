//! Moving the files that a program saved beside its woven jars to where it would have saved them without `exec`.
//!
//! A program that writes through a link reaches the original at once. One that makes a new file, renames a file
//! over a link or edits a copied resource writes into the mirror. Those files are moved when its last user has ended.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use walkdir::WalkDir;

use super::links::{self, linked_originals};
use super::mirror::{self, Mirror, OUTPUT};
use crate::pipeline::{read_note, write_note};
use crate::store::{FileKind, LEDGER, STAGING, Staging, is_own_file, ledger};
use crate::{Error, Result};

/// A note whose time is later than that of every copy as it was woven.
const STARTED: &str = "started";

/// Before the copies are written, so that none of those passes for an edit.
pub fn forget_start(home: &Path) {
    let _ = fs::remove_file(home.join(STARTED));
}

/// From now on, a change to a copied resource is the program's. Only for rules that copy resources as they are.
pub fn note_start(home: &Path) -> Result<()> {
    write_note(&home.join(STARTED), &())
}

fn is_edited_resource(copy: &Path, started: Option<SystemTime>) -> bool {
    let modified = copy.symlink_metadata().ok().filter(|it| it.is_file()).and_then(|it| it.modified().ok());
    // Any rule may change the files that describe the classes.
    FileKind::of(copy.as_os_str().as_encoded_bytes()) == FileKind::Resource
        && copy.iter().all(|part| part != "META-INF")
        && modified.zip(started).is_some_and(|(modified, started)| modified > started)
}

/// For when the program that this process started has ended. Returns an error for each file that stays behind.
pub fn return_after(home: &Path, user: u32) -> Result<Vec<Error>> {
    if !home.is_dir() {
        return Ok(Vec::new());
    }
    let _lock = Staging::acquire(home.join(STAGING), &|| {})?;
    if mirror::has_other_users(home, user) {
        return Ok(Vec::new());
    }
    let left_behind = return_files(home)?;
    // Otherwise the next start finds that this user did not finish, and tries again.
    if left_behind.is_empty() {
        mirror::remove_user(home, user);
    }
    Ok(left_behind)
}

/// The mirror must be locked, and no program may be running from it.
pub fn return_files(home: &Path) -> Result<Vec<Error>> {
    let output = home.join(OUTPUT);
    // Without this list, a woven copy could pass for a file of the program's.
    if !output.join(LEDGER).is_file() || ledger::is_damaged(&output.join(LEDGER)) {
        return Ok(Vec::new());
    }
    let woven = BTreeSet::from_iter(ledger::read(&output.join(LEDGER))?.iter().map(|path| output.join(path)));
    let linked = linked_originals(home);
    let (mut seen, mut saved) = (linked.clone(), Vec::new());
    let started =
        read_note::<()>(&home.join(STARTED)).and_then(|()| home.join(STARTED).metadata().ok()?.modified().ok());
    for entry in WalkDir::new(&output).into_iter().filter_entry(|it| !is_own_file(it.file_name())).flatten() {
        let path = entry.path();
        let Some(original) = Mirror::original_of(&output, path) else { continue };
        if woven.contains(path) {
            if !is_edited_resource(path, started) {
                continue;
            }
            seen.insert(original.clone());
        } else if let Some(renamed) = renamed_file(path, &original, &linked) {
            // As when a log is rotated: the old content must be safe before a new file takes its name.
            replace_with_copy(path, &renamed).map_err(|cause| Error::io(path, cause))?;
        } else if !entry.file_type().is_file() {
            continue;
        }
        saved.push((entry.into_path(), original));
    }
    if !saved.is_empty() {
        links::plan_again(home);
    }
    let failure = |(path, original): &(PathBuf, PathBuf)| {
        let cause = move_back(path, original, seen.contains(original)).err()?;
        let message = format!("the program saved this file as {}, where it stays: {cause}", path.display());
        Some(Error::refused(message).in_file(original.display()))
    };
    Ok(saved.iter().filter_map(failure).collect())
}

/// The file that the program meant to rename, if `path` is one of our links under a new name.
fn renamed_file(path: &Path, original: &Path, linked: &BTreeSet<PathBuf>) -> Option<PathBuf> {
    let target = fs::read_link(path).ok()?;
    (target != original && linked.contains(&target) && target.is_file()).then_some(target)
}

/// Only a file that the program could see, through a link or a copy, is ever replaced.
fn move_back(saved: &Path, original: &Path, was_seen: bool) -> io::Result<()> {
    if let Ok(existing) = original.symlink_metadata()
        && (!was_seen || existing.modified()? > saved.metadata()?.modified()?)
    {
        return Err(io::Error::other("moving it here would replace a file that may be newer"));
    }
    original.parent().map_or(Ok(()), fs::create_dir_all)?;
    // The cache may be on another file system.
    fs::rename(saved, original).or_else(|_| replace_with_copy(original, saved).and_then(|()| fs::remove_file(saved)))
}

fn replace_with_copy(path: &Path, source: &Path) -> io::Result<()> {
    let copy = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    fs::copy(source, &copy)?;
    copy.as_file().sync_all()?;
    copy.persist(path)?;
    Ok(())
}
