//! The cursor under the selector parser, and the syntax of one name: wildcards, braces and backticks.

use std::fmt;
use std::ops::Range;

use super::glob::{Spellings, Token};

const MAX_BRACE_DEPTH: usize = 8;
/// Twice what a class name, a member name and a descriptor can add up to in a class file.
pub(super) const MAX_SELECTOR_BYTES: usize = 6 * u16::MAX as usize;

/// Why a text is no selector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// How to put it right, where that is known.
    pub help: Option<String>,
}

impl SyntaxError {
    pub(crate) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub(crate) fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for SyntaxError {}

pub(super) type Parsed<T> = Result<T, SyntaxError>;

/// What a name names, which decides the characters that it may hold without backticks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameKind {
    Class,
    Member,
}

impl NameKind {
    /// Whether the character stands for itself in such a name.
    pub fn is_plain(self, character: char) -> bool {
        match character {
            ' ' | '<' | '>' | '+' | '!' | '@' | '#' | '?' => self == Self::Member,
            '/' => self == Self::Class,
            '.' | '*' | '{' | '}' | ',' | '(' | ')' | '[' | ']' | ':' | ';' | '`' | '\\' | '"' => false,
            _ => !character.is_whitespace() && !character.is_control(),
        }
    }
}

/// A position in the text of a selector.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    /// Steps over `expected` if it comes next.
    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    /// Like `eat`, with any spaces before and after.
    pub fn eat_mark(&mut self, mark: &str) -> bool {
        self.skip_spaces();
        let found = self.eat(mark);
        self.skip_spaces();
        found
    }

    /// The letters and digits that come next.
    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|character: char| !character.is_alphanumeric()).unwrap_or(rest.len())]
    }

    pub fn expected(&self, what: &str) -> SyntaxError {
        let found = match self.peek_word() {
            "" => self.rest().chars().next().map_or("", |next| &self.rest()[..next.len_utf8()]),
            word => word,
        };
        let message = match found {
            "" => format!("expected {what}, but the selector ends here"),
            _ => format!("expected {what}, found `{found}`"),
        };
        SyntaxError::new(self.at..self.at + found.len(), message)
    }

    /// Reads a name, and gives each spelling that its braces stand for.
    pub fn name(&mut self, kind: NameKind, what: &str) -> Parsed<Vec<Vec<Token>>> {
        let start = self.at;
        let spellings = self.sequence(kind, 0)?.all;
        if self.at == start {
            return Err(self.expected(what));
        }
        let ends_with_dot = |tokens: &Vec<Token>| matches!(tokens.last(), Some(Token::Dot | Token::Byte(b'/')));
        if spellings.iter().any(ends_with_dot) {
            let written = &self.text[start..self.at];
            let help = format!("`{written}*` is one package, and `{written}**` includes those below it");
            return Err(SyntaxError::new(start..self.at, "this name stops at a separator").help(help));
        }
        Ok(spellings)
    }

    fn sequence(&mut self, kind: NameKind, depth: usize) -> Parsed<Spellings> {
        let mut spellings = Spellings::of(Vec::new());
        loop {
            let start = self.at;
            let next =
                if self.eat("{") { self.choices(kind, depth + 1, start)? } else { Spellings::of(self.piece(kind)?) };
            if self.at == start {
                return Ok(spellings);
            }
            spellings.append(&next).map_err(|cause| SyntaxError::new(start..self.at, cause))?;
        }
    }

    fn choices(&mut self, kind: NameKind, depth: usize, brace: usize) -> Parsed<Spellings> {
        if depth > MAX_BRACE_DEPTH {
            return Err(SyntaxError::new(brace..brace + 1, format!("braces nest more than {MAX_BRACE_DEPTH} deep")));
        }
        let mut choices = Spellings::default();
        self.skip_spaces();
        loop {
            choices.add(self.sequence(kind, depth)?).map_err(|cause| SyntaxError::new(brace..self.at, cause))?;
            if self.eat_mark(",") {
                continue;
            }
            return if self.eat("}") { Ok(choices) } else { Err(self.expected("`,` or `}`")) };
        }
    }

    /// One wildcard, dot, quotation or run of plain characters; nothing at the end of the name.
    fn piece(&mut self, kind: NameKind) -> Parsed<Vec<Token>> {
        let rest = self.rest();
        let stars = rest.len() - rest.trim_start_matches('*').len();
        if stars > 0 {
            self.at += stars;
            return Ok(vec![if stars == 1 && kind == NameKind::Class { Token::Star } else { Token::Everything }]);
        }
        if kind == NameKind::Class && !rest.starts_with("..") && self.eat(".") {
            return Ok(vec![Token::Dot]);
        }
        if self.eat("`") {
            return self.quotation();
        }
        let (mut plain, after) = rest.split_at(rest.find(|character| !kind.is_plain(character)).unwrap_or(rest.len()));
        if !after.starts_with(['*', '{', '`']) {
            plain = plain.trim_end();
        }
        self.at += plain.len();
        Ok(literal(plain.encode_utf16()))
    }

    /// The text up to the closing backtick, in which `\uXXXX` is one UTF-16 unit.
    fn quotation(&mut self) -> Parsed<Vec<Token>> {
        let start = self.at - 1;
        let mut units = Vec::new();
        while !self.eat("`") {
            if self.eat("\\u") {
                let unit = self.rest().get(..4).and_then(|digits| u16::from_str_radix(digits, 16).ok());
                units.push(unit.ok_or_else(|| self.expected("four hexadecimal digits"))?);
                self.at += 4;
            } else if let Some(character) = self.rest().chars().next() {
                units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
                self.at += character.len_utf8();
            } else {
                return Err(SyntaxError::new(start..start + 1, "this backtick is never closed"));
            }
        }
        Ok(literal(units))
    }
}

/// Tokens for the modified UTF-8 (JVMS 4.4.7) of UTF-16 units, which may be lone surrogates.
fn literal(units: impl IntoIterator<Item = u16>) -> Vec<Token> {
    let mut tokens = Vec::new();
    for unit in units {
        let (high, middle, low) = ((unit >> 12) as u8, (unit >> 6 & 0x3f) as u8, (unit & 0x3f) as u8);
        match unit {
            1..=0x7f => tokens.push(Token::Byte(unit as u8)),
            0 | 0x80..=0x7ff => tokens.extend([0xc0 | middle, 0x80 | low].map(Token::Byte)),
            _ => tokens.extend([0xe0 | high, 0x80 | middle, 0x80 | low].map(Token::Byte)),
        }
    }
    tokens
}
