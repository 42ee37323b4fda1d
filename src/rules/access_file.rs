//! What access wideners and access transformers share: lines of words, each of which becomes a rule.

use std::collections::HashMap;
use std::ops::Range;

use super::diagnostic::{Checked, Problem};
use super::source::RuleText;
use crate::classfile::{FieldType, MethodType, mutf8};
use crate::select::{Query, Selector, Target};
use crate::source::{describe_class, describe_field, describe_method};
use crate::weave::{Action, Origin, Rule};

/// What the access files of one run must agree on.
#[derive(Default)]
pub(super) struct Agreements {
    /// The naming scheme of the first access widener.
    pub namespace: Option<(String, Origin)>,
    /// Whether each target that a transformer gives `+f` or `-f` is to be final.
    pub finality: HashMap<String, (bool, Origin)>,
}

/// Part of a line, with its place in the file.
#[derive(Clone, Copy)]
pub(super) struct LineWord<'s> {
    pub text: &'s str,
    pub start: usize,
}

impl LineWord<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn split_at(self, at: usize) -> (Self, Self) {
        let (first, second) = self.text.split_at(at);
        (Self { text: first, ..self }, Self { text: second, start: self.start + at })
    }
}

/// The words of one line that has any.
pub(super) struct WordLine<'s> {
    pub source: &'s RuleText,
    pub words: Vec<LineWord<'s>>,
}

/// The lines of a file, less comments and blank lines.
pub(super) fn lines(source: &RuleText) -> impl Iterator<Item = WordLine<'_>> {
    let word = |text| LineWord { text, start: str::as_ptr(text).addr() - source.text.as_ptr().addr() };
    let uncommented = source.text.split(['\n', '\r']).filter_map(|line| line.split('#').next());
    let lines = uncommented.map(move |line| WordLine { source, words: line.split_whitespace().map(word).collect() });
    lines.filter(|line| !line.words.is_empty())
}

impl<'s> WordLine<'s> {
    pub fn origin(&self) -> Origin {
        self.source.origin(self.words[0].start)
    }

    /// The line's words, which must be as many as those of `form`.
    pub fn exactly<const N: usize>(&self, form: &str) -> Checked<[LineWord<'s>; N]> {
        self.words[..].try_into().map_err(|_| {
            let problem = match self.words.get(N) {
                Some(extra) => {
                    Problem::new(extra.span(), format!("unexpected `{}` at the end of the line", extra.text))
                }
                None => Problem::new(self.words[self.words.len() - 1].span(), "this line is incomplete"),
            };
            problem.help(format!("the form is `{form}`"))
        })
    }

    pub fn rule(&self, aim: Aim, action: Box<dyn Action>) -> Checked<Rule> {
        let selector =
            Selector::parse(&aim.selector).map_err(|error| Problem::new(self.words[0].span(), error.message))?;
        let words = Vec::from_iter(self.words.iter().map(|word| word.text));
        Ok(Rule {
            name: aim.name,
            origin: self.origin(),
            query: Query::new(aim.target, selector.raw()),
            actions: vec![action],
            optional: false,
            expect: None,
            production: false,
            variants: Vec::new(),
            fingerprint: blake3::hash(words.join(" ").as_bytes()).into(),
        })
    }
}

/// The class or members that a line names.
pub(super) struct Aim {
    pub target: Target,
    pub selector: String,
    /// The selector as reports would print it.
    name: String,
}

impl Aim {
    /// The class's name may have dots or slashes.
    pub fn class(class: LineWord<'_>) -> Checked<Self> {
        let name = describe_class(&internal_name(class)?);
        Ok(Self { target: Target::Class, selector: name.clone(), name })
    }

    pub fn every(target: Target, class: LineWord<'_>) -> Checked<Self> {
        let name = format!("{}::*", Self::class(class)?.name);
        Ok(Self { target, selector: name.clone(), name })
    }

    pub fn field(class: LineWord<'_>, name: LineWord<'_>, descriptor: Option<LineWord<'_>>) -> Checked<Self> {
        let name = describe_field(&internal_name(class)?, &mutf8::encode(name.text));
        let mut selector = name.clone();
        if let Some(word) = descriptor {
            let descriptor = slashed(word);
            FieldType::parse(&descriptor).map_err(|_| bad_descriptor(word, "field", "`I` or `Ljava/lang/String;`"))?;
            selector = format!("{name}:{}", mutf8::text(&descriptor));
        }
        Ok(Self { target: Target::Field, selector, name })
    }

    pub fn method(class: LineWord<'_>, name: LineWord<'_>, word: LineWord<'_>) -> Checked<Self> {
        let (class, name, descriptor) = (internal_name(class)?, mutf8::encode(name.text), slashed(word));
        MethodType::parse(&descriptor).map_err(|_| bad_descriptor(word, "method", "`(ILjava/lang/String;)V`"))?;
        let selector = describe_field(&class, &name) + &mutf8::text(&descriptor);
        Ok(Self { target: Target::Method, selector, name: describe_method(&class, &name, &descriptor) })
    }
}

fn slashed(word: LineWord<'_>) -> Vec<u8> {
    mutf8::encode(&word.text.replace('.', "/")).into_owned()
}

fn internal_name(class: LineWord<'_>) -> Checked<Vec<u8>> {
    if class.text.contains('*') {
        let problem = Problem::new(class.span(), "a class name in an access file cannot have wildcards");
        return Err(problem.help("to use wildcards, write a `[[rule]]` with `access` in a rule file".to_owned()));
    }
    Ok(slashed(class))
}

fn bad_descriptor(word: LineWord<'_>, kind: &str, example: &str) -> Problem {
    Problem::new(word.span(), format!("this is not a {kind} descriptor")).help(format!("for example, {example}"))
}
