//! One entry of an archive, and the reading of its bytes alone or together with its neighbours'.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::archive::{Archive, damaged, io_error};
use super::blob::Blob;
use super::header::{CentralRecord, DEFLATED, LOCAL_SIGNATURE, LOCAL_SIZE, Measures, STORED, u16_at};
use super::kind::FileKind;
use super::{deflate, limits};
use crate::{Error, Result};

/// Entries are read and handed to threads in runs of about this many inflated bytes, which stay in the core's cache.
const RUN_BYTES: u64 = 384 << 10;
const RUN_ENTRIES: usize = 512;

pub(super) struct EntryRow {
    /// Where the central record lies in the directory.
    pub record: Range<usize>,
    /// Where the local header and the data lie in the file.
    pub start: u64,
    pub end: u64,
    pub measures: Measures,
}

/// Shown as `archive!name`.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(super) archive: &'a Archive,
    pub(super) slot: &'a EntryRow,
    pub record: CentralRecord<'a>,
}

impl<'a> Entry<'a> {
    pub fn name(self) -> &'a [u8] {
        self.record.name()
    }

    pub fn path(self) -> Cow<'a, str> {
        // The plain check is several times faster than the lossy one.
        str::from_utf8(self.name()).map_or_else(|_| String::from_utf8_lossy(self.name()), Cow::Borrowed)
    }

    pub fn kind(self) -> FileKind {
        FileKind::of(self.name())
    }

    pub fn size(self) -> u64 {
        self.slot.measures.size
    }

    pub fn packed_size(self) -> u64 {
        self.slot.measures.packed_size
    }

    pub fn is_stored(self) -> bool {
        self.slot.measures.method == STORED
    }

    /// Whether the entry is too large to hold in memory just to copy it.
    pub fn is_bulky(self) -> bool {
        self.slot.measures.packed_size > 16 * RUN_BYTES
    }

    /// The entry's content, checked against its checksum.
    pub fn read(self) -> Result<Vec<u8>> {
        limits::check_size(self.size().max(self.slot.measures.packed_size), limits::ENTRY_SIZE)
            .map_err(|error| error.in_file(self))?;
        let (span, mut buffer) = (Span::of(self)?, Vec::new());
        let content = span.packed(self)?.content(&mut buffer)?;
        if self.is_stored() {
            return Ok(content.to_vec());
        }
        let size = content.len();
        buffer.truncate(size);
        Ok(buffer)
    }

    /// The local header's extra fields, and the data as it lies in the archive.
    pub(super) fn locate(self) -> Result<(Vec<u8>, Blob)> {
        let whole = self.archive.blob.slice(self.slot.start..self.slot.end);
        let read = |range| whole.slice(range).to_vec().map_err(|cause| io_error(cause).in_file(self));
        let extra = self.extra_range(&read(0..LOCAL_SIZE as u64)?)?;
        let (start, end) = (extra.start as u64, extra.end as u64);
        Ok((read(start..end)?, whole.slice(end..end + self.slot.measures.packed_size)))
    }

    /// Where the extra fields lie in the local `header`. The data follows them.
    fn extra_range(self, header: &[u8]) -> Result<Range<usize>> {
        if header.len() < LOCAL_SIZE || !header.starts_with(LOCAL_SIGNATURE) {
            return Err(damaged("the entry is not where the directory says").in_file(self));
        }
        if self.record.is_encrypted() {
            return Err(Error::refused("the entry is encrypted").in_file(self));
        }
        let start = LOCAL_SIZE + usize::from(u16_at(header, 26));
        let end = start + usize::from(u16_at(header, 28));
        if end as u64 + self.slot.measures.packed_size > self.slot.end - self.slot.start {
            return Err(damaged("this entry overlaps the next").in_file(self));
        }
        Ok(start..end)
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}!{}", self.archive.label(), self.path())
    }
}

/// Cuts an archive into runs of neighbouring entries, each fit for one [`Span`]. `stands_alone` picks entries that
/// must have a run to themselves.
pub fn runs(archive: &Archive, mut stands_alone: impl FnMut(Entry<'_>) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let (mut bytes, mut open_end) = (0_u64, None);
    for (index, entry) in archive.entries().enumerate() {
        let EntryRow { start, end, measures, .. } = *entry.slot;
        let alone = stands_alone(entry) || entry.is_bulky();
        let weight = measures.size.max(end - start);
        bytes = bytes.saturating_add(weight);
        match runs.last_mut() {
            Some(run) if !alone && open_end == Some(start) && bytes <= RUN_BYTES && run.len() < RUN_ENTRIES => {
                run.end += 1;
            }
            _ => {
                runs.push(index..index + 1);
                bytes = weight;
            }
        }
        open_end = (!alone).then_some(end);
    }
    runs
}

/// The bytes of neighbouring entries, fetched with one read.
pub struct Span {
    start: u64,
    bytes: Vec<u8>,
}

impl Span {
    /// `run` is one that [`runs`] gave.
    pub fn read(archive: &Archive, run: Range<usize>) -> Result<Self> {
        Self::between(archive.entry(run.start), archive.entry(run.end - 1))
    }

    pub fn of(entry: Entry<'_>) -> Result<Self> {
        Self::between(entry, entry)
    }

    fn between(first: Entry<'_>, last: Entry<'_>) -> Result<Self> {
        let (start, end) = (first.slot.start, last.slot.end);
        let read = || {
            limits::check_size(end - start, limits::BULK_SIZE)?;
            first.archive.blob.slice(start..end).to_vec().map_err(io_error)
        };
        Ok(Self { start, bytes: read().map_err(|error| error.in_file(first))? })
    }

    /// `entry` must be one of those that were read.
    pub fn packed<'a>(&'a self, entry: Entry<'a>) -> Result<Packed<'a>> {
        let bytes = &self.bytes[(entry.slot.start - self.start) as usize..];
        let extra = entry.extra_range(bytes)?;
        let data = &bytes[extra.end..][..entry.slot.measures.packed_size as usize];
        Ok(Packed { entry, extra: &bytes[extra], data })
    }
}

/// An entry's data as it lies in the archive.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    pub(super) entry: Entry<'a>,
    pub(super) extra: &'a [u8],
    pub data: &'a [u8],
}

impl<'a> Packed<'a> {
    /// The entry's content, checked against its checksum. `buffer` may serve one entry after another.
    pub fn content(self, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        self.unpack(limits::ENTRY_SIZE, buffer).map_err(|error| error.in_file(self.entry))
    }

    pub(super) fn unpack(self, limit: u64, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        let Measures { method, crc, size, .. } = self.entry.slot.measures;
        let size = limits::check_size(size, limit)?;
        let content = match method {
            STORED => self.data,
            DEFLATED => deflate::inflate(self.data, size, buffer)?,
            _ => {
                return Err(Error::malformed(format!(
                    "the entry uses compression method {method}, which the JVM cannot read"
                )));
            }
        };
        if content.len() != size || libdeflater::crc32(content) != crc {
            return Err(Error::malformed("the entry is damaged: its checksum does not match"));
        }
        Ok(content)
    }
}
