//! Writes a `Code` attribute again with other frames and sizes. No instruction moves.

use super::dead_code::LiveCode;
use super::{Sizes, Type, Types};
use crate::Result;
use crate::classfile::stack_map::STACK_MAP_TABLE;
use crate::classfile::{Code, Constants, Frame, Label, Put};
use crate::code::{PoolBuilder, put_attribute, put_counted, write_frames};

/// What a `Code` attribute is to hold.
pub(super) struct NewCode<'r> {
    pub code: &'r Code<'r>,
    pub sizes: Sizes,
    /// The locals on entry.
    pub initial: &'r [Type],
    pub frames: &'r [Frame<Type>],
    pub blanked: Option<LiveCode>,
}

impl NewCode<'_> {
    pub fn write(&self, pool: &mut PoolBuilder<'_>, types: &mut Types) -> Result<Vec<u8>> {
        let (bytes, handler_rows) = match &self.blanked {
            Some(blanked) => (&blanked.bytes[..], &blanked.handler_rows[..]),
            None => (self.code.bytes, self.code.handler_rows),
        };
        let attributes = self.code.attributes.map(|attribute| 6 + attribute.data.len()).sum::<usize>();
        let mut out =
            Vec::with_capacity(32 + bytes.len() + 8 * handler_rows.len() + attributes + 8 * self.frames.len());
        out.put_u16(self.sizes.max_stack);
        out.put_u16(self.sizes.max_locals);
        out.put_u32(bytes.len() as u32);
        out.extend_from_slice(bytes);
        out.put_count(handler_rows.len(), "exception handlers")?;
        out.extend_from_slice(handler_rows.as_flattened());
        put_counted(&mut out, "attributes", |out| self.attributes(out, pool, types))?;
        Ok(out)
    }

    /// The new table takes the place of the old one, so that equal frames give equal bytes.
    fn attributes(&self, out: &mut Vec<u8>, pool: &mut PoolBuilder<'_>, types: &mut Types) -> Result<usize> {
        let (mut count, mut needs_table) = (0, !self.frames.is_empty());
        for attribute in self.code.attributes {
            let renumbered = match (pool.utf8(attribute.name)?, &self.blanked) {
                (name, _) if name == STACK_MAP_TABLE.as_bytes() => {
                    if std::mem::take(&mut needs_table) {
                        put_attribute(out, attribute.name, |out| self.table(out, pool, types))?;
                        count += 1;
                    }
                    continue;
                }
                (b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations", Some(blanked)) => {
                    blanked.renumber(attribute.data).ok()
                }
                _ => None,
            };
            let data = renumbered.as_deref().unwrap_or(attribute.data);
            out.put_u16(attribute.name.0);
            out.put_u32(data.len() as u32);
            out.extend_from_slice(data);
            count += 1;
        }
        if needs_table {
            put_attribute(out, pool.add_attribute_name(STACK_MAP_TABLE), |out| self.table(out, pool, types))?;
        }
        Ok(count + usize::from(needs_table))
    }

    fn table(&self, out: &mut Vec<u8>, pool: &mut PoolBuilder<'_>, types: &mut Types) -> Result<()> {
        let offset = |label: Label| u16::try_from(label.0).ok();
        write_frames(out, self.frames.iter(), Some(self.initial), offset, |entry| types.store(pool, entry))
    }
}
