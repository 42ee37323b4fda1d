//! Moving the files that a program saved beside its woven jars to where it would have saved them without `exec`.
//!
//! A program that writes through a link reaches the original at once. One that makes a new file, renames a file
//! over a link or edits a copied resource writes into the mirror. Those files are moved when its last user has ended.
//! One that cannot be moved safely is set aside and reported, so the next start finds a mirror true to the originals.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::changes::{self, Changes, Place};
use super::{links, mirror};
use crate::store::{FileKind, STAGING, Staging};
use crate::{Error, Result};

/// The messages that no one has been shown yet, one a line.
const UNREPORTED: &str = "unreported";

/// For when the program that this process started has ended.
pub fn return_after(home: &Path, user: u32) -> Result<()> {
    if !home.is_dir() {
        return Ok(());
    }
    let _lock = Staging::acquire(home.join(STAGING), &|| {})?;
    if !mirror::has_other_users(home, user) {
        // After a failure, the next start finds that this user did not finish, and tries again.
        return_files(home)?;
        mirror::remove_user(home, user);
    }
    Ok(())
}

/// A message for each change of the program's that did not reach the originals. Each is given once.
pub fn take_reports(home: &Path) -> Vec<String> {
    let Ok(text) = fs::read_to_string(home.join(UNREPORTED)) else { return Vec::new() };
    let _ = fs::remove_file(home.join(UNREPORTED));
    text.lines().map(String::from).collect()
}

fn report(home: &Path, original: &Path, message: &str) -> Result<()> {
    let path = home.join(UNREPORTED);
    let file = File::options().create(true).append(true).open(&path);
    file.and_then(|mut it| writeln!(it, "{}: {message}", original.display())).map_err(|cause| Error::io(&path, cause))
}

/// The mirror must be locked, and no program may be running from it.
pub fn return_files(home: &Path) -> Result<()> {
    let changes = Changes::find(home)?;
    // A cache cleaner leaves the same traces as a program that deletes a file, so no original is ever deleted.
    for place in changes.missing.iter().filter(|place| place.original.exists()) {
        let message = "the link or copy that stood for this file was deleted or renamed, but the file itself was left \
            alone, so the program will see it again; delete it if it should be gone";
        report(home, &place.original, message)?;
    }
    if !changes.missing.is_empty() || !changes.created.is_empty() {
        links::plan_again(home);
    }
    for place in &changes.created {
        // As when a log is rotated: the old content must be safe before a new file takes its name.
        if let Some(renamed) = changes.renamed_from(place) {
            replace_with_copy(&place.copy, &renamed).map_err(|cause| Error::io(&place.copy, cause))?;
        }
    }
    let has_changed_itself = changes.edited.iter().any(|place| is_named_as_code(&place.copy))
        || changes
            .missing
            .iter()
            .any(|place| is_named_as_code(&place.copy) && !changes.linked.contains(&place.original));
    for place in &changes.created {
        let may_be_woven =
            holds_code(&place.copy) && (has_changed_itself || is_duplicate(&place.copy, &changes.intact));
        let moved = if may_be_woven {
            Err(io::Error::other(
                "it may be an instrumented copy, or part of an update that the program made to itself",
            ))
        } else {
            move_back(place, changes.linked.contains(&place.original))
        };
        moved.or_else(|cause| set_aside(home, place, &cause))?;
    }
    for place in &changes.edited {
        write_back(place, changes.are_resources_verbatim).or_else(|cause| set_aside(home, place, &cause))?;
    }
    changes::forget_start(home);
    for (folder, is_recent) in &changes.folders {
        // An emptied directory would stand in the way of the link to the real one.
        if fs::remove_dir(&folder.copy).is_ok() {
            links::plan_again(home);
            if *is_recent && let Err(cause) = fs::create_dir_all(&folder.original) {
                report(home, &folder.original, &format!("the program's new directory could not be created: {cause}"))?;
            }
        }
    }
    Ok(())
}

fn is_named_as_code(path: &Path) -> bool {
    matches!(FileKind::of(path.as_os_str().as_encoded_bytes()), FileKind::Class | FileKind::Archive)
}

/// By content, since a jar may have been renamed to `app.jar.bak`.
fn holds_code(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"PK\x03\x04" | b"\xCA\xFE\xBA\xBE")
        || is_named_as_code(path)
}

fn is_duplicate(path: &Path, woven: &[Place]) -> bool {
    let size = |path: &Path| path.metadata().ok().map(|it| it.len());
    let own_size = size(path);
    let mut alike = woven.iter().filter(|it| is_named_as_code(&it.copy) && size(&it.copy) == own_size);
    alike.any(|it| fs::read(&it.copy).ok() == fs::read(path).ok())
}

/// Only a file that the program could see is ever replaced.
fn move_back(Place { copy, original }: &Place, was_seen: bool) -> io::Result<()> {
    if let Ok(existing) = original.symlink_metadata()
        && (!was_seen || existing.modified()? > copy.metadata()?.modified()?)
    {
        return Err(may_be_newer());
    }
    original.parent().map_or(Ok(()), fs::create_dir_all)?;
    // The cache may be on another file system.
    fs::rename(copy, original).or_else(|_| replace_with_copy(original, copy).and_then(|()| fs::remove_file(copy)))
}

/// Writes into the original, which so keeps its permissions and its symbolic and hard links.
fn write_back(Place { copy, original }: &Place, are_resources_verbatim: bool) -> io::Result<()> {
    let content = fs::read(copy)?;
    if fs::read(original).is_ok_and(|it| it == content) {
        return Ok(());
    }
    // Any rule may change the files that describe the classes.
    let is_resource = FileKind::of(copy.as_os_str().as_encoded_bytes()) == FileKind::Resource
        && copy.iter().all(|part| part != "META-INF");
    if !is_resource || !are_resources_verbatim {
        return Err(io::Error::other("the program changed an instrumented copy"));
    }
    if original.metadata()?.modified()? > copy.metadata()?.modified()? {
        return Err(may_be_newer());
    }
    let mut file = File::create(original)?;
    file.write_all(&content)?;
    file.sync_all()
}

fn may_be_newer() -> io::Error {
    io::Error::other("it would replace a file that may be newer")
}

/// Moves a file to a directory beside the mirrors, which is neither woven over nor evicted.
fn set_aside(home: &Path, place: &Place, reason: &io::Error) -> Result<()> {
    let keep = || -> io::Result<PathBuf> {
        let folder = tempfile::TempDir::with_prefix_in("kept-", home.parent().unwrap_or(home))?.keep();
        let kept = folder.join(place.copy.file_name().unwrap_or_default());
        fs::rename(&place.copy, &kept).map(|()| kept)
    };
    let kept = keep().map_err(|cause| Error::io(&place.copy, cause))?;
    let message = format!("the program saved this file, but it is kept as {} instead: {reason}", kept.display());
    report(home, &place.original, &message)
}

fn replace_with_copy(path: &Path, source: &Path) -> io::Result<()> {
    let copy = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    fs::copy(source, &copy)?;
    copy.as_file().sync_all()?;
    copy.persist(path)?;
    Ok(())
}
