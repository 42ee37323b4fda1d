//! Writes the `Code` attribute: the spliced instructions, and then each table.

use std::cell::RefCell;

use super::constructor::Prologue;
use super::frames::FramePatch;
use super::map::Map;
use super::splice::Splice;
use super::{Enclosure, handlers};
use crate::Result;
use crate::classfile::stack_map::STACK_MAP_TABLE;
use crate::classfile::{Constants, Index, Label, Line, Put, Variable, code, cursor::two_bytes};
use crate::code::{CodeAnnotation, Encoded, Layout, PoolBuilder, put_attribute, put_counted};

/// Most methods are so short that making these anew would cost more than weaving.
#[derive(Default)]
struct SpliceBuffers {
    layout: Layout,
    map: Map,
    frames: FramePatch,
    first_rows: Vec<Option<u16>>,
}

thread_local! {
    static BUFFERS: RefCell<SpliceBuffers> = RefCell::default();
}

impl Enclosure<'_> {
    pub fn write(&self, pool: &mut PoolBuilder<'_>) -> Result<Encoded> {
        BUFFERS.with_borrow_mut(|buffers| self.write_with(buffers, pool))
    }

    fn write_with(&self, buffers: &mut SpliceBuffers, pool: &mut PoolBuilder<'_>) -> Result<Encoded> {
        let SpliceBuffers { layout, map, frames, first_rows } = buffers;
        let prologue = self.head.calls_super.then(|| Prologue::find(&self.code, self.head, pool)).transpose()?;
        let mut out = Vec::with_capacity(160 + 2 * (self.code.bytes.len() + self.code.attributes.size()));
        out.put_u16(0);
        out.put_count(self.max_locals as usize, "local slots")?;
        let label_count = self.start().0 as usize + 1;
        layout.write(label_count, &mut out, |writer| Splice::new(self, writer, map).write(prologue.as_ref(), pool))?;
        out[..2].copy_from_slice(&two_bytes(map.max_stack as usize, "stack slots")?.to_be_bytes());
        let targets = self.unframed.iter().map(|&at| Label(at.into())).chain(map.jump_targets.iter().copied());
        let mut unframed = if self.head.has_frames { layout.target_offsets(targets) } else { Vec::new() };
        layout.forget_labels_from(label_count);

        put_counted(&mut out, "exception handlers", |out| handlers::write(out, &self.code, layout, map, first_rows))?;
        let mut dropped_attributes = Vec::new();
        put_counted(&mut out, "attributes", |out| {
            let (count, stored) =
                self.move_tables(out, layout, first_rows, !map.catches.is_empty(), pool, &mut dropped_attributes)?;
            if !self.head.has_frames || stored.is_none() && map.catches.is_empty() && map.rescues.is_empty() {
                return Ok(count);
            }
            let name = stored.map_or_else(|| pool.add_known_text(STACK_MAP_TABLE), |(name, _)| name);
            let stored = stored.map(|(_, data)| data);
            put_attribute(out, name, |out| frames.write(out, self, stored, (layout, map), &mut unframed, pool))?;
            Ok(count + 1)
        })?;
        Ok(Encoded { data: out, unframed, dropped_attributes })
    }

    /// Writes all attributes but the frames. Returns how many, and the name and data of the frames' table.
    fn move_tables(
        &self,
        out: &mut Vec<u8>,
        layout: &Layout,
        first_rows: &[Option<u16>],
        has_handlers: bool,
        pool: &PoolBuilder<'_>,
        dropped: &mut Vec<Index>,
    ) -> Result<(usize, Option<StoredFrames<'_>>)> {
        // Entry code belongs to the method's first line, and parameters are in scope from the very start.
        let kept = |start: Label| if start == Label(0) { self.start() } else { start };
        let (mut count, mut frames) = (0, None);
        for attribute in self.code.attributes {
            let (name, data) = (attribute.name, attribute.data);
            match pool.utf8(name)? {
                b"LineNumberTable" => put_attribute(out, name, |out| {
                    // Handlers do too. Under the last line, they would make coverage tools count that as run.
                    let first = code::lines(data)?.min_by_key(|line| line.start).filter(|_| has_handlers);
                    let of_handlers = first.map(|line| Line { start: Label(self.code.bytes.len() as u32), ..line });
                    let own = code::lines(data)?.map(|line| Line { start: kept(line.start), ..line });
                    layout.put_lines(out, own.chain(of_handlers))
                })?,
                b"LocalVariableTable" | b"LocalVariableTypeTable" => put_attribute(out, name, |out| {
                    layout.put_variables(out, code::variables(data)?.map(|it| Variable { start: kept(it.start), ..it }))
                })?,
                b"StackMapTable" if self.head.has_frames => {
                    frames = Some((name, data));
                    continue;
                }
                text @ (b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations")
                    if let Some(all) = CodeAnnotation::read_all(data, text == b"RuntimeVisibleTypeAnnotations") =>
                {
                    put_attribute(out, name, |out| layout.put_annotations(out, all.iter(), first_rows))?;
                }
                _ => {
                    dropped.push(name);
                    continue;
                }
            }
            count += 1;
        }
        Ok((count, frames))
    }
}

type StoredFrames<'a> = (Index, &'a [u8]);
