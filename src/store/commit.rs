//! Putting staged files in place without touching anything that classweave did not write.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::discover::LEDGER;
use super::kind::{FileKind, is_enclosed};
use super::output::{Output, Product};
use super::{ledger, windows};
use crate::{Error, Result};

impl Output {
    /// Renames each staged file into place and deletes the outputs of earlier runs that are no longer wanted.
    /// Gives the number of both. `inputs` are paths within the output, which must stay as they are. A read-only
    /// output only makes the checks.
    ///
    /// New paths are listed before they appear and old ones until they are gone, so that the next run can pick up
    /// wherever this one is killed.
    pub fn commit(&self, products: &[&Product], inputs: &[PathBuf]) -> Result<usize> {
        products.iter().try_for_each(|product| self.check_is_not_input(&product.target, inputs))?;
        let staged = products.iter().filter(|product| product.staged.is_some()).count();
        // This check comes last, because `watch --restart` stops the program when it fails.
        let check_not_in_use = |stale: &[&str]| {
            let replaced = products.iter().filter(|it| it.staged.is_some()).map(|it| it.target.as_str());
            replaced.chain(stale.iter().copied()).try_for_each(|path| windows::check_not_in_use(&self.path(path)))
        };
        let Some(old) = &self.ledger else {
            check_not_in_use(&[])?;
            return products.iter().rev().try_for_each(|product| self.install(product)).map(|()| staged);
        };
        let new: BTreeSet<&str> = products.iter().map(|product| product.target.as_str()).collect();
        let stale: Vec<&str> = old.iter().map(String::as_str).filter(|path| !new.contains(path)).collect();
        let is_absent = |product: &Product| product.target.ends_with('/') && !self.path(&product.target).is_dir();
        let is_unwritten = |product: &Product| self.is_read_only() && !product.target.ends_with('/');
        let fresh: Vec<&Product> = products
            .iter()
            .copied()
            .filter(|product| product.staged.is_some() || is_absent(product) || is_unwritten(product))
            .collect();
        let touched = || fresh.iter().map(|product| product.target.as_str()).chain(stale.iter().copied());
        stale.iter().try_for_each(|path| self.check_is_not_input(path, inputs))?;
        touched()
            .flat_map(parents)
            .collect::<BTreeSet<_>>()
            .iter()
            .try_for_each(|path| self.check_parent(path, old))?;
        let is_damaged = LazyCell::new(|| ledger::is_damaged(&self.path(LEDGER)));
        for product in &fresh {
            windows::check_name(&self.root, &product.target)?;
            // A damaged list shows that the directory is ours, and can no longer say which of its files are.
            let may_be_ours = || *is_damaged && self.path(&product.target).is_file();
            self.check_is_free(&product.target, old, &stale)
                .or_else(|error| may_be_ours().then_some(()).ok_or(error))?;
        }
        if self.is_read_only() {
            return Ok(0);
        }
        check_not_in_use(&stale)?;

        let ledger = self.stage_bytes(LEDGER.to_owned(), ledger::render(new.iter().copied()).as_bytes(), None)?;
        stale.iter().rev().try_for_each(|path| self.delete(path, &new))?;
        self.install_durably(&ledger)?;
        for directory in fresh.iter().flat_map(|product| parents(&product.target)).collect::<BTreeSet<_>>() {
            fs::create_dir_all(self.path(directory)).map_err(|cause| Error::io(self.path(directory), cause))?;
        }
        fresh.iter().try_for_each(|product| self.install(product))?;
        Ok(staged + stale.len())
    }

    /// Like [`commit`](Self::commit), but what earlier runs wrote stays.
    pub fn add(&self, products: &[Product]) -> Result<usize> {
        let kept = self.ledger.iter().flatten().filter(|path| self.path(path).exists());
        let kept = Vec::from_iter(kept.map(|path| Product { target: path.clone(), staged: None }));
        self.commit(&Vec::from_iter(kept.iter().chain(products)), &[])
    }

