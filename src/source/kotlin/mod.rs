//! What kotlinc does.
//!
//! This file knows its names and descriptors. `language` tells forwarders from written methods, `methods` finds
//! suspend and inline functions, `types` the types that descriptors hide, and `compose` what the Compose compiler adds.
//! `hash` is for the names of functions that take value classes.
//! `metadata` and `module_file` read and rewrite what kotlinc keeps for itself, in the format of `protobuf`.

pub mod compose;
mod hash;
mod language;
mod metadata;
mod methods;
mod module_file;
mod protobuf;
mod types;

pub use hash::{ErasedType, HashedTypes, NameHash, hashes_in};
pub(super) use language::Kotlin;
pub(super) use metadata::Metadata;
pub use metadata::{
    ANNOTATIONS, Changes, Fate, HashedFunction, class_id, hashed_functions, internal_name, is_built_in,
    rename_metadata, reshape_metadata,
};
pub use module_file::{join_module_files, rewrite_module_file};
pub use types::{DeclaredResult, UNIT, Unsigned, ValueClass};

use crate::classfile::view::package_of;

pub(super) const SUSPEND_IMPL: &[u8] = b"$suspendImpl";
pub const COMPANION: &[u8] = b"$Companion";
pub const DEFAULT_STUB: &[u8] = b"$default";
/// The copy of an inline suspend function that is there only for kotlinc to read.
pub const FOR_INLINE: &[u8] = b"$$forInline";

/// Whether a method has the shape of a suspend function: it takes a continuation last, and returns `Object`.
pub fn is_suspend(descriptor: &[u8]) -> bool {
    descriptor.ends_with(b"Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")
        && !descriptor.ends_with(b"[Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")
}

/// Whether this names the body of an open suspend function: a static method whose first parameter is the receiver.
pub fn is_suspend_impl(name: &[u8]) -> bool {
    name.ends_with(SUSPEND_IMPL)
}

/// A name less `$suspendImpl`.
pub fn without_suspend_impl(name: &[u8]) -> &[u8] {
    name.strip_suffix(SUSPEND_IMPL).unwrap_or(name)
}

/// A name less the `-impl`, or the dash and seven-character hash, that value classes bring.
pub fn without_hash(name: &[u8]) -> &[u8] {
    let is_hash = |suffix: &[u8]| {
        suffix[0] == b'-' && suffix.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
    };
    match name.split_last_chunk::<8>() {
        Some((stem, suffix)) if !stem.is_empty() && is_hash(suffix) => stem,
        _ => name.strip_suffix(b"-impl").unwrap_or(name),
    }
}

/// A name up to its first `$`, less any hash: all that a source name can be.
pub fn stem(name: &[u8]) -> &[u8] {
    without_hash(&name[..name.iter().position(|&byte| byte == b'$').filter(|&at| at > 0).unwrap_or(name.len())])
}

/// Whether this names one of the two methods that put a value class's value into its box and take it out.
pub(super) fn is_boxing(name: &[u8]) -> bool {
    matches!(name, b"box-impl" | b"unbox-impl")
}

/// Where the Kotlin package of a file's class goes when that class moves. It is the class's own package, unless
/// `@JvmPackageName` has put the class elsewhere, and then it moves as far as the two share their start.
fn moved_package(package: &[u8], old_class: &[u8], new_class: &[u8]) -> Vec<u8> {
    fn parts(package: &[u8]) -> Vec<&[u8]> {
        package.split(|&byte| byte == b'/').filter(|part| !part.is_empty()).collect()
    }
    let (mut old, mut new) = (parts(package_of(old_class)), parts(package_of(new_class)));
    while !old.is_empty() && old.last() == new.last() {
        old.pop();
        new.pop();
    }
    match parts(package).strip_prefix(&old[..]) {
        Some(rest) => [&new[..], rest].concat().join(&b'/'),
        None => package.to_vec(),
    }
}

fn dotted(name: &[u8]) -> Vec<u8> {
    name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect()
}

fn slashed(name: &[u8]) -> Vec<u8> {
    name.iter().map(|&byte| if byte == b'.' { b'/' } else { byte }).collect()
}
