//! Marks on methods, by which weaving them again does not stack another copy of an action.

use crate::classfile::mutf8;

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
