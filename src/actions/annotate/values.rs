//! Checks a written annotation against its class, and puts its values into a constant pool.

use super::declaration::{AnnotationType, find_class};
use super::syntax::{Value, Written};
use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::descriptor::{PRIMITIVES, descriptor_of};
use crate::classfile::{Constant, Constants, FieldType, Flags, Index, mutf8};
use crate::code::PoolBuilder;
use crate::error::did_you_mean;
use crate::jvm::Lookup;
use crate::source::describe_class;
use crate::weave::keys::class_name::ClassName;
use crate::{Error, Result};

pub struct Encoder<'e, 'a> {
    pub pool: &'e mut PoolBuilder<'a>,
    pub lookup: &'e Lookup<'e>,
}

impl Encoder<'_, '_> {
    pub fn annotation(&mut self, written: &Written, declared: &AnnotationType) -> Result<Annotation> {
        let (shown, mut elements) = (describe_class(&declared.name), Vec::new());
        for (name, value) in &written.elements {
            let Some(element) = declared.elements.iter().find(|element| element.name == *name) else {
                let help = did_you_mean(name, declared.elements.iter().map(|it| &*it.name));
                let help = help.map(|help| format!("; {help}")).unwrap_or_default();
                return Err(Error::refused(format!("@{shown} has no element `{name}`{help}")));
            };
            let value = self.value(value, FieldType::parse(&element.descriptor)?);
            let value = value.map_err(|error| Error::new(error.kind(), format!("`{name}` of @{shown}: {error}")))?;
            elements.push((self.pool.add_utf8(&mutf8::encode(name)), value));
        }
        let is_given = |name: &str| written.elements.iter().any(|(given, _)| given == name);
        if let Some(missing) = declared.elements.iter().find(|it| !it.has_default && !is_given(&it.name)) {
            return Err(Error::refused(format!("@{shown} needs a value for `{}`", missing.name)));
        }
        Ok(Annotation { descriptor: self.pool.add_utf8(&descriptor_of(&declared.name)), elements })
    }

    fn value(&mut self, value: &Value, wanted: FieldType<'_>) -> Result<ElementValue> {
        if let Some(element) = wanted.element() {
            let values = if let Value::Array(values) = value { values } else { std::slice::from_ref(value) };
            return values
                .iter()
                .map(|value| self.value(value, element))
                .collect::<Result<_>>()
                .map(ElementValue::Array);
        }
        let encoded = match (value, wanted.class_name()) {
            (_, None) => {
                primitive(value, wanted.bytes()).map(|it| ElementValue::Constant(wanted.bytes()[0], self.pool.add(it)))
            }
            (Value::Text(text), Some(b"java/lang/String")) => {
                Some(ElementValue::Constant(b's', self.pool.add_utf8(&mutf8::encode(text))))
            }
            (Value::Word(word), Some(b"java/lang/Class")) => self.class_literal(word)?.map(ElementValue::Class),
            (Value::Word(word), Some(class)) => self.enum_constant(word, class)?,
            (Value::Annotation(written), Some(class)) => {
                let declared =
                    if is_short_for(&written.class, class) { &ClassName(class.to_vec()) } else { &written.class };
                let declared = AnnotationType::find(declared, self.lookup)?;
                (declared.name == class)
                    .then(|| self.annotation(written, &declared))
                    .transpose()?
                    .map(ElementValue::Annotation)
            }
            _ => None,
        };
        encoded.ok_or_else(|| {
            let given = match value {
                Value::Word(word) => format!("`{word}`"),
                Value::Text(text) => format!("{text:?}"),
                Value::Annotation(written) => format!("@{}", written.class),
                Value::Array(_) => "an array".to_owned(),
            };
            Error::refused(format!("{given} is not a value of type {wanted}"))
        })
    }

    fn class_literal(&mut self, word: &str) -> Result<Option<Index>> {
        let Some(written) = word.strip_suffix(".class").or_else(|| word.strip_suffix("::class")) else {
            return Ok(None);
        };
        let name = written.trim_end_matches("[]");
        let base = match PRIMITIVES.iter().find(|(_, keyword)| *keyword == name) {
            Some(&(tag, _)) => vec![tag],
            None => descriptor_of(
                &find_class(&ClassName::try_from(name.to_owned()).map_err(Error::refused)?, self.lookup)?.name,
            ),
        };
        let descriptor = [b"[".repeat((written.len() - name.len()) / 2), base].concat();
        Ok((descriptor == b"V" || FieldType::parse(&descriptor).is_ok()).then(|| self.pool.add_utf8(&descriptor)))
    }

