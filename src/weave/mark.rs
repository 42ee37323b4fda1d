//! Marks on methods, by which weaving them again does not stack another copy of an action.

use crate::classfile::{Attributes, Pool, mutf8};

/// An empty attribute with this name. It holds no pool index, so other tools can copy it safely.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark(Vec<u8>);

impl Mark {
    /// `key` is equal for two actions exactly when applying both would do the same thing twice.
    pub fn new(key: &str) -> Self {
        Self(mutf8::encode(&format!("classweave:{key}")).into_owned())
    }

    pub(super) fn attribute_name(&self) -> &[u8] {
        &self.0
    }
}

/// An attribute on what a `mixin` has changed or brought along. Its name ends with the patch's internal name.
///
/// On a patched class it holds a digest of the patch. On a method or a nested class it holds the path of the patch's
/// source file, which the class file has no other place for.
pub struct MixinMark;

impl MixinMark {
    pub const PATCHED: &[u8] = b"classweave:patched by ";
    pub const COPIED: &[u8] = b"classweave:copied from ";

    /// The patch's name and the data of the first mark of this kind.
    pub fn find<'a>(kind: &[u8], mut attributes: Attributes<'a>, pool: &Pool<'a>) -> Option<(&'a [u8], &'a [u8])> {
        attributes.find_map(|attribute| Some((pool.utf8(attribute.name).ok()?.strip_prefix(kind)?, attribute.data)))
    }
}
