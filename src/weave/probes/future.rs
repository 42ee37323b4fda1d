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
        // To look up the result of every timed method would double the cost of weaving.
        Some(name) if name.ends_with(b"Future") && !name.starts_with(b"java/") => {
            matches!(lookup.is_subtype(name, STAGE)?, Truth::Yes)
        }
        _ => false,
    })
}
