//! A constant pool that only grows. Existing indexes never move, so untouched bytes stay right.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::KnownMethod;
use crate::classfile::pool::NO_ENTRY;
use crate::classfile::{Constant, Constants, FieldType, Index, Kind, MemberRef, Pool, Put, VerificationType};
use crate::{Error, Result};

/// A class's constants, and those added since.
///
/// Adding never fails: a pool that has run out of room gives index 0, and then the class cannot be written.
/// An addition may repeat an original entry, which is legal and much cheaper than indexing them all.
#[derive(Clone, Debug)]
pub struct PoolBuilder<'a> {
    original: Cow<'a, Pool<'a>>,
    added: Vec<u8>,
    starts: Vec<u32>,
    /// Added entries by their hash. A collision costs only a repeated entry.
    by_hash: HashMap<u64, Index>,
    /// The original class entries, listed when one is first wanted.
    original_classes: Option<Vec<(Index, &'a [u8])>>,
    /// For each text, the string that was added for it.
    strings: Vec<Index>,
    added_classes: SmallVec<[Index; 8]>,
    /// Entries for `static` texts and methods, by address and size.
    by_address: SmallVec<[((usize, usize), Index); 8]>,
    last_text: Index,
    overflow: Option<&'static str>,
}

impl<'a> PoolBuilder<'a> {
    pub(crate) fn extending(original: &'a Pool<'a>) -> Self {
        Self::on(Cow::Borrowed(original))
    }

    pub(crate) fn empty() -> Self {
        Self::on(Cow::Owned(Pool::empty()))
    }

    fn on(original: Cow<'a, Pool<'a>>) -> Self {
        let (added, starts, by_hash, strings, added_classes, by_address) = Default::default();
        Self {
            original,
            added,
            starts,
            by_hash,
            original_classes: None,
            strings,
            added_classes,
            by_address,
            last_text: Index::NONE,
            overflow: None,
        }
    }

    /// The index of `constant`, whose own indexes must be of this pool.
    pub fn add(&mut self, constant: Constant<'_>) -> Index {
        if self.by_hash.is_empty() {
            self.by_hash.reserve(14);
        }
        let hash = FixedState::default().hash_one(constant);
        if let Some(&index) = self.by_hash.get(&hash)
            && self.get(index).is_ok_and(|found| found == constant)
        {
            return index;
        }
        let index = self.append(constant);
        self.by_hash.insert(hash, index);
        index
    }

    #[inline(always)]
    fn append(&mut self, constant: Constant<'_>) -> Index {
        if self.starts.is_empty() {
            self.added.reserve(512);
            self.starts.reserve(64);
        }
        let index = Index(self.count());
        if matches!(constant, Constant::Utf8(text) if text.len() > usize::from(u16::MAX)) {
            self.overflow = Some("a name or string would be longer than 65,535 bytes");
            return Index::NONE;
        }
        if index.0.checked_add(1 + u16::from(constant.is_wide())).is_none() {
            self.overflow = Some("the constant pool is full");
            return Index::NONE;
        }
        self.starts.push(self.added.len() as u32);
        if constant.is_wide() {
            self.starts.push(NO_ENTRY);
        }
        if let Constant::Class(_) = constant {
            self.added_classes.push(index);
        }
        constant.write(&mut self.added);
        index
    }

    /// The index of this modified UTF-8 text.
    pub fn add_utf8(&mut self, text: &[u8]) -> Index {
        // The same text often goes into one method after another.
        if self.last_text == Index::NONE || !self.utf8(self.last_text).is_ok_and(|last| last == text) {
            self.last_text = self.add(Constant::Utf8(text));
        }
        self.last_text
    }

    /// The index of a string constant with this modified UTF-8 text.
    pub fn add_string(&mut self, text: &[u8]) -> Index {
        let text = self.add_utf8(text);
        self.add_string_at(text)
    }

    /// The index of a string constant with the text that the pool holds at `text`.
    #[inline]
    pub(crate) fn add_string_at(&mut self, text: Index) -> Index {
        let position = usize::from(text.0);
        if self.strings.len() <= position {
            // With room for some texts that are yet to be added.
            self.strings.resize(position.max(self.count().into()) + 64, Index::NONE);
        }
        if self.strings[position] == Index::NONE {
            self.strings[position] = self.append(Constant::String(text));
        }
        self.strings[position]
    }

