//! Reads `frame` lines into a `StackMapTable`.

use super::{Parser, Rows};
use crate::classfile::{Label, Put, stack_map};
use crate::code::write_frames;
use crate::error::Parsed;
use crate::text::grammar::code::{FRAME, WHOLE, short_frame_tag};

impl Parser<'_> {
    /// Reads the frame of the current instruction, whose keyword was at `start`.
    pub(super) fn frame(&mut self, start: usize, out: &mut Vec<u8>) -> Parsed<()> {
        let mut row = Vec::new();
        self.choice(FRAME, &mut row)?;
        let delta = self.here.checked_sub(self.method.last_frame.map_or(0, |last| last + 1));
        let delta = delta.ok_or_else(|| self.mistake_since(start, "this instruction has a frame already"))? as u16;
        self.method.last_frame = Some(self.here);
        match short_frame_tag(row[0], delta) {
            Some(short) => out.push(short),
            None => {
                out.push(row[0]);
                out.put_u16(delta);
            }
        }
        out.extend_from_slice(&row[1..]);
        self.method.has_partial_frames |= row[0] != WHOLE;
        Ok(())
    }
}

/// Rewrites whole frames as changes to the one before, as compilers do.
pub(super) fn shorten(table: &mut Rows) -> Option<()> {
    let (mut whole, mut short) = (Vec::new(), Vec::new());
    table.write(2, 0, &mut whole).ok()?;
    let frames = stack_map::expand(&whole, &[], Ok).ok()?;
    write_frames(&mut short, frames.iter(), None, |Label(offset)| offset.try_into().ok(), Ok).ok()?;
    table.bytes = short.split_off(2);
    Some(())
}
