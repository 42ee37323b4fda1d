//! Modified UTF-8 (JVMS 4.4.7). Names stay bytes, since `str` cannot hold a lone surrogate.

use std::borrow::Cow;

/// The bytes that a class file has for `text`.
pub fn encode(text: &str) -> Cow<'_, [u8]> {
    simd_cesu8::mutf8::encode(text)
}

/// The text of a name or string, with U+FFFD for what Rust cannot hold.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    simd_cesu8::mutf8::decode_lossy(bytes)
}

/// An internal name such as `a/b/C` as people write it: `a.b.C`.
pub fn dotted(internal_name: &[u8]) -> String {
    text(internal_name).replace('/', ".")
}

/// As `String.hashCode`, on which compilers build a `switch` on strings.
pub(crate) fn hash_code(text: &str) -> i32 {
    text.encode_utf16().fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
