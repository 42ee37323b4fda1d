//! What kotlinc's output says about the source in its names, descriptors and metadata.

use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::{Constant, Constants, Pool};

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

/// The class whose companion object a class of this name is.
pub fn companion_owner(class: &[u8]) -> Option<&[u8]> {
    class.strip_suffix(COMPANION)
}

/// The little that is needed from a class's `kotlin.Metadata`.
pub(super) struct Metadata {
    /// Whether the class is the face of several files, whose functions it forwards to.
    pub is_facade: bool,
    /// Whether the class is declared inside an inline function, so that callers get copies of it.
    pub is_in_inline_scope: bool,
}

impl Metadata {
    const KIND_MULTI_FILE_FACADE: i32 = 4;
    const FLAG_INLINE_SCOPE: i32 = 1 << 7;

    pub fn among(all: &[Annotation], pool: &Pool<'_>) -> Option<Self> {
        let metadata = all.iter().find(|it| pool.utf8(it.descriptor).is_ok_and(|name| name == b"Lkotlin/Metadata;"))?;
        let number = |name: &[u8]| match metadata.element(pool, name) {
            Some(&ElementValue::Constant(_, index)) if let Ok(Constant::Integer(value)) = pool.get(index) => value,
            _ => 0,
        };
        Some(Self {
            is_facade: number(b"k") == Self::KIND_MULTI_FILE_FACADE,
            is_in_inline_scope: number(b"xi") & Self::FLAG_INLINE_SCOPE != 0,
        })
    }
}