    /// The text at `index`, in a form that lets the pool be added to meanwhile.
    pub(super) fn lasting_utf8(&self, index: Index) -> Result<Cow<'a, [u8]>> {
        if index.0 < self.original.count() {
            return self.original.utf8(index).map(Cow::Borrowed);
        }
        self.utf8(index).map(|text| text.to_vec().into())
    }

    /// The index of the class with this internal name or array descriptor.
    pub fn add_class(&mut self, name: &[u8]) -> Index {
        // Past this many classes, a scan for each costs more than a repeated entry.
        const MOST_SCANNED: usize = 512;
        let originals = self.original_classes.get_or_insert_with(|| {
            let mut originals = Vec::with_capacity(32);
            originals.extend(self.original.classes().take(MOST_SCANNED));
            originals
        });
        if let Some(&(index, _)) = originals.iter().find(|(_, original)| *original == name) {
            return index;
        }
        let name = self.add_utf8(name);
        self.add(Constant::Class(name))
    }

    /// The index of this name and descriptor.
    pub fn add_name_and_type(&mut self, name: &[u8], descriptor: &[u8]) -> Index {
        let (name, descriptor) = (self.add_utf8(name), self.add_utf8(descriptor));
        self.add(Constant::NameAndType { name, descriptor })
    }

    /// The index of a reference to this field or method.
    pub fn add_member(&mut self, member: MemberRef<'_>) -> Index {
        let class = self.add_class(member.owner);
        let name_and_type = self.add_name_and_type(member.name, member.descriptor);
        self.add(match member.descriptor {
            [b'(', ..] if member.is_interface => Constant::InterfaceMethod { class, name_and_type },
            [b'(', ..] => Constant::Method { class, name_and_type },
            _ => Constant::Field { class, name_and_type },
        })
    }

    /// The index of a reference to `method`, found with no hashing after the first time.
    #[inline]
    pub(crate) fn add_known_method(&mut self, method: &'static KnownMethod) -> Index {
        self.remembered(method, |pool| {
            let class = pool.remembered(method.owner, |pool| {
                let owner = pool.add_utf8(method.owner.as_bytes());
                pool.add(Constant::Class(owner))
            });
            let name = pool.append(Constant::Utf8(method.name.as_bytes()));
            let descriptor = pool.add_utf8(method.descriptor.as_bytes());
            let name_and_type = pool.append(Constant::NameAndType { name, descriptor });
            pool.append(Constant::Method { class, name_and_type })
        })
    }

    /// The index of a class that inserted code often names, found with no search after the first time.
    #[inline]
    pub(crate) fn add_known_class(&mut self, name: &'static str) -> Index {
        self.remembered(name, |pool| pool.add_class(name.as_bytes()))
    }

    /// The index of a text that inserted code often needs. The original entries are not searched for it.
    pub(crate) fn add_known_text(&mut self, text: &'static str) -> Index {
        self.remembered(text, |pool| pool.add_utf8(text.as_bytes()))
    }

    /// The index of an attribute's name, which most classes have already.
    pub(crate) fn add_attribute_name(&mut self, name: &'static str) -> Index {
        let text = name.as_bytes();
        self.remembered(name, |pool| pool.original.find_utf8(text).unwrap_or_else(|| pool.add_utf8(text)))
    }

    /// How a frame names a value of type `declared`. `void` has no value, and gives `Top`.
    pub fn add_frame_type(&mut self, declared: FieldType<'_>) -> VerificationType {
        match (declared.kind(), declared.class_name()) {
            (_, Some(name)) => VerificationType::Object(self.add_class(name)),
            (Kind::Int, _) => VerificationType::Int,
            (Kind::Long, _) => VerificationType::Long,
            (Kind::Float, _) => VerificationType::Float,
            (Kind::Double, _) => VerificationType::Double,
            (Kind::Reference | Kind::Void, _) => VerificationType::Top,
        }
    }

    #[inline]
    fn remembered<T: ?Sized>(&mut self, key: &'static T, add: impl FnOnce(&mut Self) -> Index) -> Index {
        let key = (std::ptr::from_ref(key).addr(), size_of_val(key));
        if let Some(&(_, index)) = self.by_address.iter().find(|(known, _)| *known == key) {
            return index;
        }
        self.remember(key, add)
    }

    #[inline(never)]
    fn remember(&mut self, key: (usize, usize), add: impl FnOnce(&mut Self) -> Index) -> Index {
        let index = add(self);
        self.by_address.push((key, index));
        index
    }

    /// Fails if an addition did not fit.
    pub(crate) fn check_room(&self) -> Result<()> {
        self.overflow.map_or(Ok(()), |cause| Err(Error::limit(cause)))
    }

    /// The names of the class entries that were added.
    pub(crate) fn added_classes(&self) -> impl Iterator<Item = &[u8]> {
        self.added_classes.iter().filter_map(|&index| self.class_name(index).ok())
    }

    /// The size of what `write` writes.
    pub(crate) fn size(&self) -> usize {
        2 + self.original.bytes().len() + self.added.len()
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) -> Result<()> {
        self.check_room()?;
        out.put_u16(self.count());
        out.extend_from_slice(self.original.bytes());
        out.extend_from_slice(&self.added);
        Ok(())
    }
}

impl Constants for PoolBuilder<'_> {
    #[inline]
    fn entry(&self, index: Index) -> Option<&[u8]> {
        match index.0.checked_sub(self.original.count()) {
            None => self.original.entry(index),
            Some(position) => self.added.get(*self.starts.get(usize::from(position))? as usize..),
        }
    }

    fn count(&self) -> u16 {
        self.original.count() + self.starts.len() as u16
    }
}
