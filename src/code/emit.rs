//! From a `Body` to the data of a `Code` attribute.

use super::{Body, Item, Layout, PoolBuilder, put_attribute, put_counted, put_words, write_frames};
use crate::classfile::{Frame, Index, Put};
use crate::{Error, Result};

/// A method's code as bytes.
pub struct Encoded {
    /// The data of the `Code` attribute.
    pub data: Vec<u8>,
    /// Offsets, in order, that are jumped to and still lack a frame.
    pub unframed: Vec<u16>,
    /// The names of attributes that may hold offsets and that could not be moved with the code.
    pub dropped_attributes: Vec<Index>,
}

impl Body {
    pub(crate) fn encode(&self, pool: &mut PoolBuilder<'_>) -> Result<Encoded> {
        let (mut out, mut layout) = (Vec::with_capacity(192 + 4 * self.original_length), Layout::default());
        out.put_count(self.max_stack as usize, "stack slots")?;
        out.put_count(self.max_locals as usize, "local slots")?;
        layout.write(self.label_count as usize, &mut out, |writer| {
            for item in &self.items {
                match item {
                    Item::Label(label) => writer.place(*label)?,
                    Item::Instruction(instruction) => writer.instruction(instruction),
                }
            }
            Ok(())
        })?;
        let mut emitter = Emitter { body: self, layout, rows: Vec::new() };
        put_counted(&mut out, "exception handlers", |out| emitter.handlers(out))?;
        let frames = emitter.ordered_frames();
        put_counted(&mut out, "attributes", |out| emitter.attributes(out, &frames, pool))?;
        let unframed = emitter.unframed(&frames);
        Ok(Encoded { data: out, unframed, dropped_attributes: self.dropped_attributes.clone() })
    }
}

struct Emitter<'b> {
    body: &'b Body,
    layout: Layout,
    /// For type annotations: the row that each of the body's handlers was written as.
    rows: Vec<Option<u16>>,
}

impl<'b> Emitter<'b> {
    /// Writes the handlers that still cover any code.
    fn handlers(&mut self, out: &mut Vec<u8>) -> Result<usize> {
        let stray = || Error::malformed("an exception handler names code that is not there");
        let offset = |label| self.layout.offset(label).ok_or_else(stray);
        let mut count = 0;
        for handler in &self.body.handlers {
            let (start, end) = (offset(handler.start)?, offset(handler.end)?);
            self.rows.push((start < end).then_some(count as u16));
            if start < end {
                let target = self.layout.instruction(handler.target).ok_or_else(stray)?;
                put_words(out, [start, end, target, handler.class.unwrap_or_default().0]);
                count += 1;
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
        let mut offsets = self.layout.target_offsets(self.body.unframed.iter().copied());
        offsets.retain(|&at| frames.binary_search_by_key(&Some(at), |frame| self.layout.offset(frame.at)).is_err());
        offsets
    }

    fn attributes(&self, out: &mut Vec<u8>, frames: &[&Frame], pool: &mut PoolBuilder<'_>) -> Result<usize> {
        let body = self.body;
        let mut count = 0;
        let mut attribute = |is_wanted: bool, name, write: &dyn Fn(&mut Vec<u8>) -> Result<()>| {
            count += usize::from(is_wanted);
            if is_wanted { put_attribute(out, pool.add_attribute_name(name), write) } else { Ok(()) }
        };
        attribute(!body.lines.is_empty(), "LineNumberTable", &|out| {
            self.layout.put_lines(out, body.lines.iter().copied())
        })?;
        for (name, table) in
            [("LocalVariableTable", &body.variables), ("LocalVariableTypeTable", &body.generic_variables)]
        {
            attribute(!table.is_empty(), name, &|out| self.layout.put_variables(out, table.iter().copied()))?;
        }
        attribute(!frames.is_empty(), "StackMapTable", &|out| {
            write_frames(out, frames.iter().copied(), None, |label| self.layout.instruction(label), Ok)
        })?;
        for (name, is_visible) in [("RuntimeVisibleTypeAnnotations", true), ("RuntimeInvisibleTypeAnnotations", false)]
        {
            let table = body.annotations.iter().filter(|annotation| annotation.is_visible == is_visible);
            attribute(table.clone().next().is_some(), name, &|out| {
                self.layout.put_annotations(out, table.clone(), &self.rows)
            })?;
        }
        Ok(count)
    }
}
