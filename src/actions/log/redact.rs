//! Which values a log line leaves out.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, Deserialize, Deserializer, SeqAccess, value::SeqAccessDeserializer};

use crate::classfile::mutf8;

const SECRET_WORDS: [&str; 6] = ["password", "passwd", "secret", "token", "credential", "apikey"];

#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub enum Redact {
    /// Whether the usual words hide a value.
    Usual(bool),
    /// The usual words, and these, in the form that `plain` gives.
    Also(#[schemars(with = "crate::weave::keys::OneOrMany<String>")] Vec<String>),
}

impl Default for Redact {
    fn default() -> Self {
        Self::Usual(true)
    }
}

impl Redact {
    pub fn is_on(&self) -> bool {
        !matches!(self, Self::Usual(false))
    }

    /// Whether all values of the method with this name are hidden.
    pub fn hides_method(&self, name: &[u8]) -> bool {
        let name = plain(&mutf8::text(name));
        self.has_usual_word(&name) || self.added().contains(&name)
    }

    /// The same for the constructors of the class with this internal name.
    pub fn hides_class(&self, name: &[u8]) -> bool {
        self.hides_method(name.rsplit(|&byte| byte == b'/').next().unwrap_or_default())
    }

    pub fn hides_field(&self, name: &[u8]) -> bool {
        let name = plain(&mutf8::text(name));
        self.has_usual_word(&name) || self.added().iter().any(|word| word != "result" && name.contains(word))
    }

    pub fn hides_result(&self) -> bool {
        self.added().iter().any(|word| word == "result")
    }

    pub fn hides_parameter(&self, position: usize, name: Option<&[u8]>) -> bool {
        let name = plain(&mutf8::text(name.unwrap_or_default()));
        let names_it = |word: &String| match word.strip_prefix("arg").and_then(|number| number.parse::<usize>().ok()) {
            Some(number) => number == position,
            None => name.contains(word),
        };
        self.has_usual_word(&name) || self.added().iter().any(names_it)
    }

    fn has_usual_word(&self, name: &str) -> bool {
        self.is_on() && SECRET_WORDS.iter().any(|word| name.contains(word))
    }

    fn added(&self) -> &[String] {
        match self {
            Self::Usual(_) => &[],
            Self::Also(words) => words,
        }
    }
}

/// `API_KEY`, `api-key` and `apiKey` are one name.
fn plain(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'de> Deserialize<'de> for Redact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Redact;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a parameter's name, a list of names, or false")
    }

    fn visit_bool<E>(self, is_on: bool) -> Result<Redact, E> {
        Ok(Redact::Usual(is_on))
    }

    fn visit_str<E>(self, name: &str) -> Result<Redact, E> {
        Ok(Redact::Also(vec![plain(name)]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Redact, A::Error> {
        let names = Vec::<String>::deserialize(SeqAccessDeserializer::new(names))?;
        Ok(Redact::Also(names.iter().map(|name| plain(name)).collect()))
    }
}
