//! `map-result`: what the hook returns becomes the result.

use schemars::JsonSchema;
use serde::Deserialize;

use super::bind::Found;
use super::hook::{Argument, Hook};
use super::joint::Joint;
use super::matches::each_joint;
use super::operand::{Completion, Places};
use super::returns::check_result;
use super::suspending::{declared_result, make_resumable};
use crate::classfile::{FieldType, Kind};
use crate::select::{Match, Targets};
use crate::source::kotlin::UNIT;
use crate::weave::editing::convert;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, Callee, CalleeRole, ClassPlan};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct MapResultKeys {
    /// A static method to call on a normal return, whose return value replaces the result, as in
    /// "app.Names::loud(result)".
    map_result: Hook,
}

impl Keys for MapResultKeys {
    const KEYS: &[&str] = &["map-result"];
    const TARGETS: Targets = super::TARGETS;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let hook = self.map_result.or_passing(Argument::Result);
        hook.check("map-result", &[Argument::Result])?;
        Ok(Some(Box::new(MapResult(hook))))
    }
}

struct MapResult(Hook);

impl Action for MapResult {
    fn name(&self) -> &'static str {
        "map-result"
    }

    fn inserts_code(&self) -> bool {
        true
    }

    fn callees(&self) -> Vec<Callee<'_>> {
        vec![self.0.callee(CalleeRole::Beside)]
    }

    fn advise(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        let Some(hook) = Found::report(plan, &self.0) else { return Ok(()) };
        each_joint(plan, matches, (self.name(), &self.0.to_string()), |plan, joint| weave(plan, joint, &hook));
        Ok(())
    }
}

fn weave(plan: &mut ClassPlan<'_>, joint: &Joint<'_>, hook: &Found<'_>) -> Result<()> {
    let declared = declared_result(plan, joint)?;
    if joint.result.kind() == Kind::Void || declared == UNIT {
        return Err(Error::refused(
            "this method returns nothing, so `map-result` has no result to replace; to run a hook when it returns, use \
             `after`",
        ));
    }
    let declared = FieldType::parse(&declared)?;
    let hook = hook.bind(plan, joint, Completion { held: joint.result, declared }.alone())?;
    check_result(plan, &hook, declared)?;

    let (code, pool) = plan.code(joint.method)?;
    let mut advice = code.advise(pool);
    let places = Places::keeping(&mut advice, joint, hook.slots());
    let result = advice.scratch(joint.result.kind());
    let mut code = advice.on_return();
    hook.call(code.store(result), &places.with_outcome(result))?;
    convert::cast(&mut code, hook.result(), declared);
    make_resumable(plan, joint, joint.key)
}
