//! A first look at a file: where each class is, and what must be known before it is read from the top.

use crate::error::{Parsed, SyntaxError};
use std::ops::Range;

use super::Parser;
use crate::classfile::mutf8;
use crate::store::is_enclosed;

#[derive(Default)]
pub struct Outline {
    /// Where the class file goes within the output: empty, or a path that ends in `/`.
    pub folder: String,
    pub(super) start: usize,
    /// Where the `pool` block opens.
    pub(super) pool: Option<usize>,
    /// The operand of each `ldc`, to the end of its line.
    pub(super) loads: Vec<Range<usize>>,
}

pub fn outlines(text: &str) -> Parsed<Vec<Outline>> {
    let (mut parser, mut folder, mut outlines) = (Parser::new(text, 0), String::new(), Vec::new());
    loop {
        parser.skip_blank_lines();
        if parser.token.text.is_empty() {
            return Ok(outlines);
        } else if parser.eat("folder") {
            folder = parser.folder()?;
        } else {
            outlines.push(Outline { folder: folder.clone(), ..parser.outline() });
        }
    }
}

impl Parser<'_> {
    fn folder(&mut self) -> Parsed<String> {
        let span = self.token.span();
        let path = self.quoted()?;
        self.end_line()?;
        match mutf8::text(&path).trim_end_matches('/') {
            "" | "." => Ok(String::new()),
            path if is_enclosed(path) => Ok(format!("{path}/")),
            _ => Err(SyntaxError::new(span, "this folder lies outside the output")),
        }
    }

    /// Steps over one class, whatever is wrong inside it.
    fn outline(&mut self) -> Outline {
        let mut outline = Outline { start: self.token.at, ..Outline::default() };
        let (mut depth, mut starts_line) = (0, true);
        loop {
            let token = self.next();
            match token.text {
                "" => return outline,
                "{" => depth += 1,
                "}" if depth <= 1 => return outline,
                "}" => depth -= 1,
                "pool" if starts_line && depth == 1 => outline.pool = outline.pool.or(Some(self.last_end)),
                "ldc" if starts_line => {
                    let line = &self.text.as_bytes()[self.token.at..];
                    let length = memchr::memchr2(b'\n', b'\r', line).unwrap_or(line.len());
                    outline.loads.push(self.token.at..self.token.at + length);
                }
                _ => {}
            }
            starts_line = token.is_line_end();
        }
    }
}
