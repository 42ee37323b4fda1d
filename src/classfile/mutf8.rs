//! Modified UTF-8 (JVMS 4.4.7). Names stay bytes, since `str` cannot hold a lone surrogate.

use std::borrow::Cow;

pub use simd_cesu8::mutf8::encode;

/// The text of a name or string, with U+FFFD for what Rust cannot hold.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    simd_cesu8::mutf8::decode_lossy(bytes)
}

/// An internal name such as `a/b/C` as people write it: `a.b.C`.
pub fn dotted(internal_name: &[u8]) -> String {
    text(internal_name).replace('/', ".")
}