    /// It may be written as `HIGH`, `Level.HIGH` or `app.Level.HIGH`.
    fn enum_constant(&mut self, word: &str, class: &[u8]) -> Result<Option<ElementValue>> {
        let header = ClassName(class.to_vec()).require(self.lookup)?;
        let (qualifier, name) = word.rsplit_once('.').map_or((None, word), |(qualifier, name)| (Some(qualifier), name));
        let is_its =
            |qualifier: &str| ClassName::try_from(qualifier.to_owned()).is_ok_and(|it| is_short_for(&it, class));
        if !header.access.has(Flags::ENUM) || !qualifier.is_none_or(is_its) {
            return Ok(None);
        }
        let members = self.lookup.members(class)?.unwrap_or_default();
        let constants = Vec::from_iter(
            members.fields.iter().filter(|it| it.access.has(Flags::ENUM)).map(|it| mutf8::text(&it.name)),
        );
        if !constants.iter().any(|constant| constant == name) {
            let help = did_you_mean(name, constants.iter().map(|it| &**it))
                .map(|help| format!("; {help}"))
                .unwrap_or_default();
            return Err(Error::refused(format!("{} has no constant `{name}`{help}", describe_class(class))));
        }
        let (descriptor, name) = (self.pool.add_utf8(&descriptor_of(class)), self.pool.add_utf8(&mutf8::encode(name)));
        Ok(Some(ElementValue::Enum { descriptor, name }))
    }
}

/// Whether `written` is the name of `class`, or its last parts.
fn is_short_for(written: &ClassName, class: &[u8]) -> bool {
    let parts = |name: &[u8]| Vec::from_iter(name.split(|byte| b"/$".contains(byte)).map(Vec::from));
    parts(class).ends_with(&parts(&written.0))
}

fn primitive(value: &Value, descriptor: &[u8]) -> Option<Constant<'static>> {
    let word = match value {
        Value::Word(word) => word.replace('_', ""),
        Value::Text(text) => {
            let [unit] = Vec::from_iter(text.encode_utf16())[..] else { return None };
            return (descriptor == b"C").then_some(Constant::Integer(unit.into()));
        }
        _ => return None,
    };
    let digits = word.trim_end_matches(['l', 'L']);
    let whole = digits.strip_prefix("0x").map_or_else(|| digits.parse().ok(), |hex| i64::from_str_radix(hex, 16).ok());
    let decimal = || word.trim_end_matches(['f', 'F', 'd', 'D']).parse().ok().filter(|it: &f64| it.is_finite());
    Some(match descriptor {
        b"Z" => Constant::Integer(word.parse::<bool>().ok()?.into()),
        b"B" => Constant::Integer(i8::try_from(whole?).ok()?.into()),
        b"S" => Constant::Integer(i16::try_from(whole?).ok()?.into()),
        b"C" => Constant::Integer(u16::try_from(whole?).ok()?.into()),
        b"I" => Constant::Integer(whole?.try_into().ok()?),
        b"J" => Constant::Long(whole?),
        b"F" => Constant::Float(Some(decimal()? as f32).filter(|it| it.is_finite())?.to_bits()),
        _ => Constant::Double(decimal()?.to_bits()),
    })
}

/// Whether two annotations say the same. A pool may hold one constant twice, so their indexes do not tell.
pub fn is_same(first: &Annotation, second: &Annotation, pool: &impl Constants) -> bool {
    let is_in_second = |(name, value): &(Index, ElementValue)| {
        pool.utf8(*name)
            .ok()
            .and_then(|name| second.element(pool, name))
            .is_some_and(|other| is_same_value(value, other, pool))
    };
    pool.get(first.descriptor).ok() == pool.get(second.descriptor).ok()
        && first.elements.len() == second.elements.len()
        && first.elements.iter().all(is_in_second)
}

fn is_same_value(first: &ElementValue, second: &ElementValue, pool: &impl Constants) -> bool {
    use ElementValue::{Annotation, Array, Class, Constant, Enum};
    match (first, second) {
        (Constant(_, first), Constant(_, second))
        | (Class(first), Class(second))
        | (Enum { name: first, .. }, Enum { name: second, .. }) => pool.get(*first).ok() == pool.get(*second).ok(),
        (Annotation(first), Annotation(second)) => is_same(first, second, pool),
        (Array(first), Array(second)) => {
            first.len() == second.len()
                && first.iter().zip(second).all(|(first, second)| is_same_value(first, second, pool))
        }
        _ => false,
    }
}
