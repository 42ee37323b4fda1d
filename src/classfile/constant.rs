//! One entry of the constant pool (JVMS 4.4), read and written.

use super::{Cursor, Put};
use crate::{Error, Result};

/// A position in a constant pool. 0 stands for "none" where the format allows that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Index(pub u16);

impl Index {
    pub(crate) const NONE: Self = Self(0);

    #[inline]
    pub(crate) fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        cursor.u16().map(Self)
    }

    pub(crate) fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// One entry of a constant pool, with the names that JVMS 4.4 gives. Floats are held as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Constant<'a> {
    Utf8(&'a [u8]),
    Integer(i32),
    Float(u32),
    Long(i64),
    Double(u64),
    Class(Index),
    String(Index),
    Field { class: Index, name_and_type: Index },
    Method { class: Index, name_and_type: Index },
    InterfaceMethod { class: Index, name_and_type: Index },
    NameAndType { name: Index, descriptor: Index },
    MethodHandle { kind: u8, member: Index },
    MethodType(Index),
    Dynamic { bootstrap: u16, name_and_type: Index },
    InvokeDynamic { bootstrap: u16, name_and_type: Index },
    Module(Index),
    Package(Index),
}

/// The kinds of method handle (JVMS 5.4.3.5).
#[allow(missing_docs)]
pub mod handle {
    pub const GET_FIELD: u8 = 1;
    pub const GET_STATIC: u8 = 2;
    pub const PUT_FIELD: u8 = 3;
    pub const PUT_STATIC: u8 = 4;
    pub const INVOKE_VIRTUAL: u8 = 5;
    pub const INVOKE_STATIC: u8 = 6;
    pub const INVOKE_SPECIAL: u8 = 7;
    pub const NEW_INVOKE_SPECIAL: u8 = 8;
    pub const INVOKE_INTERFACE: u8 = 9;
}

impl<'a> Constant<'a> {
    #[inline]
    pub(crate) fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let index = Index::read;
        Ok(match cursor.u8()? {
            1 => {
                let length = cursor.u16()?;
                Self::Utf8(cursor.take(length.into())?)
            }
            3 => Self::Integer(cursor.i32()?),
            4 => Self::Float(cursor.u32()?),
            5 => Self::Long(i64::from_be_bytes(cursor.array()?)),
            6 => Self::Double(u64::from_be_bytes(cursor.array()?)),
            7 => Self::Class(index(cursor)?),
            8 => Self::String(index(cursor)?),
            9 => Self::Field { class: index(cursor)?, name_and_type: index(cursor)? },
            10 => Self::Method { class: index(cursor)?, name_and_type: index(cursor)? },
            11 => Self::InterfaceMethod { class: index(cursor)?, name_and_type: index(cursor)? },
            12 => Self::NameAndType { name: index(cursor)?, descriptor: index(cursor)? },
            15 => Self::MethodHandle { kind: cursor.u8()?, member: index(cursor)? },
            16 => Self::MethodType(index(cursor)?),
            17 => Self::Dynamic { bootstrap: cursor.u16()?, name_and_type: index(cursor)? },
            18 => Self::InvokeDynamic { bootstrap: cursor.u16()?, name_and_type: index(cursor)? },
            19 => Self::Module(index(cursor)?),
            20 => Self::Package(index(cursor)?),
            tag => return Err(unknown_tag(tag)),
        })
    }

    /// Appends the entry. The caller has checked that text is at most 65,535 bytes long.
    #[inline(always)]
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        #[inline(always)]
        fn tagged(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
            out.push(tag);
            out.extend_from_slice(bytes);
        }
        let one = |out: &mut Vec<u8>, tag, Index(index)| tagged(out, tag, &u16::to_be_bytes(index));
        let two = |out: &mut Vec<u8>, tag, first: u16, Index(second)| {
            tagged(out, tag, &(u32::from(first) << 16 | u32::from(second)).to_be_bytes());
        };
        match self {
            Self::Utf8(bytes) => {
                out.push(1);
                out.put_u16(bytes.len() as u16);
                out.extend_from_slice(bytes);
            }
            Self::Integer(value) => tagged(out, 3, &value.to_be_bytes()),
            Self::Float(bits) => tagged(out, 4, &bits.to_be_bytes()),
            Self::Long(value) => tagged(out, 5, &value.to_be_bytes()),
            Self::Double(bits) => tagged(out, 6, &bits.to_be_bytes()),
            Self::Class(name) => one(out, 7, name),
            Self::String(text) => one(out, 8, text),
            Self::Field { class, name_and_type } => two(out, 9, class.0, name_and_type),
            Self::Method { class, name_and_type } => two(out, 10, class.0, name_and_type),
            Self::InterfaceMethod { class, name_and_type } => two(out, 11, class.0, name_and_type),
            Self::NameAndType { name, descriptor } => two(out, 12, name.0, descriptor),
            Self::MethodHandle { kind, member } => {
                tagged(out, 15, &[kind]);
                out.put_u16(member.0);
            }
            Self::MethodType(descriptor) => one(out, 16, descriptor),
            Self::Dynamic { bootstrap, name_and_type } => two(out, 17, bootstrap, name_and_type),
            Self::InvokeDynamic { bootstrap, name_and_type } => two(out, 18, bootstrap, name_and_type),
            Self::Module(name) => one(out, 19, name),
            Self::Package(name) => one(out, 20, name),
        }
    }

    /// Whether the entry takes two positions in the pool (JVMS 4.4.5).
    pub(crate) fn is_wide(self) -> bool {
        matches!(self, Self::Long(_) | Self::Double(_))
    }
}

#[cold]
pub(super) fn unknown_tag(tag: u8) -> Error {
    Error::malformed(format!("a constant has the unknown tag {tag}"))
}
