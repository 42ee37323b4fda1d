//! The constant pool (JVMS 4.4): indexed once, decoded on request.

use std::hint::select_unpredictable;

use super::constant::unknown_tag;
use super::{Constant, Cursor, Index};
use crate::{Error, Result};

/// A field or method as code refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    /// The internal name of the class that the code names, which may only inherit the member.
    pub owner: &'a [u8],
    /// The member's name.
    pub name: &'a [u8],
    /// The member's descriptor.
    pub descriptor: &'a [u8],
    /// Whether this is a method of an interface.
    pub is_interface: bool,
}

/// Reading from a constant pool, whether it is a class's own or one that is being added to.
pub trait Constants {
    /// The bytes from the entry's tag onwards, if an entry starts at `index`.
    #[doc(hidden)]
    fn entry(&self, index: Index) -> Option<&[u8]>;

    /// One more than the last index.
    fn count(&self) -> u16;

    /// The entry at `index`.
    #[inline]
    fn get(&self, index: Index) -> Result<Constant<'_>> {
        Constant::read(&mut Cursor::new(self.entry(index).ok_or_else(|| wrong_kind(index, "in the pool"))?))
    }

    /// The modified UTF-8 text at `index`.
    #[inline]
    fn utf8(&self, index: Index) -> Result<&[u8]> {
        utf8_of(self.entry(index), index)
    }

    /// The internal name of the class at `index`.
    #[inline]
    fn class_name(&self, index: Index) -> Result<&[u8]> {
        self.utf8(class_text(self.entry(index), index)?)
    }

    /// The name and the descriptor at `index`.
    #[inline]
    fn name_and_type(&self, index: Index) -> Result<(&[u8], &[u8])> {
        match self.entry(index) {
            Some(&[12, a, b, c, d, ..]) => {
                Ok((self.utf8(Index(u16::from_be_bytes([a, b])))?, self.utf8(Index(u16::from_be_bytes([c, d])))?))
            }
            _ => Err(wrong_kind(index, "a name and type")),
        }
    }

    /// The field or method at `index`.
    #[inline]
    fn member(&self, index: Index) -> Result<MemberRef<'_>> {
        let (class, (name, descriptor)) = (self.owner_index(index)?, self.signature(index)?);
        let is_interface = matches!(self.entry(index), Some([11, ..]));
        Ok(MemberRef { owner: self.class_name(class)?, name, descriptor, is_interface })
    }

    /// Where the pool holds the class that the field or method at `index` names.
    #[inline]
    fn owner_index(&self, index: Index) -> Result<Index> {
        match self.entry(index) {
            Some(&[9..=11, high, low, ..]) => Ok(Index(u16::from_be_bytes([high, low]))),
            _ => Err(wrong_kind(index, "a field or method")),
        }
    }

    /// The name and the descriptor of the field, method, call site or dynamic constant at `index`.
    #[inline]
    fn signature(&self, index: Index) -> Result<(&[u8], &[u8])> {
        match self.entry(index) {
            Some(&[9..=11 | 17 | 18, _, _, high, low, ..]) => {
                self.name_and_type(Index(u16::from_be_bytes([high, low])))
            }
            _ => Err(wrong_kind(index, "a field, method or call site")),
        }
    }
}

/// The constant pool of a class file.
#[derive(Clone, Debug)]
pub struct Pool<'a> {
    bytes: &'a [u8],
    /// Where each entry starts in `bytes`; `NO_ENTRY` for index 0 and after a long or double.
    starts: Vec<u32>,
    /// The class entries.
    classes: Vec<Index>,
}

pub(crate) const NO_ENTRY: u32 = u32::MAX;

/// The size of an entry by its tag, without any text; 0 for unknown tags.
const ENTRY_SIZES: [u8; 256] = {
    let known = [0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3];
    let mut sizes = [0; 256];
    sizes.split_at_mut(known.len()).0.copy_from_slice(&known);
    sizes
};

impl<'a> Pool<'a> {
    pub(crate) fn empty() -> Self {
        Self { bytes: &[], starts: vec![NO_ENTRY], classes: Vec::new() }
    }

