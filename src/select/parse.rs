//! The selector grammar: `{ "@" annotation | ["!"] modifier } [ type ["+"] ] [ "::" name [ "(" … ")" ] [ ":" type ] ]`.

use std::ops::Range;
use std::str::FromStr;

use super::glob::{Glob, GlobToken};
use super::modifier::Modifier;
use super::scan::{MAX_SELECTOR_BYTES, Scanner};
use super::selector::{Condition, MemberPattern, Selector, Test};
use super::signature::{ParameterPattern, TypePattern};
use crate::classfile::{FieldType, MethodType, mutf8};
use crate::error::{SyntaxError, did_you_mean};
use crate::source::{NameKind, primitive_tag};

const MAX_GAPS: usize = 2;

impl Selector {
    /// Reads a selector.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        selector(text)
    }
}

impl FromStr for Selector {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        Self::parse(text)
    }
}

fn selector(text: &str) -> Result<Selector, SyntaxError> {
    if text.len() > MAX_SELECTOR_BYTES {
        return Err(SyntaxError::new(0..0, format!("this selector is longer than {MAX_SELECTOR_BYTES} bytes")));
    }
    let mut scanner = Scanner { text, at: 0 };
    let conditions = scanner.conditions()?;
    let mut selector = Selector::new(text, conditions);
    let has_owner = !scanner.rest().is_empty() && !scanner.rest().starts_with("::");
    let has_jvm_member = has_owner && scanner.owner(&mut selector)?;
    if has_jvm_member || scanner.eat_mark("::") {
        selector.member = Some(scanner.member(&mut selector.name_span)?);
    } else if has_owner && scanner.rest().starts_with('(') {
        selector.member = Some(scanner.signature(Glob::exact(b"<init>"))?);
    } else if !has_owner && selector.conditions.is_empty() {
        return Err(
            SyntaxError::new(0..text.len(), "this selector is empty").help("`**` selects everything".to_owned())
        );
    }
    scanner.skip_spaces();
    if scanner.rest().is_empty() { Ok(selector) } else { Err(scanner.leftover(&selector)) }
}

