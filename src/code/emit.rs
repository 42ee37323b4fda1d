//! From a `Body` to the data of a `Code` attribute.

use super::layout::Layout;
use super::{Body, CodeAnnotation, PoolBuilder, write_frames};
use crate::classfile::annotation::TypeTarget;
use crate::classfile::{Frame, Index, Label, Put, Variable};
use crate::{Error, Result};

/// A body as bytes.
pub struct Encoded {
    /// The data of the `Code` attribute.
    pub data: Vec<u8>,
    /// The size of the instructions.
    pub code_length: usize,
    /// Offsets, in order, that are jumped to and still lack a frame.
    pub unframed: Vec<u16>,
}

/// Appends an attribute whose data `write` appends.
pub fn put_attribute(out: &mut Vec<u8>, name: Index, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
    out.put_u16(name.0);
    out.put_u32(0);
    let start = out.len();
    write(out)?;
    let length = u32::try_from(out.len() - start).map_err(|_| Error::limit("an attribute would be over 4 GiB"))?;
    out[start - 4..start].copy_from_slice(&length.to_be_bytes());
    Ok(())
}

/// Appends a two-byte count of `what`, and the rows that `write` appends and counts.
pub fn put_counted(out: &mut Vec<u8>, what: &str, write: impl FnOnce(&mut Vec<u8>) -> Result<usize>) -> Result<()> {
    let at = out.len();
    out.put_u16(0);
    let count =
        u16::try_from(write(out)?).map_err(|_| Error::limit(format!("there would be more than 65,535 {what}")))?;
    out[at..at + 2].copy_from_slice(&count.to_be_bytes());
    Ok(())
}

#[inline]
fn put_words<const COUNT: usize>(out: &mut Vec<u8>, words: [u16; COUNT]) {
    out.extend_from_slice(words.map(u16::to_be_bytes).as_flattened());
}

impl Body<'_> {
    pub(crate) fn encode(&self, pool: &mut PoolBuilder<'_>) -> Result<Encoded> {
        let mut out = Vec::with_capacity(192 + 4 * self.original.len());
        out.put_count(self.max_stack as usize, "stack slots")?;
        out.put_count(self.max_locals as usize, "local slots")?;
        out.put_u32(0);
        let layout = Layout::write(self, &mut out)?;
        out[6..8].copy_from_slice(&layout.length.to_be_bytes());
        let mut emitter = Emitter { body: self, layout, first_rows: Vec::new() };
        put_counted(&mut out, "exception handlers", |out| emitter.handlers(out))?;
        let frames = emitter.ordered_frames();
        put_counted(&mut out, "attributes", |out| emitter.attributes(out, &frames, pool))?;
        Ok(Encoded { data: out, code_length: emitter.layout.length.into(), unframed: emitter.unframed(&frames) })
    }
}

struct Emitter<'b> {
    body: &'b Body<'b>,
    layout: Layout,
    /// For type annotations: the first row that each of the body's handlers was written as.
    first_rows: Vec<Option<u16>>,
}

impl<'b> Emitter<'b> {
    /// Writes each handler as the pieces of its range that holes leave.
    fn handlers(&mut self, out: &mut Vec<u8>) -> Result<usize> {
        if self.body.handlers.is_empty() {
            return Ok(0);
        }
        let stray = || Error::malformed("an exception handler names code that is not there");
        let offset = |label| self.layout.offset(label).ok_or_else(stray);
        let mut holes = Vec::with_capacity(self.body.holes.len());
        for hole in &self.body.holes {
            holes.push((offset(hole.start)?, offset(hole.end)?, &hole.rows));
        }
        holes.sort_by_key(|&(start, ..)| start);
        let mut count = 0;
        for (row, handler) in self.body.handlers.iter().enumerate() {
            let (mut from, end, first) = (offset(handler.start)?, offset(handler.end)?, count);
            let gaps = holes.iter().filter(|(start, end, rows)| start < end && rows.contains(&row));
            for (gap_start, gap_end) in gaps.map(|&(start, end, _)| (start, end)).chain([(end, end)]) {
                if from < gap_start.min(end) {
                    let target = self.layout.instruction(handler.target).ok_or_else(stray)?;
                    put_words(out, [from, gap_start.min(end), target, handler.class.unwrap_or_default().0]);
                    count += 1;
                }
                from = from.max(gap_end);
            }
            if !self.body.annotations.is_empty() {
                self.first_rows.push((count > first).then_some(first as u16));
            }
        }
        Ok(count)
    }

