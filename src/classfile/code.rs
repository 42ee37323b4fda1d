//! The `Code` attribute and the tables in it that hold offsets (JVMS 4.7.3, 4.7.12 to 4.7.14).

use super::{Attributes, Cursor, Index, Instruction, Label, decode};
use crate::{Error, Result};

/// The most bytes of code that a method can have.
pub const MAX_CODE_LENGTH: usize = 65_535;

/// A method's code, undecoded.
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    /// The deepest that the operand stack gets, in slots.
    pub max_stack: u16,
    /// The number of local slots, parameters included.
    pub max_locals: u16,
    /// The instructions.
    pub bytes: &'a [u8],
    pub(crate) handler_rows: &'a [[u8; 8]],
    /// Frames, lines, variables and the like.
    pub attributes: Attributes<'a>,
}

/// One row of an exception table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// The first instruction covered.
    pub start: Label,
    /// The first instruction no longer covered.
    pub end: Label,
    /// Where the handler's code starts.
    pub target: Label,
    /// The class caught; `None` catches everything.
    pub class: Option<Index>,
}

/// The place where the code of a source line starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its first instruction.
    pub start: Label,
    /// The line's number in the source.
    pub number: u16,
}

/// The name and type that a local slot has over a range of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The first instruction of the range.
    pub start: Label,
    /// The first instruction after the range.
    pub end: Label,
    /// Where the pool holds the name.
    pub name: Index,
    /// Where the pool holds the descriptor, or in a `LocalVariableTypeTable` the generic signature.
    pub descriptor: Index,
    /// The slot.
    pub slot: u16,
}

impl<'a> Code<'a> {
    /// Splits the data of a `Code` attribute.
    pub fn parse(data: &'a [u8]) -> Result<Self> {
        let mut cursor = Cursor::new(data);
        let (max_stack, max_locals, length) = (cursor.u16()?, cursor.u16()?, cursor.u32()? as usize);
        if !(1..=MAX_CODE_LENGTH).contains(&length) {
            return Err(Error::malformed(format!("the code is {length} bytes long; it must be 1 to 65,535")));
        }
        let bytes = cursor.take(length)?;
        let handler_count = usize::from(cursor.u16()?);
        let handler_rows = cursor.take(handler_count * 8)?.as_chunks().0;
        let attributes = Attributes::read(&mut cursor)?;
        cursor.finish("the code")?;
        Ok(Self { max_stack, max_locals, bytes, handler_rows, attributes })
    }

    /// Only `max_locals` and the size of the instructions, from the data of a `Code` attribute.
    #[inline]
    pub(crate) fn sizes(data: &[u8]) -> Result<(u16, usize)> {
        let mut cursor = Cursor::new(data);
        cursor.u16()?;
        Ok((cursor.u16()?, cursor.u32()? as usize))
    }

    /// The instructions, each with its offset.
    pub fn instructions(&self) -> impl Iterator<Item = Result<(Label, Instruction)>> + use<'a> {
        decode::instructions(self.bytes)
    }

    /// The exception table, in order of precedence.
    pub fn handlers(&self) -> impl ExactSizeIterator<Item = Handler> + Clone + use<'a> {
        self.handler_rows.iter().map(|row| {
            let [start, end, target, class] = words(row);
            Handler { start: label(start), end: label(end), target: label(target), class: Index(class).some() }
        })
    }
}

/// The rows of a `LineNumberTable`.
pub fn lines(data: &[u8]) -> Result<impl ExactSizeIterator<Item = Line>> {
    Ok(rows::<4>(data)?.iter().map(|row| {
        let [start, number] = words(row);
        Line { start: label(start), number }
    }))
}

/// The rows of a `LocalVariableTable` or a `LocalVariableTypeTable`.
pub fn variables(data: &[u8]) -> Result<impl ExactSizeIterator<Item = Variable>> {
    Ok(rows::<10>(data)?.iter().map(|row| {
        let [start, length, name, descriptor, slot] = words(row);
        let end = Label(u32::from(start) + u32::from(length));
        Variable { start: label(start), end, name: Index(name), descriptor: Index(descriptor), slot }
    }))
}

fn rows<const SIZE: usize>(data: &[u8]) -> Result<&[[u8; SIZE]]> {
    let mut cursor = Cursor::new(data);
    let count = usize::from(cursor.u16()?);
    let rows = cursor.take(count * SIZE)?.as_chunks().0;
    cursor.finish("the table")?;
    Ok(rows)
}

#[inline]
fn words<const COUNT: usize>(row: &[u8]) -> [u16; COUNT] {
    std::array::from_fn(|i| u16::from_be_bytes([row[2 * i], row[2 * i + 1]]))
}

fn label(offset: u16) -> Label {
    Label(offset.into())
}
