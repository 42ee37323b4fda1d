//! Attribute tables (JVMS 4.7): bounds are checked once, contents are left as bytes.

use super::{Constants, Cursor, Index};
use crate::Result;

/// One attribute, undecoded.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    /// Where the pool holds its name.
    pub name: Index,
    /// What follows the name and the length.
    pub data: &'a [u8],
}

impl<'a> Attribute<'a> {
    #[inline]
    fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let name = Index::read(cursor)?;
        let length = cursor.u32()?;
        Ok(Self { name, data: cursor.take(length as usize)? })
    }
}

/// The attributes of a class, a member or a method's code. Iterating gives them in order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes<'a> {
    bytes: &'a [u8],
}

impl<'a> Attributes<'a> {
    /// Reads the count and steps over that many attributes.
    #[inline]
    pub(crate) fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let count = cursor.u16()?;
        let bytes = cursor.rest();
        for _ in 0..count {
            Attribute::read(cursor)?;
        }
        Ok(Self { bytes: &bytes[..bytes.len() - cursor.rest().len()] })
    }

    /// How many bytes the attributes take.
    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    /// The data of the first attribute called `name`.
    #[inline]
    pub fn named(mut self, pool: &impl Constants, name: &str) -> Option<&'a [u8]> {
        self.find(|attribute| pool.utf8(attribute.name).is_ok_and(|text| text == name.as_bytes())).map(|it| it.data)
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = Attribute<'a>;

    #[inline]
    fn next(&mut self) -> Option<Attribute<'a>> {
        let (&[high, low, length @ ..], rest) = self.bytes.split_first_chunk::<6>()?;
        let (data, rest) = rest.split_at_checked(u32::from_be_bytes(length) as usize)?;
        self.bytes = rest;
        Some(Attribute { name: Index(u16::from_be_bytes([high, low])), data })
    }
}
