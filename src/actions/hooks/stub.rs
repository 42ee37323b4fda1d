//! `returns` alone: the code is replaced by that value.

use schemars::JsonSchema;
use serde::Deserialize;

use super::joint::Joint;
use super::matches::each_joint;
use super::returns::early_return;
use crate::select::{Match, Targets};
use crate::weave::keys::literal::Literal;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, ClassPlan, Selection};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
pub struct StubKeys {
    /// A value to return: a number, true, false, a string or "null". On its own, it replaces the selected code. With
    /// `skip-if`, `guard` or `remove`, it is the result when the code is skipped, throws or is removed.
    returns: Literal,
}

impl Keys for StubKeys {
    const KEYS: &[&str] = &["returns"];
    const TARGETS: Targets = super::TARGETS;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        Ok(Some(Box::new(self)))
    }
}

impl Action for StubKeys {
    fn name(&self) -> &'static str {
        "returns"
    }

    fn inserts_code(&self) -> bool {
        true
    }

    /// No other action should work on code that is about to go.
    fn is_first(&self) -> bool {
        true
    }

    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        plan.each_rule(selections, |plan, _, matches| {
            plan.each_body(matches, ClassPlan::discard_code);
            Ok(())
        });
        Ok(())
    }

    fn advise(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        let settings = self.returns.to_string();
        each_joint(plan, matches, (self.name(), &settings), |plan, joint| self.weave(plan, joint));
        Ok(())
    }
}

impl StubKeys {
    fn weave(&self, plan: &mut ClassPlan<'_>, joint: &Joint<'_>) -> Result<()> {
        if joint.caller.is_none() && joint.member.name.starts_with(b"<") {
            return Err(Error::refused(
                "`returns` cannot replace the code of a constructor or static initialiser; to select only methods, \
                 write `::*`",
            ));
        }
        let leave = early_return(plan, joint, Some(&self.returns))?;
        plan.replace_code(joint.method, &leave)
    }
}
