//! Makes weaving an output again give the same result and the same counts, though the rules have changed what they match.
//!
//! A class in which matches are used up gets an attribute for each rule, with the number that the rule had. A class
//! that is reshaped or renamed could also come to match more, so it is marked as done with the whole set of rules.

use foldhash::HashMap;

use super::{ClassPlan, Rule, Severity, Tally};
use crate::Result;
use crate::classfile::{ClassView, Constants};

const PREFIX: &str = "classweave:";

/// The names of the attributes for one set of rules.
pub(super) struct Recount {
    /// Each holds a number of matches, as four bytes.
    of_rules: Vec<String>,
    rule_numbers: HashMap<Vec<u8>, Vec<usize>>,
    done: String,
    /// Whether a selector asks for a modifier, so that new flags can change what it matches.
    tests_flags: bool,
}

/// What earlier runs have left in a class.
#[derive(Default)]
pub(super) struct Earlier {
    /// By rule.
    pub matches: Vec<(usize, u64)>,
    pub is_done: bool,
}

impl Recount {
    pub fn new(rules: &[Rule]) -> Self {
        let named = |word: &str, hash: blake3::Hash| format!("{PREFIX}{word} {}", &hash.to_hex()[..8]);
        let of_rules = Vec::from_iter(rules.iter().map(|rule| named("matched", rule.fingerprint.into())));
        let mut rule_numbers = HashMap::<_, Vec<_>>::default();
        for (number, name) in of_rules.iter().enumerate() {
            rule_numbers.entry(name.clone().into_bytes()).or_default().push(number);
        }
        let done = named("woven", Rule::fingerprint_of_all(rules).finalize());
        Self { of_rules, rule_numbers, done, tests_flags: rules.iter().any(|rule| rule.query.tests_modifiers()) }
    }

    pub fn earlier(&self, class: &ClassView<'_>) -> Earlier {
        let mut earlier = Earlier::default();
        for attribute in class.attributes {
            let Ok(name) = Constants::utf8(&class.pool, attribute.name) else { continue };
            if name.starts_with(PREFIX.as_bytes()) {
                let count = attribute.data.try_into().map_or(0, u32::from_be_bytes);
                earlier
                    .matches
                    .extend(self.rule_numbers.get(name).into_iter().flatten().map(|&rule| (rule, count.into())));
                earlier.is_done |= name == self.done.as_bytes();
            }
        }
        earlier
    }
}

impl ClassPlan<'_> {
    /// Reports a match that the current action leaves alone by design. It does not count as one of the rule's.
    pub fn pass_over(&mut self, severity: Severity, target: String, reason: impl Into<String>) {
        self.note(severity, target, reason);
        self.tally.discount(self.rule);
    }

    /// Records that the current rule's matches will be gone, so that they count if the class is woven again.
    pub fn use_up(&mut self) {
        self.record_matches(self.rule);
    }

    /// As [`use_up`](Self::use_up), for every rule that matches in the class.
    pub(super) fn use_up_all(&mut self) {
        for (rule, _) in self.tally.matches.clone() {
            self.record_matches(rule);
        }
    }

    pub(super) fn mark_if_matches_change(&mut self) -> Result<()> {
        let shape = self.shape;
        let matches_change = shape.added_supertypes().next().is_some()
            || shape.members().iter().any(|change| change.new.is_none())
            || self.rules.recount.tests_flags && !shape.is_unchanged()
            || self.program.renamed(self.class.name)?.is_some();
        if !matches_change {
            return Ok(());
        }
        self.use_up_all();
        // One rule never makes new matches for itself.
        if self.rules.rules.len() > 1 {
            self.set_attribute(&self.rules.recount.done, Vec::new());
        }
        Ok(())
    }

    fn record_matches(&mut self, rule: usize) {
        let earlier = self.rules.recount.earlier(self.class).matches.into_iter().find(|&(other, _)| other == rule);
        let count = self.tally.matches_of(rule).max(earlier.map_or(0, |(_, count)| count));
        let count = u32::try_from(count).unwrap_or(u32::MAX);
        self.set_attribute(&self.rules.recount.of_rules[rule], count.to_be_bytes().to_vec());
    }

    fn set_attribute(&mut self, name: &str, data: Vec<u8>) {
        // One that stays as it is keeps its place, so that a second run changes nothing.
        if self.edit.attributes.get(&self.edit.pool, name).is_some_and(|old| **old == data) {
            return;
        }
        self.edit.attributes.remove(&self.edit.pool, name);
        self.edit.attributes.0.push((self.edit.pool.add_utf8(name.as_bytes()), data.into()));
    }
}

impl Tally {
    /// Raises each rule's count to what it was in an earlier run.
    pub(super) fn count_at_least(&mut self, earlier: &Earlier) {
        for &(rule, count) in &earlier.matches {
            self.woven_before.insert(rule);
            self.add_matches(rule, count.saturating_sub(self.matches_of(rule)));
        }
    }

    /// Takes one from a rule's count.
    pub fn discount(&mut self, rule: usize) {
        if let Ok(at) = self.matches.binary_search_by_key(&rule, |&(rule, _)| rule) {
            self.matches[at].1 -= 1;
            if self.matches[at].1 == 0 {
                self.matches.remove(at);
            }
        }
    }
}
