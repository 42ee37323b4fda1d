//! How an action is written in a rule file.

pub mod class_name;
pub mod literal;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer};
use toml::de::ValueDeserializer;

use crate::select::{Query, Targets};
use crate::weave::Action;

/// A struct with one field for each key that an action has in a `[[rule]]`. The fields' docs go into the schema.
pub trait Keys: DeserializeOwned + JsonSchema {
    /// Any one of these gives a rule the action.
    const KEYS: &[&str];
    /// Keys that it reads as well, and that other actions may read too.
    const SHARED: &[&str] = &[];
    /// What the action can be applied to.
    const TARGETS: Targets;

    /// Objects to selectors or filters that the action cannot work with.
    fn check(&self, _query: &Query) -> Result<(), Mistake> {
        Ok(())
    }

    /// The action for a rule with these targets; `None` if it is switched off, as by `log = false`.
    fn into_action(self, targets: Targets) -> Result<Option<Box<dyn Action>>, Mistake>;
}

/// Something wrong with the value of a key.
#[derive(Debug)]
pub struct Mistake {
    pub key: &'static str,
    pub message: String,
}

impl Mistake {
    pub fn new(key: &'static str, message: impl Into<String>) -> Self {
        Self { key, message: message.into() }
    }
}

type Built = Result<Option<Box<dyn Action>>, Mistake>;

/// One implementation of [`Keys`], with its type erased so that it can stand in a list.
pub struct KeySet {
    pub keys: &'static [&'static str],
    pub shared: &'static [&'static str],
    pub targets: Targets,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    /// Reads a table that holds just this action's keys.
    pub read: fn(ValueDeserializer<'_>, &Query) -> Result<Built, toml::de::Error>,
}

impl KeySet {
    pub const fn of<K: Keys>() -> Self {
        Self {
            keys: K::KEYS,
            shared: K::SHARED,
            targets: K::TARGETS,
            schema: K::json_schema,
            read: |table, query| {
                let keys = K::deserialize(table)?;
                Ok(keys.check(query).and_then(|()| keys.into_action(query.kinds())))
            },
        }
    }
}

/// `false`, `true` for the default options, or a table of options.
#[derive(Clone, Debug, Default)]
pub struct Toggle<T>(pub Option<T>);

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Toggle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueForm::<Self>(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for Toggle<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Switch{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "boolean" }, generator.subschema_for::<T>()] })
    }
}

/// One string, or a list of them.
#[derive(Clone, Debug)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueForm::<Self>(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let one = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [one, { "type": "array", "items": one }] })
    }
}

/// Tells the forms of a value apart as it is read. serde's `untagged` would lose the place and the cause of a mistake.
struct ValueForm<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ValueForm<Toggle<T>> {
    type Value = Toggle<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`true`, `false` or a table of options")
    }

    fn visit_bool<E>(self, is_on: bool) -> Result<Self::Value, E> {
        Ok(Toggle(is_on.then(T::default)))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(|options| Toggle(Some(options)))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ValueForm<OneOrMany<T>> {
    type Value = OneOrMany<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        T::deserialize(StrDeserializer::new(text)).map(|one| OneOrMany(vec![one]))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(OneOrMany)
    }
}
