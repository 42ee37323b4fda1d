//! Short stand-ins for content, by which a later run tells whether that has changed.

use std::hash::Hash;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

pub type Digest = [u8; 16];

/// The first half of a blake3 hash.
pub fn digest(hash: blake3::Hash) -> Digest {
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// For what is hashed once for each class. blake3 is only quick on inputs of many kilobytes.
pub fn digest_of_bytes(bytes: &[u8]) -> Digest {
    xxh3_128(bytes).to_le_bytes()
}

/// The same for a value. It may differ between platforms and builds, so it belongs in the cache and in no output.
pub fn digest_of(value: &impl Hash) -> Digest {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128().to_le_bytes()
}
