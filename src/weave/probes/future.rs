//! The result types that stand for work which ends later.

use crate::Result;
use crate::classfile::FieldType;
use crate::jvm::{Lookup, Truth};

const FUTURE: &[u8] = b"java/util/concurrent/CompletableFuture";
const STAGE: &[u8] = b"java/util/concurrent/CompletionStage";

/// Whether a result of this type may be a `CompletableFuture`. The runtime looks at the object itself.
pub fn is_future(result: FieldType<'_>, lookup: &Lookup<'_>) -> Result<bool> {
    Ok(match result.class_name() {
        Some(FUTURE | STAGE) => true,
        Some(name) if !name.starts_with(b"java/") => {
            matches!(lookup.is_subtype(name, STAGE)?, Truth::Yes)
        }
        _ => false,
    })
}

/// The same, for a type with a name such as `RetryingCompletableFuture`. One lookup makes a run index all its inputs,
/// which a timer otherwise never needs.
pub fn is_named_future(result: FieldType<'_>, lookup: &Lookup<'_>) -> Result<bool> {
    let endings = [&b"CompletableFuture;"[..], b"CompletionStage;"];
    Ok(endings.iter().any(|ending| result.bytes().ends_with(ending)) && is_future(result, lookup)?)
}
