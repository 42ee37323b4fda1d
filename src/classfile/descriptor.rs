//! Field and method descriptors (JVMS 4.3).

use std::fmt;

use super::{mutf8, op};
use crate::{Error, Result};

/// How the JVM holds a value. `boolean`, `byte`, `char` and `short` are held as `Int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    // In the order of the typed opcodes: `iload`, `lload`, `fload`, `dload`, `aload`.
    Int,
    Long,
    Float,
    Double,
    Reference,
    Void,
}

impl Kind {
    /// How many local or stack slots a value takes.
    pub fn slots(self) -> u16 {
        match self {
            Self::Void => 0,
            Self::Long | Self::Double => 2,
            _ => 1,
        }
    }

    /// The opcode that returns a value of this kind.
    pub fn return_opcode(self) -> u8 {
        op::IRETURN + self as u8
    }
}

/// The descriptor of one type, such as `I`, `[J` or `Ljava/lang/String;`, or `V` as a result.
/// It displays as Java source has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldType<'a>(&'a [u8]);

impl<'a> FieldType<'a> {
    /// The type `java.lang.Object`.
    pub const OBJECT: FieldType<'static> = FieldType(b"Ljava/lang/Object;");

    /// The type `java.lang.String`.
    pub const STRING: FieldType<'static> = FieldType(b"Ljava/lang/String;");

    /// Checks that `descriptor` is exactly one type.
    pub fn parse(descriptor: &'a [u8]) -> Result<Self> {
        match type_length(descriptor) {
            Some(length) if length == descriptor.len() => Ok(Self(descriptor)),
            _ => Err(bad(descriptor)),
        }
    }

    /// The descriptor.
    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    /// How the JVM holds a value of this type.
    #[inline]
    pub fn kind(self) -> Kind {
        match self.0[0] {
            b'L' | b'[' => Kind::Reference,
            b'J' => Kind::Long,
            b'F' => Kind::Float,
            b'D' => Kind::Double,
            b'V' => Kind::Void,
            _ => Kind::Int,
        }
    }

    /// The name that a class constant has for this type: an internal name, or an array's descriptor.
    #[inline]
    pub fn class_name(self) -> Option<&'a [u8]> {
        match self.0 {
            [b'L', name @ .., b';'] => Some(name),
            [b'[', ..] => Some(self.0),
            _ => None,
        }
    }

    /// The type of the elements, if this is an array.
    pub fn element(self) -> Option<Self> {
        self.0.strip_prefix(b"[").map(Self)
    }

    /// The Java keyword, if this is a primitive type or `void`.
    pub fn keyword(self) -> Option<&'static str> {
        PRIMITIVES.iter().find(|(letter, _)| self.0 == [*letter]).map(|(_, keyword)| *keyword)
    }
}

/// Each primitive type's descriptor and keyword.
pub const PRIMITIVES: [(u8, &str); 9] = [
    (b'Z', "boolean"),
    (b'B', "byte"),
    (b'C', "char"),
    (b'S', "short"),
    (b'I', "int"),
    (b'J', "long"),
    (b'F', "float"),
    (b'D', "double"),
    (b'V', "void"),
];

impl fmt::Display for FieldType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimensions = dimensions(self.0);
        let base = Self(&self.0[dimensions..]);
        match base.class_name() {
            Some(name) => f.write_str(&mutf8::dotted(name))?,
            None => f.write_str(base.keyword().unwrap_or_default())?,
        }
        f.write_str(&"[]".repeat(dimensions))
    }
}

/// A method's descriptor, such as `(ILjava/lang/String;)V`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodType<'a> {
    parameters: &'a [u8],
    parameter_slots: u16,
    result: FieldType<'a>,
}

impl<'a> MethodType<'a> {
    /// Checks and splits `descriptor`.
    pub fn parse(descriptor: &'a [u8]) -> Result<Self> {
        Self::split(descriptor).ok_or_else(|| bad(descriptor))
    }

    #[inline]
    fn split(descriptor: &'a [u8]) -> Option<Self> {
        let inside = descriptor.strip_prefix(b"(")?;
        let (mut at, mut parameter_slots) = (0, 0u16);
        while *inside.get(at)? != b')' {
            parameter_slots = parameter_slots.checked_add(if matches!(inside[at], b'J' | b'D') { 2 } else { 1 })?;
            at += type_length(&inside[at..])?;
        }
        let result = &inside[at + 1..];
        let whole = result == b"V" || type_length(result)? == result.len();
        // 255 is the most that a method can take (JVMS 4.3.3).
        (whole && parameter_slots <= 255).then_some(Self {
            parameters: &inside[..at],
            parameter_slots,
            result: FieldType(result),
        })
    }

    /// The parameters' types, in order, without the receiver.
    pub fn parameters(self) -> impl Iterator<Item = FieldType<'a>> + Clone {
        let mut rest = self.parameters;
        std::iter::from_fn(move || rest.split_off(..type_length(rest)?).map(FieldType))
    }

    /// How many slots the parameters take, without the receiver.
    pub fn parameter_slots(self) -> u16 {
        self.parameter_slots
    }

    /// The type of the result.
    pub fn result(self) -> FieldType<'a> {
        self.result
    }
}

/// The descriptor of the type that a class constant names.
pub fn descriptor_of(class_name: &[u8]) -> Vec<u8> {
    if class_name.starts_with(b"[") { class_name.to_vec() } else { [b"L", class_name, b";"].concat() }
}

/// The most dimensions that an array type may have (JVMS 4.3.2).
pub const MAX_DIMENSIONS: usize = 255;

/// How many dimensions of array the type with this descriptor has.
pub fn dimensions(descriptor: &[u8]) -> usize {
    descriptor.iter().take_while(|&&byte| byte == b'[').count()
}

/// The length of the type that `bytes` starts with.
#[inline]
fn type_length(bytes: &[u8]) -> Option<usize> {
    let dimensions = dimensions(bytes);
    match bytes.get(dimensions)? {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => Some(dimensions + 1),
        b'L' => semicolon_in(&bytes[dimensions..]).filter(|&end| end > 1).map(|end| dimensions + end + 1),
        _ => None,
    }
}

/// Eight bytes at a time. Names are so short that a call of `memchr` costs more than the search.
#[inline]
fn semicolon_in(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let (words, rest) = bytes.as_chunks();
    for (position, word) in words.iter().enumerate() {
        let differences = u64::from_le_bytes(*word) ^ (ONES * u64::from(b';'));
        // The lowest of these bits is in the first byte that is zero.
        let zeros = differences.wrapping_sub(ONES) & !differences & ONES << 7;
        if zeros != 0 {
            return Some(8 * position + zeros.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|&byte| byte == b';').map(|at| 8 * words.len() + at)
}

#[cold]
fn bad(descriptor: &[u8]) -> Error {
    Error::malformed(format!("{:?} is not a valid descriptor", mutf8::text(descriptor)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// The bytes beside `;`, and those with the top bit set, are the ones that could fool the search.
        #[test]
        fn the_first_semicolon_is_found(bytes in prop::collection::vec(prop::sample::select(&b"aaa:<\xbb\xff\x00;"[..]), 0..40)) {
            prop_assert_eq!(super::semicolon_in(&bytes), memchr::memchr(b';', &bytes));
        }
    }
}