    /// The frames by offset. Where removed code left two at one offset, the later one describes what follows.
    fn ordered_frames(&self) -> Vec<&'b Frame> {
        let offset = |frame: &Frame| self.layout.instruction(frame.at);
        let mut frames: Vec<&Frame> =
            self.body.frames.iter().flatten().filter(|frame| offset(frame).is_some()).collect();
        if !frames.is_sorted_by(|earlier, later| offset(earlier) < offset(later)) {
            frames.reverse();
            frames.sort_by_key(|frame| offset(frame));
            frames.dedup_by_key(|frame| offset(frame));
        }
        frames
    }

    fn unframed(&self, frames: &[&Frame]) -> Vec<u16> {
        if self.body.frames.is_none() {
            return Vec::new();
        }
        let inserted = self.body.unframed.iter().filter_map(|&label| self.layout.instruction(label));
        let lacks_frame =
            |&at: &u16| frames.binary_search_by_key(&Some(at), |frame| self.layout.offset(frame.at)).is_err();
        let mut offsets: Vec<u16> =
            inserted.chain(self.layout.new_targets.iter().copied()).filter(lacks_frame).collect();
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }

    fn attributes(&self, out: &mut Vec<u8>, frames: &[&Frame], pool: &mut PoolBuilder<'_>) -> Result<usize> {
        let body = self.body;
        let mut count = 0;
        let mut attribute = |is_wanted: bool, name, write: &dyn Fn(&mut Vec<u8>) -> Result<()>| {
            count += usize::from(is_wanted);
            if is_wanted { put_attribute(out, pool.add_attribute_name(name), write) } else { Ok(()) }
        };
        attribute(!body.lines.is_empty(), "LineNumberTable", &|out| self.lines(out))?;
        for (name, table) in
            [("LocalVariableTable", &body.variables), ("LocalVariableTypeTable", &body.generic_variables)]
        {
            attribute(!table.is_empty(), name, &|out| self.variables(out, table))?;
        }
        attribute(!frames.is_empty(), "StackMapTable", &|out| {
            write_frames(out, frames.iter().copied(), None, |label| self.layout.instruction(label), Ok)
        })?;
        for (name, is_visible) in [("RuntimeVisibleTypeAnnotations", true), ("RuntimeInvisibleTypeAnnotations", false)]
        {
            let table = body.annotations.iter().filter(|annotation| annotation.is_visible == is_visible);
            attribute(table.clone().next().is_some(), name, &|out| {
                put_counted(out, "annotations", |out| {
                    Ok(table.clone().filter_map(|it| self.annotation(out, it)).count())
                })
            })?;
        }
        Ok(count)
    }

    fn lines(&self, out: &mut Vec<u8>) -> Result<()> {
        put_counted(out, "line numbers", |out| {
            let mut count = 0;
            let mut previous: Option<(Label, u16)> = None;
            for line in &self.body.lines {
                let Some(start) = self.layout.instruction(line.start) else { continue };
                // A line whose code was all removed must not claim the next line's first instruction.
                if previous.is_some_and(|(label, offset)| offset == start && label < line.start) {
                    out.truncate(out.len() - 4);
                    count -= 1;
                }
                put_words(out, [start, line.number]);
                count += 1;
                previous = Some((line.start, start));
            }
            Ok(count)
        })
    }

    fn variables(&self, out: &mut Vec<u8>, variables: &[Variable]) -> Result<()> {
        put_counted(out, "local variables", |out| {
            let mut count = 0;
            for variable in variables {
                if let Some((start, length)) = self.span(variable.start, variable.end) {
                    put_words(out, [start, length, variable.name.0, variable.descriptor.0, variable.slot]);
                    count += 1;
                }
            }
            Ok(count)
        })
    }

    /// The start and length of a range. One that edits have emptied is left out: two such could become equal rows,
    /// which the JVM refuses.
    fn span(&self, start: Label, end: Label) -> Option<(u16, u16)> {
        let from = self.layout.instruction(start)?;
        let length = self.layout.offset(end)?.checked_sub(from)?;
        (length > 0 || start == end).then_some((from, length))
    }

    /// Writes the annotation, unless what it was on is gone.
    fn annotation(&self, out: &mut Vec<u8>, annotation: &CodeAnnotation) -> Option<()> {
        let mut target = vec![annotation.target_type];
        match annotation.target {
            TypeTarget::Declaration(_) => return None,
            TypeTarget::Variable(ref ranges) => {
                target.put_u16(ranges.len() as u16);
                for &(start, end, slot) in ranges {
                    let (start, length) = self.span(start, end)?;
                    put_words(&mut target, [start, length, slot]);
                }
            }
            TypeTarget::Handler(row) => target.put_u16((*self.first_rows.get(usize::from(row))?)?),
            TypeTarget::Instruction(at, argument) => {
                target.put_u16(self.layout.instruction(at)?);
                target.extend(argument);
            }
        }
        out.extend_from_slice(&target);
        out.extend_from_slice(&annotation.rest);
        Some(())
    }
}
