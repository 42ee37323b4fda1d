//! The ordered set of rules that a run applies, with what is worked out once for all of them.

use foldhash::HashSet;

use super::Rule;
use super::facts::LatestFacts;
use super::patching::PatchRules;
use super::reach::Relevance;
use super::recount::Recount;
use super::rename::Renamings;
use super::reshaping::ReshapingRules;
use crate::select::{Query, QueryIndex};
use crate::source::enclosing_names;

pub struct RuleBook {
    /// A rule's number is its position here.
    pub rules: Vec<Rule>,
    /// For a rule that changes behaviour and asks for an annotation, its query with `+` after that.
    pub(super) composed: Vec<Option<Query>>,
    pub(super) index: QueryIndex,
    pub(super) patching: PatchRules,
    pub(super) reshaping: ReshapingRules,
    pub(super) renamings: Renamings,
    pub(super) reach: Relevance,
    pub(super) recount: Recount,
    pub(super) facts: LatestFacts,
    hook_classes: HashSet<Vec<u8>>,
}

impl RuleBook {
    pub(super) fn new(rules: Vec<Rule>) -> Self {
        let hooks = rules
            .iter()
            .flat_map(|rule| &rule.actions)
            .filter(|action| action.inserts_code())
            .flat_map(|action| action.callees());
        let with_composed = |rule: &Rule| {
            rule.query.with_composed_annotations().filter(|_| !rule.only_observes() && !rule.is_from_pack())
        };
        let composed = Vec::from_iter(rules.iter().map(with_composed));
        Self {
            hook_classes: hooks.flat_map(|hook| hook.class.spellings()).collect(),
            index: QueryIndex::new(rules.iter().zip(&composed).map(|(rule, it)| it.as_ref().unwrap_or(&rule.query))),
            composed,
            patching: PatchRules::new(&rules),
            reshaping: ReshapingRules::new(&rules),
            renamings: Renamings::new(&rules),
            reach: Relevance::new(&rules),
            recount: Recount::new(&rules),
            facts: LatestFacts::default(),
            rules,
        }
    }

    /// Whether this is a class that inserted code calls, or is nested in one.
    pub fn is_hook_class(&self, name: &[u8]) -> bool {
        !self.hook_classes.is_empty() && enclosing_names(name).any(|name| self.hook_classes.contains(name))
    }

    /// The number of the first rule that generates the class with this name.
    pub fn generator_of(&self, name: &[u8]) -> Option<usize> {
        self.reshaping.generator_of(name).map(|(rule, _)| rule)
    }

    /// The message for a clash between the action `own` and the action `other` of the rule with this number.
    pub fn conflict(&self, own: &str, rule: usize, other: &str) -> String {
        format!("`{own}` conflicts with `{other}` in {}; narrow one of them with `except`", self.rules[rule])
    }
}
