//! Telling whether a file still holds what it held, mostly without reading it.
//!
//! On Unix every write moves a file's change time, which no program can set back. So equal metadata proves equal
//! content, provided that the clock had moved past that time when the file was seen. Otherwise the content is hashed.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::digest::{Digest, digest};
use crate::{Error, Result};

const SECOND: i64 = 1_000_000_000;

/// A time by the file system's clock, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(i64);

/// A file's metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// In nanoseconds, which wrap round: it is only compared.
    modified: u64,
    /// `None` on platforms that have no such time.
    pub changed: Option<Moment>,
    inode: u64,
    pub mode: Option<u32>,
}

impl Stamp {
    pub fn of(path: &Path) -> Result<Self> {
        path.metadata().map(|metadata| Self::from(&metadata)).map_err(|cause| Error::io(path, cause))
    }

    pub fn is_executable(&self) -> bool {
        self.mode.is_some_and(|mode| mode & 0o100 != 0)
    }

    /// Whether any write after `now` must give another stamp.
    pub fn is_settled(&self, now: Option<Moment>) -> bool {
        let (Some(Moment(changed)), Some(Moment(now))) = (self.changed, now) else { return false };
        // Whole seconds suggest a file system that counts in steps of up to two.
        changed.saturating_add(if changed % SECOND == 0 { 2 * SECOND } else { 0 }) < now
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let (size, modified) = (metadata.len(), modified.unwrap_or_default().as_nanos() as u64);
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let changed = Moment(metadata.ctime().saturating_mul(SECOND).saturating_add(metadata.ctime_nsec()));
            Self { size, modified, changed: Some(changed), inode: metadata.ino(), mode: Some(metadata.mode() & 0o777) }
        }
        #[cfg(not(unix))]
        Self { size, modified, changed: None, inode: 0, mode: None }
    }
}

/// A digest of these files' paths and stamps; `None` unless each is there and is settled at `now`.
pub fn stamps_digest(paths: impl IntoIterator<Item = PathBuf>, now: Option<Moment>) -> Option<Digest> {
    let mut hasher = blake3::Hasher::new();
    for path in paths {
        let stamp = Stamp::of(&path).ok().filter(|stamp| stamp.is_settled(now))?;
        hasher.update(&postcard::to_stdvec(&(path.as_os_str().as_encoded_bytes(), stamp)).ok()?);
    }
    Some(digest(hasher.finalize()))
}

/// What is kept of a file in order to recognise its content later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    stamp: Stamp,
    settled: bool,
    digest: Option<Digest>,
}

impl Seal {
    /// `stamp` is the file's, taken after `now`. Given the `earlier` seal, the file is hashed whenever its stamp has
    /// moved but not its size, so that a file which is often rewritten with the same content comes to be recognised.
    pub fn new(path: &Path, stamp: Stamp, now: Option<Moment>, earlier: Option<&Self>) -> Result<Self> {
        match earlier {
            Some(earlier) if earlier.settled && earlier.stamp == stamp => Ok(*earlier),
            Some(earlier) if earlier.stamp.size == stamp.size => Self::hashed(path, stamp, now),
            _ if stamp.is_settled(now) => Ok(Self { stamp, settled: true, digest: None }),
            _ => Self::hashed(path, stamp, now),
        }
    }

    pub fn hashed(path: &Path, stamp: Stamp, now: Option<Moment>) -> Result<Self> {
        let mut hasher = blake3::Hasher::new();
        File::open(path)
            .and_then(|file| hasher.update_reader(file).map(drop))
            .map_err(|cause| Error::io(path, cause))?;
        Ok(Self { stamp, settled: stamp.is_settled(now), digest: Some(digest(hasher.finalize())) })
    }

    /// A fresh seal for the file at `path`, if it is no link and still holds what it held.
    pub fn renewed(&self, path: &Path, now: Option<Moment>) -> Option<Self> {
        let stamp = Stamp::from(&path.symlink_metadata().ok().filter(Metadata::is_file)?);
        let can_tell = self.stamp == stamp || self.digest.is_some();
        can_tell.then(|| Self::new(path, stamp, now, Some(self)).ok()).flatten().filter(|fresh| fresh.matches(self))
    }

    /// Whether the file is known to have the content and mode that it had at the `earlier` seal.
    pub fn matches(&self, earlier: &Self) -> bool {
        let same_digest = self.digest.is_some() && self.digest == earlier.digest;
        earlier.settled && self.stamp == earlier.stamp || same_digest && self.stamp.mode == earlier.stamp.mode
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_within_the_same_clock_tick_is_seen() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "old").unwrap();
        let stamp = Stamp::of(file.path()).unwrap();
        let seal = |earlier| Seal::new(file.path(), stamp, stamp.changed, earlier).unwrap();
        let first = seal(None);
        assert!(seal(Some(&first)).matches(&first));
        std::fs::write(&file, "new").unwrap();
        assert!(!seal(Some(&first)).matches(&first));
    }
}
