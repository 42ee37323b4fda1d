//! An annotation as a rule writes it, which is as Java or Kotlin would: `@app.Audited(level = 2, tags = {"a"})`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use crate::classfile::annotation::MAX_NESTING;
use crate::weave::keys::class_name::ClassName;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Written {
    pub class: ClassName,
    pub elements: Vec<(String, Value)>,
}

/// The element's type decides what a word means.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number, `true`, `false`, an enum's constant or a class literal.
    Word(String),
    /// What stands between quotes of either kind.
    Text(String),
    Annotation(Written),
    Array(Vec<Value>),
}

impl TryFrom<String> for Written {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut parser = Parser(&text);
        parser.eat('@');
        let written = parser.annotation(0)?;
        match parser.0.trim() {
            "" => Ok(written),
            rest => Err(format!(
                "unexpected `{rest}` after the annotation; to add several annotations, write a list of strings"
            )),
        }
    }
}

impl JsonSchema for Written {
    fn schema_name() -> Cow<'static, str> {
        "Annotation".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

/// What is left to read.
struct Parser<'p>(&'p str);

impl<'p> Parser<'p> {
    fn eat(&mut self, wanted: char) -> bool {
        self.0.trim_start().strip_prefix(wanted).map(|rest| self.0 = rest).is_some()
    }

    /// `[]` is a part of a word, as in `int[].class`.
    fn word(&mut self) -> &'p str {
        let text = self.0.trim_start();
        let ends_word = |&(at, character): &(usize, char)| match character {
            ']' => !text[..at].ends_with('['),
            _ => character.is_whitespace() || "(){},=@\"'".contains(character),
        };
        let word;
        (word, self.0) = text.split_at(text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at));
        word
    }

    fn annotation(&mut self, depth: usize) -> Result<Written, String> {
        let (class, mut elements) = (ClassName::try_from(self.word().to_owned())?, Vec::new());
        if self.eat('(') {
            elements = self.list(')', |parser| {
                let mut ahead = Parser(parser.0);
                let name = ahead.word();
                if !ahead.eat('=') {
                    return Ok(("value".to_owned(), parser.value(depth)?));
                }
                *parser = ahead;
                Ok((name.to_owned(), parser.value(depth)?))
            })?;
        }
        let is_repeated = |&(at, (name, _)): &(usize, &(String, Value))| elements[..at].iter().any(|it| it.0 == *name);
        if let Some((_, (name, _))) = elements.iter().enumerate().find(is_repeated) {
            return Err(format!("`{name}` is given twice; an array is written as `{{a, b}}`"));
        }
        Ok(Written { class, elements })
    }

    fn list<T>(
        &mut self,
        closing: char,
        mut item: impl FnMut(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            items.push(item(self)?);
            if !self.eat(',') && !self.0.trim_start().starts_with(closing) {
                return Err(format!("expected `,` or `{closing}` after a value"));
            }
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        if depth == MAX_NESTING {
            return Err(format!("values nest more than {MAX_NESTING} deep"));
        }
        for (opening, closing) in [('{', '}'), ('[', ']')] {
            if self.eat(opening) {
                return self.list(closing, |parser| parser.value(depth + 1)).map(Value::Array);
            }
        }
        if let Some(quote) = ['"', '\''].into_iter().find(|&quote| self.eat(quote)) {
            return self.quoted(quote).map(Value::Text);
        } else if self.eat('@') {
            return self.annotation(depth + 1).map(Value::Annotation);
        }
        match self.word() {
            "" => Err("expected a value".to_owned()),
            word => Ok(Value::Word(word.to_owned())),
        }
    }

    fn quoted(&mut self, quote: char) -> Result<String, String> {
        let (mut characters, mut units) = (self.0.chars(), Vec::new());
        loop {
            let character = match characters.next().ok_or("a string has no closing quote")? {
                '\\' => match characters.next() {
                    Some('u') => {
                        let digits = String::from_iter(characters.by_ref().take(4));
                        units
                            .push(u16::from_str_radix(&digits, 16).map_err(|_| r"`\u` needs four hexadecimal digits")?);
                        continue;
                    }
                    Some('n') => '\n',
                    Some('r') => '\r',
                    Some('t') => '\t',
                    Some(plain @ ('\\' | '"' | '\'' | '$')) => plain,
                    _ => return Err(r#"in a string, `\` must be followed by n, r, t, u, \, " or '"#.to_owned()),
                },
                end if end == quote => break,
                plain => plain,
            };
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
        }
        self.0 = characters.as_str();
        String::from_utf16(&units).map_err(|_| "a string has half of a surrogate pair".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_s_and_kotlin_s_spellings_are_the_same() {
        let read = |text: &str| Written::try_from(text.to_owned()).unwrap();
        assert_eq!(read(r#"@a.B({"x", "\u00e9",}, c = @a.C())"#), read(" a.B ( value = ['x', 'é'] , c=@a.C ) "));
        assert_eq!(read("@B([int[].class])").elements[0].1, Value::Array(vec![Value::Word("int[].class".into())]));
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(18),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn an_annotation_that_is_cut_short_is_refused(length in 5..39usize) {
            let text = r#"@a.B(c = {1, 2}, d = @a.C("x)"), e = 'y')"#;
            proptest::prop_assert!(Written::try_from(text[..length].to_owned()).is_err());
        }
    }
}
