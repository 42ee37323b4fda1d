//! Moving the files that a program saved beside its woven jars to where it would have saved them without `exec`.
//!
//! A program that writes through a link reaches the original at once. One that makes a new file, renames a file
//! over a link or edits a copied resource writes into the mirror. Those files are moved when its last user has ended.
//! One that cannot be moved safely is set aside and reported, so the next start finds a mirror true to the originals.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::changes::{self, Changes, Created, Place, Start};
use super::mirror::{self, Mirror, OUTPUT};
use super::users::{self, Usage, User};
use super::{links, renamed, rescue, transfer};
use crate::cli::Console;
use crate::store::{STAGING, Staging, same_content};
use crate::{Error, Result};

/// The start of the name of a directory beside the mirrors, which is neither woven over nor evicted.
const KEPT: &str = "kept-";

/// For when the program that this process started has ended.
pub fn return_after(user: User, home: &Path, console: &Console) -> Result<()> {
    let _lock = Staging::acquire(home.join(STAGING), &|| {})?;
    if user.leave(home) != Usage::Running {
        return return_files(home, console);
    }
    // The other programs may be changing the very directories that are read.
    let changes = Changes::find(home).unwrap_or_default();
    if let Some(first) = changes.created.iter().map(|created| &created.place).chain(&changes.edited).next() {
        console.error(format_args!(
            "{}: this and any other saved files stay in the cache until the last program that runs from the same \
             copies has ended",
            first.original.display()
        ));
    }
    Ok(())
}

/// For a mirror whose last `exec` may have been killed.
pub fn return_if_abandoned(home: &Path, console: &Console) -> Result<()> {
    // Asked twice, so as not to wait for a mirror that needs nothing.
    if Usage::by_files(home) != Usage::Abandoned {
        return Ok(());
    }
    let _lock = Staging::acquire(home.join(STAGING), &|| {})?;
    if Usage::of(home) == Usage::Abandoned { return_files(home, console) } else { Ok(()) }
}

/// The mirror must be locked, and no program may be running from it. After a failure, the next start tries again.
pub fn return_files(home: &Path, console: &Console) -> Result<()> {
    if changes::can_be_told(home) {
        let changes = Changes::find(home)?;
        if !changes.missing.is_empty() || !changes.created.is_empty() {
            links::plan_again(home);
        }
        let copied = renamed::fill_links(home, &changes)?;
        Return { home, changes: &changes, copied, console }.run()?;
    } else if home.join(OUTPUT).exists() {
        let output = home.join(OUTPUT);
        let kept = keep(home, &output).map_err(|cause| Error::io(&output, cause))?;
        console.error(format_args!(
            "part of the cache was deleted, so the files that the program may have saved cannot be told from its \
             instrumented copies; all of them are kept in {}",
            kept.display()
        ));
    }
    Start::forget(home);
    users::forget_all(home);
    Ok(())
}

/// Whether the cache holds files that were set aside.
pub fn has_kept_files(home: &Path) -> bool {
    let is_kept = |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(KEPT));
    mirror::listing(home.parent().unwrap_or(home)).iter().any(is_kept)
}

struct Return<'a> {
    home: &'a Path,
    changes: &'a Changes,
    /// The originals whose content has been copied to the name that the program gave it.
    copied: BTreeSet<PathBuf>,
    console: &'a Console,
}

