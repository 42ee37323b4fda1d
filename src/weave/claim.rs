//! Keeps two actions from replacing the same thing.

use std::collections::btree_map::Entry;

use super::ClassPlan;
use crate::select::Site;
use crate::{Error, Result};

/// Something in a class that only one action can replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Superclass,
    /// The instruction at this offset of this method.
    Use(usize, u32),
}

/// The rule and the action that have a part.
pub(super) type Claimant = (usize, &'static str);

impl ClassPlan<'_> {
    /// Reserves `part` for the current action. It fails, naming the other rule, if another action has it.
    pub fn claim(&mut self, part: Part) -> Result<()> {
        let claimant = (self.rule, self.action);
        let (rule, action) = match self.claims.entry(part) {
            Entry::Vacant(free) => *free.insert(claimant),
            Entry::Occupied(taken) => *taken.get(),
        };
        if (rule, action) == claimant {
            return Ok(());
        }
        Err(self.conflict(rule, action))
    }

    /// As [`claim`](Self::claim), but all actions that claim `part` in this way share it. True for the first of them.
    pub fn claim_shared(&mut self, part: Part) -> Result<bool> {
        if self.shared.contains(&part) {
            return Ok(false);
        }
        self.claim(part).map(|()| self.shared.insert(part))
    }

    /// Reserves `site` for the current action, unless it is being removed: removal wins, and then this gives `false`.
    pub fn claim_site(&mut self, site: &Site) -> Result<bool> {
        if self.removals.covers(site) {
            return Ok(false);
        }
        self.claim(Part::Use(site.method, site.offset)).map(|()| true)
    }

    /// Whether an action has removed or claimed the instruction at this offset of a method.
    pub fn is_taken(&self, method: usize, offset: u32) -> bool {
        self.removals.code.contains(&(method, offset)) || self.claims.contains_key(&Part::Use(method, offset))
    }

    /// The error for a clash between the current action and `action` of the rule with this number.
    pub fn conflict(&self, rule: usize, action: &str) -> Error {
        let (own, other) = (self.action, &self.rules.rules[rule]);
        Error::refused(format!("`{own}` conflicts with `{action}` in {other}; narrow one of them with `except`"))
    }
}