impl Scanner<'_> {
    fn conditions(&mut self) -> Result<Vec<Condition>, SyntaxError> {
        let mut conditions = Vec::new();
        loop {
            self.skip_spaces();
            let start = self.at;
            let wanted = !self.eat_mark("!");
            let test = if self.eat("@") {
                Test::Annotation(self.class_in_any_package("an annotation's name")?)
            } else if let Some(modifier) = self.modifier(wanted)? {
                Test::Modifier(modifier)
            } else {
                return Ok(conditions);
            };
            let is_composed = matches!(test, Test::Annotation(_)) && self.eat("+");
            conditions.push(Condition { test, wanted, is_composed, text: self.text[start..self.at].into() });
            if self.rest().starts_with('(') {
                let span = self.at..self.at + 1;
                return Err(SyntaxError::new(
                    span,
                    "a selector can match an annotation by its name only, and not by its values",
                ));
            }
        }
    }

    /// A word is a modifier if it is one, or if it stands where only a modifier can: after `!`, or before a type.
    fn modifier(&mut self, wanted: bool) -> Result<Option<Modifier>, SyntaxError> {
        let word = self.peek_word();
        let after = &self.rest()[word.len()..];
        let stands_alone = after.is_empty() || after.starts_with(char::is_whitespace) || after.starts_with("::");
        if let Some(modifier) = Modifier::named(word).filter(|_| stands_alone) {
            self.at += word.len();
            return Ok(Some(modifier));
        }
        let precedes_more = after.trim_start().starts_with(|next| !matches!(next, ':' | '+' | '('));
        if word.is_empty() || !stands_alone {
            let help = "to leave classes or members out, list them under `except`".to_owned();
            return if wanted { Ok(None) } else { Err(self.expected("a modifier or an annotation").help(help)) };
        }
        if wanted && !precedes_more {
            return Ok(None);
        }
        let help = match primitive_tag(word) {
            Some(_) => Some(format!("write the type at the end, as in `app.Repo::size():{word}`")),
            None => did_you_mean(word, Modifier::words()),
        };
        let help =
            help.unwrap_or_else(|| format!("the modifiers are {}", Vec::from_iter(Modifier::words()).join(", ")));
        Err(SyntaxError::new(self.at..self.at + word.len(), format!("unknown modifier `{word}`")).help(help))
    }

    /// Reads the type, and says whether a member follows as the JVM's tools print it: `a/B.m(I)V` or `La/B;->m(I)V`.
    fn owner(&mut self, selector: &mut Selector) -> Result<bool, SyntaxError> {
        let start = self.at;
        let rest = self.rest();
        let written = &rest[..rest.find(['(', ':', ';', '<', '"']).unwrap_or(rest.len())];
        let after = &rest[written.len()..];
        if let (Some(name), true) = (written.strip_prefix('L'), after.starts_with(';')) {
            selector.owner = Glob::exact(&mutf8::encode(name));
            self.at += written.len() + 1;
            selector.owner_span = start..self.at;
            return Ok(self.eat("->") || self.eat("."));
        }
        let has_signature = !after.is_empty() && !after.starts_with("::");
        if let Some((owner, name)) = written.rsplit_once('.').filter(|_| has_signature) {
            if owner.contains('/') {
                selector.owner = Glob::exact(&mutf8::encode(owner));
                selector.owner_span = start..start + owner.len();
                self.at += owner.len() + 1;
                return Ok(true);
            }
            if after.starts_with('(') && name.starts_with(char::is_lowercase) {
                let dot = start + owner.len();
                let help = format!("did you mean `{}::{}`?", self.text[..dot].trim(), self.text[dot + 1..].trim());
                return Err(SyntaxError::new(dot..dot + 1, "a member's name must come after `::`").help(help));
            }
        }
        let spellings = self.name(NameKind::Class, "a class name")?;
        selector.owner = self.glob(spellings, start)?;
        selector.owner_span = start..self.at;
        selector.subtypes = self.eat_mark("+");
        Ok(false)
    }

    fn member(&mut self, name_span: &mut Range<usize>) -> Result<MemberPattern, SyntaxError> {
        let start = self.at;
        // javap puts `"<init>"` in quotes.
        let quoted = self.eat("\"");
        let spellings = self.name(NameKind::Member, "a member's name")?;
        if quoted && !self.eat("\"") {
            return Err(self.expected("a closing quote"));
        }
        let name = self.glob(spellings, start)?;
        *name_span = start..self.at;
        self.signature(name)
    }

    fn signature(&mut self, name: Glob) -> Result<MemberPattern, SyntaxError> {
        let rest = self.rest().trim();
        let descriptor = mutf8::encode(rest.strip_prefix(':').unwrap_or(rest));
        if let Ok(method_type) = MethodType::parse(&descriptor) {
            self.at = self.text.len();
            return Ok(MemberPattern::of_type(name, method_type));
        }
        let parameters = if self.eat_mark("(") { Some(self.parameters()?) } else { None };
        let has_result = !self.rest().trim_start().starts_with("::") && self.eat_mark(":");
        let result = if has_result { Some(self.java_type()?) } else { None };
        Ok(MemberPattern { name, parameters, result, is_descriptor: false })
    }

    fn parameters(&mut self) -> Result<Vec<ParameterPattern>, SyntaxError> {
        let mut parameters = Vec::new();
        if self.eat_mark(")") {
            return Ok(parameters);
        }
        loop {
            let start = self.at;
            let is_gap = self.eat("...") || self.eat("..");
            parameters.push(if is_gap { ParameterPattern::Gap } else { ParameterPattern::One(self.java_type()?) });
            if is_gap
                && parameters.iter().filter(|parameter| matches!(parameter, ParameterPattern::Gap)).count() > MAX_GAPS
            {
                return Err(SyntaxError::new(
                    start..self.at,
                    format!("`..` may be used at most {MAX_GAPS} times in a parameter list"),
                ));
            }
            if self.eat_mark(")") {
                return Ok(parameters);
            }
            if !self.eat_mark(",") {
                let has_name = !self.peek_word().is_empty() || self.rest().starts_with(':');
                let help = has_name.then(|| "write the parameters' types without their names".to_owned());
                return Err(self.expected("`,` or `)`").help(help));
            }
        }
    }

    fn java_type(&mut self) -> Result<TypePattern, SyntaxError> {
        let start = self.at;
        let mut pattern = self.element_type()?;
        self.skip_type_arguments()?;
        self.eat("?");
        while self.eat_mark("[") {
            if !self.eat_mark("]") {
                return Err(self.expected("`]`"));
            }
            pattern.dimensions += 1;
        }
        pattern.dimensions += usize::from(self.eat_mark("..."));
        if self.rest().starts_with('+') {
            return Err(SyntaxError::new(start..self.at + 1, "`+` applies only to the class before `::`"));
        }
        Ok(pattern)
    }

    fn element_type(&mut self) -> Result<TypePattern, SyntaxError> {
        let start = self.at;
        let rest = self.rest();
        let written = rest[..rest.find([',', ')']).unwrap_or(rest.len())].trim_end();
        let descriptor = FieldType::parse(&mutf8::encode(written)).ok().map(TypePattern::exact);
        if let Some(pattern) = descriptor.clone().filter(|_| written.len() > 1) {
            self.at += written.len();
            return Ok(pattern);
        }
        let class = self.class_in_any_package("a type")?;
        Ok(match &self.text[start..self.at] {
            "*" | "**" => TypePattern::any(),
            name => match primitive_tag(name) {
                Some(tag) => TypePattern::primitive(tag),
                // A lone `I` is both a descriptor and a class's simple name.
                None => descriptor.unwrap_or_default().or_class(class),
            },
        })
    }

    /// Generics are erased, so `List<String>` is `List`.
    fn skip_type_arguments(&mut self) -> Result<(), SyntaxError> {
        if !self.rest().starts_with('<') {
            return Ok(());
        }
        let mut depth = 0;
        let length = self.rest().bytes().position(|byte| {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            depth == 0
        });
        self.at += 1 + length.ok_or_else(|| SyntaxError::new(self.at..self.at + 1, "this `<` is never closed"))?;
        Ok(())
    }

    /// A class name in which `String` and `Map.Entry` stand for those of any package.
    fn class_in_any_package(&mut self, what: &str) -> Result<Glob, SyntaxError> {
        let start = self.at;
        let mut spellings = self.name(NameKind::Class, what)?;
        for tokens in &mut spellings {
            let is_capitalised = matches!(tokens.first(), Some(GlobToken::Byte(first)) if first.is_ascii_uppercase());
            if !tokens.contains(&GlobToken::Byte(b'/')) && (is_capitalised || !tokens.contains(&GlobToken::Dot)) {
                tokens.splice(..0, [GlobToken::Everything, GlobToken::Dot]);
            }
        }
        self.glob(spellings, start)
    }

    fn glob(&self, spellings: Vec<Vec<GlobToken>>, start: usize) -> Result<Glob, SyntaxError> {
        Glob::new(spellings).map_err(|cause| SyntaxError::new(start..self.at, cause))
    }

    /// The error for text after a whole selector.
    fn leftover(&self, selector: &Selector) -> SyntaxError {
        let (before, rest) = (self.text[..self.at].trim(), self.rest().trim_end());
        let has_member = selector.member.is_some();
        let help = match rest.as_bytes() {
            [b',' | b';' | b'|', ..] => {
                Some("to give several selectors, write a list: `[\"app.A\", \"app.B\"]`".to_owned())
            }
            [b'#' | b':', ..] if !has_member => Some(format!("did you mean `{before}::{}`?", &rest[1..])),
            [b'.', b'.', ..] if !has_member => Some(format!("`{before}.**` selects a package and its subpackages")),
            [b'<', ..] if !has_member => Some("leave out type arguments".to_owned()),
            _ => None,
        };
        self.expected(if has_member { "the end of the selector" } else { "`::` or the end of the selector" }).help(help)
    }
}
