//! Work on a class as it has been written: checking what is left in it, and rewriting its constants.

use super::{Change, ClassPlan};
use crate::Result;
use crate::classfile::ClassView;

/// When a step runs. Until `Rename`, names are those that rules and the hierarchy know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// A library user's own code.
    Transform,
    Trim,
    Blank,
    Check,
    Rename,
}

/// Looks at the written class, and may give other bytes for it.
type Work = fn(&mut ClassPlan<'_>, &ClassView<'_>) -> Result<Option<Vec<u8>>>;

pub(super) struct Step {
    stage: Stage,
    rule: usize,
    action: &'static str,
    work: Work,
}

impl ClassPlan<'_> {
    /// Runs `work` once every action's edits are written. A kind of action has at most one step in each stage.
    pub fn after_writing(&mut self, stage: Stage, work: Work) {
        if self.steps.iter().all(|step| (step.stage, step.action) != (stage, self.action)) {
            self.steps.push(Step { stage, rule: self.rule, action: self.action, work });
        }
    }

    /// Runs the waiting steps of the stages up to `last`.
    pub(super) fn run_steps(&mut self, last: Stage, change: &mut Change) {
        self.steps.sort_by_key(|step| step.stage);
        let due = self.steps.partition_point(|step| step.stage <= last);
        for step in Vec::from_iter(self.steps.drain(..due)) {
            (self.rule, self.action, self.is_observing) = (step.rule, step.action, false);
            let result = match change {
                Change::Removed => return,
                Change::Unchanged => (step.work)(self, self.class),
                Change::Rewritten(bytes) => ClassView::parse(bytes).and_then(|class| (step.work)(self, &class)),
            };
            match result {
                Ok(Some(bytes)) => *change = Change::Rewritten(bytes),
                Ok(None) => {}
                Err(error) => self.fail(self.describe_class(), &error),
            }
        }
    }
}
