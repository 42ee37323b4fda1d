//! `remove`: drops classes, members, and calls with the argument code that has no effects.

mod calls;
mod effects;
mod erasure;
mod members;
mod values;

use schemars::JsonSchema;
use serde::Deserialize;

use members::Removed;

use crate::Result;
use crate::select::{Match, Targets};
use crate::source::Definition;
use crate::weave::keys::literal::Literal;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, ClassPlan, Reshaping, Selection, Shaping};

#[derive(Deserialize, JsonSchema)]
pub struct RemoveKeys {
    /// Remove the selected class, member or call. With a call, the code that computes its arguments is removed too,
    /// unless it has side effects.
    remove: bool,
    /// The value to use in place of the result.
    returns: Option<Literal>,
}

impl Keys for RemoveKeys {
    const KEYS: &[&str] = &["remove"];
    const SHARED: &[&str] = &["returns"];
    const TARGETS: Targets = Targets::DEFINITIONS.union(Targets::CALL);

    fn into_action(self, targets: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        if self.remove && self.returns.is_some() && !targets.contains(Targets::CALL) {
            return Err(Mistake::new(
                "returns",
                "with `remove`, `returns` needs a `call` target, because only a removed call has a result to replace",
            ));
        }
        let has_definitions = targets.intersects(Targets::DEFINITIONS);
        Ok(self.remove.then(|| Box::new(Remove { returns: self.returns, has_definitions }) as _))
    }
}

struct Remove {
    returns: Option<Literal>,
    has_definitions: bool,
}

impl Action for Remove {
    fn name(&self) -> &'static str {
        "remove"
    }

    /// Removal wins over every other action.
    fn is_first(&self) -> bool {
        true
    }

    fn reshaping(&self) -> Option<Reshaping<'_>> {
        self.has_definitions.then_some(Reshaping::Removal)
    }

    fn shape(shaping: &mut Shaping<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        for selection in selections {
            for matched in selection.matches {
                if let Match::Lambda(lambda) = matched {
                    let reason = "it cannot be removed, because a lambda here implements the method";
                    shaping.refuse(Definition::Method(lambda.method), selection.rule, reason);
                }
            }
        }
        let Removed { class, fields, methods } = Removed::of(shaping.subject, selections)?;
        class.into_iter().for_each(|rule| shaping.remove(Definition::Class, rule));
        fields.into_iter().for_each(|(field, rule)| shaping.remove(Definition::Field(field), rule));
        methods.into_iter().for_each(|(method, rule)| shaping.remove(Definition::Method(method), rule));
        Ok(())
    }

    /// Two rules' calls may share argument code, so they go together.
    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        calls::remove(plan, selections);
        // The bodies of the lambdas that were only arguments are private, and so are no part of the shape.
        let methods = plan.removals.methods.iter().map(|&method| (method, plan.rule)).collect();
        let mut removed = Removed { methods, ..Removed::default() };
        let remover = |method, offset| plan.removals.code.contains(&(method, offset)).then_some(plan.rule);
        removed.add_lambda_bodies(plan.subject, remover)?;
        plan.removals.methods.extend(removed.methods.into_keys());
        plan.has_dropped_text = true;
        plan.each_rule(selections, |plan, _, _| {
            plan.use_up();
            Ok(())
        });
        Ok(())
    }
}