impl Return<'_> {
    fn run(&self) -> Result<()> {
        let changes = self.changes;
        // A cache cleaner leaves the same traces as a program that deletes a file, so no original is ever deleted.
        for place in changes.missing.iter().filter(|place| place.original.exists()) {
            let message = "the link or copy that stood for this file was deleted or renamed, but the file itself was \
                left alone, so the program will see it again; delete it if it should be gone";
            self.report(place, message);
        }
        let gone = changes.missing.iter().chain(changes.created.iter().map(|created| &created.place));
        for place in gone.filter(|place| rescue::leads_to_itself(&place.original)) {
            let message = "the program moved this file's link over it, so it is now a link to itself and what it held \
                is lost; restore it from a backup, and run this program without `exec`";
            self.report(place, message);
        }
        // One file that is stuck must not hold up the others.
        let mut failures = Vec::new();
        let mut stuck = Vec::new();
        for place in self.woven_code() {
            let reason = "it may be an instrumented copy, or part of an update that the program made to itself";
            if let Err(error) = self.set_aside(&place, &reason) {
                failures.push(error);
                stuck.push(place.copy);
            }
        }
        for created in changes.created.iter().filter(|it| it.place.copy.symlink_metadata().is_ok()) {
            if !stuck.iter().any(|code| code.starts_with(&created.place.copy)) {
                failures.extend(self.move_back(created).or_else(|cause| self.set_aside(&created.place, &cause)).err());
            }
        }
        for place in &changes.edited {
            failures.extend(self.write_back(place).or_else(|cause| self.set_aside(place, &cause)).err());
        }
        let last = failures.pop();
        for error in failures {
            self.console.error(error);
        }
        last.map_or(Ok(()), Err)
    }

    /// The saved files that may be instrumented.
    fn woven_code(&self) -> Vec<Place> {
        let changes = self.changes;
        if changes.created.is_empty() {
            return Vec::new();
        }
        let has_changed_itself = changes.edited.iter().chain(&changes.missing).any(|place| changes.is_code(place));
        let woven = changes.intact.iter().filter(|place| changes.is_code(place));
        let woven = Vec::from_iter(woven.map(|place| (size_of_file(&place.copy), &place.copy)));
        let is_duplicate = |file: &Path| {
            let size = size_of_file(file);
            woven.iter().any(|(other_size, other)| size == *other_size && are_equal_files(file, other))
        };
        let folders = changes.created.iter().map(|created| &created.place.copy).filter(|path| !path.is_symlink());
        let files = folders.flat_map(WalkDir::new).flatten().filter(|entry| entry.file_type().is_file());
        let copies = files.map(walkdir::DirEntry::into_path);
        let code = copies.filter(|copy| has_changed_itself && holds_code(copy) || is_duplicate(copy));
        code.filter_map(|copy| Some(Place { original: Mirror::original_of(&changes.output, &copy)?, copy })).collect()
    }

    fn move_back(&self, created: &Created) -> io::Result<()> {
        let Place { copy, original } = &created.place;
        for link in renamed::links_within(copy) {
            transfer::with_writable_parent(&link, || self.prepare_link(&link))?;
        }
        let Ok(existing) = original.symlink_metadata() else {
            original.parent().map_or(Ok(()), fs::create_dir_all)?;
            return transfer::relocate(copy, original);
        };
        if is_folder(copy) && original.is_dir() {
            // Its files would be mixed with the old ones, which would ruin a database.
            if self.changes.was_linked(&created.place) && !mirror::listing(original).is_empty() {
                return Err(io::Error::other("it is a new directory in place of one that still has files in it"));
            }
            check_can_merge(copy, original)?;
            return merge(copy, original);
        }
        // As when two programs have unpacked the same file.
        if !self.changes.was_linked(&created.place) && are_equal_files(copy, original) {
            return transfer::with_writable_parent(copy, || fs::remove_file(copy));
        }
        self.check_may_replace(created, &existing)?;
        transfer::relocate(copy, original)
    }

    /// No link that leaves the cache may lead back into it.
    fn prepare_link(&self, link: &Path) -> io::Result<()> {
        if self.changes.is_link_in_place(link) {
            return mirror::remove_link(link);
        }
        if let Some(original) = self.changes.stood_for(link) {
            let cause = format!("the program renamed {}, and only its link has the new name", original.display());
            return Err(io::Error::other(cause));
        }
        let Some(target) = Mirror::original_of(&self.changes.output, &fs::read_link(link)?) else { return Ok(()) };
        mirror::remove_link(link)?;
        links::symlink(&target, link)
    }

    /// Content that the program did not mean to replace is never lost.
    fn check_may_replace(&self, Created { place, saved_at }: &Created, existing: &fs::Metadata) -> io::Result<()> {
        if !self.changes.was_linked(place) {
            return Err(unseen());
        }
        if links::has_other_name(self.home, &place.copy) {
            return Err(io::Error::other(
                "the program first moved the old file elsewhere, and what it moved is only a link to this file",
            ));
        }
        if self.copied.contains(&place.original) {
            return Ok(());
        }
        if changes::last_change(existing) >= *saved_at {
            return Err(io::Error::other("it would replace a file that may be newer"));
        }
        // The program may have written through the link first, or someone else may have written to the file.
        if existing.is_file() && self.changes.is_recent(existing) {
            let kept = kept_path(self.home, &place.original)?;
            transfer::replace_with_copy(&kept, &place.original)?;
            let message = format!(
                "the program replaced this file, which had also changed while it ran; the earlier content is kept as {}",
                kept.display()
            );
            self.report(place, &message);
        }
        Ok(())
    }

    /// Writes into the original, which so keeps its permissions and its symbolic and hard links.
    fn write_back(&self, place: &Place) -> io::Result<()> {
        let Place { copy, original } = place;
        if !copy.symlink_metadata()?.is_file() {
            return Err(io::Error::other("the program put a link or a directory in place of a copy"));
        }
        let content = fs::read(copy)?;
        if fs::read(original).is_ok_and(|it| it == content) {
            return Ok(());
        }
        // Any rule may change the files that describe the classes.
        let is_resource = !self.changes.is_code(place) && copy.iter().all(|part| part != "META-INF");
        if !is_resource || !self.changes.start.are_resources_verbatim {
            return Err(io::Error::other("the program changed an instrumented copy"));
        }
        if self.changes.is_recent(&original.metadata()?) {
            return Err(io::Error::other("the real file also changed while the program ran"));
        }
        let mut file = File::create(original)?;
        file.write_all(&content)?;
        file.sync_all()
    }

    fn set_aside(&self, place: &Place, reason: &dyn Display) -> Result<()> {
        let kept = keep(self.home, &place.copy).map_err(|cause| Error::io(&place.copy, cause))?;
        let kept = kept.display();
        self.report(place, &format!("the program saved this file, but it is kept as {kept} instead: {reason}"));
        Ok(())
    }

    /// As an error, since `-q` must not hide it.
    fn report(&self, place: &Place, message: &str) {
        self.console.error(format_args!("{}: {message}", place.original.display()));
    }
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn size_of_file(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|found| found.len())
}

