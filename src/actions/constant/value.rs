//! What `constant` looks for and what it puts there, and how a class file holds each.

use std::fmt;

use memchr::memmem;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::classfile::{Constant, Constants, Instruction, Pool, mutf8, op};
use crate::code::PoolBuilder;
use crate::source::made;
use crate::{Error, Result};

#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number or a string")]
pub enum Value {
    Integer(i64),
    Decimal(f64),
    Text(String),
}

#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The value to look for. A whole number matches an `int` or a `long`, and a number with a decimal point matches a
    /// `float` or a `double`.
    pub from: Value,
    /// The value to put in its place.
    pub to: Value,
    /// Whether a comparison in Kotlin code with the number next to `from` is the end of a range, such as `1..30000`,
    /// and so changes too. If there is such a comparison, the rule must say.
    pub ranges: Option<bool>,
}

/// A constant with the type that the code gives it.
#[derive(Clone, PartialEq)]
pub enum Typed {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Text(Vec<u8>),
}

impl Change {
    pub fn checked(mut self) -> Result<Self, &'static str> {
        match (&self.from, &self.to) {
            (Value::Decimal(_), &Value::Integer(to)) => self.to = Value::Decimal(to as f64),
            (Value::Integer(_), Value::Decimal(_)) => {
                return Err("a whole number can only be replaced by a whole number; to replace a float or a double, \
                    write `from` with a decimal point, as in 2.0");
            }
            (Value::Text(_), Value::Text(_))
            | (Value::Integer(_) | Value::Decimal(_), Value::Integer(_) | Value::Decimal(_)) => {}
            _ => return Err("`from` and `to` must both be numbers, or both strings"),
        }
        if self.from == self.to { Err("`from` and `to` are the same") } else { Ok(self) }
    }

    /// The same change to the numbers that are `step` away.
    pub fn shifted(&self, step: i64) -> Option<Self> {
        let (&Value::Integer(from), &Value::Integer(to)) = (&self.from, &self.to) else { return None };
        let (from, to) = (Value::Integer(from.checked_add(step)?), Value::Integer(to.saturating_add(step)));
        Some(Self { from, to, ranges: None })
    }

    pub fn digest(&self) -> String {
        made::digest(&[self.from.to_string().as_bytes(), self.to.to_string().as_bytes()])
    }

    /// What `old` becomes; `None` if it is not the value that is looked for.
    pub fn applied_to(&self, old: &Typed) -> Result<Option<Typed>> {
        let too_large =
            |name| Error::refused(format!("{} is {name} here, and {} does not fit in one", self.from, self.to));
        Ok(Some(match (old, &self.from, &self.to) {
            (&Typed::Int(old), &Value::Integer(from), &Value::Integer(to)) if i64::from(old) == from => {
                Typed::Int(to.try_into().map_err(|_| too_large("an int"))?)
            }
            (&Typed::Long(old), &Value::Integer(from), &Value::Integer(to)) if old == from => Typed::Long(to),
            (&Typed::Float(old), &Value::Decimal(from), &Value::Decimal(to))
                if old.to_bits() == (from as f32).to_bits() =>
            {
                if (to as f32).is_finite() != to.is_finite() {
                    return Err(too_large("a float"));
                }
                Typed::Float(to as f32)
            }
            (&Typed::Double(old), &Value::Decimal(from), &Value::Decimal(to)) if old.to_bits() == from.to_bits() => {
                Typed::Double(to)
            }
            (Typed::Text(old), Value::Text(from), Value::Text(to)) if **old == *mutf8::encode(from) => {
                Typed::Text(mutf8::encode(to).into_owned())
            }
            _ => return Ok(None),
        }))
    }

    /// Where a longer text has the value as a whole word or number. A compiler joins constants to the text beside them.
    pub fn places_in(&self, text: &[u8]) -> Vec<std::ops::Range<usize>> {
        let sought = self.from.as_text();
        let (Some(&first), Some(&last)) = (sought.first(), sought.last()) else { return Vec::new() };
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let stands_alone = |start: usize, end: usize| match (&self.from, &text[..start], &text[end..]) {
            (_, [.., before], _) if is_word(*before) && is_word(first) => false,
            (Value::Text(_), _, [after, ..]) => !(is_word(*after) && is_word(last)),
            (Value::Text(_), ..) => true,
            // A unit may follow a number, but no more of a number may stand on either side.
            (_, [.., b'0'..=b'9', b'.' | b',' | b'-'], _)
            | (_, _, [b'0'..=b'9', ..] | [b'.' | b',' | b'-', b'0'..=b'9', ..]) => false,
            _ => true,
        };
        let places = memmem::find_iter(text, &sought).map(|start| start..start + sought.len());
        places.filter(|place| stands_alone(place.start, place.end)).collect()
    }
}

