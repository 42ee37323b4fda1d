//! The hash in a name such as `pay-5CMIetg`, which kotlinc gives to a function that takes or returns a value class.
//!
//! It stands for a text that has the full name of each value class among the function's types, and `_` for each other
//! type. kotlinc works it out again wherever it compiles a call or an override, whatever the metadata says.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use md5::{Digest, Md5};

use crate::classfile::mutf8;

pub type NameHash = [u8; 7];

/// One type of a function, as its hash sees it.
#[derive(Clone)]
pub struct ErasedType {
    /// In the form `a/Outer.Inner`.
    pub class: Vec<u8>,
    pub is_nullable: bool,
}

/// Which of a function's types its hash stands for.
pub struct HashedTypes {
    /// `None` for one that is no value class.
    pub parameters: Vec<Option<ErasedType>>,
    pub result: Option<ErasedType>,
}

impl HashedTypes {
    pub fn hash(&self) -> NameHash {
        let written = |of: &Option<ErasedType>| match of {
            Some(it) => format!("L{}{};", mutf8::dotted(&it.class), if it.is_nullable { "?" } else { "" }),
            None => "_".to_owned(),
        };
        let mut text = String::from_iter(self.parameters.iter().map(written));
        if self.result.is_some() {
            text = format!("{text}:{}", written(&self.result));
        }
        let encoded = URL_SAFE_NO_PAD.encode(&Md5::digest(text)[..5]);
        encoded.as_bytes().try_into().unwrap_or_default()
    }
}

/// What may be a hash in a method's name, with its position. Suffixes such as `$default` and descriptors may follow it.
pub fn hashes_in(name: &[u8]) -> impl Iterator<Item = (usize, NameHash)> {
    memchr::memchr_iter(b'-', name).filter_map(|dash| {
        let (hash, rest) = name[dash + 1..].split_first_chunk::<7>()?;
        let is_hash = matches!(rest.first(), None | Some(b'$' | b'(')) && URL_SAFE_NO_PAD.decode(hash).is_ok();
        is_hash.then_some((dash + 1, *hash))
    })
}
