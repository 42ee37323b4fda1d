//! Listing the files that a set of inputs stands for.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::kind::{FileKind, has_extension, split_path};
use super::limits;
use crate::{Error, ErrorKind, Result};

/// The list that classweave keeps of the files it wrote into a directory.
pub const LEDGER: &str = ".classweave-files";
/// How the name of a directory of unfinished outputs ends.
pub const STAGING: &str = ".classweave-tmp";
pub const DEFAULT_CACHE: &str = ".classweave";

/// Whether classweave keeps a file or directory of this name for itself, so that it is never a part of an input.
pub fn is_own_file(name: &OsStr) -> bool {
    name == LEDGER || name == DEFAULT_CACHE || name.as_encoded_bytes().ends_with(STAGING.as_bytes())
}

/// A file or directory that was named as an input, or lies in a directory that was.
#[derive(Clone)]
pub struct InputFile {
    pub path: PathBuf,
    /// The path within the input directory, written with `/`, or else the file's name. A directory's ends in `/`.
    pub relative: String,
    pub kind: FileKind,
    /// The position of the input in the list of inputs.
    pub input: usize,
    /// The name of the input directory, unless the file was named itself.
    pub directory: Option<Arc<str>>,
}

impl InputFile {
    /// The name that a rule's `from` is matched against.
    pub fn input_name(&self) -> &str {
        match &self.directory {
            Some(directory) if self.kind != FileKind::Archive => directory,
            _ => split_path(&self.relative).1,
        }
    }

    /// Gives it the path that its input's place makes for it. `places` is by the position of the input.
    pub fn move_to(&mut self, places: &Places) {
        match places.get(&self.input) {
            Some(place) if self.directory.is_some() => self.relative = format!("{place}/{}", self.relative),
            Some(place) => self.relative.clone_from(place),
            None => {}
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let size = self.path.metadata().map_err(|cause| Error::io(&self.path, cause))?.len();
        let limit = if self.kind == FileKind::Class { limits::ENTRY_SIZE } else { limits::BULK_SIZE };
        limits::check_size(size, limit).map_err(|error| error.in_file(self.path.display()))?;
        fs::read(&self.path).map_err(|cause| Error::io(&self.path, cause))
    }
}

#[derive(Default)]
pub struct Inventory {
    /// Input by input, and within a directory by name.
    pub files: Vec<InputFile>,
    /// Broken links, pipes, sockets and devices.
    pub ignored: Vec<PathBuf>,
}

/// For some inputs, by their position: the path of the result within the output directory, written with `/`.
pub type Places = BTreeMap<usize, String>;

/// Lists `inputs`, leaving out classweave's own files and whatever lies at or under the canonical paths `excluded`.
pub fn discover(inputs: &[PathBuf], excluded: &[PathBuf]) -> Result<Inventory> {
    let mut listing = Inventory::default();
    let mut seen = foldhash::HashSet::default();
    for (input, path) in inputs.iter().enumerate() {
        let canonical = path.canonicalize().map_err(|cause| Error::io(path, cause))?;
        if !seen.insert(canonical.clone()) {
            continue;
        }
        if canonical.is_dir() {
            list_directory(path, &canonical, input, excluded, &mut listing)?;
        } else if canonical.is_file() {
            let relative = portable(Path::new(path.file_name().unwrap_or_default()), path)?;
            // A self-executing jar often has no extension.
            let kind =
                if FileKind::of(relative.as_bytes()) == FileKind::Class { FileKind::Class } else { FileKind::Archive };
            listing.files.push(InputFile { path: path.clone(), relative, kind, input, directory: None });
        } else {
            return Err(Error::refused("an input must be a file or a directory").in_file(path.display()));
        }
    }
    Ok(listing)
}

fn list_directory(
    root: &Path,
    canonical: &Path,
    input: usize,
    excluded: &[PathBuf],
    into: &mut Inventory,
) -> Result<()> {
    let directory: Option<Arc<str>> = Some(canonical.file_name().unwrap_or_default().to_string_lossy().into());
    let inside: Vec<&Path> = excluded.iter().filter_map(|path| path.strip_prefix(canonical).ok()).collect();
    let is_wanted = |entry: &DirEntry| {
        let leads_to_excluded = entry.path_is_symlink()
            && entry.path().canonicalize().is_ok_and(|target| {
                !target.starts_with(canonical) && excluded.iter().any(|path| target.starts_with(path))
                    || target.strip_prefix(canonical).is_ok_and(|rest| inside.iter().any(|path| rest.starts_with(path)))
            });
        !(is_own_file(entry.file_name())
            || leads_to_excluded
            || inside.iter().any(|path| *path == entry.relative_path()))
    };
    // Siblings differ only in their names, and comparing whole paths spares taking them apart.
    let walk = WalkDir::new(root).min_depth(1).follow_links(true);
    let walk = walk.sort_by(|one, other| one.path().as_os_str().cmp(other.path().as_os_str()));
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() || entry.file_type().is_dir() => {
                let slash = if entry.file_type().is_dir() { "/" } else { "" };
                let relative = portable(entry.relative_path(), entry.path())? + slash;
                let (kind, directory) = (kind_in_directory(&relative, entry.path()), directory.clone());
                into.files.push(InputFile { path: entry.into_path(), relative, kind, input, directory });
            }
            Ok(entry) => into.ignored.push(entry.into_path()),
            Err(error) => into.ignored.push(broken_link(&error).ok_or_else(|| unwalkable(&error, root))?),
        }
    }
    Ok(())
}

/// A project's resources may hold a `.zip` that is none. A `.jar` that is none is damaged or half written.
fn kind_in_directory(relative: &str, path: &Path) -> FileKind {
    let is_something_else = || {
        let mut start = Vec::new();
        let read = fs::File::open(path).and_then(|file| file.take(2).read_to_end(&mut start));
        read.is_ok() && start != b"PK" && start != b"#!"
    };
    if has_extension(relative.as_bytes(), "zip") && is_something_else() {
        FileKind::Resource
    } else {
        FileKind::of(relative.as_bytes())
    }
}

fn broken_link(error: &walkdir::Error) -> Option<PathBuf> {
    let is_missing = error.io_error()?.kind() == io::ErrorKind::NotFound;
    error.path().filter(|path| is_missing && path.is_symlink()).map(Path::to_owned)
}

fn unwalkable(error: &walkdir::Error, root: &Path) -> Error {
    let cause = error
        .io_error()
        .map_or("this symbolic link points to a directory that contains it".into(), io::Error::to_string);
    Error::new(ErrorKind::Io, cause).in_file(error.path().unwrap_or(root).display())
}

fn portable(relative: &Path, whole: &Path) -> Result<String> {
    let text = relative.to_str().ok_or_else(|| Error::refused("the name is not UTF-8").in_file(whole.display()))?;
    Ok(if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() })
}
