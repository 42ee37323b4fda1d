//! Colour for listings and diffs. The text is escaped first, so that the colours are its only control sequences.

use std::fmt::Write;

use clap::builder::styling::{AnsiColor, Style};

use super::escape::escaped;
use crate::text::lexer::{Token, is_printed_label, tokens};
use crate::text::literal::Literal;

const COMMENT: Style = Style::new().dimmed();
const DECLARATION: Style = Style::new().bold();
const KEYWORD: Style = AnsiColor::Cyan.on_default();
const LABEL: Style = AnsiColor::Yellow.on_default();
const LITERAL: Style = AnsiColor::Green.on_default();

/// Words that start a line which tells about the code, and does nothing.
const QUIET_LINES: [&str; 5] = ["line", "frame", "max", "local", "generic-local"];

fn is_wanted() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

fn paint(out: &mut String, style: Style, text: &str) {
    let _ = write!(out, "{style}{text}{style:#}");
}

fn by_line(text: String, mut colour: impl FnMut(&mut String, &str)) -> String {
    let text = escaped(&text);
    if !is_wanted() {
        return text.into_owned();
    }
    let mut out = String::with_capacity(2 * text.len());
    for line in text.lines() {
        colour(&mut out, line);
        out.push('\n');
    }
    out
}

pub fn listing(text: String) -> String {
    by_line(text, |out, line| {
        let words = Vec::from_iter(tokens(line));
        if words.first().is_some_and(|first| QUIET_LINES.contains(&first.text)) {
            return paint(out, COMMENT, line);
        }
        let is_header = !line.starts_with(' ') && line.ends_with('{');
        let is_member = !line.starts_with("     ") && words.iter().any(|it| matches!(it.text, "field" | "method"));
        let mut from = 0;
        for (position, &word) in words.iter().enumerate() {
            *out += &line[from..word.at];
            paint(out, if is_header || is_member { DECLARATION } else { style_of(word, position == 0) }, word.text);
            from = word.span().end;
        }
        paint(out, if from < line.len() { COMMENT } else { Style::new() }, &line[from..]);
    })
}

fn style_of(word: Token<'_>, starts_line: bool) -> Style {
    match word.text {
        text if word.is_quoted() || Literal::of(text).is_some() => LITERAL,
        text if is_printed_label(text) => LABEL,
        _ if starts_line && word.is_word() => KEYWORD,
        _ => Style::new(),
    }
}

pub fn diff(text: String) -> String {
    by_line(text, |out, line| {
        let style = match line.as_bytes() {
            [b'-', b'-', b'-', ..] | [b'+', b'+', b'+', ..] => DECLARATION,
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'@', ..] => KEYWORD,
            _ => Style::new(),
        };
        paint(out, style, line);
    })
}
