//! What kind of output was asked for, and whether it is safe to write beside these inputs.

use std::path::{Path, PathBuf};

use crate::store::{FileKind, LEDGER, Output, STAGING};
use crate::{Error, Result};

pub struct Destination {
    /// The output directory, or the directory that holds the output archive.
    root: PathBuf,
    /// The output archive's file name.
    pub archive: Option<String>,
    pub canonical: PathBuf,
    /// The inputs that lie within the root, relative to it.
    pub inputs_within: Vec<PathBuf>,
}

impl Destination {
    pub fn of(output: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let name = output.file_name().unwrap_or_default();
        let archive =
            (FileKind::of(name.as_encoded_bytes()) == FileKind::Archive).then(|| name.to_string_lossy().into_owned());
        let root = match output.parent().filter(|_| archive.is_some()) {
            Some(parent) => parent.to_owned(),
            None => output.to_owned(),
        };
        let (canonical, canonical_root) = (resolve(output)?, resolve(&root.join("."))?);
        let mut destination = Self { root, archive, canonical, inputs_within: Vec::new() };
        for input in inputs {
            let resolved = input.canonicalize().map_err(|cause| Error::io(input, cause))?;
            destination.check_against(input, &resolved).map_err(|cause| wrong(output, &cause))?;
            // A link in the output may be an input too, and must stay as much as what it leads to.
            let paths = [resolve_parent(input)?, resolved].into_iter();
            destination
                .inputs_within
                .extend(paths.filter_map(|path| Some(path.strip_prefix(&canonical_root).ok()?.to_owned())));
        }
        match (&destination.archive, output.metadata()) {
            (Some(_), Ok(found)) if !found.is_file() => Err(wrong(
                output,
                "the output is named like an archive, but it exists and is not a regular file; choose another output",
            )),
            (None, Ok(found)) if !found.is_dir() => Err(wrong(
                output,
                "the output is an existing file without an archive's extension; name a directory, or a file that ends \
                 in .jar, .war, .ear, .aar or .zip",
            )),
            _ => Ok(destination),
        }
    }

    fn check_against(&self, input: &Path, resolved: &Path) -> Result<(), String> {
        if self.canonical == resolved {
            return Err("the output would overwrite an input; choose another output".to_owned());
        }
        let holds_other_files = || {
            let mut entries = self.root.read_dir().into_iter().flatten().flatten();
            !self.root.join(LEDGER).exists() && entries.any(|entry| entry.file_name() != STAGING)
        };
        // A directory of our own can be left out of the input. Anything else there might be a part of it.
        if self.canonical.starts_with(resolved) && (self.archive.is_some() || holds_other_files()) {
            return Err(format!("the output is inside the input {}; choose another output", input.display()));
        }
        Ok(())
    }

    pub fn open_read_only(&self) -> Result<Output> {
        Output::read_only(&self.root, self.archive.is_none())
    }

    pub fn open(&self, on_wait: &dyn Fn()) -> Result<Output> {
        match &self.archive {
            Some(name) => Output::archive(&self.root, name, on_wait),
            None => Output::directory(&self.root, on_wait),
        }
    }
}

fn wrong(output: &Path, cause: &str) -> Error {
    Error::usage(cause).in_file(output.display())
}

/// Like [`resolve`], but a link in the last part is not followed.
pub fn resolve_parent(path: &Path) -> Result<PathBuf> {
    match path.parent().zip(path.file_name()) {
        Some((parent, name)) => Ok(resolve(&parent.join("."))?.join(name)),
        None => resolve(path),
    }
}

/// The canonical form of a path whose last parts may not exist yet.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    if let Ok(existing) = path.canonicalize() {
        return Ok(existing);
    }
    let absolute = std::path::absolute(path).map_err(|cause| Error::io(path, cause))?;
    let mut resolved = PathBuf::new();
    for part in absolute.components() {
        match part {
            std::path::Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(part),
        }
        // On Windows a bare `C:` is that drive's working directory, which may lead to another drive.
        if resolved.has_root() {
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}
