//! What has been read of one class. Each part is read when it is first asked for.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::{Header, Members};
use crate::Result;
use crate::store::Digest;

#[derive(Default)]
pub(super) struct KnownClass {
    pub name: Box<[u8]>,
    pub header: OnceLock<Result<Part<Header>>>,
    pub members: OnceLock<Result<Part<Members>>>,
    /// Only the digest is kept, so that memory does not follow the size of the input.
    pub bytes: OnceLock<Result<Part<()>>>,
    pub input_name: OnceLock<Result<Part<str>>>,
}

/// A part of a class and its digest; `None` if the class is nowhere.
pub(super) type Part<T> = Option<(Arc<T>, Digest)>;

pub(super) fn digest_in<T: ?Sized>(part: &Part<T>) -> Option<Digest> {
    part.as_ref().map(|(_, digest)| *digest)
}

/// A key that hashes and compares as the class's name, so that a table needs no copy of that.
#[derive(Clone)]
pub(super) struct SharedClass(Arc<KnownClass>);

impl SharedClass {
    pub fn new(name: &[u8]) -> Self {
        Self(Arc::new(KnownClass { name: name.into(), ..KnownClass::default() }))
    }
}

impl Deref for SharedClass {
    type Target = KnownClass;

    fn deref(&self) -> &KnownClass {
        &self.0
    }
}

impl Borrow<[u8]> for SharedClass {
    fn borrow(&self) -> &[u8] {
        &self.name
    }
}

impl Hash for SharedClass {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl PartialEq for SharedClass {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for SharedClass {}
