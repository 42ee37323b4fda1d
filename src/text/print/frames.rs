//! Turns a `StackMapTable` into rows of the shape `FRAME`, each with its offset.

use super::{Printer, Style};
use crate::classfile::{Cursor, Label, stack_map};
use crate::code::write_frames;
use crate::text::grammar::code::{FRAME, SAME, SAME_WITH_STACK, WHOLE, short_frame_tag};

pub(super) type Row = (usize, Vec<u8>);

impl Printer<'_> {
    /// An exact listing has each frame as it is stored; the others have it whole.
    pub(super) fn frame_rows(&mut self, table: &[u8]) -> Option<Vec<Row>> {
        if self.style == Style::Exact { self.stored_frames(table) } else { self.whole_frames(table) }
    }

    fn stored_frames(&mut self, table: &[u8]) -> Option<Vec<Row>> {
        let (mut data, mut rows, mut next) = (Cursor::new(table), Vec::new(), 0);
        for _ in 0..data.u16().ok()? {
            let (tag, delta) = match data.u8().ok()? {
                short @ 0..64 => (SAME, short.into()),
                short @ 64..128 => (SAME_WITH_STACK, u16::from(short - 64)),
                tag => (tag, data.u16().ok().filter(|&delta| short_frame_tag(tag, delta).is_none())?),
            };
            let body = self.measure_frame(tag, data.rest())?;
            rows.push((next + usize::from(delta), [&[tag], data.take(body).ok()?].concat()));
            next += usize::from(delta) + 1;
        }
        data.rest().is_empty().then_some(rows)
    }

    /// How many of the bytes in `rest` belong to a frame with this tag.
    fn measure_frame(&mut self, tag: u8, rest: &[u8]) -> Option<usize> {
        let (before, mut data) = (self.out.checkpoint(), Cursor::new(rest));
        let printed = self.variant(FRAME, tag, &mut data);
        self.out.roll_back(before);
        printed.map(|()| data.position())
    }

    fn whole_frames(&self, table: &[u8]) -> Option<Vec<Row>> {
        let frames = stack_map::expand(table, self.initial_locals.filter(|_| self.has_room())?, Ok).ok()?;
        let rows = frames.iter().map(|frame| {
            // Alone in a table a frame is written whole, after the count, its tag and its offset.
            let mut row = Vec::new();
            write_frames(&mut row, [frame].into_iter(), None, |Label(offset)| offset.try_into().ok(), Ok).ok()?;
            row.splice(..5, [WHOLE]);
            Some((frame.at.0 as usize, row))
        });
        rows.collect()
    }
}
