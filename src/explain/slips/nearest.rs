//! What a selector that names nothing may have meant: itself, with one word replaced by a word of the program.

use std::collections::BTreeSet;

use super::presence::{FEW_CLASSES, Presence, VisibleClasses, annotations_in, may_be_named};
use crate::Result;
use crate::classfile::{ClassView, Constants, mutf8};
use crate::error::{distance, is_slip};
use crate::jvm::{Among, Members, supertypes};
use crate::select::{Selector, Targets, Word};

/// Each guess may take a search of its own.
const MAX_GUESSES: usize = 12;
/// A part of a name says too little if it is shorter: `**.*Test` is no slip for a class `PlainText`.
const SHORTEST_FRAGMENT: usize = 5;

/// How far a word of the program is from a written one, if it is near enough.
type Measure = fn(&str, &str) -> Option<usize>;

/// By cost: the position of a written word, and what it may have meant.
type Guesses = BTreeSet<(usize, usize, String)>;

fn slip(written: &str, real: &str) -> Option<usize> {
    // Every name of one letter, such as Android's `R`, is one letter from every other.
    (written.chars().count() > 1 && is_slip(written, real)).then_some(1)
}

impl VisibleClasses<'_> {
    /// A selector that is one slip from this one, and that names something which the rule could reach.
    pub fn slip_from(&self, selector: &Selector, targets: Targets) -> Result<Option<Selector>> {
        let is_anywhere = selector.includes_subtypes() || targets.intersects(Targets::ANY_USE);
        let is_there = |presence| presence == Presence::Input || presence == Presence::Elsewhere && is_anywhere;
        self.first_guess(selector, targets, slip, is_there)
    }

    pub fn nearest(&self, selector: &Selector, targets: Targets) -> Result<Option<Selector>> {
        self.first_guess(selector, targets, distance, |presence| {
            matches!(presence, Presence::Input | Presence::Elsewhere)
        })
    }

    fn first_guess(
        &self,
        selector: &Selector,
        targets: Targets,
        measure: Measure,
        is_there: impl Fn(Presence) -> bool,
    ) -> Result<Option<Selector>> {
        let (words, mut guesses) = (selector.words(), Guesses::new());
        let is_anywhere = selector.includes_subtypes() || targets.intersects(Targets::ANY_USE);
        for among in [Among::Inputs].into_iter().chain(is_anywhere.then_some(Among::Others)) {
            let parts = foldhash::HashSet::from_iter(self.names(among)?.iter().flat_map(|name| parts_of(name)));
            guesses.extend(guesses_among(&words, parts, measure));
            if selector.has_member() {
                guesses.extend(self.guesses_among_members(selector, among, &words, measure)?);
            }
        }
        if targets.intersects(Targets::USE_SITES) && selector.has_member() {
            let by_class = self.each_input(|_| true, |it| Ok(guesses_among(&words, used_names(it.class), measure)))?;
            guesses.extend(by_class.into_iter().flatten());
        }
        for (_, word, new) in guesses.iter().take(MAX_GUESSES) {
            if let Some(guess) = selector.with_word(&words[*word], new)
                && is_there(self.presence(&guess, targets)?)
            {
                return Ok(Some(guess));
            }
        }
        Ok(None)
    }

    fn guesses_among_members(
        &self,
        selector: &Selector,
        among: Among,
        words: &[Word<'_>],
        measure: Measure,
    ) -> Result<Guesses> {
        let in_members = |members: &Members| {
            let all = members.fields.iter().chain(&members.methods);
            guesses_among(words, all.flat_map(|it| parts_of(&it.name).chain(parts_of(&it.descriptor))), measure)
        };
        let classes = self.named_by(selector, among)?;
        if classes.len() > FEW_CLASSES && among == Among::Inputs {
            let by_class =
                self.each_input(|it| may_be_named(selector, it), |it| Ok(in_members(&Members::of(it.class))))?;
            return Ok(by_class.into_iter().flatten().collect());
        }
        let mut guesses = Guesses::new();
        for class in classes.iter().take(FEW_CLASSES) {
            for owner in supertypes(&self.lookup, class)?.into_iter().flatten() {
                guesses.extend(self.lookup.members(&owner.name)?.iter().flat_map(|members| in_members(members)));
            }
        }
        Ok(guesses)
    }

    /// Of the annotations that the inputs use: one that is a slip from `annotation`, and the nearest.
    pub fn annotations_near(&self, annotation: &Selector) -> Result<(Option<Selector>, Option<Selector>)> {
        let by_class = self
            .each_input(|_| true, |it| Ok(BTreeSet::from_iter(annotations_in(it.class)?.into_iter().map(Vec::from))))?;
        let (used, words) = (BTreeSet::from_iter(by_class.into_iter().flatten()), annotation.words());
        let first_guess = |measure: Measure| {
            let guesses = guesses_among(&words, used.iter().flat_map(|name| parts_of(name)), measure);
            guesses.iter().filter_map(|(_, word, new)| annotation.with_word(&words[*word], new)).find(|guess| {
                guess.annotation_classes().any(|(class, _)| used.iter().any(|name| class.matches_class_name(name)))
            })
        };
        Ok((first_guess(slip), first_guess(distance)))
    }
}

/// The names of the members that a class uses.
fn used_names<'c>(class: &'c ClassView<'c>) -> impl Iterator<Item = &'c [u8]> {
    class.pool.iter().filter_map(|(index, _)| Some(class.pool.member(index).ok()?.name))
}

/// The words in a name or descriptor.
fn parts_of(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|byte| b"/$-;()[".contains(byte))
}

fn guesses_among<'p>(words: &[Word<'_>], parts: impl IntoIterator<Item = &'p [u8]>, measure: Measure) -> Guesses {
    let mut guesses = Guesses::new();
    for part in parts.into_iter().map(mutf8::text) {
        for (position, word) in words.iter().enumerate() {
            for real in comparable(word, &part).into_iter().filter(|real| *real != word.text) {
                guesses.extend(measure(word.text, real).map(|cost| (cost, position, real.to_owned())));
            }
        }
    }
    guesses
}

/// What the word could stand for in a name: all of it, or beside a wildcard a stretch of about the word's length.
fn comparable<'n>(word: &Word<'_>, name: &'n str) -> Vec<&'n str> {
    let length = word.text.len();
    if !word.follows_wildcard && !word.precedes_wildcard {
        return vec![name];
    } else if length < SHORTEST_FRAGMENT {
        return Vec::new();
    }
    let may_start = |&at: &usize| at == 0 || word.follows_wildcard && !name.as_bytes()[at].is_ascii_lowercase();
    let stretches =
        (0..name.len()).filter(may_start).flat_map(|at| (length - 1..=length + 1).map(move |it| at..at + it));
    stretches.filter(|it| word.precedes_wildcard || it.end == name.len()).filter_map(|it| name.get(it)).collect()
}
