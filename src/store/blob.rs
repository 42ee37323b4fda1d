//! A run of bytes in a file or in memory, which any number of threads can read by position.
//!
//! Files are read, not mapped: mapped pages count as the process's memory, and a file that shrinks under a mapping
//! kills the process.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Of the files that are opened sparingly, this many may stay open. macOS allows a process 256 by default.
const MOST_KEPT_OPEN: usize = 32;
/// A smaller file is read too seldom to be worth one of those places.
const SMALLEST_KEPT_OPEN: u64 = 1 << 20;

static KEPT_OPEN: AtomicUsize = AtomicUsize::new(0);

/// A place among the files that stay open.
struct Place;

impl Place {
    fn take() -> Option<Self> {
        let (taken, place) = (KEPT_OPEN.fetch_add(1, Ordering::Relaxed), Self);
        (taken < MOST_KEPT_OPEN).then_some(place)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        KEPT_OPEN.fetch_sub(1, Ordering::Relaxed);
    }
}

#[derive(Clone)]
enum Backing {
    Open(Arc<File>),
    KeptOpen(Arc<(File, Place)>),
    Closed(Arc<Path>),
    Memory(Arc<Vec<u8>>),
}

#[derive(Clone)]
pub struct Blob {
    backing: Backing,
    start: u64,
    len: u64,
}

impl Blob {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::of(File::open(path)?)
    }

    pub fn of(file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        Ok(Self { backing: Backing::Open(Arc::new(file)), start: 0, len })
    }

    /// Opens the file anew for each read, unless it is one of the first large ones.
    pub fn open_sparingly(path: &Path) -> io::Result<Self> {
        let len = path.metadata()?.len();
        let backing = if len >= SMALLEST_KEPT_OPEN
            && let Some(place) = Place::take()
        {
            Backing::KeptOpen(Arc::new((File::open(path)?, place)))
        } else {
            Backing::Closed(path.into())
        };
        Ok(Self { backing, start: 0, len })
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self { len: bytes.len() as u64, backing: Backing::Memory(Arc::new(bytes)), start: 0 }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The part of `range` that lies within this blob.
    pub fn slice(&self, range: Range<u64>) -> Self {
        let end = range.end.min(self.len);
        let start = range.start.min(end);
        Self { backing: self.backing.clone(), start: self.start + start, len: end - start }
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(self.len).map_err(io::Error::other)?];
        self.reader().read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub fn starts_with(&self, prefix: &[u8]) -> io::Result<bool> {
        Ok(self.slice(0..prefix.len() as u64).to_vec()? == prefix)
    }

    pub fn reader(&self) -> BlobReader<'_> {
        BlobReader { blob: self, position: 0 }
    }
}

pub struct BlobReader<'a> {
    blob: &'a Blob,
    position: u64,
}

impl Read for BlobReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.blob.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let (buffer, at) = (&mut buffer[..wanted], self.blob.start + self.position);
        let count = match &self.blob.backing {
            Backing::Open(file) => read_at(file, buffer, at)?,
            Backing::KeptOpen(kept) => read_at(&kept.0, buffer, at)?,
            Backing::Closed(path) => read_at(&File::open(path)?, buffer, at)?,
            Backing::Memory(bytes) => (&bytes[at as usize..]).read(buffer)?,
        };
        if count == 0 {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the file shrank while it was being read"));
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for BlobReader<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.blob.len.checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], at: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, at)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], at: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, at)
}
