//! Splits a listing into words, quoted strings, marks and line ends. It never fails: the parser judges each token.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    /// Empty at the end of the text.
    pub text: &'t str,
    pub at: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }

    pub fn is_quoted(self) -> bool {
        self.text.starts_with('"')
    }

    pub fn is_word(self) -> bool {
        self.text.bytes().next().is_some_and(|first| !ends_word(first))
    }

    pub fn is_line_end(self) -> bool {
        matches!(self.text, "\n" | "\r")
    }
}

/// Whether `word` is a label as the printer names them. It quotes any other name that looks like one.
pub fn is_printed_label(word: &str) -> bool {
    word.strip_prefix('L').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The token that starts at `at` or after it. Comments count as spacing.
pub fn token_at(text: &str, mut at: usize) -> Token<'_> {
    let bytes = text.as_bytes();
    let line_end = |from: usize| memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |end| from + end);
    loop {
        let end = match bytes[at..] {
            [] => at,
            [b' ' | b'\t', ..] => {
                at += 1;
                continue;
            }
            [b'/', b'/', ..] => {
                at = line_end(at);
                continue;
            }
            // A byte-order mark, even in the middle of joined files, or a no-break space pasted from a page.
            [0xef, 0xbb, 0xbf, ..] | [0xc2, 0xa0, ..] => {
                at = text.ceil_char_boundary(at + 1);
                continue;
            }
            [b':', b':', ..] => at + 2,
            [b'"', ..] => at + string_length(&bytes[at..]),
            [first, ..] if ends_word(first) => at + 1,
            _ => at + word_length(&bytes[at..]),
        };
        return Token { text: &text[at..end], at };
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::successors(Some(token_at(text, 0)), |token| Some(token_at(text, token.span().end)))
        .take_while(|token| !token.text.is_empty())
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | b'{' | b'}' | b'(' | b')' | b'[' | b']' | b',' | b'=' | b':' | b'@' | b'"')
}

/// The brackets of an array type are part of its word.
fn word_length(bytes: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match bytes[length..] {
            [b'[', b']', ..] => length += 2,
            [] | [b'/', b'/', ..] | [0xc2, 0xa0, ..] => return length,
            [byte, ..] if ends_word(byte) => return length,
            _ => length += 1,
        }
    }
}

/// A string with no closing quote ends with its line.
fn string_length(bytes: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match bytes[length..] {
            [] | [b'\n' | b'\r', ..] => return length,
            [b'"', ..] => return length + 1,
            [b'\\', b'"' | b'\\', ..] => length += 2,
            _ => length += 1,
        }
    }
}