    pub(crate) fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let count = usize::from(cursor.u16()?);
        if count == 0 {
            return Err(Error::malformed("the constant pool has a count of 0"));
        }
        let rest = cursor.rest();
        let (mut starts, mut classes) = (vec![NO_ENTRY; count], vec![Index::NONE; count]);
        let (mut index, mut at, mut class_count) = (1, 0, 0);
        while index < count {
            let Some(&[tag, high, low]) = rest.get(at..at + 3) else {
                return Err(Error::malformed("the constant pool is cut short").at_byte(cursor.position() + rest.len()));
            };
            let fixed_size = usize::from(ENTRY_SIZES[usize::from(tag)]);
            if fixed_size == 0 {
                return Err(unknown_tag(tag).at_byte(cursor.position() + at));
            }
            // Tags come in no order that a processor could predict, so nothing here branches on one.
            (starts[index], classes[class_count]) = (at as u32, Index(index as u16));
            class_count += usize::from(tag == 7);
            at += fixed_size + select_unpredictable(tag == 1, usize::from(u16::from_be_bytes([high, low])), 0);
            index += 1 + usize::from(tag == 5 || tag == 6);
        }
        if index > count {
            return Err(Error::malformed("the last constant is a long or double with no room for its second half"));
        }
        classes.truncate(class_count);
        Ok(Self { bytes: cursor.take(at)?, starts, classes })
    }

    /// The entries as they stand in the class file.
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    #[inline]
    fn entry_at(&self, index: Index) -> Option<&'a [u8]> {
        self.bytes.get(*self.starts.get(usize::from(index.0))? as usize..)
    }

    /// The text at `index`, borrowed from the class file rather than from the pool.
    #[inline]
    pub fn utf8(&self, index: Index) -> Result<&'a [u8]> {
        utf8_of(self.entry_at(index), index)
    }

    /// The internal name of the class at `index`, borrowed from the class file.
    #[inline]
    pub fn class_name(&self, index: Index) -> Result<&'a [u8]> {
        self.utf8(class_text(self.entry_at(index), index)?)
    }

    /// Every entry, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Index, Constant<'a>)> {
        (1..self.count()).map(Index).filter_map(|index| {
            let constant = Constant::read(&mut Cursor::new(self.entry_at(index)?)).ok()?;
            Some((index, constant))
        })
    }

    /// Every class entry with its internal name or array descriptor.
    pub fn classes(&self) -> impl Iterator<Item = (Index, &'a [u8])> {
        self.classes.iter().filter_map(|&index| Some((index, self.class_name(index).ok()?)))
    }

    /// The first entry that holds exactly `text`.
    pub fn find_utf8(&self, text: &[u8]) -> Option<Index> {
        let [high, low] = u16::try_from(text.len()).ok()?.to_be_bytes();
        let holds_text = |entry: &[u8]| entry.starts_with(&[1, high, low]) && entry[3..].starts_with(text);
        (1..self.count()).map(Index).find(|&index| self.entry_at(index).is_some_and(holds_text))
    }
}

impl Constants for Pool<'_> {
    #[inline]
    fn entry(&self, index: Index) -> Option<&[u8]> {
        self.entry_at(index)
    }

    fn count(&self) -> u16 {
        self.starts.len() as u16
    }
}

#[inline]
fn utf8_of(entry: Option<&[u8]>, index: Index) -> Result<&[u8]> {
    let text = match entry {
        Some([1, high, low, rest @ ..]) => rest.get(..usize::from(u16::from_be_bytes([*high, *low]))),
        _ => None,
    };
    text.ok_or_else(|| wrong_kind(index, "text"))
}

#[inline]
fn class_text(entry: Option<&[u8]>, index: Index) -> Result<Index> {
    match entry {
        Some(&[7, high, low, ..]) => Ok(Index(u16::from_be_bytes([high, low]))),
        _ => Err(wrong_kind(index, "a class")),
    }
}

#[cold]
fn wrong_kind(index: Index, wanted: &str) -> Error {
    Error::malformed(format!("constant #{} is not {wanted}", index.0))
}
