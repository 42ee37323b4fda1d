//! Writing the tables of a `Code` attribute that hold offsets: lines, variables and type annotations.
//!
//! A row whose label was not placed is left out.

use super::{Layout, put_counted, put_words};
use crate::Result;
use crate::classfile::annotation::{TypeAnnotation, TypeTarget};
use crate::classfile::{Cursor, Label, Line, Put, Variable};

/// A type annotation on an instruction, a local or a handler.
#[derive(Clone, Debug)]
pub struct CodeAnnotation {
    pub is_visible: bool,
    target_type: u8,
    /// Never a declaration.
    target: TypeTarget<'static>,
    /// The type path and the annotation, as stored.
    rest: Vec<u8>,
}

impl CodeAnnotation {
    /// The JVM does not read these tables, so a class in which one is damaged still runs. That gives `None`.
    pub fn read_all(data: &[u8], is_visible: bool) -> Option<Vec<Self>> {
        let all = Cursor::new(data).list(TypeAnnotation::read).ok()?.into_iter().filter_map(|read| {
            let target = match read.target {
                TypeTarget::Declaration(_) => return None,
                TypeTarget::Variable(ranges) => TypeTarget::Variable(ranges),
                TypeTarget::Handler(row) => TypeTarget::Handler(row),
                TypeTarget::Instruction(at, argument) => TypeTarget::Instruction(at, argument),
            };
            let rest = [&[(read.path.len() / 2) as u8], read.path, read.annotation].concat();
            Some(Self { is_visible, target_type: read.target_type, target, rest })
        });
        Some(all.collect())
    }
}

impl Layout {
    #[inline]
    pub fn put_lines(&self, out: &mut Vec<u8>, lines: impl Iterator<Item = Line>) -> Result<()> {
        put_counted(out, "line numbers", |out| {
            let mut count = 0;
            let mut previous: Option<(Label, u16)> = None;
            lines.for_each(|line| {
                let Some(start) = self.instruction(line.start) else { return };
                // A line whose code was all removed must not claim the next line's first instruction.
                if previous.is_some_and(|(label, offset)| offset == start && label < line.start) {
                    out.truncate(out.len() - 4);
                    count -= 1;
                }
                put_words(out, [start, line.number]);
                count += 1;
                previous = Some((line.start, start));
            });
            Ok(count)
        })
    }

    #[inline]
    pub fn put_variables(&self, out: &mut Vec<u8>, variables: impl Iterator<Item = Variable>) -> Result<()> {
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

    /// `first_rows` holds the first row that each of the method's handlers was written as.
    pub fn put_annotations<'c>(
        &self,
        out: &mut Vec<u8>,
        annotations: impl Iterator<Item = &'c CodeAnnotation>,
        first_rows: &[Option<u16>],
    ) -> Result<()> {
        put_counted(out, "annotations", |out| {
            Ok(annotations.filter_map(|annotation| self.put_annotation(out, annotation, first_rows)).count())
        })
    }

    /// The start and length of a range. One that edits have emptied is left out: two such could become equal rows,
    /// which the JVM refuses.
    #[inline]
    fn span(&self, start: Label, end: Label) -> Option<(u16, u16)> {
        let from = self.instruction(start)?;
        let length = self.offset(end)?.checked_sub(from)?;
        (length > 0 || start == end).then_some((from, length))
    }

    fn put_annotation(&self, out: &mut Vec<u8>, annotation: &CodeAnnotation, first_rows: &[Option<u16>]) -> Option<()> {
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
            TypeTarget::Handler(row) => target.put_u16((*first_rows.get(usize::from(row))?)?),
            TypeTarget::Instruction(at, argument) => {
                target.put_u16(self.instruction(at)?);
                target.extend(argument);
            }
        }
        out.extend_from_slice(&target);
        out.extend_from_slice(&annotation.rest);
        Some(())
    }
}
