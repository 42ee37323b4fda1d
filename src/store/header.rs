//! The local and central headers of a zip entry (PKWARE's APPNOTE, 4.3.7 and 4.3.12).

use std::borrow::Cow;

use crate::{Error, Result};

pub const LOCAL_SIGNATURE: &[u8; 4] = b"PK\x03\x04";
pub const LOCAL_SIZE: usize = 30;
const CENTRAL_SIGNATURE: &[u8; 4] = b"PK\x01\x02";
const CENTRAL_SIZE: usize = 46;

pub const STORED: u16 = 0;
pub const DEFLATED: u16 = 8;

const ENCRYPTED: u16 = 1;
const HAS_DATA_DESCRIPTOR: u16 = 1 << 3;
const UTF8_NAME: u16 = 1 << 11;
const ZIP64_FIELD: u16 = 1;
pub const ZIP64_VERSION: u16 = 45;
const DEFLATE_VERSION: u16 = 20;

/// A 32-bit field at its greatest value defers to the zip64 field.
pub const ZIP64_MARK: u64 = u32::MAX as u64;

pub fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// An entry's record in the central directory, as it was written.
#[derive(Clone, Copy)]
pub struct CentralRecord<'a>(&'a [u8]);

impl<'a> CentralRecord<'a> {
    pub const FILE: CentralRecord<'static> = CentralRecord(&blank_record(0o100_644));
    pub const EXECUTABLE: CentralRecord<'static> = CentralRecord(&blank_record(0o100_755));
    pub const DIRECTORY: CentralRecord<'static> = CentralRecord(&blank_record(0o040_755));

    /// The record at the start of `bytes`, if a whole one is there.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let fixed = bytes.get(..CENTRAL_SIZE).filter(|fixed| fixed.starts_with(CENTRAL_SIGNATURE))?;
        let variable: usize = [28, 30, 32].iter().map(|&at| usize::from(u16_at(fixed, at))).sum();
        bytes.get(..CENTRAL_SIZE + variable).map(Self)
    }

    /// `bytes` are those of a record that [`CentralRecord::parse`] has accepted.
    pub(super) fn whole(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn size(self) -> usize {
        self.0.len()
    }

    pub fn name(self) -> &'a [u8] {
        &self.0[CENTRAL_SIZE..][..u16_at(self.0, 28).into()]
    }

    pub fn method(self) -> u16 {
        u16_at(self.0, 10)
    }

    pub fn is_encrypted(self) -> bool {
        u16_at(self.0, 8) & ENCRYPTED != 0
    }

    pub fn extra(self) -> &'a [u8] {
        &self.0[CENTRAL_SIZE + self.name().len()..][..u16_at(self.0, 30).into()]
    }

    fn comment(self) -> &'a [u8] {
        &self.0[self.0.len() - usize::from(u16_at(self.0, 32))..]
    }
}

/// A nameless record with a Unix mode, dated 1 February 1980 as in Gradle's reproducible archives.
const fn blank_record(mode: u16) -> [u8; CENTRAL_SIZE] {
    const MADE_ON_UNIX: u8 = 3;
    let mut record = [0; CENTRAL_SIZE];
    [record[4], record[5]] = [DEFLATE_VERSION as u8, MADE_ON_UNIX];
    record[14] = 2 << 5 | 1;
    [record[40], record[41]] = mode.to_le_bytes();
    record
}

/// The checksum and sizes of an entry's data.
#[derive(Clone, Copy)]
pub struct Measures {
    pub method: u16,
    pub crc: u32,
    pub size: u64,
    pub packed_size: u64,
}

/// An entry to be written, which takes its time, mode, comment and extra fields from the record it is `like`.
#[derive(Clone)]
pub struct NewEntry<'a> {
    pub name: Cow<'a, [u8]>,
    pub like: CentralRecord<'a>,
    pub measures: Measures,
}

impl NewEntry<'_> {
    /// Sizes always stand in the header, so no data descriptor follows the data.
    pub fn write_local(&self, extra: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let Measures { size, packed_size, .. } = self.measures;
        let extra = with_zip64(extra, if self.is_large() { vec![size, packed_size] } else { Vec::new() });
        out.extend(LOCAL_SIGNATURE);
        self.write_shared_fields(self.is_large(), &extra, out)?;
        out.extend_from_slice(&self.name);
        out.extend_from_slice(&extra);
        Ok(())
    }

    pub fn write_central(&self, offset: u64, out: &mut Vec<u8>) -> Result<()> {
        let Measures { size, packed_size, .. } = self.measures;
        let mut wide = if self.is_large() { vec![size, packed_size] } else { Vec::new() };
        wide.extend((offset >= ZIP64_MARK).then_some(offset));
        let is_zip64 = !wide.is_empty();
        let (extra, comment) = (with_zip64(self.like.extra(), wide), self.like.comment());
        out.extend(CENTRAL_SIGNATURE);
        out.extend_from_slice(&self.like.0[4..6]); // version made by
        self.write_shared_fields(is_zip64, &extra, out)?;
        out.extend((comment.len() as u16).to_le_bytes());
        out.extend([0, 0]); // disk number
        out.extend_from_slice(&self.like.0[36..42]); // internal and external attributes
        out.extend((offset.min(ZIP64_MARK) as u32).to_le_bytes());
        for part in [&self.name[..], &extra, comment] {
            out.extend_from_slice(part);
        }
        Ok(())
    }

    fn is_large(&self) -> bool {
        self.measures.size.max(self.measures.packed_size) >= ZIP64_MARK
    }

    fn write_shared_fields(&self, is_zip64: bool, extra: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let Measures { method, crc, size, packed_size } = self.measures;
        let version = u16_at(self.like.0, 6).max(if is_zip64 { ZIP64_VERSION } else { DEFLATE_VERSION });
        let named_anew = if *self.name == *self.like.name() { 0 } else { UTF8_NAME };
        let flags = u16_at(self.like.0, 8) & !HAS_DATA_DESCRIPTOR | named_anew;
        for field in [version, flags, method] {
            out.extend(field.to_le_bytes());
        }
        out.extend_from_slice(&self.like.0[12..16]); // time and date
        let sizes = if self.is_large() { [u32::MAX; 2] } else { [packed_size as u32, size as u32] };
        for field in [crc, sizes[0], sizes[1]] {
            out.extend(field.to_le_bytes());
        }
        for part in [&self.name[..], extra] {
            let length =
                u16::try_from(part.len()).map_err(|_| Error::limit("an entry's name or header is too long"))?;
            out.extend(length.to_le_bytes());
        }
        Ok(())
    }
}

/// The extra fields of `old`, with its zip64 field replaced by one that holds `values`, if any (APPNOTE 4.5.3).
fn with_zip64(mut old: &[u8], values: Vec<u64>) -> Vec<u8> {
    let mut extra = Vec::new();
    if !values.is_empty() {
        extra.extend([ZIP64_FIELD, 8 * values.len() as u16].map(u16::to_le_bytes).as_flattened());
        extra.extend(values.into_iter().flat_map(u64::to_le_bytes));
    }
    while old.len() >= 4
        && let Some((field, rest)) = old.split_at_checked(4 + usize::from(u16_at(old, 2)))
    {
        if u16_at(field, 0) != ZIP64_FIELD {
            extra.extend_from_slice(field);
        }
        old = rest;
    }
    // Android's zipalign pads with bytes that form no field.
    extra.extend_from_slice(old);
    extra
}
