//! `remove`: drops classes, members, and calls with the argument code that has no effects.

mod calls;
mod doomed;
mod effects;
mod erasure;
mod users;
mod values;

use schemars::JsonSchema;
use serde::Deserialize;

use doomed::{Doomed, Removed};

use super::editing::blank::blank_after_writing;
use super::keys::literal::Literal;
use super::{Keys, Mistake};
use crate::classfile::tables::{self, InnerClass};
use crate::classfile::{Constants, Index, Put};
use crate::select::{Match, Targets};
use crate::weave::{Action, ClassPlan, Stage, Sweep};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
pub struct RemoveKeys {
    /// Drop the class or member, or the call together with the argument code that has no effects.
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
            return Err(Mistake::new("returns", "only a removed `call` has a result to replace"));
        }
        let has_definitions = targets.intersects(Targets::DEFINITIONS);
        Ok(self.remove.then(|| Box::new(Remove { returns: self.returns, has_definitions }) as _))
    }
}

struct Remove {
    returns: Option<Literal>,
    has_definitions: bool,
}

static SWEEP: Sweep = Sweep { name: "remove", run: sweep };

impl Action for Remove {
    fn name(&self) -> &'static str {
        "remove"
    }

    /// Two rules' calls may share argument code, so the first rule that matches in a class does the work of all.
    fn apply(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        for matched in matches {
            if let Match::Lambda(lambda) = matched {
                let cause = Error::refused("a lambda here implements the method, and cannot do without it");
                plan.fail(plan.describe_method(lambda.method), &cause);
            }
        }
        plan.use_up(matches.len());
        let selections = plan.rules.select::<Self>(plan.subject, plan.class)?;
        if selections.first().is_none_or(|first| first.rule != plan.rule) {
            return Ok(());
        }
        let mut doomed = Doomed::of(plan.subject, &selections)?;
        plan.removals.class = doomed.class.is_some();
        plan.removals.fields.extend(doomed.fields.keys());
        plan.removals.methods.extend(doomed.methods.keys());
        calls::remove(plan, &selections);
        doomed.add_lambda_bodies(plan.subject, |method, at| {
            plan.removals.code.contains(&(method, at)).then_some(plan.rule)
        })?;
        plan.removals.methods.extend(doomed.methods.keys());
        blank_after_writing(plan);
        Ok(())
    }

    fn sweep(&self) -> Option<&'static Sweep> {
        self.has_definitions.then_some(&SWEEP)
    }

    fn removes(&self) -> bool {
        true
    }
}

fn sweep(plan: &mut ClassPlan<'_>) -> Result<()> {
    let removed = Removed::new(plan.rules, plan.lookup);
    plan.removals.class |= plan.class.name.contains(&b'$') && removed.class(plan.class.name)?.is_some();
    forget_nested_classes(plan, &removed)?;
    plan.after_writing(Stage::Check, users::check);
    Ok(())
}

/// Reflection loads the classes that these two tables list.
fn forget_nested_classes(plan: &mut ClassPlan<'_>, removed: &Removed<'_>) -> Result<()> {
    let edit = &mut plan.edit;
    let table = |name| edit.attributes.get(&edit.pool, name).map(|data| &**data);
    let mut inner = tables::rows(table("InnerClasses"), InnerClass::read)?;
    let mut nest = tables::rows(table("NestMembers"), Index::read)?;
    let mut gone = Vec::new();
    for class in inner.iter().map(|row| row.class).chain(nest.iter().copied()) {
        gone.extend(removed.class(edit.pool.class_name(class)?)?.map(|_| class));
    }
    if inner.extract_if(.., |row| gone.contains(&row.class)).count() > 0 {
        edit.attributes.set(&mut edit.pool, "InnerClasses", InnerClass::write_all(&inner)?);
    }
    if nest.extract_if(.., |member| gone.contains(member)).count() > 0 {
        let mut data = Vec::new();
        data.put_count(nest.len(), "nest members")?;
        nest.iter().for_each(|member| data.put_u16(member.0));
        edit.attributes.set(&mut edit.pool, "NestMembers", data);
    }
    if !gone.is_empty() {
        blank_after_writing(plan);
    }
    Ok(())
}
