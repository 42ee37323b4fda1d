//! Reading an archive: the zip crate finds and checks the directory, and entries are then read by position.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufReader};
use std::path::Path;
use std::sync::OnceLock;

use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use super::blob::Blob;
use super::entry::{Entry, EntryRow, Span};
use super::header::{CentralRecord, LOCAL_SIGNATURE, Measures, STORED};
use super::kind::FileKind;
use super::limits::{self, ExpansionBudget};
use crate::{Error, ErrorKind, Result};

/// A jar or any other zip file, which several threads may read at once.
pub struct Archive {
    label: String,
    pub(super) blob: Blob,
    budget: ExpansionBudget,
    /// From the start of the central directory to the end of the file.
    directory: Vec<u8>,
    /// In the directory's order. Of entries that share a name only the last is here, since the JVM loads that one.
    slots: Vec<EntryRow>,
    by_name: OnceLock<Vec<usize>>,
    /// What precedes the first entry, such as a launch script.
    pub(super) prefix_size: u64,
    /// Where the archive's own offsets count from: the start of the file, or the end of the prefix.
    pub(super) base: u64,
    pub(super) comment: Vec<u8>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Blob::open(path).map_err(|cause| Error::io(path, cause))?, path.display().to_string())
    }

    /// For when there may be more archives than the system allows open files.
    pub fn open_sparingly(path: &Path) -> Result<Self> {
        Self::new(Blob::open_sparingly(path).map_err(|cause| Error::io(path, cause))?, path.display().to_string())
    }

    /// `label` names the archive in messages.
    pub fn new(blob: Blob, label: String) -> Result<Self> {
        let budget = ExpansionBudget::for_input(blob.len());
        Self::parse(blob, budget, &label).map_err(|error| error.in_file(label))
    }

    fn parse(blob: Blob, budget: ExpansionBudget, label: &str) -> Result<Self> {
        check_entry_count(&blob)?;
        let zip = ZipArchive::new(BufReader::with_capacity(1 << 15, blob.reader())).map_err(damaged)?;
        let (base, directory_start) = (zip.offset(), zip.central_directory_start());
        if base > 0 && blob.starts_with(LOCAL_SIGNATURE).map_err(io_error)? {
            // The directory that was found belongs to an archive stored within this one.
            return Err(damaged("it is cut short"));
        }
        let directory = blob.slice(directory_start..blob.len());
        limits::check_size(directory.len(), limits::BULK_SIZE)?;
        let directory = directory.to_vec().map_err(io_error)?;
        let mut slots = Vec::with_capacity(zip.len());
        for index in 0..zip.len() {
            let listed = zip.by_index_data(index).map_err(damaged)?;
            let at = (listed.central_header_start() - directory_start) as usize;
            let record =
                directory.get(at..).and_then(CentralRecord::parse).ok_or_else(|| damaged("it is cut short"))?;
            let (crc, size, packed_size) = (listed.crc32(), listed.size(), listed.compressed_size());
            let measures = Measures { method: record.method(), crc, size, packed_size };
            slots.push(EntryRow { record: at..at + record.size(), start: listed.header_start(), end: 0, measures });
        }
        if !zip.has_duplicate_names() && records(&directory).count() != slots.len() {
            return Err(damaged("its directory holds more entries than it declares"));
        }
        let prefix_size = set_ends(&mut slots, directory_start);
        let (label, comment, by_name) = (label.to_owned(), zip.comment().to_vec(), OnceLock::new());
        let archive = Self { label, blob, budget, directory, slots, by_name, prefix_size, base, comment };
        archive.check_limits()?;
        Ok(archive)
    }

    fn check_limits(&self) -> Result<()> {
        let mut inflated = 0_u64;
        for entry in self.entries() {
            let EntryRow { start, end, measures, .. } = *entry.slot;
            if start.saturating_add(measures.packed_size) >= end {
                return Err(damaged("this entry overlaps the next").in_file(entry));
            }
            let may_be_read =
                matches!(entry.kind(), FileKind::Class | FileKind::Archive) || entry.path().contains("META-INF/");
            if measures.method != STORED && may_be_read {
                inflated = inflated.saturating_add(measures.size);
            }
        }
        self.budget.spend(inflated)
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        (0..self.slots.len()).map(|index| self.entry(index))
    }

    pub fn entry(&self, index: usize) -> Entry<'_> {
        let slot = &self.slots[index];
        Entry { archive: self, slot, record: CentralRecord::whole(&self.directory[slot.record.clone()]) }
    }

    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<Entry<'_>> {
        self.position(name).map(|index| self.entry(index))
    }

    pub fn position(&self, name: impl AsRef<[u8]>) -> Option<usize> {
        let order = self.by_name.get_or_init(|| {
            let mut order: Vec<usize> = (0..self.slots.len()).collect();
            order.sort_by_key(|&index| self.entry(index).name());
            order
        });
        let found = order.binary_search_by_key(&name.as_ref(), |&index| self.entry(index).name()).ok()?;
        Some(order[found])
    }

    /// The names of files that the archive holds more than once.
    pub fn duplicates(&self) -> Vec<Cow<'_, str>> {
        if records(&self.directory).count() == self.slots.len() {
            return Vec::new();
        }
        let mut names: Vec<&[u8]> = records(&self.directory).map(CentralRecord::name).collect();
        names.sort_unstable();
        let repeated = names.chunk_by(PartialEq::eq).filter(|run| run.len() > 1).map(|run| run[0]);
        repeated.filter(|name| FileKind::of(name) != FileKind::Directory).map(String::from_utf8_lossy).collect()
    }

    /// Opens an entry as an archive. One that does not even begin as a zip file or a launch script gives `None`.
    pub fn nested(&self, entry: Entry<'_>, label: String) -> Result<Option<Self>> {
        let open = || {
            let budget = self.budget.nested()?;
            limits::check_size(entry.size(), limits::BULK_SIZE)?;
            let blob = if entry.is_stored() {
                entry.locate()?.1
            } else {
                Blob::in_memory(Span::of(entry)?.packed(entry)?.unpack(limits::BULK_SIZE, &mut Vec::new())?.to_vec())
            };
            let looks_like_zip = blob.starts_with(LOCAL_SIGNATURE).map_err(io_error)?;
            match Self::parse(blob, budget, &label) {
                Err(error) if error.kind() == ErrorKind::Malformed && !looks_like_zip => Ok(None),
                other => other.map(Some),
            }
        };
        open().map_err(|error| error.in_file(&label))
    }
}

