//! Annotations and type annotations (JVMS 4.7.16 to 4.7.22).

use super::{Attributes, Constants, Cursor, Index, Label};
use crate::{Error, Result};

/// How deep annotation values may nest. Source code rarely passes three.
pub const MAX_NESTING: usize = 64;

/// One annotation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// Where the pool holds the descriptor of its type.
    pub descriptor: Index,
    /// Where the pool holds each element's name, with the element's value.
    pub elements: Vec<(Index, ElementValue)>,
}

/// The value of an annotation's element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ElementValue {
    /// A primitive's descriptor letter, or `s` for a string, and where the pool holds the value.
    Constant(u8, Index),
    /// An enum constant.
    Enum {
        /// Where the pool holds the enum's descriptor.
        descriptor: Index,
        /// Where the pool holds the constant's name.
        name: Index,
    },
    /// Where the pool holds the descriptor of a class literal.
    Class(Index),
    /// A nested annotation.
    Annotation(Annotation),
    /// An array.
    Array(Vec<ElementValue>),
}

impl Annotation {
    pub(crate) fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        Self::read_nested(cursor, 0)
    }

    fn read_nested(cursor: &mut Cursor<'_>, depth: usize) -> Result<Self> {
        let descriptor = Index::read(cursor)?;
        let elements =
            cursor.list(|cursor| Ok((Index::read(cursor)?, ElementValue::read_nested(cursor, depth + 1)?)))?;
        Ok(Self { descriptor, elements })
    }

    /// The value of the element called `name`, if the annotation states one.
    pub fn element(&self, pool: &impl Constants, name: &[u8]) -> Option<&ElementValue> {
        self.elements.iter().find(|(index, _)| pool.utf8(*index).is_ok_and(|text| text == name)).map(|(_, value)| value)
    }
}

impl ElementValue {
    pub(crate) fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        Self::read_nested(cursor, 0)
    }

    fn read_nested(cursor: &mut Cursor<'_>, depth: usize) -> Result<Self> {
        if depth > MAX_NESTING {
            return Err(Error::limit(format!("annotation values nest more than {MAX_NESTING} deep")));
        }
        Ok(match cursor.u8()? {
            tag @ (b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's') => {
                Self::Constant(tag, Index::read(cursor)?)
            }
            b'e' => Self::Enum { descriptor: Index::read(cursor)?, name: Index::read(cursor)? },
            b'c' => Self::Class(Index::read(cursor)?),
            b'@' => Self::Annotation(Annotation::read_nested(cursor, depth)?),
            b'[' => Self::Array(cursor.list(|cursor| Self::read_nested(cursor, depth + 1))?),
            tag => return Err(Error::malformed(format!("an annotation value has the unknown tag {tag}"))),
        })
    }
}

/// The annotations of a class or member, of either retention.
pub fn annotations(attributes: Attributes<'_>, pool: &impl Constants) -> Result<Vec<Annotation>> {
    let mut all = Vec::new();
    for name in ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"] {
        if let Some(data) = attributes.named(pool, name) {
            all.extend(Cursor::new(data).list(Annotation::read)?);
        }
    }
    Ok(all)
}

/// An annotation on a use of a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeAnnotation<'a> {
    /// The kind of place, as JVMS tables 4.7.20-A and B number them.
    pub target_type: u8,
    /// The place.
    pub target: TypeTarget<'a>,
    /// The steps into the type, two bytes each.
    pub path: &'a [u8],
    /// The annotation as it is stored.
    pub annotation: &'a [u8],
}

/// The place of a type annotation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeTarget<'a> {
    /// A part of a declaration, as it is stored.
    Declaration(&'a [u8]),
    /// A local variable: the start, end and slot of each of its ranges.
    Variable(Vec<(Label, Label, u16)>),
    /// A row of the exception table.
    Handler(u16),
    /// An instruction, and for a cast or a type argument which one is meant.
    Instruction(Label, Option<u8>),
}

impl<'a> TypeAnnotation<'a> {
    pub(crate) fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let target_type = cursor.u8()?;
        let target = match target_type {
            0x13..=0x15 => TypeTarget::Declaration(&[]),
            0x00 | 0x01 | 0x16 => TypeTarget::Declaration(cursor.take(1)?),
            0x10..=0x12 | 0x17 => TypeTarget::Declaration(cursor.take(2)?),
            0x40 | 0x41 => TypeTarget::Variable(cursor.list(|cursor| {
                let (start, length) = (u32::from(cursor.u16()?), u32::from(cursor.u16()?));
                Ok((Label(start), Label(start + length), cursor.u16()?))
            })?),
            0x42 => TypeTarget::Handler(cursor.u16()?),
            0x43..=0x46 => TypeTarget::Instruction(Label(cursor.u16()?.into()), None),
            0x47..=0x4B => TypeTarget::Instruction(Label(cursor.u16()?.into()), Some(cursor.u8()?)),
            _ => return Err(Error::malformed(format!("a type annotation has the unknown target {target_type}"))),
        };
        let steps = usize::from(cursor.u8()?);
        let path = cursor.take(2 * steps)?;
        let rest = cursor.rest();
        Annotation::read(cursor)?;
        Ok(Self { target_type, target, path, annotation: &rest[..rest.len() - cursor.rest().len()] })
    }
}
