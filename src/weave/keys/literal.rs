//! A constant written in a rule, such as the value of `returns`, and the code that pushes it as a given type.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer};

use crate::classfile::{FieldType, Kind, mutf8};
use crate::code::Coder;
use crate::jvm::{Primitive, holds_text, known};
use crate::weave::editing::convert::{self};
use crate::{Error, Result};

/// A constant that has no type until it is used.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    /// Whichever of 0, false and null the type has. A Kotlin type that is never null gets an empty value instead. If it
    /// has none, that is refused unless `allows_null`.
    Zero {
        allows_null: bool,
    },
    Boolean(bool),
    Integer(i64),
    Decimal(f64),
    Text(String),
}

impl Literal {
    /// For a result that nobody looks at.
    pub const ANY: &Self = &Self::Zero { allows_null: true };

    /// Pushes the constant as a value of type `wanted`, boxed if need be; nothing for `void`.
    pub fn push(&self, code: &mut Coder<'_, '_>, wanted: FieldType<'_>) -> Result<()> {
        if !self.fits(wanted) {
            return Err(Error::refused(format!("`{self}` is not a value of type {wanted}")));
        }
        let Some(primitive) = self.primitive_for(wanted) else {
            match self {
                Self::Text(text) if wanted.kind() == Kind::Reference => code.string(&mutf8::encode(text)),
                _ => code.zero(wanted.kind()),
            };
            return Ok(());
        };
        let (whole, decimal) = match self {
            Self::Boolean(value) => ((*value).into(), 0.0),
            Self::Integer(value) => (*value, *value as f64),
            Self::Decimal(value) => (0, *value),
            Self::Text(text) => (text.encode_utf16().next().unwrap_or_default().into(), 0.0),
            Self::Null | Self::Zero { .. } => (0, 0.0),
        };
        match primitive.value().kind() {
            Kind::Long => code.long(whole),
            Kind::Float => code.float(decimal as f32),
            Kind::Double => code.double(decimal),
            _ => code.int(whole as i32),
        };
        if wanted.kind() == Kind::Reference {
            convert::wrap(code, primitive);
        }
        Ok(())
    }

    /// Whether the constant can be a value of type `wanted`. Any can stand for `void`.
    pub fn fits(&self, wanted: FieldType<'_>) -> bool {
        match self {
            _ if wanted.kind() == Kind::Void => true,
            Self::Zero { .. } => true,
            Self::Null => wanted.kind() == Kind::Reference,
            Self::Text(_) if holds_text(wanted) => true,
            _ => self.primitive_for(wanted).is_some(),
        }
    }

    /// The type that Java would give it; `None` for null and zero.
    pub fn own_type(&self) -> Option<FieldType<'static>> {
        Some(known(match self {
            Self::Null | Self::Zero { .. } => return None,
            Self::Boolean(_) => "Z",
            Self::Integer(value) if i32::try_from(*value).is_ok() => "I",
            Self::Integer(_) => "J",
            Self::Decimal(_) => "D",
            Self::Text(_) => "Ljava/lang/String;",
        }))
    }

    /// The primitive type that holds the constant when `wanted` is that type, its box or a supertype of its box.
    fn primitive_for(&self, wanted: FieldType<'_>) -> Option<&'static Primitive> {
        let Some(primitive) = Primitive::of(wanted).or_else(|| Primitive::in_box(wanted)) else {
            return Primitive::of(self.own_type()?).filter(|own| own.box_fits(wanted));
        };
        let holds = match (self, primitive.value().bytes()) {
            (Self::Boolean(_), b"Z") | (Self::Integer(_), b"J" | b"F" | b"D") | (Self::Decimal(_), b"D") => true,
            (Self::Decimal(value), b"F") => (*value as f32).is_finite() == value.is_finite(),
            (Self::Integer(value), b"B") => i8::try_from(*value).is_ok(),
            (Self::Integer(value), b"S") => i16::try_from(*value).is_ok(),
            (Self::Integer(value), b"C") => u16::try_from(*value).is_ok(),
            (Self::Integer(value), b"I") => i32::try_from(*value).is_ok(),
            (Self::Text(text), b"C") => text.encode_utf16().count() == 1,
            _ => false,
        };
        holds.then_some(primitive)
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Zero { .. } => f.write_str("{ zero = true }"),
            Self::Boolean(value) => write!(f, "{value}"),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Decimal(value) => write!(f, "{value:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WrittenLiteral)
    }
}

/// A value that cannot be written as a plain TOML value.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct SpeltLiteral {
    /// This string, even if it is "null".
    text: Option<String>,
    /// Use 0, false or null, whichever fits the type.
    #[serde(default)]
    zero: bool,
    /// With `zero`, give null even for a Kotlin type that is declared non-null and has no empty value.
    #[serde(default)]
    allow_null: bool,
}

struct WrittenLiteral;

impl<'de> Visitor<'de> for WrittenLiteral {
    type Value = Literal;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, `true`, `false`, a string, `\"null\"` or `{ zero = true }`")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Literal, E> {
        Ok(Literal::Boolean(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Literal, E> {
        Ok(Literal::Integer(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Literal, E> {
        Ok(Literal::Decimal(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Literal, E> {
        Ok(if text == "null" { Literal::Null } else { Literal::Text(text.to_owned()) })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Literal, A::Error> {
        match SpeltLiteral::deserialize(MapAccessDeserializer::new(table))? {
            SpeltLiteral { text: Some(text), zero: false, allow_null: false } => Ok(Literal::Text(text)),
            SpeltLiteral { text: None, zero: true, allow_null } => Ok(Literal::Zero { allows_null: allow_null }),
            _ => Err(de::Error::custom("write either `{ zero = true }` or `{ text = \"…\" }`")),
        }
    }
}

impl JsonSchema for Literal {
    fn schema_name() -> Cow<'static, str> {
        "Literal".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let spelt = generator.subschema_for::<SpeltLiteral>();
        json_schema!({ "anyOf": [{ "type": ["boolean", "number", "string"] }, spelt] })
    }
}