/// Asks the end record alone, before the directory takes up memory. A directory record has at least 46 bytes.
fn check_entry_count(blob: &Blob) -> Result<()> {
    let count = || ZipIterable::try_new(blob.reader(), zip::read::Config::default()).map_or(0, |zip| zip.len());
    if blob.len() / 46 > limits::ENTRIES as u64 && count() > limits::ENTRIES {
        return Err(Error::limit(format!("the archive has more than {} entries, which is the limit", limits::ENTRIES)));
    }
    Ok(())
}

fn records(mut directory: &[u8]) -> impl Iterator<Item = CentralRecord<'_>> {
    std::iter::from_fn(move || {
        CentralRecord::parse(directory).inspect(|record| directory = &directory[record.size()..])
    })
}

/// Ends each entry where the next in the file begins, and gives the start of the first.
fn set_ends(slots: &mut [EntryRow], directory_start: u64) -> u64 {
    let mut in_file_order: Vec<&mut EntryRow> = slots.iter_mut().collect();
    in_file_order.sort_by_key(|slot| slot.start);
    in_file_order.into_iter().rev().fold(directory_start, |next, slot| {
        // A header's name and extra fields take under 128 KiB, so anything further on is not the entry's.
        slot.end = next.min(slot.start.saturating_add(slot.measures.packed_size).saturating_add(1 << 18));
        slot.start.min(next)
    })
}

pub(super) fn damaged(cause: impl fmt::Display) -> Error {
    Error::malformed(format!("not a zip archive, or a damaged one: {cause}"))
}

pub(super) fn io_error(cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, cause.to_string())
}
