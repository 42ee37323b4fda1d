//! Whose turn it is to work on a class's plan, and so whom a failure is reported against.

use super::{Action, Change, ClassPlan, Selection, Severity};
use crate::Result;
use crate::classfile::ClassView;
use crate::select::Match;

/// The action that is being applied.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// The action's key.
    pub action: &'static str,
    pub is_observing: bool,
}

impl<'a> ClassPlan<'a> {
    pub(super) fn start(&mut self, selection: &Selection<'_, dyn Action>) {
        self.rule = selection.rule;
        self.turn = Some(Turn { action: selection.action.name(), is_observing: selection.action.observes() });
    }

    /// What follows is the weaver's work for this rule.
    pub(super) fn blame(&mut self, rule: usize, action: &'static str) {
        self.rule = rule;
        self.turn = Some(Turn { action, is_observing: false });
    }

    /// What follows is the weaver's own work, and no one rule's.
    pub(super) fn start_own_work(&mut self) {
        self.turn = None;
    }

    pub(super) fn is_observing(&self) -> bool {
        self.turn.is_some_and(|turn| turn.is_observing)
    }

    /// The number of the rule that is being applied, if one is.
    pub(super) fn current_rule(&self) -> Option<usize> {
        self.turn.map(|_| self.rule)
    }

    /// Runs one phase of an action.
    pub(super) fn act(&mut self, selection: &Selection<'_, dyn Action>, work: impl FnOnce(&mut Self) -> Result<()>) {
        self.start(selection);
        if let Some(reason) = self.unobserved.class.as_ref().filter(|_| selection.action.observes()) {
            self.note(Severity::Skipped, self.describe_class(), reason);
        } else if let Err(error) = work(self) {
            self.fail(self.describe_class(), &error);
        }
    }

    /// Calls `work` for each rule in turn, and reports what it fails at against that rule.
    pub fn each_rule<A: Action>(
        &mut self,
        selections: &[Selection<'_, A>],
        mut work: impl FnMut(&mut Self, &A, &[Match]) -> Result<()>,
    ) {
        for &Selection { rule, action, matches } in selections {
            self.act(&Selection { rule, action, matches }, |plan| work(plan, action, matches));
        }
    }

    /// Runs a phase of the weaver's own.
    pub(super) fn perform(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        self.start_own_work();
        if let Err(error) = work(self) {
            self.fail(self.describe_class(), &error);
        }
    }

    /// Shows `work` the class as it is by now. It may give other bytes for it.
    pub(super) fn rewrite(
        &mut self,
        change: &mut Change,
        work: impl FnOnce(&mut Self, &ClassView<'_>) -> Result<Option<Vec<u8>>>,
    ) {
        self.rewrite_bytes(change, |plan, bytes| {
            if std::ptr::eq(bytes, plan.class.bytes) {
                work(plan, plan.class)
            } else {
                work(plan, &ClassView::parse(bytes)?)
            }
        });
    }

    pub(super) fn rewrite_bytes(
        &mut self,
        change: &mut Change,
        work: impl FnOnce(&mut Self, &[u8]) -> Result<Option<Vec<u8>>>,
    ) {
        let result = match change {
            Change::Removed => return,
            Change::Unchanged => work(self, self.class.bytes),
            Change::Rewritten(bytes) => work(self, bytes),
        };
        match result {
            Ok(Some(bytes)) => *change = Change::Rewritten(bytes),
            Ok(None) => {}
            Err(error) => self.fail(self.describe_class(), &error),
        }
    }
}
