//! The text format, described once. A `Syntax` pairs a run of bytes with a run of words: the printer walks it from the
//! bytes and the parser from the words, so the two cannot drift apart.

pub mod attributes;
pub mod code;
pub mod constants;
pub mod flags;

use super::literal::Literal;
use super::names::Spelling;

/// How deep annotation values, or dynamic constants, may nest.
pub use crate::classfile::annotation::MAX_NESTING;

/// Sizes are in bytes.
pub enum Syntax {
    /// A keyword or a mark, which stands for no bytes.
    Word(&'static str),
    /// Bytes that must be zero, and have no words.
    Zero(usize),
    Unsigned(usize),
    Signed(usize),
    /// A number in hexadecimal.
    Bits(usize),
    Literal(Literal),
    Flags(flags::Names),
    /// Modified UTF-8 after its length.
    Utf8(Spelling),
    /// Modified UTF-8 to the end of the attribute.
    Rest,
    /// `#12`: a pool index, as it is.
    Index,
    /// A pool index, written as the constant that it leads to. The constant's tag picks the variant.
    Pooled(&'static [Variant]),
    /// A `Pooled` shape, or an `Index` where that would not lead back to the same entry.
    Ref(&'static Syntax),
    /// A keyword and a `Ref` of this shape; nothing for index 0.
    Optional(&'static str, &'static Syntax),
    /// The body of a dynamic constant or call site: this name and type, then its bootstrap method in a block.
    Bootstrapped(&'static Syntax),
    /// An offset in the code.
    Label,
    /// An offset and a length, as two labels.
    Span,
    /// A distance from the current instruction, as a label.
    Jump(usize),
    Sequence(&'static [Syntax]),
    /// A count of this size, and that many items between brackets.
    List(usize, Brackets, &'static Syntax),
    /// A tag byte, which picks the variant.
    Choice(&'static [Variant]),
    /// The value of an annotation's element, which may hold others.
    ElementValue,
    /// Counted tables, one after another, as a block whose lines each start with their table's keyword.
    Block(&'static [(&'static str, Syntax)]),
    /// A record component's attributes.
    Attributes,
}

/// A tag, its keyword and what follows. Variants with an empty keyword are told apart by their first word.
pub struct Variant(pub u8, pub &'static str, pub Syntax);

pub enum Brackets {
    /// `[a, b]`
    Square,
    /// `keyword [a, b]`, or nothing.
    After(&'static str),
    /// `(a, b)`, or nothing.
    Round,
}

impl Brackets {
    /// The words that open the list, and the mark that closes it.
    pub fn words(&self) -> (&'static str, &'static str, &'static str) {
        match *self {
            Self::Square => ("", "[", "]"),
            Self::After(keyword) => (keyword, "[", "]"),
            Self::Round => ("", "(", ")"),
        }
    }

    pub fn are_optional(&self) -> bool {
        !matches!(self, Self::Square)
    }
}

pub const NOTHING: Syntax = Syntax::Sequence(&[]);
