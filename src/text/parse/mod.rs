//! From a listing to class files, exactly as it states them. Sizes and frames that it leaves out are added later.

mod attributes;
mod class;
mod code;
mod frames;
mod outline;
mod pool;
mod shape;

use crate::error::{Parsed, SyntaxError, did_you_mean};
use std::ops::Range;

use foldhash::HashMap;

use super::lexer::{Token, token_at};
pub use class::{Draft, MethodSource};
pub use outline::{Outline, outlines};
use pool::PoolTables;

struct Parser<'t> {
    text: &'t str,
    /// The next token.
    token: Token<'t>,
    /// Where the token before it ended.
    last_end: usize,
    pool: PoolTables,
    /// Whether the class lists its pool, so that indexes have a meaning.
    is_exact: bool,
    nesting: usize,
    /// The offset of each label of the current code.
    labels: HashMap<&'t str, usize>,
    /// The offset of the current instruction.
    here: usize,
    jumps: Vec<Jump<'t>>,
    /// What is known of the current method.
    method: MethodSource,
}

/// A distance that is written once every label is placed.
struct Jump<'t> {
    target: Token<'t>,
    from: usize,
    bytes: Range<usize>,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, at: usize) -> Self {
        let (pool, labels, jumps, method) = Default::default();
        let token = token_at(text, at);
        Self { text, token, last_end: at, pool, is_exact: false, nesting: 0, labels, here: 0, jumps, method }
    }

    fn seek(&mut self, at: usize) {
        (self.token, self.last_end) = (token_at(self.text, at), at);
    }

    fn next(&mut self) -> Token<'t> {
        let token = self.token;
        self.seek(token.span().end);
        token
    }

    /// The token after the next.
    fn peek(&self) -> Token<'t> {
        token_at(self.text, self.token.span().end)
    }

    /// Steps over `phrase`, which is one token or two, if it comes next.
    fn eat(&mut self, phrase: &str) -> bool {
        let count = match phrase.strip_prefix(self.token.text).filter(|_| !self.token.text.is_empty()) {
            Some("") => 1,
            Some(rest) if rest.strip_prefix(' ') == Some(self.peek().text) => 2,
            _ => 0,
        };
        for _ in 0..count {
            self.next();
        }
        count > 0
    }

    fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    fn skip_blank_lines(&mut self) {
        while self.token.is_line_end() {
            self.next();
        }
    }

    fn at_line_end(&self) -> bool {
        self.token.is_line_end() || matches!(self.token.text, "}" | "")
    }

    fn end_line(&self) -> Parsed<()> {
        if self.at_line_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// Whether a block opens here or on the next line.
    fn at_block(&mut self) -> bool {
        let before = self.last_end;
        self.skip_blank_lines();
        let found = self.token.text == "{";
        if !found {
            self.seek(before);
        }
        found
    }

    /// Calls `line` at the start of each line of a block.
    fn block(&mut self, line: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.at_block();
        let opening = self.token;
        self.expect("{")?;
        self.lines(line)?;
        if self.eat("}") { Ok(()) } else { Err(SyntaxError::new(opening.span(), "this `{` is never closed")) }
    }

    /// Calls `line` at the start of each line, up to the end of the current block.
    fn lines(&mut self, mut line: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        loop {
            self.skip_blank_lines();
            if self.at_line_end() {
                return Ok(());
            }
            line(self)?;
            self.end_line()?;
        }
    }

    /// Calls `item` for each item of a list, which may span lines, and counts them.
    fn items(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<usize> {
        let mut count = 0;
        loop {
            self.skip_blank_lines();
            if self.eat(close) {
                return Ok(count);
            }
            item(self)?;
            count += 1;
            self.skip_blank_lines();
            if self.token.text != close && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let found = match self.token.text {
            "" => "the end of the file".into(),
            _ if self.token.is_line_end() => "the end of the line".into(),
            _ if self.token.is_quoted() => "a string".into(),
            word => format!("`{}`", shortened(word)),
        };
        SyntaxError::new(self.token.span(), format!("expected {what}, found {found}"))
    }

    /// The next token is none of the `known` words.
    fn unknown<'k>(&self, what: &str, known: impl IntoIterator<Item = &'k str>) -> SyntaxError {
        self.expected(what).help(did_you_mean(self.token.text, known).filter(|_| self.token.is_word()))
    }

    /// A mistake in what has been read since `start`.
    fn mistake_since(&self, start: usize, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(start..self.last_end.max(start), message)
    }
}

fn shortened(word: &str) -> &str {
    &word[..word.floor_char_boundary(80)]
}

/// Appends the low `size` bytes of `value`.
fn put(out: &mut Vec<u8>, size: usize, value: u64) {
    out.extend_from_slice(&value.to_be_bytes()[8 - size..]);
}

/// Rows that are counted as they are gathered.
#[derive(Clone, Default)]
struct Rows {
    count: usize,
    bytes: Vec<u8>,
}

impl Rows {
    /// Where the next row goes.
    fn add(&mut self) -> &mut Vec<u8> {
        self.count += 1;
        &mut self.bytes
    }

    /// Appends the count and the rows. `at` is where to report that there are too many.
    fn write(&self, size: usize, at: usize, out: &mut Vec<u8>) -> Parsed<()> {
        let most = (1 << (8 * size)) - 1;
        if self.count > most {
            return Err(SyntaxError::new(at..at, format!("there are {} of these, and at most {most} fit", self.count)));
        }
        put(out, size, self.count as u64);
        out.extend_from_slice(&self.bytes);
        Ok(())
    }
}