fn are_equal_files(one: &Path, other: &Path) -> bool {
    let is_plain = |path: &Path| path.symlink_metadata().is_ok_and(|found| found.is_file());
    let compare = || same_content(File::open(one)?, File::open(other)?, one.metadata()?.len());
    is_plain(one) && is_plain(other) && size_of_file(one) == size_of_file(other) && compare().unwrap_or(false)
}

/// By content too, since a jar may have been renamed to `app.jar.bak`.
fn holds_code(path: &Path) -> bool {
    let Ok(mut file) = File::open(path) else { return false };
    let mut magic = [0; 4];
    let is_class = file.read_exact(&mut magic).is_ok() && magic == *b"\xCA\xFE\xBA\xBE";
    is_class || changes::is_named_as_code(path) || zip::ZipArchive::new(file).is_ok()
}

fn unseen() -> io::Error {
    io::Error::other("it would replace a file that the program could not see")
}

/// A directory is moved whole or not at all, since its files may belong together.
fn check_can_merge(from: &Path, into: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let (from, into) = (from.join(&name), into.join(&name));
        if is_folder(&from) && into.is_dir() {
            check_can_merge(&from, &into)?;
        } else if into.symlink_metadata().is_ok() {
            return Err(unseen());
        }
    }
    Ok(())
}

fn merge(from: &Path, into: &Path) -> io::Result<()> {
    for name in mirror::listing(from).iter().filter_map(|path| path.file_name()) {
        let (from, into) = (from.join(name), into.join(name));
        if is_folder(&from) && into.is_dir() { merge(&from, &into) } else { transfer::relocate(&from, &into) }?;
    }
    transfer::with_writable_parent(from, || fs::remove_dir(from))
}

fn keep(home: &Path, path: &Path) -> io::Result<PathBuf> {
    let kept = kept_path(home, path)?;
    transfer::rename(path, &kept).map(|()| kept)
}

fn kept_path(home: &Path, path: &Path) -> io::Result<PathBuf> {
    let folder = tempfile::TempDir::with_prefix_in(KEPT, home.parent().unwrap_or(home))?.keep();
    Ok(folder.join(path.file_name().unwrap_or_default()))
}
