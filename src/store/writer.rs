//! Writing an archive from batches of entries that any thread may have prepared.
//!
//! The zip crate's writer does not serve here: it takes no data that was compressed elsewhere, and it rewrites the
//! names, times and extra fields of the entries that it copies.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, BufReader, Write};
use std::ops::Range;

use super::archive::{Archive, io_error};
use super::blob::Blob;
use super::deflate::{self, Packing};
use super::entry::{Entry, Packed, Span};
use super::header::{CentralRecord, DEFLATED, Measures, NewEntry, STORED, ZIP64_MARK, ZIP64_VERSION};
use super::holders::folders_of;
use super::kind::FileKind;
use super::sink::Sink;
use crate::Result;

/// Finished entries, laid out as they will be in the file.
#[derive(Clone, Default)]
pub struct Batch<'a> {
    bytes: Vec<u8>,
    headers: Vec<(usize, NewEntry<'a>)>,
}

impl<'a> Batch<'a> {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), headers: Vec::new() }
    }

    /// Adds an entry named `name`, with the time and mode of `like` and the compressed bytes of `data`.
    pub fn copy(&mut self, name: Cow<'a, [u8]>, like: Entry<'a>, data: Packed<'_>) -> Result<()> {
        self.push(NewEntry { name, like: like.record, measures: data.entry.slot.measures }, data.extra, data.data)
    }

    /// Adds an entry as it is.
    pub fn copy_entry(&mut self, entry: Entry<'a>) -> Result<()> {
        self.copy(entry.name().into(), entry, Span::of(entry)?.packed(entry)?)
    }

    /// Adds an entry named `name` that holds `content`, with the time and mode of `like`.
    pub fn add(
        &mut self,
        name: Cow<'a, [u8]>,
        like: CentralRecord<'a>,
        content: &[u8],
        packing: Packing,
    ) -> Result<()> {
        let (method, data) = match packing {
            Packing::Deflated(level) if !content.is_empty() => (DEFLATED, deflate::deflate(content, level).into()),
            _ => (STORED, Cow::Borrowed(content)),
        };
        let (crc, size, packed_size) = (libdeflater::crc32(content), content.len() as u64, data.len() as u64);
        self.push(NewEntry { name, like, measures: Measures { method, crc, size, packed_size } }, like.extra(), &data)
    }

    fn push(&mut self, header: NewEntry<'a>, extra: &[u8], data: &[u8]) -> Result<()> {
        let start = self.bytes.len();
        header.write_local(extra, &mut self.bytes)?;
        self.bytes.extend_from_slice(data);
        self.headers.push((start, header));
        Ok(())
    }
}

/// A batch whose bytes have gone to a writer's sink.
pub struct Appended<'a> {
    bytes: Range<u64>,
    headers: Vec<(usize, NewEntry<'a>)>,
}

impl<'a> Appended<'a> {
    /// `written` is what the writer left when it was abandoned.
    pub fn read_back(&self, written: &Blob) -> Result<Batch<'a>> {
        Ok(Batch {
            bytes: written.slice(self.bytes.clone()).to_vec().map_err(io_error)?,
            headers: self.headers.clone(),
        })
    }
}

/// Errors from the sink name no file, since only the caller knows it.
pub struct ArchiveWriter<W> {
    sink: W,
    /// The offset of the next entry, as the directory will state it.
    offset: u64,
    /// Where in the sink the offsets count from.
    base: u64,
    directory: Vec<u8>,
    entries: u64,
    comment: Vec<u8>,
}

