//! A hook as a rule writes it: `app.Tx::begin(this, arg0, "text")`.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use crate::classfile::mutf8;
use crate::error::did_you_mean;
use crate::weave::keys::Mistake;
use crate::weave::keys::class_name::{ClassName, is_name};
use crate::weave::keys::literal::Literal;
use crate::weave::{Callee, CalleeRole};

/// A static method and what to pass to it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Hook {
    pub class: ClassName,
    pub method: String,
    pub arguments: Vec<Argument>,
    has_parentheses: bool,
}

/// One value for a hook.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    This,
    Arg(usize),
    Args,
    Result,
    Thrown,
    Token,
    Site,
    Caller,
    Call,
    Annotation(String),
    Literal(Literal),
}

static WORDS: [(&str, Argument); 11] = [
    ("this", Argument::This),
    ("args", Argument::Args),
    ("result", Argument::Result),
    ("thrown", Argument::Thrown),
    ("token", Argument::Token),
    ("site", Argument::Site),
    ("caller", Argument::Caller),
    ("call", Argument::Call),
    ("true", Argument::Literal(Literal::Boolean(true))),
    ("false", Argument::Literal(Literal::Boolean(false))),
    ("null", Argument::Literal(Literal::Null)),
];

impl Hook {
    /// Passes `argument` if the hook is written with no parentheses.
    pub fn or_passing(mut self, argument: Argument) -> Self {
        self.arguments.extend((!self.has_parentheses).then_some(argument));
        self
    }

    /// Refuses an argument that has no value where `key` runs. `special` are those that it has beyond the common ones.
    pub fn check(&self, key: &'static str, special: &[Argument]) -> Result<(), Mistake> {
        for argument in self.arguments.iter().filter(|argument| !special.contains(argument)) {
            let place = match argument {
                Argument::Result => "`after` and `map-result`",
                Argument::Thrown => "`thrown`, `finally` and a guard's `report`",
                Argument::Token => "`after`, `thrown` and `finally`, in a rule that has `before`",
                Argument::Call => "`around`",
                _ => continue,
            };
            return Err(Mistake::new(key, format!("`{argument}` is available only in {place}")));
        }
        Ok(())
    }

    /// The method, without its arguments.
    pub fn callee(&self, role: CalleeRole) -> Callee<'_> {
        Callee { class: &self.class, method: Some(mutf8::encode(&self.method)), role }
    }

    pub fn name(&self) -> String {
        format!("{}::{}", self.class, self.method)
    }
}

impl TryFrom<String> for Hook {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (name, list) = text.split_once('(').map_or((&*text, None), |(name, list)| (name, Some(list)));
        let Some((class, method)) = name.split_once("::") else {
            let example = name.trim().rsplit_once(['.', '#']).map(|(class, method)| format!("{class}::{method}"));
            let example = example.unwrap_or_else(|| "app.Tx::begin".to_owned());
            return Err(format!(
                "write a hook as a class name, `::` and the name of a static method, as in `{example}`"
            ));
        };
        let method = method.trim();
        if !is_name(method) {
            return Err(format!("`{method}` is not the name of one method"));
        }
        Ok(Self {
            class: ClassName::try_from(class.to_owned())?,
            method: method.to_owned(),
            arguments: list.map_or(Ok(Vec::new()), arguments)?,
            has_parentheses: list.is_some(),
        })
    }
}

impl JsonSchema for Hook {
    fn schema_name() -> Cow<'static, str> {
        "Hook".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

/// Reads what follows the opening parenthesis.
fn arguments(list: &str) -> Result<Vec<Argument>, String> {
    let (mut all, mut rest) = (Vec::new(), list.trim());
    while rest != ")" {
        let (argument, after) = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => quoted(&rest[1..], quote)?,
            _ => {
                let end = rest.find([',', ')']).ok_or("the hook's argument list has no closing `)`")?;
                (word(rest[..end].trim())?, &rest[end..])
            }
        };
        all.push(argument);
        rest = match after.trim_start() {
            ")" => ")",
            after => after.strip_prefix(',').ok_or("expected `,` or a closing `)` after an argument")?.trim_start(),
        };
    }
    Ok(all)
}

/// Reads text up to the closing `quote`, and returns it with what follows.
fn quoted(text: &str, quote: char) -> Result<(Argument, &str), String> {
    let (mut characters, mut value) = (text.chars(), String::new());
    loop {
        value.push(match characters.next().ok_or("a string in the hook's argument list has no closing quote")? {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some(plain @ ('\\' | '"' | '\'')) => plain,
                _ => return Err(r#"in a string, `\` must be followed by n, t, \, " or '"#.to_owned()),
            },
            end if end == quote => return Ok((Argument::Literal(Literal::Text(value)), characters.as_str())),
            plain => plain,
        });
    }
}

fn word(text: &str) -> Result<Argument, String> {
    if let Some((_, argument)) = WORDS.iter().find(|(word, _)| *word == text) {
        return Ok(argument.clone());
    }
    if let Some(position) = text.strip_prefix("arg").and_then(|digits| digits.parse().ok()) {
        return Ok(Argument::Arg(position));
    }
    if let Some(element) = text.strip_prefix("annotation.").filter(|element| is_name(element)) {
        return Ok(Argument::Annotation(element.to_owned()));
    }
    number(text).map(Argument::Literal).ok_or_else(|| {
        let words = WORDS.iter().map(|(word, _)| *word).chain(["arg0", "annotation.value"]);
        let help = did_you_mean(text, words).unwrap_or_else(|| {
            "list the values to pass, not their types: this, arg0, arg1…, args, result, thrown, token, site, caller, \
             call, annotation.NAME, a number, true, false, null or a quoted string"
                .to_owned()
        });
        format!("`{text}` cannot be passed to a hook; {help}")
    })
}

/// Java's suffixes are allowed and ignored: the hook's parameter decides the type.
fn number(text: &str) -> Option<Literal> {
    if !text.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    match text.trim_end_matches(['l', 'L']) {
        whole if !whole.contains(['.', 'e', 'E', 'f', 'F', 'd', 'D']) => whole.parse().ok().map(Literal::Integer),
        _ => text.trim_end_matches(['f', 'F', 'd', 'D']).parse().ok().map(Literal::Decimal),
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Arg(position) => write!(f, "arg{position}"),
            Self::Annotation(element) => write!(f, "annotation.{element}"),
            Self::Literal(literal) => literal.fmt(f),
            _ => f.write_str(WORDS.iter().find(|(_, argument)| argument == self).map_or("", |(word, _)| word)),
        }
    }
}

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = Vec::from_iter(self.arguments.iter().map(Argument::to_string));
        write!(f, "{}({})", self.name(), arguments.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        Hook::try_from(text.to_owned()).map(|hook| hook.to_string())
    }

    #[test]
    fn hooks_are_read_as_people_type_them() {
        for (text, clean) in [
            ("app.Tx::begin", "app.Tx::begin()"),
            (" app/Tx :: begin ( this ,arg12, ) ", "app.Tx::begin(this, arg12)"),
            (r#"A::b('it\'s, (', "", -3L, 1.5f, 2e3, null)"#, r#"A::b("it's, (", "", -3, 1.5, 2000.0, null)"#),
        ] {
            assert_eq!(read(text).as_deref(), Ok(clean));
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(6),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn what_is_read_prints_as_it_reads(text in r#"a\.B::c\((this|arg1|-?[0-9]\.?|['"\\é,) ]){0,6}\)"#) {
            if let Ok(clean) = read(&text) {
                proptest::prop_assert_eq!(read(&clean), Ok(clean));
            }
        }
    }
}
