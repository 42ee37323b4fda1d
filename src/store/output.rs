//! A run's output: files are staged one by one, and put in place together.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::discover::{LEDGER, STAGING};
use super::ledger;
use super::seal::{Seal, Stamp};
use super::staging::Staging;
use crate::{Error, Result};

/// A file that the output is to hold.
pub struct Product {
    /// The path within the output's directory, written with `/`. An empty directory's ends in `/`.
    pub target: String,
    /// `None` if the file that is there already has the right content.
    pub staged: Option<PathBuf>,
}

pub struct Output {
    // Dropped first, so that the directory can then be empty.
    /// `None` if the output is only inspected, and nothing is written.
    pub staging: Option<Staging>,
    _created: Created,
    pub(super) root: PathBuf,
    /// What earlier runs wrote. `None` if the output is one archive, and the directory is not ours to keep.
    pub(super) ledger: Option<BTreeSet<String>>,
}

impl Output {
    /// Calls `on_wait` and waits if another run is writing the same output.
    pub fn directory(root: &Path, on_wait: &dyn Fn()) -> Result<Self> {
        let _created = Created((!root.exists()).then(|| root.to_owned()));
        let staging = Some(Staging::acquire(root.join(STAGING), on_wait)?);
        Ok(Self { staging, _created, root: root.to_owned(), ledger: Some(ledger::read(&root.join(LEDGER))?) })
    }

    /// The archive `name` in the directory `root`.
    pub fn archive(root: &Path, name: &str, on_wait: &dyn Fn()) -> Result<Self> {
        let staging = Some(Staging::acquire(root.join(format!(".{name}{STAGING}")), on_wait)?);
        Ok(Self { staging, _created: Created(None), root: root.to_owned(), ledger: None })
    }

    /// An output that is checked and never written. `root` is the output directory, or the one that holds an archive.
    pub fn read_only(root: &Path, is_directory: bool) -> Result<Self> {
        let ledger = is_directory.then(|| ledger::read(&root.join(LEDGER))).transpose()?;
        Ok(Self { staging: None, _created: Created(None), root: root.to_owned(), ledger })
    }

    pub fn is_read_only(&self) -> bool {
        self.staging.is_none()
    }

    /// Finding out takes a file of our own, so a read-only output goes by the platform's custom.
    pub fn ignores_case(&self) -> bool {
        self.staging.as_ref().map_or(cfg!(any(windows, target_os = "macos")), Staging::ignores_case)
    }

    /// Takes back files that are missing from the ledger, where their seals prove that classweave wrote them.
    pub fn reclaim<'a>(&mut self, written: impl Iterator<Item = (&'a str, &'a Seal)>) {
        let Some(ledger) = &mut self.ledger else { return };
        for (target, seal) in written {
            if !ledger.contains(target) && seal.renewed(&self.root.join(target), None).is_some() {
                ledger.insert(target.to_owned());
            }
        }
    }

    pub fn path(&self, target: &str) -> PathBuf {
        self.root.join(target)
    }

    /// Stages `bytes`. `mode` holds Unix permissions, and `None` gives those of any new file.
    pub fn stage_bytes(&self, target: String, bytes: &[u8], mode: Option<u32>) -> Result<Product> {
        self.stage(target, bytes.len() as u64, mode, || Ok(bytes), |staged| fs::write(staged, bytes))
    }

    /// Stages a copy, by the cheapest means that the system has. It is never a link: writing to it must not reach
    /// the input.
    pub fn stage_copy(&self, target: String, source: &Path, stamp: &Stamp) -> Result<Product> {
        self.stage(target, stamp.size, stamp.mode, || File::open(source), |staged| fs::copy(source, staged).map(drop))
    }

    /// Stages a file that was written at a [`Staging::fresh_path`].
    pub fn stage_file(&self, target: String, written: &Path, mode: Option<u32>) -> Result<Product> {
        let size = Stamp::of(written)?.size;
        self.stage(target, size, mode, || File::open(written), |staged| fs::rename(written, staged))
    }

    fn stage<R: Read>(
        &self,
        target: String,
        size: u64,
        mode: Option<u32>,
        content: impl FnOnce() -> io::Result<R>,
        write: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<Product> {
        let Some(staging) = &self.staging else { return Ok(Product { target, staged: None }) };
        let (path, mode) = (self.path(&target), mode.map(|mode| mode | 0o600));
        let is_alike = self.ledger.as_ref().is_none_or(|ledger| target == LEDGER || ledger.contains(&target))
            && path.symlink_metadata().is_ok_and(|old| {
                old.is_file() && old.len() == size && (mode.is_none() || mode == Stamp::from(&old).mode)
            });
        if is_alike && content().and_then(|new| same_content(new, File::open(&path)?, size)).unwrap_or(false) {
            return Ok(Product { target, staged: None });
        }
        let staged = staging.fresh_path();
        write(&staged).and_then(|()| set_mode(&staged, mode)).map_err(|cause| Error::io(&path, cause))?;
        Ok(Product { target, staged: Some(staged) })
    }
}

/// Whether the first `size` bytes of both are equal.
pub fn same_content(mut one: impl Read, mut other: impl Read, mut size: u64) -> io::Result<bool> {
    let step = size.min(1 << 16) as usize;
    let (mut these, mut those) = (vec![0; step], vec![0; step]);
    while size > 0 {
        let count = size.min(step as u64) as usize;
        one.read_exact(&mut these[..count])?;
        other.read_exact(&mut those[..count])?;
        if these != those {
            return Ok(false);
        }
        size -= count as u64;
    }
    Ok(true)
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: Option<u32>) -> io::Result<()> {
    mode.map_or(Ok(()), |mode| fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)))
}

/// A read-only copy could not be replaced by the next run.
#[cfg(not(unix))]
fn set_mode(path: &Path, _: Option<u32>) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

/// An output directory that this run made, and takes away again if it fails.
struct Created(Option<PathBuf>);

impl Drop for Created {
    fn drop(&mut self) {
        // This fails, as it should, once the directory holds something.
        let _ = self.0.as_ref().map(fs::remove_dir);
    }
}
