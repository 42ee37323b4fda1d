//! The format of a Scala 2 signature: a table of names, symbols and types, packed into seven-bit characters.

use crate::classfile::{Cursor, mutf8};
use crate::{Error, Result};

pub struct Pickle {
    version: [usize; 2],
    pub entries: Vec<PickleEntry>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct PickleEntry {
    pub tag: u8,
    pub data: Vec<u8>,
}

impl Pickle {
    /// `text` is the modified UTF-8 of the annotation's strings, joined.
    pub fn parse(text: &[u8]) -> Result<Self> {
        // Each character is one more than its value, so that zeros, which are common, take one byte.
        let bytes = regroup(mutf8::text(text).bytes().map(|byte| byte.wrapping_sub(1) & 0x7F), 7, 8);
        let cursor = &mut Cursor::new(&bytes);
        let version = [read_number(cursor)?, read_number(cursor)?];
        let mut entries = Vec::new();
        for _ in 0..read_number(cursor)? {
            let (tag, length) = (cursor.u8()?, read_number(cursor)?);
            entries.push(PickleEntry { tag, data: cursor.take(length)?.to_vec() });
        }
        Ok(Self { version, entries })
    }

    pub fn to_text(&self) -> String {
        let mut bytes = numbers(&[self.version[0], self.version[1], self.entries.len()]);
        for PickleEntry { tag, data } in &self.entries {
            bytes.push(*tag);
            bytes.extend(numbers(&[data.len()]));
            bytes.extend(data);
        }
        regroup(bytes.into_iter(), 8, 7).into_iter().map(|value| char::from((value + 1) & 0x7F)).collect()
    }

    pub fn get(&self, index: usize) -> Result<&PickleEntry> {
        self.entries.get(index).ok_or_else(|| Error::malformed("an entry refers to one that is not there"))
    }

    /// The index of an entry with this tag and data, which is added if there is none.
    pub fn add(&mut self, tag: u8, data: Vec<u8>) -> usize {
        let entry = PickleEntry { tag, data };
        self.entries.iter().position(|other| *other == entry).unwrap_or_else(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        })
    }
}

impl PickleEntry {
    /// The data of any entry but a name or a literal is a list of numbers, most of which refer to other entries.
    fn fields(&self) -> impl Iterator<Item = &[u8]> {
        self.data.split_inclusive(|byte| byte & 0x80 == 0)
    }

    pub fn field(&self, position: usize) -> Option<usize> {
        read_number(&mut Cursor::new(self.fields().nth(position)?)).ok()
    }

    /// Replaces a field, or adds it if it is the next.
    pub fn set_field(&mut self, position: usize, value: usize) {
        let mut fields = Vec::from_iter(self.fields().map(<[u8]>::to_vec));
        fields.resize(fields.len().max(position + 1), Vec::new());
        fields[position] = numbers(&[value]);
        self.data = fields.concat();
    }
}

/// A number has seven bits in each byte, the highest first. All bytes but the last have their top bit set.
fn read_number(cursor: &mut Cursor<'_>) -> Result<usize> {
    let mut number = 0;
    loop {
        let byte = cursor.u8()?;
        number = number << 7 | usize::from(byte & 0x7F);
        if byte & 0x80 == 0 {
            return Ok(number);
        }
    }
}

pub fn numbers(values: &[usize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &value in values {
        let higher = (1..=value.max(1).ilog2() / 7).rev().map(|group| (value >> (7 * group)) as u8 | 0x80);
        bytes.extend(higher.chain([value as u8 & 0x7F]));
    }
    bytes
}

/// Cuts a stream of bits, the lowest first, into groups of another width.
fn regroup(groups: impl Iterator<Item = u8>, from: u32, to: u32) -> Vec<u8> {
    let (mut out, mut bits, mut count) = (Vec::new(), 0_u32, 0);
    for group in groups {
        (bits, count) = (bits | u32::from(group) << count, count + from);
        while count >= to {
            out.push((bits & ((1 << to) - 1)) as u8);
            (bits, count) = (bits >> to, count - to);
        }
    }
    out.extend((count > 0).then_some(bits as u8));
    out
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_written_is_read_back(rows in vec((any::<u8>(), vec(any::<u8>(), 0..200)), 0..6)) {
            let entries = Vec::from_iter(rows.into_iter().map(|(tag, data)| PickleEntry { tag, data }));
            let text = Pickle { version: [5, 2], entries: entries.clone() }.to_text();
            prop_assert!(Pickle::parse(&mutf8::encode(&text)).unwrap().entries == entries);
        }

        #[test]
        fn any_text_is_read_or_refused(text in vec(1..128_u8, 0..40)) {
            if let Ok(pickle) = Pickle::parse(&text) {
                prop_assert!(pickle.entries.len() <= text.len());
            }
        }
    }
}