    /// Classes and archives in the output directory that classweave did not write, and that a JVM might load. They are
    /// given by their paths within the directory, as products are.
    pub fn strays(&self, inputs: &[PathBuf]) -> Vec<String> {
        let Some(ledger) = &self.ledger else { return Vec::new() };
        let stray = |entry: walkdir::DirEntry| {
            let path = entry.relative_path().to_string_lossy();
            let path = if cfg!(windows) { path.replace('\\', "/").into() } else { path };
            let is_code = matches!(FileKind::of(path.as_bytes()), FileKind::Class | FileKind::Archive);
            (is_code && !entry.file_type().is_dir() && !ledger.contains(&*path)).then(|| path.into_owned())
        };
        let walk = WalkDir::new(&self.root).min_depth(1).into_iter();
        let walk =
            walk.filter_entry(|entry| !entry.is_hidden() && inputs.iter().all(|path| path != entry.relative_path()));
        let mut strays = Vec::from_iter(walk.flatten().filter_map(stray));
        strays.sort();
        strays
    }

    fn check_is_not_input(&self, path: &str, inputs: &[PathBuf]) -> Result<()> {
        if !is_enclosed(path) {
            return Err(self.refusal(path, "this path points outside the output directory"));
        }
        if inputs.iter().any(|input| Path::new(path).starts_with(input)) {
            return Err(self.refusal(path, "the output would overwrite an input; choose another output"));
        }
        Ok(())
    }

    fn check_parent(&self, directory: &str, ledger: &BTreeSet<String>) -> Result<()> {
        match self.path(directory).symlink_metadata() {
            Ok(found) if found.is_symlink() => Err(self.refusal(
                directory,
                "this is a symbolic link, and writing through it could change files outside the output; remove it, or \
                 choose another output",
            )),
            Ok(found) if !found.is_dir() && !ledger.contains(directory) => Err(self.foreign(directory)),
            _ => Ok(()),
        }
    }

    fn check_is_free(&self, target: &str, ledger: &BTreeSet<String>, stale: &[&str]) -> Result<()> {
        let Ok(found) = self.path(target).symlink_metadata() else { return Ok(()) };
        let is_ours = if found.is_dir() {
            stale.iter().any(|path| path.strip_prefix(target).is_some_and(|rest| rest.starts_with('/')))
        } else {
            ledger.contains(target)
                || self.ignores_case() && stale.iter().any(|path| path.to_lowercase() == target.to_lowercase())
        };
        if is_ours { Ok(()) } else { Err(self.foreign(target)) }
    }

    fn foreign(&self, path: &str) -> Error {
        self.refusal(
            path,
            "the output needs this path, but classweave did not write what is there and will not overwrite it; move \
             it, or choose another output",
        )
    }

    fn refusal(&self, path: &str, cause: &str) -> Error {
        Error::refused(cause).in_file(self.path(path).display())
    }

    fn install(&self, product: &Product) -> Result<()> {
        let path = self.path(&product.target);
        product
            .staged
            .as_ref()
            .map_or(Ok(()), |staged| fs::rename(staged, &path).map_err(|cause| Error::io(&path, cause)))
    }

    /// The list is the one file that a later run could not make again, so it alone is flushed, when it changes.
    fn install_durably(&self, product: &Product) -> Result<()> {
        let Some(staged) = &product.staged else { return Ok(()) };
        let flushed = fs::File::options().write(true).open(staged).and_then(|file| file.sync_all());
        flushed.map_err(|cause| Error::io(self.path(&product.target), cause))?;
        self.install(product)?;
        // Not every system can flush a directory.
        let _ = fs::File::open(&self.root).and_then(|directory| directory.sync_all());
        Ok(())
    }

    /// Also removes the directories that this leaves empty.
    fn delete(&self, stale: &str, wanted: &BTreeSet<&str>) -> Result<()> {
        let path = self.path(stale);
        if path.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
            fs::remove_file(&path).map_err(|cause| Error::io(&path, cause))?;
        }
        for directory in parents(stale).rev().take_while(|directory| !wanted.contains(&*format!("{directory}/"))) {
            if fs::remove_dir(self.path(directory)).is_err_and(|cause| cause.kind() != io::ErrorKind::NotFound) {
                break;
            }
        }
        Ok(())
    }
}

/// For `a/b/c` and for `a/b/`: `a`, then `a/b`.
pub fn parents(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}
