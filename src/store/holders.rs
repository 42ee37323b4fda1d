//! The paths of everything that the inputs hold, by the directory or archive that holds it.

use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::discover::InputFile;
use super::kind::{FileKind, split_path};
use crate::Result;

/// The folders in which a Spring Boot jar and a war keep their `classes/` and `lib/`.
pub const APPLICATION_FOLDERS: [&str; 2] = ["BOOT-INF/", "WEB-INF/"];

/// An input directory, or an archive at any depth.
pub struct Holder {
    /// The position of the input in the list of inputs.
    pub input: usize,
    /// The outermost archive's file; `None` for a directory.
    pub archive: Option<PathBuf>,
    /// The way from that file to a nested archive, with a `!` after each step.
    pub within: String,
    /// The name that a rule's `from` is matched against.
    pub name: String,
    /// A directory's path ends in `/`.
    pub paths: Vec<String>,
}

/// In the order of the inputs. Each archive follows what holds it.
pub fn holders(files: &[InputFile]) -> Result<Vec<Holder>> {
    let mut holders = Vec::new();
    for files in files.chunk_by(|one, other| one.input == other.input) {
        let loose = Vec::from_iter(files.iter().filter(|it| it.directory.is_some() || it.kind == FileKind::Class));
        if let Some(first) = loose.first() {
            holders.push(Holder {
                input: first.input,
                archive: None,
                within: String::new(),
                name: first.directory.as_deref().unwrap_or(first.input_name()).to_owned(),
                paths: loose.iter().map(|file| file.relative.clone()).collect(),
            });
        }
        for file in files.iter().filter(|file| file.kind == FileKind::Archive) {
            let archive = Archive::open_sparingly(&file.path)?;
            add_archive(&archive, (file.input, &file.path), "", file.input_name(), &mut holders)?;
        }
    }
    Ok(holders)
}

fn add_archive(
    archive: &Archive,
    file: (usize, &Path),
    within: &str,
    name: &str,
    into: &mut Vec<Holder>,
) -> Result<()> {
    into.push(Holder {
        input: file.0,
        archive: Some(file.1.to_owned()),
        within: within.to_owned(),
        name: name.to_owned(),
        paths: archive.entries().map(|entry| entry.path().into_owned()).collect(),
    });
    for entry in archive.entries().filter(|entry| entry.kind() == FileKind::Archive) {
        if let Some(nested) = archive.nested(entry, entry.to_string())? {
            let path = entry.path();
            add_archive(&nested, file, &format!("{within}{path}!"), split_path(&path).1, into)?;
        }
    }
    Ok(())
}

impl Holder {
    /// The content of the entry at `path`, if this is an archive and has it.
    pub fn read_entry(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let Some(file) = &self.archive else { return Ok(None) };
        let mut archive = Archive::open_sparingly(file)?;
        for step in self.within.split_terminator('!') {
            let nested = archive.find(step).map(|entry| archive.nested(entry, entry.to_string())).transpose()?;
            let Some(nested) = nested.flatten() else { return Ok(None) };
            archive = nested;
        }
        archive.find(path).map(|entry| entry.read()).transpose()
    }

    /// Whether a class loader would look for packages at its top. In a war or a folder of jars it would not.
    pub fn is_class_path_root(&self) -> bool {
        let holds = |kind| self.paths.iter().any(|path| FileKind::of(path.as_bytes()) == kind);
        let holds_jars = self.paths.iter().any(|path| super::has_extension(path.as_bytes(), "jar"));
        application_folder(&self.paths).is_none() && (holds(FileKind::Class) || !holds_jars)
    }
}

/// Which of the [`APPLICATION_FOLDERS`] has classes or libraries among these paths.
pub fn application_folder(paths: &[impl AsRef<str>]) -> Option<&'static str> {
    APPLICATION_FOLDERS.into_iter().find(|folder| {
        let mut within = paths.iter().filter_map(|path| path.as_ref().strip_prefix(folder));
        within.any(|rest| rest.starts_with("classes/") || rest.starts_with("lib/"))
    })
}

/// Splits a path into one of the usual folders for classes, if it is in one, and the name that a class loader asks for.
pub fn split_root(path: &str) -> (&str, &str) {
    let in_classes = APPLICATION_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder)?.strip_prefix("classes/"));
    let mut name = in_classes.unwrap_or(path);
    if let Some((release, rest)) = name.strip_prefix("META-INF/versions/").and_then(|rest| rest.split_once('/'))
        && release.parse::<u32>().is_ok()
    {
        name = rest;
    }
    path.split_at(path.len() - name.len())
}

/// The `META-INF/versions/N/` that a path lies in, or nothing.
pub fn version_of(path: &str) -> &str {
    let root = split_root(path).0;
    root.find("META-INF/").map_or("", |at| &root[at..])
}

/// The folders that `path` lies in, each with its closing slash, from the outermost. A folder lies in itself.
pub fn folders_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..=slash])
}
