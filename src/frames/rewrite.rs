//! Writes a `Code` attribute again with other frames. No instruction moves.

use super::method::STACK_MAP_TABLE;
use super::{Method, Type, Types};
use crate::Result;
use crate::classfile::{Constants, Frame, Label, Put};
use crate::code::{PoolBuilder, put_attribute, write_frames};

/// The data of a `Code` attribute that is `method`'s, but with `frames`.
pub(super) fn with_frames(
    method: &Method<'_>,
    frames: &[Frame<Type>],
    pool: &mut PoolBuilder<'_>,
    types: &mut Types,
) -> Result<Vec<u8>> {
    let code = &method.code;
    let is_kept = |name| !pool.utf8(name).is_ok_and(|name| name == STACK_MAP_TABLE.as_bytes());
    let attributes = code.attributes.map(|attribute| 6 + attribute.data.len()).sum::<usize>();
    let mut out =
        Vec::with_capacity(32 + code.bytes.len() + 8 * code.handlers().len() + attributes + 12 * frames.len());
    out.put_u16(code.max_stack);
    out.put_u16(code.max_locals);
    out.put_u32(code.bytes.len() as u32);
    out.extend_from_slice(code.bytes);
    out.put_count(code.handlers().len(), "exception handlers")?;
    out.extend_from_slice(code.handler_rows.as_flattened());
    let kept = code.attributes.filter(|attribute| is_kept(attribute.name));
    out.put_count(kept.clone().count() + usize::from(!frames.is_empty()), "attributes")?;
    for attribute in kept {
        out.put_u16(attribute.name.0);
        out.put_u32(attribute.data.len() as u32);
        out.extend_from_slice(attribute.data);
    }
    if !frames.is_empty() {
        put_attribute(&mut out, pool.add_attribute_name(STACK_MAP_TABLE), |out| {
            let offset = |label: Label| u16::try_from(label.0).ok();
            write_frames(out, frames.iter(), Some(&method.initial), offset, |entry| types.store(pool, entry))
        })?;
    }
    Ok(out)
}
