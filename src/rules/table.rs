//! Typed reading from a TOML table, keeping the place of every key and value.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::diagnostic::{Checked, Problem};
use super::source::RuleText;
use crate::error::SyntaxError;

pub(super) struct TomlTable<'t> {
    pub source: &'t RuleText,
    pub entries: &'t DeTable<'t>,
    /// The table's header, or all of an inline table.
    pub span: Range<usize>,
}

impl<'t> TomlTable<'t> {
    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Each key with its place, in the order of the file.
    pub fn keys(&self) -> Vec<(&'t str, Range<usize>)> {
        let mut keys = Vec::from_iter(self.entries.keys().map(|key| (&**key.get_ref(), key.span())));
        keys.sort_by_key(|(_, span)| span.start);
        keys
    }

    pub fn is_empty_list(&self, key: &str) -> bool {
        self.entries.get(key).and_then(|value| value.get_ref().as_array()).is_some_and(|list| list.is_empty())
    }

    pub fn key_span(&self, key: &str) -> Range<usize> {
        self.entries.get_key_value(key).map_or(self.span.clone(), |(key, _)| key.span())
    }

    pub fn value_span(&self, key: &str) -> Range<usize> {
        self.entries.get(key).map_or(self.span.clone(), Spanned::span)
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Checked<Option<T>> {
        self.entries.get(key).map(read).transpose()
    }

    /// A reader of the table with only the keys that `is_kept` picks.
    pub fn part(&self, is_kept: impl Fn(&str) -> bool) -> ValueDeserializer<'t> {
        let kept = self.entries.iter().filter(|(key, _)| is_kept(key.get_ref()));
        let entries = kept.map(|(key, value)| (key.clone(), value.clone())).collect();
        Spanned::new(self.span.clone(), DeValue::Table(entries)).into()
    }

    /// The key's one string, or each of its list.
    pub fn strings(&self, key: &str) -> Checked<Vec<Spanned<String>>> {
        let Some(value) = self.entries.get(key) else { return Ok(Vec::new()) };
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list);
        items.iter().map(|item| Ok(Spanned::new(item.span(), read(item)?))).collect()
    }

    /// Parses each of the key's strings.
    pub fn parsed<T>(&self, key: &str, parse: impl Fn(&str) -> Result<T, SyntaxError>) -> Checked<Vec<T>> {
        let strings = self.strings(key)?;
        strings.iter().map(|text| parse(text.get_ref()).map_err(|error| self.within_string(text, error))).collect()
    }

    /// Puts the caret inside the string, unless escapes make the file's text differ from the value.
    fn within_string(&self, text: &Spanned<String>, error: SyntaxError) -> Problem {
        let written = &self.source.text[text.span()];
        let start = written[1..].find(text.get_ref().as_str()).map(|at| text.span().start + 1 + at);
        let span = start.map_or(text.span(), |start| start + error.span.start..start + error.span.end);
        Problem::new(span, error.message).help(error.help)
    }
}

fn read<T: DeserializeOwned>(value: &Spanned<DeValue<'_>>) -> Checked<T> {
    T::deserialize(ValueDeserializer::from(value.clone())).map_err(|error| {
        let span = error.span().unwrap_or(value.span());
        Problem { span, ..error.into() }
    })
}
