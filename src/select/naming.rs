//! A selector as a set of names, each of which should name something. Modifiers play no part.

use std::ops::Range;
use std::sync::Arc;

use super::selector::Test;
use super::subtype::find_nested;
use super::{Query, Selector, Target, Targets};
use crate::Result;
use crate::classfile::view::package_of;
use crate::jvm::{Header, Lookup, Members};
use crate::source::{Subject, possible_source_names, scala};

/// One choice in a selector's braces, with the rest of the selector around it.
pub struct Choice {
    pub selector: Selector,
    /// Whether it is only the start or end of a name, as in `{get,is}*`, where a choice may well be spare.
    pub is_fragment: bool,
}

/// A run of letters in a selector's text.
pub struct Word<'w> {
    pub text: &'w str,
    span: Range<usize>,
    pub follows_wildcard: bool,
    pub precedes_wildcard: bool,
}

impl Selector {
    /// The selector once for each choice in each pair of braces.
    pub fn choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (group, options) in brace_groups(&self.text) {
            let (before, after) = (&self.text[..group.start], &self.text[group.end..]);
            let is_fragment = before.ends_with('*') || after.starts_with('*');
            for option in options {
                let selector = Self::parse(&format!("{before}{}{after}", self.text[option].trim()));
                choices.extend(selector.map(|selector| Choice { selector, is_fragment }));
            }
        }
        choices
    }

    pub fn words(&self) -> Vec<Word<'_>> {
        let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
        let (mut words, mut at) = (Vec::new(), 0);
        while let Some(start) = self.text[at..].find(is_in_word).map(|found| at + found) {
            at = self.text[start..].find(|it| !is_in_word(it)).map_or(self.text.len(), |length| start + length);
            let (follows_wildcard, precedes_wildcard) =
                (self.text[..start].ends_with('*'), self.text[at..].starts_with('*'));
            words.push(Word { text: &self.text[start..at], span: start..at, follows_wildcard, precedes_wildcard });
        }
        words
    }

    /// The selector with another word in place of one of its own.
    pub fn with_word(&self, word: &Word<'_>, new: &str) -> Option<Self> {
        Self::parse(&format!("{}{new}{}", &self.text[..word.span.start], &self.text[word.span.end..])).ok()
    }

    /// Whether it leaves something open: it has a wildcard in a name, or goes by an annotation.
    pub fn is_pattern(&self) -> bool {
        self.owner.has_wildcard()
            || self.member.as_ref().is_some_and(|member| member.name.has_wildcard())
            || self.conditions.iter().any(|condition| matches!(condition.test, Test::Annotation(_)))
    }

    pub fn includes_subtypes(&self) -> bool {
        self.subtypes
    }

    /// For each annotation that it tests: a selector of that class, and whether it is wanted.
    pub fn annotation_classes(&self) -> impl Iterator<Item = (Self, bool)> {
        self.conditions.iter().filter_map(|condition| {
            let Test::Annotation(pattern) = &condition.test else { return None };
            let text = condition.text.trim_start_matches(['!', ' ']).trim_end_matches('+');
            Some((Self { owner: pattern.clone(), ..Self::new(text, Vec::new()) }, condition.wanted))
        })
    }

    /// The classes that its type part spells out and that can be found; `None` if that has a wildcard.
    pub fn spelt_classes(&self, lookup: &Lookup<'_>) -> Result<Option<Vec<Arc<Header>>>> {
        if self.owner.has_wildcard() {
            return Ok(None);
        }
        // A nested Scala `object` has no class of its plain name.
        let object = |name: &[u8]| self.has_member().then(|| [name, scala::OBJECT_SUFFIX].concat());
        let names = self.owner.fixed_ends().flat_map(|(name, _)| object(&name).into_iter().chain([name]).rev());
        let found = names.filter_map(|name| find_nested(name, lookup).transpose());
        found.collect::<Result<_>>().map(Some)
    }

    /// The one package that all its classes are in, if there is one. By custom only a class begins with a capital.
    pub fn only_package(&self) -> Option<Vec<u8>> {
        let written = &self.text[self.owner_span.clone()];
        let before_last = &written[..written.rfind(['.', '/']).unwrap_or(0)];
        if written.is_empty() || written.contains("**") || before_last.contains(['*', '{']) {
            return None;
        }
        let base = self.base_package();
        let class = (1..base.len()).find(|&at| base[at - 1] == b'/' && base[at].is_ascii_uppercase());
        Some(package_of(&base[..class.unwrap_or(base.len())]).to_vec())
    }

    /// Whether a class with these members has one that the selector names, as a target of one of these kinds.
    pub fn names_member_of(&self, targets: Targets, members: &Members) -> bool {
        let is_of_fields = targets.intersects(Targets::FIELD | Targets::READ | Targets::WRITE);
        let is_of_methods = targets.intersects(Targets::METHOD | Targets::CALL | Targets::NEW);
        let fields = members.fields.iter().filter(|_| is_of_fields);
        let mut all = fields.chain(members.methods.iter().filter(|_| is_of_methods));
        !self.has_member()
            || all.any(|member| {
                let mut names = [&*member.name].into_iter().chain(possible_source_names(&member.name));
                names.any(|name| self.matches_member(name, &member.descriptor))
            })
    }

    /// Whether the class holds a definition or a use that the selector names, as a target of one of these kinds.
    pub fn names_something_in(&self, targets: Targets, subject: &Subject<'_>) -> Result<bool> {
        let bare = Self { conditions: Vec::new(), ..self.clone() };
        let mut found = Vec::new();
        for target in targets.each().filter(|&target| target != Target::Class || !self.has_member()) {
            Query::new(target, bare.clone()).select(subject, &mut found)?;
        }
        Ok(found.iter().any(|found| found.place().is_some()))
    }

    /// The selector without the types of its member, if it has any.
    pub fn without_types(&self) -> Option<Self> {
        let mut selector = self.clone();
        let member = selector.member.as_mut()?;
        let (parameters, result) = (member.parameters.take(), member.result.take());
        (parameters.is_some() || result.is_some()).then_some(selector)
    }
}

/// Each pair of braces, with the choices in it. Backticks quote a name.
fn brace_groups(text: &str) -> Vec<(Range<usize>, Vec<Range<usize>>)> {
    let (mut open, mut groups, mut is_quoted) = (Vec::<Vec<usize>>::new(), Vec::new(), false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'`' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'{' => open.push(vec![at]),
            b',' => open.last_mut().into_iter().for_each(|marks| marks.push(at)),
            b'}' => {
                let Some(mut marks) = open.pop() else { continue };
                marks.push(at);
                groups.push((marks[0]..at + 1, marks.windows(2).map(|pair| pair[0] + 1..pair[1]).collect()));
            }
            _ => {}
        }
    }
    groups
}
