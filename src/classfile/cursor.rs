//! Big-endian reading with bounds checks, and the matching writes.

use crate::{Error, Result};

/// A position in a byte slice.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, length: bytes.len() }
    }

    pub fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(cut_short)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    #[inline]
    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// Reads a two-byte count, then that many items.
    #[inline]
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = usize::from(self.u16()?);
        // An item takes at least a byte, so a false count cannot reserve much.
        let mut items = Vec::with_capacity(count.min(self.rest.len()));
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Fails if bytes are left after `what`.
    pub fn finish(&self, what: &str) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            extra => Err(Error::malformed(format!("{extra} extra bytes follow {what}"))),
        }
    }
}

#[cold]
fn cut_short() -> Error {
    Error::malformed("the data is cut short")
}

/// A count of `what`, which must fit in two bytes.
#[inline]
pub fn two_bytes(count: usize, what: &str) -> Result<u16> {
    u16::try_from(count).map_err(|_| Error::limit(format!("there would be more than 65,535 {what}")))
}

/// Big-endian appends.
pub trait Put {
    fn put_u16(&mut self, value: u16);
    fn put_u32(&mut self, value: u32);

    /// Writes a two-byte count of `what`, which must fit.
    #[inline]
    fn put_count(&mut self, count: usize, what: &str) -> Result<()> {
        self.put_u16(two_bytes(count, what)?);
        Ok(())
    }
}

impl Put for Vec<u8> {
    #[inline]
    fn put_u16(&mut self, value: u16) {
        self.extend_from_slice(&value.to_be_bytes());
    }

    #[inline]
    fn put_u32(&mut self, value: u32) {
        self.extend_from_slice(&value.to_be_bytes());
    }
}
