//! The paths whose changes call for another run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::destination::{resolve, resolve_parent};
use super::{Options, written_paths};
use crate::Result;
use crate::store::{FileKind, is_own_file};

/// The files and directories whose changes matter, which need not exist.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Watched {
    /// A link is here by its own path, and by that of what it leads to.
    read: BTreeSet<PathBuf>,
    /// Those of `read` that are only on the class path, where no resource matters. A program may write its log there.
    consulted: BTreeSet<PathBuf>,
    written: Vec<PathBuf>,
}

impl Watched {
    pub fn of(options: &Options) -> Result<Self> {
        let class_paths = options.class_path.classpath.iter().chain(&options.class_path.boot_classpath);
        let paths = class_paths.flat_map(std::env::split_paths).filter(|path| !path.as_os_str().is_empty());
        let paths: Vec<PathBuf> =
            paths.map(|path| if path.ends_with("*") { path.with_file_name(".") } else { path }).collect();
        let inputs = Self::default().with(options.sources().iter())?.read;
        let class_path = Self::default().with(paths.iter())?.read;
        Ok(Self { read: &inputs | &class_path, consulted: &class_path - &inputs, written: written_paths(options)? })
    }

    pub fn with<'p>(mut self, paths: impl Iterator<Item = &'p PathBuf>) -> Result<Self> {
        for path in paths {
            self.read.extend([resolve(path)?, resolve_parent(path)?]);
            // A directory above it may be a link that comes to lead elsewhere.
            self.read.extend(std::path::absolute(path));
        }
        Ok(self)
    }

    /// These paths, and the links in their directories.
    pub(super) fn with_links(&self) -> Result<Self> {
        let mut links = Vec::new();
        for found in self.trees().into_iter().flat_map(|tree| self.walk(tree)) {
            match found {
                Ok(entry) if entry.path_is_symlink() => links.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => links.extend(error.path().filter(|path| !path.exists()).map(Path::to_owned)),
            }
        }
        links.retain(|link| !resolve(link).is_ok_and(|target| self.written.iter().any(|it| target.starts_with(it))));
        self.clone().with(links.iter())
    }

    /// The paths that were named or linked to.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().filter(|path| !self.written.contains(path)).map(PathBuf::as_path)
    }

    /// The directories that are read with all below them, other than those within another.
    pub(super) fn trees(&self) -> Vec<&Path> {
        let mut trees: Vec<&Path> = Vec::new();
        for path in self.paths().filter(|path| path.is_dir() && is_canonical(path)) {
            if !trees.last().is_some_and(|tree| path.starts_with(tree)) {
                trees.push(path);
            }
        }
        trees
    }

    /// What is read in `tree`.
    pub(super) fn walk(&self, tree: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> {
        WalkDir::new(tree).follow_links(true).into_iter().filter_entry(|entry| self.is_within(entry.path()))
    }

    /// `moves` says whether `path` came or went, as against being modified.
    pub(super) fn is_affected_by(&self, path: &Path, moves: bool) -> bool {
        // Some systems report a directory as modified when something is written in it.
        if self.written.iter().any(|written| if moves { written == path } else { written.starts_with(path) }) {
            return false;
        }
        self.is_within(path) || moves && self.read.iter().any(|read| read.starts_with(path))
    }

    fn is_within(&self, path: &Path) -> bool {
        let is_ours = |rest: &Path| rest.iter().any(is_own_file);
        let is_resource = || {
            FileKind::of(path.as_os_str().as_encoded_bytes()) == FileKind::Resource
                && (path.extension().is_some() || path.is_file())
        };
        path.ancestors().filter(|root| self.read.contains(*root)).any(|root| {
            let is_written = |written: &PathBuf| written.starts_with(root) && path.starts_with(written);
            let is_needless = path != root && self.consulted.contains(root) && is_resource();
            !is_needless
                && path.strip_prefix(root).is_ok_and(|rest| !is_ours(rest))
                && !self.written.iter().any(is_written)
        })
    }
}

pub(super) fn is_canonical(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|canonical| canonical == path)
}
