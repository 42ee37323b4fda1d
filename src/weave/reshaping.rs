//! The rules that change what other classes can see, indexed so that a class's name tells whether one may reach it.

use foldhash::HashMap;

use super::keys::class_name::ClassName;
use super::{Reshaping, Rule};
use crate::Result;
use crate::classfile::ClassView;
use crate::jvm::Lookup;
use crate::select::QueryIndex;
use crate::source::enclosing_names;

/// Some of a run's rules.
pub(super) struct RuleSubset {
    numbers: Vec<usize>,
    index: QueryIndex,
}

impl RuleSubset {
    pub fn new(rules: &[Rule], is_wanted: impl Fn(Reshaping<'_>) -> bool) -> Self {
        Self::of(rules, |rule| rule.reshapings().any(&is_wanted))
    }

    pub fn of(rules: &[Rule], is_wanted: impl Fn(&Rule) -> bool) -> Self {
        let numbers = Vec::from_iter((0..rules.len()).filter(|&number| is_wanted(&rules[number])));
        Self { index: QueryIndex::new(numbers.iter().map(|&number| &rules[number].query)), numbers }
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// The numbers, in order, of those that may match in a class of this name.
    pub fn candidates(&self, class: &[u8]) -> Vec<usize> {
        self.numbered(|found| self.index.candidates(class, found))
    }

    pub fn candidates_in(&self, class: &ClassView<'_>) -> Vec<usize> {
        self.numbered(|found| self.index.candidates_in(class, found))
    }

    pub fn may_match(&self, class: &[u8]) -> bool {
        !self.candidates(class).is_empty()
    }

    fn numbered(&self, find: impl FnOnce(&mut Vec<usize>)) -> Vec<usize> {
        let mut found = Vec::new();
        if !self.is_empty() {
            find(&mut found);
        }
        found.iter_mut().for_each(|position| *position = self.numbers[*position]);
        found
    }
}

pub(super) struct ReshapingRules {
    /// All that have a part in the phase of shaping.
    pub shaping: RuleSubset,
    /// Those of them whose targets are definitions.
    of_definitions: RuleSubset,
    removing: RuleSubset,
    /// The classes whose subclasses may come to extend another, as the targets of `class` rules.
    replaced: Option<QueryIndex>,
    /// For each generated class, the first rule that makes it and the class that it is made from.
    generated: HashMap<Vec<u8>, (usize, ClassName)>,
}

impl ReshapingRules {
    pub fn new(rules: &[Rule]) -> Self {
        let is_of_definitions =
            |it: Reshaping<'_>| matches!(it, Reshaping::Flags { .. } | Reshaping::Removal | Reshaping::Interfaces(_));
        let (mut generated, mut replaced) = (HashMap::default(), Vec::new());
        for (number, rule) in rules.iter().enumerate() {
            for reshaping in rule.reshapings() {
                match (reshaping, rule.query.only_class()) {
                    (Reshaping::NewClass(name), Some(base)) => {
                        generated.entry(name.0.clone()).or_insert((number, ClassName(base)));
                    }
                    (Reshaping::Superclass(_), _) => replaced.push(rule.query.constructed_classes()),
                    _ => {}
                }
            }
        }
        Self {
            shaping: RuleSubset::new(rules, |it| is_of_definitions(it) || matches!(it, Reshaping::Superclass(_))),
            of_definitions: RuleSubset::new(rules, is_of_definitions),
            removing: RuleSubset::new(rules, |it| matches!(it, Reshaping::Removal)),
            replaced: (!replaced.is_empty()).then(|| QueryIndex::new(&replaced)),
            generated,
        }
    }

    /// If not, the class has no shape and is not generated.
    pub fn may_reshape(&self, class: &[u8], before: &Lookup<'_>) -> Result<bool> {
        if self.generated.contains_key(class) || self.of_definitions.may_match(class) || self.may_remove_outer_of(class)
        {
            return Ok(true);
        }
        let Some(replaced) = &self.replaced else { return Ok(false) };
        let header = before.input_name(class)?.map(|_| before.header(class)).transpose()?.flatten();
        let Some(superclass) = header.as_ref().and_then(|header| header.super_name.as_ref()) else { return Ok(false) };
        let mut rules = Vec::new();
        replaced.candidates(superclass, &mut rules);
        Ok(!rules.is_empty())
    }

    pub fn may_remove(&self, class: &[u8]) -> bool {
        self.removing.may_match(class) || self.may_remove_outer_of(class)
    }

    pub fn may_remove_outer_of(&self, class: &[u8]) -> bool {
        !self.removing.is_empty() && enclosing_names(class).skip(1).any(|outer| self.removing.may_match(outer))
    }

    pub fn removes_any(&self) -> bool {
        !self.removing.is_empty()
    }

    pub fn generated_classes(&self) -> impl Iterator<Item = &[u8]> {
        self.generated.keys().map(Vec::as_slice)
    }

    pub fn generator_of(&self, class: &[u8]) -> Option<(usize, &ClassName)> {
        self.generated.get(class).map(|(rule, base)| (*rule, base))
    }
}