impl Value {
    /// As it would stand in a string, in modified UTF-8.
    pub fn as_text(&self) -> Vec<u8> {
        match self {
            Self::Text(text) => mutf8::encode(text).into_owned(),
            number => number.to_string().into_bytes(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Decimal(value) => write!(f, "{value:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
}

impl Typed {
    pub fn of(constant: Constant<'_>, pool: &Pool<'_>) -> Result<Option<Self>> {
        Ok(Some(match constant {
            Constant::Integer(value) => Self::Int(value),
            Constant::Long(value) => Self::Long(value),
            Constant::Float(bits) => Self::Float(f32::from_bits(bits)),
            Constant::Double(bits) => Self::Double(f64::from_bits(bits)),
            Constant::String(text) => Self::Text(pool.utf8(text)?.to_vec()),
            _ => return Ok(None),
        }))
    }

    /// What the instruction pushes, if that is a number or a string.
    pub fn pushed_by(instruction: &Instruction, pool: &Pool<'_>) -> Result<Option<Self>> {
        Ok(Some(match *instruction {
            Instruction::Simple(opcode @ op::ICONST_M1..=op::ICONST_5) => {
                Self::Int(i32::from(opcode) - i32::from(op::ICONST_0))
            }
            Instruction::Simple(opcode @ op::LCONST_0..=op::LCONST_1) => Self::Long((opcode - op::LCONST_0).into()),
            Instruction::Simple(opcode @ op::FCONST_0..=op::FCONST_2) => Self::Float((opcode - op::FCONST_0).into()),
            Instruction::Simple(opcode @ op::DCONST_0..=op::DCONST_1) => Self::Double((opcode - op::DCONST_0).into()),
            Instruction::Push(value) => Self::Int(value.into()),
            Instruction::Constant(index) | Instruction::WideConstant(index) => return Self::of(pool.get(index)?, pool),
            _ => return Ok(None),
        }))
    }

    pub fn constant(&self, pool: &mut PoolBuilder<'_>) -> Constant<'static> {
        match self {
            Self::Int(value) => Constant::Integer(*value),
            Self::Long(value) => Constant::Long(*value),
            Self::Float(value) => Constant::Float(value.to_bits()),
            Self::Double(value) => Constant::Double(value.to_bits()),
            Self::Text(text) => Constant::String(pool.add_utf8(text)),
        }
    }

    /// The JVM takes any `int` for a narrower type, and would cut it short or let it pass as it is.
    pub fn check_fits(&self, descriptor: &[u8]) -> Result<()> {
        let &Self::Int(value) = self else { return Ok(()) };
        let name = match descriptor {
            b"B" if i8::try_from(value).is_err() => "byte",
            b"S" if i16::try_from(value).is_err() => "short",
            b"C" if u16::try_from(value).is_err() => "char",
            _ => return Ok(()),
        };
        Err(Error::refused(format!("the value is a {name} here, and {value} does not fit in one")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_word_or_number_is_found_in_a_text() {
        let count =
            |from: Value, text: &str| Change { to: from.clone(), from, ranges: None }.places_in(text.as_bytes()).len();
        assert_eq!(count(Value::Integer(30), "30 s, 30ms, (30)."), 3);
        assert_eq!(count(Value::Integer(30), "300 130 v30 1.30 30.5 2024-11-30 30,000"), 0);
        assert_eq!(count(Value::Text("old".into()), "old/gold/older/old.x"), 2);
        assert_eq!(count(Value::Text("/v1/".into()), "host/v1/users"), 1);
    }
}
