//! Which values a log line leaves out.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, Deserialize, Deserializer, SeqAccess, value::SeqAccessDeserializer};

use crate::classfile::mutf8;
use crate::error::is_slip;
use crate::weave::probes::declared::SourceSignature;
use crate::weave::{ClassPlan, Sighting};

/// `Secrets.java` has the same three lists.
const SECRET_WORDS: [&str; 20] = [
    "password",
    "passwd",
    "pwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "authorization",
    "cookie",
    "jwt",
    "apikey",
    "privatekey",
    "accesskey",
    "accountkey",
    "signingkey",
    "encryptionkey",
    "masterkey",
    "passcode",
    "sessionid",
    "cardnumber",
];
/// These are too short to look for within other words, so they count only as the last word of a value's name.
const SHORT_WORDS: [&str; 8] = ["pass", "pw", "pin", "otp", "totp", "cvv", "cvc", "auth"];
const INNOCENT_WORDS: [&str; 6] = ["tokeniz", "tokenise", "tokenisa", "tokenisi", "secretary", "secretari"];

#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub enum Redact {
    /// Whether to hide parameters with names like "password".
    Usual(bool),
    /// More parameters to hide, in addition to those with names like "password".
    // They are kept in the form that `plain` gives.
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
        let name = mutf8::text(name);
        self.has_usual_word(&name) || self.added().contains(&plain(&name))
    }

    /// The same for the constructors of the class with this internal name.
    pub fn hides_class(&self, name: &[u8]) -> bool {
        self.hides_method(name.rsplit(|&byte| byte == b'/').next().unwrap_or_default())
    }

    pub fn hides_field(&self, name: &[u8]) -> bool {
        let name = mutf8::text(name);
        self.is_usual_value(&name) || self.added().iter().any(|word| word != "result" && plain(&name).contains(word))
    }

    pub fn hides_result(&self) -> bool {
        self.added().iter().any(|word| word == "result")
    }

    pub fn hides_parameter(&self, position: usize, name: Option<&[u8]>) -> bool {
        let name = mutf8::text(name.unwrap_or_default());
        let names_it = |word: &String| match position_in(word) {
            Some(number) => number == position,
            None => plain(&name).contains(word),
        };
        self.is_usual_value(&name) || self.added().iter().any(names_it)
    }

    fn is_usual_value(&self, name: &str) -> bool {
        let ends_in_short_word = words_of(name).last().is_some_and(|last| SHORT_WORDS.contains(&&*plain(last)));
        self.has_usual_word(name) || self.is_on() && ends_in_short_word
    }

    fn has_usual_word(&self, name: &str) -> bool {
        let has_one = |name: String| SECRET_WORDS.iter().any(|word| name.contains(word));
        // An innocent word must lie within one word of the name, which in `secretArgument` it does not.
        let excused = |part| INNOCENT_WORDS.iter().fold(plain(part), |part, word| part.replace(word, " "));
        self.is_on() && has_one(plain(name)) && has_one(words_of(name).map(excused).collect())
    }

    /// Records which of the added words the method's names have, and which they would have but for a slip.
    pub fn record_sightings(&self, plan: &mut ClassPlan<'_>, method: &SourceSignature<'_>) {
        if self.added().is_empty() {
            return;
        }
        let class = plan.class;
        let parameters = method.parameters();
        let parameters = parameters.iter().filter_map(|parameter| parameter.name.as_deref());
        let own = if method.member.is_constructor() { class.name.rsplit(|&byte| byte == b'/').next() } else { None };
        let fields = class.fields.iter().map(|field| field.name);
        for name in parameters.chain([own.unwrap_or(method.name), b"result"]).chain(fields).map(mutf8::text) {
            let whole = plain(&name);
            for word in self.added().iter().filter(|word| position_in(word).is_none()) {
                let near = match whole.contains(word) {
                    true => None,
                    false if is_slip(word, &whole) || long_words_of(&name).any(|part| is_slip(word, &plain(part))) => {
                        Some(name.to_string())
                    }
                    false => continue,
                };
                plan.tally.sightings.insert(Sighting { rule: plan.rule, word: word.clone(), near });
            }
        }
    }

    pub fn added(&self) -> &[String] {
        match self {
            Self::Usual(_) => &[],
            Self::Also(words) => words,
        }
    }
}

/// The number in a word such as `arg1`.
fn position_in(word: &str) -> Option<usize> {
    word.strip_prefix("arg")?.parse().ok()
}

/// `card` and `Number` for `cardNumber`.
fn words_of(name: &str) -> impl Iterator<Item = &str> {
    let parts =
        name.as_bytes().chunk_by(|one, next| *one != b'_' && !(one.is_ascii_lowercase() && next.is_ascii_uppercase()));
    parts.filter_map(|part| str::from_utf8(part).ok())
}

/// A short word is a slip away from too many others.
fn long_words_of(name: &str) -> impl Iterator<Item = &str> {
    words_of(name).filter(|word| word.len() >= 5)
}

/// `API_KEY`, `api-key` and `apiKey` are one name.
fn plain(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'de> Deserialize<'de> for Redact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RedactVisitor)
    }
}

struct RedactVisitor;

impl<'de> de::Visitor<'de> for RedactVisitor {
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
