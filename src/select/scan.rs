//! The cursor under the selector parser, and the syntax of one name: wildcards, braces and backticks.

use super::glob::{GlobToken, Spellings};
use crate::error::SyntaxError;
use crate::source::NameKind;

const MAX_BRACE_DEPTH: usize = 8;
/// Twice what a class name, a member name and a descriptor can add up to in a class file.
pub(super) const MAX_SELECTOR_BYTES: usize = 6 * u16::MAX as usize;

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
    pub fn name(&mut self, kind: NameKind, what: &str) -> Result<Vec<Vec<GlobToken>>, SyntaxError> {
        let start = self.at;
        let spellings = self.sequence(kind, 0)?.all;
        if self.at == start {
            return Err(self.expected(what));
        }
        let ends_with_dot =
            |tokens: &Vec<GlobToken>| matches!(tokens.last(), Some(GlobToken::Dot | GlobToken::Byte(b'/')));
        if spellings.iter().any(ends_with_dot) {
            let written = &self.text[start..self.at];
            let help = format!("`{written}*` selects one package, and `{written}**` includes its subpackages");
            return Err(
                SyntaxError::new(start..self.at, "this name is incomplete: it ends with a separator").help(help)
            );
        }
        Ok(spellings)
    }

    fn sequence(&mut self, kind: NameKind, depth: usize) -> Result<Spellings, SyntaxError> {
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

    fn choices(&mut self, kind: NameKind, depth: usize, brace: usize) -> Result<Spellings, SyntaxError> {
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
    fn piece(&mut self, kind: NameKind) -> Result<Vec<GlobToken>, SyntaxError> {
        let rest = self.rest();
        let stars = rest.len() - rest.trim_start_matches('*').len();
        if stars > 0 {
            self.at += stars;
            return Ok(vec![if stars == 1 && kind == NameKind::Class {
                GlobToken::Star
            } else {
                GlobToken::Everything
            }]);
        }
        if kind == NameKind::Class && !rest.starts_with("..") && self.eat(".") {
            return Ok(vec![GlobToken::Dot]);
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
    fn quotation(&mut self) -> Result<Vec<GlobToken>, SyntaxError> {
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
fn literal(units: impl IntoIterator<Item = u16>) -> Vec<GlobToken> {
    let mut tokens = Vec::new();
    for unit in units {
        let (high, middle, low) = ((unit >> 12) as u8, (unit >> 6 & 0x3f) as u8, (unit & 0x3f) as u8);
        match unit {
            1..=0x7f => tokens.push(GlobToken::Byte(unit as u8)),
            0 | 0x80..=0x7ff => tokens.extend([0xc0 | middle, 0x80 | low].map(GlobToken::Byte)),
            _ => tokens.extend([0xe0 | high, 0x80 | middle, 0x80 | low].map(GlobToken::Byte)),
        }
    }
    tokens
}
