//! Java's conversions between types (JLS 5.1).

use super::{Classes, Truth, is_subtype};
use crate::classfile::{FieldType, Kind, mutf8};
use crate::{Error, ErrorKind, Result};

/// A primitive type and its box.
pub struct Primitive {
    /// The two descriptors.
    pub value: &'static str,
    pub boxed: &'static str,
    /// The primitive types that it widens to.
    wider: &'static [u8],
}

static PRIMITIVES: [Primitive; 8] = [
    Primitive { value: "Z", boxed: "Ljava/lang/Boolean;", wider: b"" },
    Primitive { value: "B", boxed: "Ljava/lang/Byte;", wider: b"SIJFD" },
    Primitive { value: "C", boxed: "Ljava/lang/Character;", wider: b"IJFD" },
    Primitive { value: "S", boxed: "Ljava/lang/Short;", wider: b"IJFD" },
    Primitive { value: "I", boxed: "Ljava/lang/Integer;", wider: b"JFD" },
    Primitive { value: "J", boxed: "Ljava/lang/Long;", wider: b"FD" },
    Primitive { value: "F", boxed: "Ljava/lang/Float;", wider: b"D" },
    Primitive { value: "D", boxed: "Ljava/lang/Double;", wider: b"" },
];

/// What both `String` and every box extend or implement.
const VALUE_SUPERTYPES: [&[u8]; 3] = [b"Ljava/lang/Object;", b"Ljava/lang/Comparable;", b"Ljava/io/Serializable;"];

/// A type whose descriptor is written in this program.
pub fn known(descriptor: &'static str) -> FieldType<'static> {
    FieldType::parse(descriptor.as_bytes()).expect("the descriptor is well formed")
}

/// Whether a `String` is of this type.
pub fn holds_text(wanted: FieldType<'_>) -> bool {
    matches!(wanted.bytes(), b"Ljava/lang/String;" | b"Ljava/lang/CharSequence;")
        || VALUE_SUPERTYPES.contains(&wanted.bytes())
}

impl Primitive {
    pub fn of(value: FieldType<'_>) -> Option<&'static Self> {
        PRIMITIVES.iter().find(|primitive| primitive.value.as_bytes() == value.bytes())
    }

    pub fn in_box(boxed: FieldType<'_>) -> Option<&'static Self> {
        PRIMITIVES.iter().find(|primitive| primitive.boxed.as_bytes() == boxed.bytes())
    }

    pub fn value(&self) -> FieldType<'static> {
        known(self.value)
    }

    pub fn box_class(&self) -> &'static [u8] {
        &self.boxed.as_bytes()[1..self.boxed.len() - 1]
    }

    /// Whether its box is of type `wanted`.
    pub fn box_fits(&self, wanted: FieldType<'_>) -> bool {
        wanted.bytes() == self.boxed.as_bytes()
            || VALUE_SUPERTYPES.contains(&wanted.bytes())
            || wanted.bytes() == b"Ljava/lang/Number;" && !matches!(self.value, "Z" | "C")
    }
}

/// Whether every value of type `from` is one of type `to`, with no boxing. It fails if a missing class decides that.
pub fn widens(classes: &dyn Classes, from: FieldType<'_>, to: FieldType<'_>) -> Result<bool> {
    if from == to {
        return Ok(true);
    }
    let (Some(class), Some(ancestor)) = (from.class_name(), to.class_name()) else {
        return Ok(Primitive::of(from).is_some_and(|from| from.wider.contains(&to.bytes()[0])));
    };
    match (from.element(), to.element()) {
        (Some(from), Some(to)) => Ok(from.kind() == Kind::Reference && widens(classes, from, to)?),
        (Some(_), None) => {
            Ok(matches!(ancestor, b"java/lang/Object" | b"java/lang/Cloneable" | b"java/io/Serializable"))
        }
        (None, Some(_)) => Ok(false),
        (None, None) => match is_subtype(classes, class, ancestor)? {
            Truth::Unknown(missing) => Err(missing_class(&missing, &format!("whether {from} is a {to}"))),
            truth => Ok(truth == Truth::Yes),
        },
    }
}

/// The error for a question that only this class could answer.
pub fn missing_class(name: &[u8], question: &str) -> Error {
    let message =
        format!("cannot tell {question}: {} is not among the inputs or on the class path", mutf8::dotted(name));
    Error::new(ErrorKind::MissingClass, message)
}
