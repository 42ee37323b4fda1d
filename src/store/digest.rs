//! Short stand-ins for content, by which a later run tells whether that has changed.

use std::hash::Hash;
use std::sync::LazyLock;

use xxhash_rust::xxh3::{Xxh3Builder, xxh3_128_with_secret};

pub type Digest = [u8; 16];

/// Tells this copy of the program from others, whose cached results it must not take for its own. Its file covers a
/// library user's own code, and its sources cover package managers that give every file the same time.
pub static PROGRAM: LazyLock<[u8; 32]> = LazyLock::new(|| {
    let program = std::env::current_exe().and_then(std::fs::metadata).map(|found| (found.len(), found.modified().ok()));
    blake3::hash(format!("{} {:?}", env!("CLASSWEAVE_SOURCES"), program.ok()).as_bytes()).into()
});

/// With XXH3's published secret, anyone can write two classes that have the same hash.
static SECRET: LazyLock<[u8; 192]> = LazyLock::new(|| {
    let mut secret = [0; 192];
    blake3::Hasher::new_keyed(&PROGRAM).finalize_xof().fill(&mut secret);
    secret
});

/// The first half of a blake3 hash.
pub fn digest(hash: blake3::Hash) -> Digest {
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// For what is hashed once for each class, since blake3 is only quick on many kilobytes. It differs from one copy of
/// the program to another, so it belongs in the cache and in no output.
pub fn digest_of_bytes(bytes: &[u8]) -> Digest {
    xxh3_128_with_secret(bytes, &*SECRET).to_le_bytes()
}

/// The same for a value.
pub fn digest_of(value: &impl Hash) -> Digest {
    let mut hasher = Xxh3Builder::new().with_secret(*SECRET).build();
    value.hash(&mut hasher);
    hasher.digest128().to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_digest_uses_the_published_secret() {
        let bytes = [7; 1000];
        let mut published = xxhash_rust::xxh3::Xxh3::new();
        bytes.hash(&mut published);
        assert_ne!(digest_of(&bytes), published.digest128().to_le_bytes());
        assert_ne!(digest_of_bytes(&bytes), xxhash_rust::xxh3::xxh3_128(&bytes).to_le_bytes());
    }
}
