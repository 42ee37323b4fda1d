//! The frames of a method with advice.
//!
//! New locals sit above the old ones, so a frame only gains entries, and a new handler's frame claims nothing about
//! the old slots.

use super::Enclosure;
use super::map::Map;
use crate::classfile::{Frame, Label, VerificationType, stack_map};
use crate::code::{Layout, PoolBuilder, initial_locals, put_counted, put_frame};
use crate::edit::Layer;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct FramePatch {
    /// The stored frame in hand.
    own: Frame,
    table: WrittenFrames,
}

/// The frames written so far.
#[derive(Default)]
struct WrittenFrames {
    locals: Vec<VerificationType>,
    previous: Vec<VerificationType>,
    last_offset: Option<u16>,
    /// Whether `locals` holds those of the last frame.
    are_locals_known: bool,
    count: usize,
    entries: usize,
}

impl FramePatch {
    /// Writes the data of the `StackMapTable`, and takes the offsets that get a frame out of `unframed`.
    pub fn write(
        &mut self,
        out: &mut Vec<u8>,
        of: &Enclosure<'_>,
        stored: Option<&[u8]>,
        (layout, map): (&Layout, &Map),
        unframed: &mut Vec<u16>,
        pool: &mut PoolBuilder<'_>,
    ) -> Result<()> {
        let Self { own, table } = self;
        (table.last_offset, table.are_locals_known, table.count, table.entries) = (None, false, 0, 0);
        put_counted(out, "frames", |out| {
            if stored.is_some() || map.rescues.iter().any(|rescue| rescue.depth > 0) {
                initial_locals(of.head, pool, &mut own.locals)?;
            }
            // A frame of the method's own at its very start must hold for the jumps back to there, so it is kept.
            let own_start = layout.offset(Label(0)).filter(|_| stored.is_some_and(stack_map::begins_at_zero));
            for rescue in &map.rescues {
                let value = of.layers[rescue.depth].locals.first().map(|&(_, holds)| holds);
                let frames = [(rescue.target, Some(VerificationType::Object(rescue.class))), (rescue.end, value)];
                for (offset, stack) in frames.into_iter().filter(|&(offset, _)| Some(offset) != own_start) {
                    unframed.retain(|&other| other != offset);
                    match &of.layers[..rescue.depth] {
                        [] => table.put_initial(out, offset, stack.as_slice())?,
                        outer => table.put(out, layout, offset, &own.locals, outer, stack.as_slice())?,
                    }
                }
            }
            if let Some(stored) = stored {
                stack_map::walk(stored, own, Ok, |frame| {
                    let is_inside = (frame.at.0 as usize) < of.code.bytes.len();
                    let Some(offset) = layout.offset(frame.at).filter(|_| is_inside) else { return Ok(()) };
                    if let Ok(position) = unframed.binary_search(&offset) {
                        unframed.remove(position);
                    }
                    table.put(out, layout, offset, &frame.locals, of.layers, &frame.stack)
                })?;
            }
            for catch in &map.catches {
                let caught = catch.class.unwrap_or_else(|| pool.add_known_class("java/lang/Throwable"));
                unframed.retain(|&offset| offset != catch.target);
                let layers = &of.layers[..=catch.depth];
                table.put(out, layout, catch.target, &[], layers, &[VerificationType::Object(caught)])?;
            }
            Ok(table.count)
        })
    }
}

impl WrittenFrames {
    /// A frame that has the method's parameters and no other local, which takes no work to find their types.
    fn put_initial(&mut self, out: &mut Vec<u8>, offset: u16, stack: &[VerificationType]) -> Result<()> {
        self.count += 1;
        put_frame(out, self.advance_to(offset), Some(&[]), (&[], stack), |_| None, Ok)
    }

    /// Returns the distance from the last frame, as the table counts it.
    fn advance_to(&mut self, offset: u16) -> u16 {
        self.last_offset.replace(offset).map_or(offset, |last| offset.wrapping_sub(last + 1))
    }

    fn put(
        &mut self,
        out: &mut Vec<u8>,
        layout: &Layout,
        offset: u16,
        own_locals: &[VerificationType],
        layers: &[Layer],
        stack: &[VerificationType],
    ) -> Result<()> {
        std::mem::swap(&mut self.locals, &mut self.previous);
        self.locals.clear();
        self.locals.extend_from_slice(own_locals);
        add_locals(&mut self.locals, layers)?;
        (self.count, self.entries) = (self.count + 1, stack_map::count_entries(self.entries, self.locals.len())?);
        let delta = self.advance_to(offset);
        let previous = std::mem::replace(&mut self.are_locals_known, true).then_some(&self.previous[..]);
        put_frame(out, delta, previous, (&self.locals, stack), |label| layout.instruction(label), Ok)
    }
}

fn add_locals(locals: &mut Vec<VerificationType>, layers: &[Layer]) -> Result<()> {
    let mut used: usize = locals.iter().map(|local| usize::from(local.kind().slots())).sum();
    for layer in layers {
        for &(slot, holds) in &layer.locals {
            let gap =
                usize::from(slot).checked_sub(used).ok_or_else(|| Error::limit("the method has no free local slot"))?;
            locals.resize(locals.len() + gap, VerificationType::Top);
            locals.push(holds);
            used += gap + usize::from(holds.kind().slots());
        }
    }
    Ok(())
}
