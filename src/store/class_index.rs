//! Finding class files by name among inputs or on a class path.

use super::{Digest, Moment, Places, stamps_digest};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use foldhash::fast::FixedState;

use super::archive::Archive;
use super::class_files::with_archives;
use super::discover::{InputFile, discover};
use super::holders::split_root;
use super::kind::{FileKind, has_extension, split_path};
use super::manifest::{MANIFEST, Manifest};
use crate::{Error, Result};

enum Location {
    File(InputFile),
    /// With the name that a rule's `from` is matched against.
    Archive(Archive, String),
    /// On a class path, where a class can only be at the path that its name gives.
    Directory(PathBuf),
}

/// Classes by their file's name alone, since an input may keep them under any prefix, such as `BOOT-INF/classes/`.
#[derive(Default)]
pub struct ClassIndex {
    holders: Vec<Location>,
    /// The hash of a file name, then its holder and entry. Sorted.
    names: Vec<(u32, u32, u32)>,
    directories: Vec<u32>,
    /// The files and directories of a class path.
    paths: Vec<PathBuf>,
}

impl ClassIndex {
    /// `excluded` is as for [`discover`].
    pub fn of_inputs(inputs: &[PathBuf], places: &Places, excluded: &[PathBuf]) -> Result<Self> {
        let mut index = Self::default();
        for (mut file, archive) in with_archives(discover(inputs, excluded)?.files)? {
            if let Some(archive) = archive {
                file.move_to(places);
                index.add_archive(archive, file.input_name().into(), true)?;
            } else if file.kind == FileKind::Class {
                index.names.push((file_name_hash(file.relative.as_bytes()), index.holders.len() as u32, 0));
                index.holders.push(Location::File(file));
            }
        }
        index.names.sort_unstable();
        Ok(index)
    }

    /// As `java` does, this ignores paths that do not exist and follows each jar's `Class-Path`.
    pub fn of_class_path(class_path: &[OsString]) -> Result<Self> {
        let mut index = Self::default();
        let mut seen = foldhash::HashSet::default();
        let mut waiting = Vec::from_iter(expand_class_path(class_path).into_iter().rev().map(|path| (path, true)));
        while let Some((path, is_listed)) = waiting.pop() {
            let Some(canonical) = path.canonicalize().ok().filter(|canonical| seen.insert(canonical.clone())) else {
                continue;
            };
            index.paths.push(canonical.clone());
            if path.is_dir() {
                index.directories.push(index.holders.len() as u32);
                index.holders.push(Location::Directory(path));
            } else if path.is_file() {
                let archive = match Archive::open_sparingly(&path) {
                    // Build tools put POM files and native libraries on class paths too.
                    Err(_) if FileKind::of(path.as_os_str().as_encoded_bytes()) != FileKind::Archive => continue,
                    other => other?,
                };
                if let Some(manifest) = archive.find(MANIFEST) {
                    let named = Manifest::parse(&manifest.read()?).class_path();
                    // `java` resolves the links on its class path, and not those that a manifest names.
                    let base = if is_listed { &canonical } else { &path };
                    waiting.extend(named.iter().rev().map(|url| (base.with_file_name(path_of_url(url)), false)));
                }
                index.add_archive(
                    archive,
                    String::new(),
                    !has_extension(path.as_os_str().as_encoded_bytes(), "jar"),
                )?;
            }
        }
        index.names.sort_unstable();
        Ok(index)
    }

    fn add_archive(&mut self, archive: Archive, input_name: String, with_nested: bool) -> Result<()> {
        let (holder, mut nested) = (self.holders.len() as u32, Vec::new());
        for (position, entry) in archive.entries().enumerate() {
            match entry.kind() {
                FileKind::Class => self.names.push((file_name_hash(entry.name()), holder, position as u32)),
                FileKind::Archive if with_nested => nested.extend(
                    archive
                        .nested(entry, entry.to_string())?
                        .map(|inner| (inner, split_path(&entry.path()).1.to_owned())),
                ),
                _ => {}
            }
        }
        self.holders.push(Location::Archive(archive, input_name));
        nested.into_iter().try_for_each(|(archive, name)| self.add_archive(archive, name, true))
    }

    /// The first class file for the internal name `name` that `is_it`. Within one archive, a class at the root
    /// comes before its versions under `META-INF/versions/`. With it comes the name of the input that holds it.
    pub fn find(&self, name: &str, is_it: impl Fn(&[u8]) -> bool) -> Result<Option<(Vec<u8>, &str)>> {
        let path = format!("{name}.class");
        for (holder, _, entry) in self.candidates(&path) {
            let (bytes, input_name) = match &self.holders[holder as usize] {
                Location::File(file) => (Some(file.read()?), file.input_name()),
                Location::Archive(archive, name) => (Some(archive.entry(entry as usize).read()?), name.as_str()),
                Location::Directory(directory) => (read_if_present(directory, &path)?, ""),
            };
            if let Some(bytes) = bytes.filter(|bytes| is_it(bytes)) {
                return Ok(Some((bytes, input_name)));
            }
        }
        Ok(None)
    }

