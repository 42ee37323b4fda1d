//! Java's conversions between types (JLS 5.1), as checks at build time and as code.

use crate::classfile::{FieldType, Kind, MemberRef, op};
use crate::code::Coder;
use crate::jvm::{Lookup, Truth};
use crate::select::describe_class;
use crate::{Error, ErrorKind, Result};

/// A primitive type and its box.
pub struct Primitive {
    value: &'static str,
    boxed: &'static str,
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

    /// Boxes the value on top of the stack.
    pub fn wrap(&self, code: &mut Coder<'_, '_>) {
        call(code, op::INVOKESTATIC, self.box_class(), "valueOf", &format!("({}){}", self.value, self.boxed));
    }

    /// Takes a value of this type out of the object on top of the stack, which must be of the class `holder`.
    pub fn unwrap(&self, code: &mut Coder<'_, '_>, holder: &[u8]) {
        code.with_class(op::CHECKCAST, holder);
        call(code, op::INVOKEVIRTUAL, holder, &format!("{}Value", self.value()), &format!("(){}", self.value));
    }
}

/// Calls a method of a class, not of an interface.
pub fn call(code: &mut Coder<'_, '_>, opcode: u8, owner: &[u8], name: &str, descriptor: &str) {
    let (name, descriptor) = (name.as_bytes(), descriptor.as_bytes());
    code.with_member(opcode, MemberRef { owner, name, descriptor, is_interface: false });
}

/// Whether every value of type `from` is one of type `to`, with no boxing. It fails if a missing class decides that.
pub fn widens(lookup: &Lookup<'_>, from: FieldType<'_>, to: FieldType<'_>) -> Result<bool> {
    if from == to {
        return Ok(true);
    }
    let (Some(class), Some(ancestor)) = (from.class_name(), to.class_name()) else {
        return Ok(Primitive::of(from).is_some_and(|from| from.wider.contains(&to.bytes()[0])));
    };
    match (from.element(), to.element()) {
        (Some(from), Some(to)) => Ok(from.kind() == Kind::Reference && widens(lookup, from, to)?),
        (Some(_), None) => {
            Ok(matches!(ancestor, b"java/lang/Object" | b"java/lang/Cloneable" | b"java/io/Serializable"))
        }
        (None, Some(_)) => Ok(false),
        (None, None) => match lookup.is_subtype(class, ancestor)? {
            Truth::Unknown(missing) => Err(missing_class(&missing, &format!("whether {from} is a {to}"))),
            truth => Ok(truth == Truth::Yes),
        },
    }
}

/// The error for a question that only this class could answer.
pub fn missing_class(name: &[u8], question: &str) -> Error {
    let message =
        format!("cannot tell {question}: {} is not among the inputs or on the class path", describe_class(name));
    Error::new(ErrorKind::MissingClass, message)
}

/// Turns the value on top of the stack into a supertype of its type, by widening or boxing it.
pub fn widen(code: &mut Coder<'_, '_>, from: FieldType<'_>, to: FieldType<'_>) {
    match (from.kind(), to.kind()) {
        (Kind::Int, Kind::Long) => code.op(op::I2L),
        (Kind::Int, Kind::Float) => code.op(op::I2F),
        (Kind::Int, Kind::Double) => code.op(op::I2D),
        (Kind::Long, Kind::Float) => code.op(op::L2F),
        (Kind::Long, Kind::Double) => code.op(op::L2D),
        (Kind::Float, Kind::Double) => code.op(op::F2D),
        (_, Kind::Reference) => {
            Primitive::of(from).into_iter().for_each(|primitive| primitive.wrap(code));
            code
        }
        _ => code,
    };
}

/// Turns the value on top of the stack into any type, with a check at run time. `void` takes anything and gives null.
pub fn cast(code: &mut Coder<'_, '_>, from: FieldType<'_>, to: FieldType<'_>) {
    match (from.kind(), Primitive::of(to)) {
        _ if from == to => {}
        (kind, _) if to.kind() == Kind::Void => _ = code.discard(kind),
        (Kind::Void, _) => _ = code.zero(to.kind()),
        (Kind::Reference, Some(wanted)) => {
            let held = Primitive::in_box(from).unwrap_or(wanted);
            held.unwrap(code, held.box_class());
            widen(code, held.value(), to);
        }
        (Kind::Reference, None) if to != FieldType::OBJECT => {
            code.with_class(op::CHECKCAST, to.class_name().unwrap_or_default());
        }
        _ => widen(code, from, to),
    }
}
