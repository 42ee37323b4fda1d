//! Appending the sized and counted parts of a class file.

use crate::classfile::cursor::two_bytes;
use crate::classfile::{Index, Put};
use crate::{Error, Result};

/// Appends an attribute whose data `write` appends.
#[inline(always)]
pub fn put_attribute(out: &mut Vec<u8>, name: Index, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
    put_words(out, [name.0, 0, 0]);
    let start = out.len();
    write(out)?;
    let length = u32::try_from(out.len() - start).map_err(|_| Error::limit("an attribute would be over 4 GiB"))?;
    out[start - 4..start].copy_from_slice(&length.to_be_bytes());
    Ok(())
}

/// Appends a two-byte count of `what`, and the rows that `write` appends and counts.
#[inline(always)]
pub fn put_counted(out: &mut Vec<u8>, what: &str, write: impl FnOnce(&mut Vec<u8>) -> Result<usize>) -> Result<()> {
    let at = out.len();
    out.put_u16(0);
    let count = two_bytes(write(out)?, what)?;
    out[at..at + 2].copy_from_slice(&count.to_be_bytes());
    Ok(())
}

#[inline]
pub fn put_words<const COUNT: usize>(out: &mut Vec<u8>, words: [u16; COUNT]) {
    out.extend_from_slice(words.map(u16::to_be_bytes).as_flattened());
}

/// An opcode or tag, and the two bytes that follow it.
pub fn with_word(first: u8, word: u16) -> [u8; 3] {
    let [high, low] = word.to_be_bytes();
    [first, high, low]
}
