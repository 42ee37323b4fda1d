//! Keeps two actions from replacing the same thing.

use std::collections::btree_map::Entry;

use super::ClassPlan;
use crate::code::Snippet;
use crate::select::Site;
use crate::{Error, Result};

/// Stands for an offset in the claim on all of a method's code.
const WHOLE_METHOD: u32 = u32::MAX;
/// The same for the value of the field at that position.
const FIELD_VALUE: u32 = u32::MAX - 1;

/// Who replaces an instruction. Only one action can, but for those that put an adapter there, which they share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Claim {
    rule: usize,
    action: &'static str,
    is_shared: bool,
}

impl ClassPlan<'_> {
    /// Reserves the instruction at this offset of a method for the current action, and says whether it was free.
    /// It fails, naming the other rule, if another action has it.
    fn claim(&mut self, method: usize, offset: u32, is_shared: bool) -> Result<bool> {
        let own = Claim { rule: self.rule, action: self.action(), is_shared };
        match self.claims.entry((method, offset)) {
            Entry::Vacant(free) => {
                free.insert(own);
                Ok(true)
            }
            Entry::Occupied(taken) if *taken.get() == own || is_shared && taken.get().is_shared => Ok(false),
            Entry::Occupied(taken) => {
                let Claim { rule, action, .. } = *taken.get();
                Err(self.conflict(rule, action))
            }
        }
    }

    /// Reserves an instruction for all actions that claim it in this way. True for the first of them.
    pub fn claim_shared(&mut self, method: usize, offset: u32) -> Result<bool> {
        self.claim(method, offset, true)
    }

    /// Reserves `site` for the current action, unless it is being removed: removal wins, and then this gives `false`.
    pub fn claim_site(&mut self, site: &Site) -> Result<bool> {
        if self.removals.covers(site) {
            return Ok(false);
        }
        self.claim(site.method, site.offset, false).map(|_| true)
    }

    /// Tells the other actions that all of a method's instructions are going, so that they leave them alone.
    pub fn discard_code(&mut self, method: usize) -> Result<()> {
        for decoded in self.class.code(&self.class.methods[method])?.iter().flat_map(|code| code.instructions()) {
            self.removals.code.insert((method, decoded?.0.0));
        }
        Ok(())
    }

    /// Puts `stub` in place of a method's own code, inside all its advice. Only one rule can do so.
    pub fn replace_code(&mut self, method: usize, stub: &Snippet) -> Result<()> {
        self.claim(method, WHOLE_METHOD, false)?;
        self.has_dropped_text = true;
        self.use_up_all();
        let (code, pool) = self.code(method)?;
        *code = code.split(stub, pool)?;
        Ok(())
    }

    /// Reserves the constant value of the field at this position for the current action.
    pub fn claim_field(&mut self, field: usize) -> Result<()> {
        self.claim(field, FIELD_VALUE, false).map(drop)
    }

    /// Whether an action has removed or claimed the instruction at this offset of a method.
    pub fn is_taken(&self, method: usize, offset: u32) -> bool {
        self.removals.code.contains(&(method, offset)) || self.claims.contains_key(&(method, offset))
    }

    /// Whether one action has the instruction at this offset of a method to itself.
    pub fn is_replaced(&self, method: usize, offset: u32) -> bool {
        self.claims.get(&(method, offset)).is_some_and(|claim| !claim.is_shared)
    }

    /// The error for a clash between the current action and `action` of the rule with this number.
    pub fn conflict(&self, rule: usize, action: &str) -> Error {
        Error::refused(self.rules.conflict(self.action(), rule, action))
    }

    fn action(&self) -> &'static str {
        self.turn.map_or("", |turn| turn.action)
    }
}
