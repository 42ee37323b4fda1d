//! Mistakes in rule files, shown with the file, the line and a caret.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::source::RuleText;
use crate::error::did_you_mean;

/// Beyond this many mistakes the rest are only counted.
const MAX_SHOWN: usize = 20;

/// One mistake in the text of a file.
#[derive(Debug)]
pub(super) struct Problem {
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

pub(super) type Checked<T> = Result<T, Problem>;

impl Problem {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// A word that is none of the `known` ones. Suggests the nearest, or else lists them.
    pub fn unknown(span: Range<usize>, what: &str, word: &str, known: &[&str]) -> Self {
        let help = did_you_mean(word, known.iter().copied()).unwrap_or_else(|| format!("expected {}", either(known)));
        Self::new(span, format!("unknown {what} `{word}`")).help(help)
    }
}

impl From<toml::de::Error> for Problem {
    /// Puts serde's messages into the words of TOML, and adds a suggestion to those about unknown names.
    fn from(error: toml::de::Error) -> Self {
        let (span, message) = (error.span().unwrap_or_default(), error.message());
        for (opening, what) in [("unknown field `", "key"), ("unknown variant `", "value")] {
            if let Some((word, known)) = message.strip_prefix(opening).and_then(|rest| rest.split_once("`, expected")) {
                return Self::unknown(span, what, word, &Vec::from_iter(known.split('`').skip(1).step_by(2)));
            }
        }
        let mismatch = ["invalid type: ", "invalid value: "].iter().find_map(|opening| message.strip_prefix(opening));
        let Some((found, expected)) = mismatch.and_then(|rest| rest.rsplit_once(", expected ")) else {
            return Self::new(span, message.replace("missing field", "missing key"));
        };
        Self::new(span, format!("expected {}, found {}", in_toml_words(expected), in_toml_words(found)))
    }
}

fn in_toml_words(serde_words: &str) -> &str {
    match serde_words {
        "map" => "a table",
        "sequence" | "a sequence" => "a list",
        "a boolean" => "`true` or `false`",
        "path string" => "a path",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number",
        "a nonzero usize" => "a number above 0",
        other if other.starts_with("struct ") => "a table",
        other => other,
    }
}

/// "`a`, `b` or `c`".
pub(super) fn either(words: &[&str]) -> String {
    match words {
        [] => "nothing".to_owned(),
        [only] => format!("`{only}`"),
        [most @ .., last] => format!("`{}` or `{last}`", most.join("`, `")),
    }
}

/// Every mistake found in the rule files. It displays as the report for the user.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    shown: Vec<String>,
    count: usize,
    /// The files that were read or looked for, so that a watcher can wait for the mistakes to be put right.
    pub files: Vec<PathBuf>,
}

impl Diagnostics {
    pub(super) fn add(&mut self, source: &RuleText, problem: Problem) {
        let text = &source.text;
        let span = text.floor_char_boundary(problem.span.start)..text.ceil_char_boundary(problem.span.end);
        self.push(
            problem,
            Some(Snippet::source(text).path(&source.name).annotation(AnnotationKind::Primary.span(span))),
        );
    }

    /// Adds a mistake that lies in no file's text.
    pub(super) fn add_unplaced(&mut self, problem: Problem) {
        self.push(problem, None);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn push(&mut self, problem: Problem, snippet: Option<Snippet<'_, annotate_snippets::Annotation<'_>>>) {
        self.count += 1;
        if self.count <= MAX_SHOWN {
            let help = problem.help.map(|help| Level::HELP.message(printable(&help)));
            let title = Level::ERROR.primary_title(printable(&problem.message));
            self.shown.push(Renderer::plain().render(&[Group::with_title(title).elements(snippet).elements(help)]));
        }
    }
}

/// Messages quote the user's text, whose control characters must not reach the terminal.
fn printable(text: &str) -> String {
    let escape = |character: char| {
        if character.is_control() { character.escape_default().to_string() } else { character.into() }
    };
    text.chars().map(escape).collect()
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown.join("\n\n"))?;
        match self.count - self.shown.len() {
            0 => Ok(()),
            more => write!(f, "\n\n… and {more} more"),
        }
    }
}

impl std::error::Error for Diagnostics {}

impl From<Diagnostics> for crate::Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::new(crate::ErrorKind::Usage, diagnostics.to_string())
    }
}