impl<W: Write> ArchiveWriter<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, offset: 0, base: 0, directory: Vec::new(), entries: 0, comment: Vec::new() }
    }

    /// Begins an archive with the prefix and the comment of `model`, whose offsets count from the same place.
    pub fn like(model: &Archive, sink: W) -> Result<Self> {
        let mut writer = Self::new(sink);
        writer.stream(&model.blob.slice(0..model.prefix_size))?;
        writer.base = model.base.min(model.prefix_size);
        writer.offset = model.prefix_size - writer.base;
        writer.comment.clone_from(&model.comment);
        Ok(writer)
    }

    pub fn append<'a>(&mut self, batch: Batch<'a>) -> Result<Appended<'a>> {
        let first = self.base + self.offset;
        for (start, header) in &batch.headers {
            header.write_central(self.offset + *start as u64, &mut self.directory)?;
        }
        self.entries += batch.headers.len() as u64;
        self.offset += batch.bytes.len() as u64;
        self.sink.write_all(&batch.bytes).map_err(io_error)?;
        Ok(Appended { bytes: first..self.base + self.offset, headers: batch.headers })
    }

    /// Adds one entry; see [`Batch::add`].
    pub fn add(&mut self, name: &[u8], like: CentralRecord<'_>, content: &[u8], packing: Packing) -> Result<()> {
        let mut batch = Batch::default();
        batch.add(name.into(), like, content, packing)?;
        self.append(batch).map(drop)
    }

    /// Adds the directories that `paths` lie in and that `like` lacks, unless that archive has none for its files.
    /// Those who scan a class path start from a package's directory.
    pub fn add_directories<'p>(&mut self, like: &Archive, paths: impl Iterator<Item = &'p str>) -> Result<()> {
        let is_directory = |entry: Entry<'_>| entry.kind() == FileKind::Directory && entry.name() != b"META-INF/";
        let wanted = BTreeSet::from_iter(paths.flat_map(folders_of));
        if wanted.is_empty() || !like.entries().any(is_directory) {
            return Ok(());
        }
        let mut missing = wanted.into_iter().filter(|directory| like.position(directory).is_none());
        missing.try_for_each(|it| self.add(it.as_bytes(), CentralRecord::DIRECTORY, &[], Packing::Stored))
    }

    /// Copies a run of entries without inflating them.
    pub fn copy(&mut self, archive: &Archive, run: Range<usize>) -> Result<()> {
        if archive.entry(run.start).is_bulky() {
            return self.copy_bulky(archive.entry(run.start));
        }
        let span = Span::read(archive, run.clone())?;
        let mut batch = Batch::default();
        for entry in run.map(|index| archive.entry(index)) {
            batch.copy(entry.name().into(), entry, span.packed(entry)?)?;
        }
        self.append(batch).map(drop)
    }

    fn copy_bulky(&mut self, entry: Entry<'_>) -> Result<()> {
        let (extra, data) = entry.locate()?;
        let mut batch = Batch::default();
        let header = NewEntry { name: entry.name().into(), like: entry.record, measures: entry.slot.measures };
        batch.push(header, &extra, &[])?;
        self.append(batch)?;
        self.stream(&data)
    }

    fn stream(&mut self, data: &Blob) -> Result<()> {
        let mut reader = BufReader::with_capacity(data.len().min(1 << 20) as usize, data.reader());
        self.offset += io::copy(&mut reader, &mut self.sink).map_err(io_error)?;
        Ok(())
    }

    /// Writes the directory and its end records (APPNOTE 4.3.14 to 4.3.16).
    pub fn finish(mut self) -> Result<W> {
        let (entries, size, offset) = (self.entries, self.directory.len() as u64, self.offset);
        let end = &mut self.directory;
        if entries >= u16::MAX.into() || size >= ZIP64_MARK || offset >= ZIP64_MARK {
            end.extend(b"PK\x06\x06");
            end.extend(44_u64.to_le_bytes()); // the size of the rest of this record
            end.extend([ZIP64_VERSION; 2].map(u16::to_le_bytes).as_flattened());
            end.extend([0, entries, entries, size, offset].map(u64::to_le_bytes).as_flattened());
            end.extend(b"PK\x06\x07\0\0\0\0");
            end.extend((offset + size).to_le_bytes());
            end.extend(1_u32.to_le_bytes()); // the number of disks
        }
        end.extend(b"PK\x05\x06\0\0\0\0");
        end.extend([entries.min(u16::MAX.into()) as u16; 2].map(u16::to_le_bytes).as_flattened());
        end.extend([size, offset].map(|field| (field.min(ZIP64_MARK) as u32).to_le_bytes()).as_flattened());
        end.extend((self.comment.len() as u16).to_le_bytes());
        end.extend(&self.comment);
        self.sink.write_all(end).and_then(|()| self.sink.flush()).map_err(io_error)?;
        Ok(self.sink)
    }
}

impl<W: Sink> ArchiveWriter<W> {
    /// Leaves the archive unfinished, and returns what has been written.
    pub fn abandon(self) -> Result<Blob> {
        self.sink.abandon().map_err(io_error)
    }
}
