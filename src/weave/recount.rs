//! Corrections to a rule's number of matches: those that an action passes over, and those that an earlier run used up.

use super::{ClassPlan, Rule, RuleBook, Severity, Tally};
use crate::classfile::{ClassView, Constants};

/// Starts the name of an attribute that holds how many matches a rule had in the class, as four bytes.
const USED_UP: &str = "classweave:matched ";

fn attribute_name(rule: &Rule) -> String {
    format!("{USED_UP}{}", &blake3::Hash::from_bytes(rule.fingerprint).to_hex()[..8])
}

fn count_in(data: &[u8]) -> u32 {
    data.try_into().map_or(0, u32::from_be_bytes)
}

impl ClassPlan<'_> {
    /// Reports a match that the current action leaves alone by design. It does not count as one of the rule's.
    pub fn pass_over(&mut self, severity: Severity, target: String, reason: impl Into<String>) {
        self.note(severity, target, reason);
        self.passed_over.push(self.rule);
    }

    /// Records that this many of the current rule's matches will be gone, so that they count if the class is woven again.
    pub fn use_up(&mut self, matches: usize) {
        if matches == 0 {
            return;
        }
        let name = attribute_name(&self.rules.rules[self.rule]);
        let earlier = self.class.attribute(&name).map_or(0, count_in);
        self.edit.attributes.remove(&self.edit.pool, &name);
        let count = earlier.saturating_add(matches as u32).to_be_bytes().to_vec();
        self.edit.attributes.0.push((self.edit.pool.add_utf8(name.as_bytes()), count.into()));
    }
}

impl Tally {
    pub(super) fn add_used_up(&mut self, class: &ClassView<'_>, rules: &RuleBook) {
        for attribute in class.attributes {
            if let Ok(name) = Constants::utf8(&class.pool, attribute.name)
                && name.starts_with(USED_UP.as_bytes())
                && let Some(rule) = rules.rules.iter().position(|rule| attribute_name(rule).as_bytes() == name)
            {
                self.add_matches(rule, count_in(attribute.data).into());
            }
        }
    }

    /// Takes one match from each of these rules.
    pub(super) fn discount(&mut self, rules: &[usize]) {
        for (rule, count) in &mut self.matches {
            *count = count.saturating_sub(rules.iter().filter(|&it| it == rule).count() as u64);
        }
        self.matches.retain(|&(_, count)| count > 0);
    }
}
