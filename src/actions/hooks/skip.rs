//! `skip-if`: return at once when a hook says so.

use schemars::JsonSchema;
use serde::Deserialize;

use super::bind::Found;
use super::composable::refuse_composable;
use super::hook::Hook;
use super::joint::Joint;
use super::matches::each_joint;
use super::operand::{Extras, Places};
use super::returns::early_return;
use super::suspending::make_resumable;
use crate::classfile::op;
use crate::select::{Match, Targets};
use crate::weave::keys::literal::Literal;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, Callee, CalleeRole, ClassPlan};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct SkipKeys {
    /// Skip the selected code when this static method returns true, as in "app.Gate::isClosed(arg0)". `returns` gives
    /// the result in that case.
    skip_if: Hook,
    returns: Option<Literal>,
}

impl Keys for SkipKeys {
    const KEYS: &[&str] = &["skip-if"];
    const SHARED: &[&str] = &["returns"];
    const TARGETS: Targets = super::TARGETS;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        self.skip_if.check("skip-if", &[])?;
        Ok(Some(Box::new(self)))
    }
}

impl Action for SkipKeys {
    fn name(&self) -> &'static str {
        "skip-if"
    }

    fn inserts_code(&self) -> bool {
        true
    }

    fn callees(&self) -> Vec<Callee<'_>> {
        vec![self.skip_if.callee(CalleeRole::Instead)]
    }

    fn advise(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        let Some(hook) = Found::report(plan, &self.skip_if) else { return Ok(()) };
        let settings = format!("{} {:?}", self.skip_if, self.returns);
        each_joint(plan, matches, (self.name(), &settings), |plan, joint| self.weave(plan, joint, &hook));
        Ok(())
    }
}

impl SkipKeys {
    fn weave(&self, plan: &mut ClassPlan<'_>, joint: &Joint<'_>, hook: &Found<'_>) -> Result<()> {
        refuse_composable(joint, "skip-if", "let the next composable take over its remembered state")?;
        let hook = hook.bind(plan, joint, Extras::default())?;
        if hook.result().bytes() != b"Z" {
            return Err(Error::refused(format!("{} must return boolean, not {}", hook.describe(), hook.result())));
        }
        let leave = early_return(plan, joint, self.returns.as_ref())?;
        let (code, pool) = plan.code(joint.method)?;
        let mut advice = code.advise(pool);
        let places = Places::keeping(&mut advice, joint, hook.slots().filter(|_| joint.is_constructor()));
        let mut code = advice.begin();
        let go_on = code.new_label();
        hook.call(&mut code, &places)?;
        code.jump(op::IFEQ, go_on).snippet(&leave).place(go_on);
        make_resumable(plan, joint, joint.key)
    }
}