    /// The name of the archive that has the class, if the first candidate lies at just its path. This reads nothing.
    pub fn archive_with(&self, name: &str) -> Option<&str> {
        let &(holder, prefix_length, _) = self.candidates(&format!("{name}.class")).first()?;
        match &self.holders[holder as usize] {
            Location::Archive(_, input_name) if prefix_length == 0 => Some(input_name),
            _ => None,
        }
    }

    /// The files that may be at `path` in a class tree, in order: each with its holder, its prefix's length and its entry.
    fn candidates(&self, path: &str) -> Vec<(u32, usize, u32)> {
        let hash = file_name_hash(path.as_bytes());
        let alike = self.names[self.names.partition_point(|named| named.0 < hash)..].iter();
        let indexed = alike.take_while(|named| named.0 == hash).map(|&(_, holder, entry)| (holder, entry));
        let mut candidates: Vec<(u32, usize, u32)> = indexed
            .chain(self.directories.iter().map(|&holder| (holder, 0)))
            .filter_map(|(holder, entry)| Some((holder, self.prefix_length(holder, entry, path)?, entry)))
            .collect();
        candidates.sort_unstable();
        candidates
    }

    /// The internal names of its classes, as the paths of their files give them.
    pub fn class_names(&self) -> Vec<Box<[u8]>> {
        let mut names = Vec::with_capacity(self.names.len());
        for &(_, holder, entry) in &self.names {
            match &self.holders[holder as usize] {
                Location::Archive(archive, _) => names.push(class_name_at(&archive.entry(entry as usize).path())),
                Location::File(file) => names.push(class_name_at(&file.relative)),
                Location::Directory(_) => {}
            }
        }
        for holder in &self.holders {
            let Location::Directory(directory) = holder else { continue };
            let files = discover(std::slice::from_ref(directory), &[]).into_iter().flat_map(|listing| listing.files);
            names.extend(files.filter(|file| file.kind == FileKind::Class).map(|file| class_name_at(&file.relative)));
        }
        names
    }

    /// The names that a rule's `from` is matched against.
    pub fn input_names(&self) -> BTreeSet<String> {
        let names = self.holders.iter().filter_map(|holder| match holder {
            Location::File(file) => Some(file.input_name()),
            Location::Archive(_, name) => Some(name),
            Location::Directory(_) => None,
        });
        BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect()
    }

    /// Equal for two indexes of a class path only if they find the same. `None` if a file was written about `now`.
    pub fn fingerprint(&self, now: Option<Moment>) -> Option<Digest> {
        let walk = |path| walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name();
        let paths = self.paths.iter().flat_map(walk).map(|entry| entry.ok().map(walkdir::DirEntry::into_path));
        stamps_digest(paths.collect::<Option<Vec<_>>>()?, now)
    }

    /// How much of a candidate's path precedes `path`, if it could be that class.
    fn prefix_length(&self, holder: u32, entry: u32, path: &str) -> Option<usize> {
        match &self.holders[holder as usize] {
            Location::Archive(archive, _) => {
                archive.entry(entry as usize).name().strip_suffix(path.as_bytes()).map(<[u8]>::len)
            }
            // The input may be a lone class file, or a directory somewhere within a class tree.
            Location::File(file) => (file.relative.ends_with(path) || path.ends_with(&file.relative)).then_some(0),
            Location::Directory(_) => Some(0),
        }
    }
}

/// The name of the class at this path, if it lies at the top of its input or in one of the usual folders for classes.
fn class_name_at(path: &str) -> Box<[u8]> {
    split_root(path.strip_suffix(".class").unwrap_or(path)).1.as_bytes().into()
}

/// The paths of class paths written as for `java -cp`, with each `dir/*` replaced by the jars in that directory.
fn expand_class_path(class_path: &[OsString]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in class_path.iter().flat_map(std::env::split_paths).filter(|path| !path.as_os_str().is_empty()) {
        if path.ends_with("*") {
            let found = path.with_file_name(".").read_dir().into_iter().flatten().flatten();
            let mut jars: Vec<PathBuf> = found.map(|entry| path.with_file_name(entry.file_name())).collect();
            jars.retain(|jar| has_extension(jar.as_os_str().as_encoded_bytes(), "jar"));
            jars.sort();
            paths.extend(jars);
        } else {
            paths.push(path);
        }
    }
    paths
}

/// The path in a relative URL or a `file:` URL. On Windows, `file:///C:/a.jar` is `C:/a.jar`.
fn path_of_url(url: &str) -> &str {
    let path = url.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file")).map_or(url, |it| it.1);
    let from_drive = path.trim_start_matches('/');
    if cfg!(windows) && from_drive.get(1..2) == Some(":") { from_drive } else { path }
}

fn read_if_present(directory: &Path, relative: &str) -> Result<Option<Vec<u8>>> {
    let path = directory.join(relative);
    if !super::is_enclosed(relative) || !path.is_file() {
        return Ok(None);
    }
    std::fs::read(&path).map(Some).map_err(|cause| Error::io(&path, cause))
}

fn file_name_hash(path: &[u8]) -> u32 {
    FixedState::default().hash_one(path.rsplit(|&byte| byte == b'/').next()) as u32
}
