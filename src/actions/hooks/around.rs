//! `around`: the hook runs in place of the code, which moves to a private method for `call.proceed()` to reach.

use schemars::JsonSchema;
use serde::Deserialize;

use super::bind::Found;
use super::composable::refuse_composable;
use super::hook::{Argument, Hook};
use super::joint::Joint;
use super::matches::each_joint;
use super::operand::{Completion, Places};
use super::proceed::{Moved, Proceeds};
use super::returns::check_result;
use super::suspending::proceeds_last;
use crate::classfile::{ClassView, Constants, Flags, Instruction, Kind, MethodType};
use crate::code::{Coder, Local, Snippet};
use crate::jvm::{known, tells_caller};
use crate::select::{Match, Targets};
use crate::source::made;
use crate::weave::editing::convert::{self};
use crate::weave::editing::synthetic::{add_method, free_name, load_all, signature};
use crate::weave::editing::use_site::describe_member;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::probes::coverage::move_coverage;
use crate::weave::{Action, Callee, CalleeRole, ClassPlan};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
pub struct AroundKeys {
    /// A static method to run instead of the selected code, as in "app.Cache::get(call)". It can run the original code
    /// with `call.proceed()`.
    around: Hook,
}

impl Keys for AroundKeys {
    const KEYS: &[&str] = &["around"];
    const TARGETS: Targets = super::TARGETS;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let hook = self.around.or_passing(Argument::Call);
        hook.check("around", &[Argument::Call])?;
        Ok(Some(Box::new(Around(hook))))
    }
}

struct Around(Hook);

impl Action for Around {
    fn name(&self) -> &'static str {
        "around"
    }

    fn inserts_code(&self) -> bool {
        true
    }

    fn callees(&self) -> Vec<Callee<'_>> {
        vec![self.0.callee(CalleeRole::Instead)]
    }

    fn advise(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        let Some(hook) = Found::report(plan, &self.0) else { return Ok(()) };
        let mut proceeds = Proceeds::default();
        each_joint(plan, matches, (self.name(), &self.0.to_string()), |plan, joint| {
            weave(plan, joint, &hook, &mut proceeds)
        });
        proceeds.finish(plan)
    }
}

fn weave(plan: &mut ClassPlan<'_>, joint: &Joint<'_>, hook: &Found<'_>, proceeds: &mut Proceeds) -> Result<()> {
    if joint.caller.is_none() && joint.member.name.starts_with(b"<") {
        return Err(Error::refused(
            "`around` cannot be used on a constructor or static initialiser, because it moves the code to another \
             method, where final fields cannot be assigned; use `before` and `after`, or select only methods with \
             `::*`",
        ));
    }
    refuse_composable(joint, "around", "hide from Compose whether it runs, and with which arguments")?;
    check_frames_may_be_added(plan.class, joint.method)?;
    let hook = hook.bind(plan, joint, Completion::of(known("Ldev/classweave/runtime/Call;")).alone())?;
    check_result(plan, &hook, joint.result)?;
    let suspend = joint.suspend.filter(|suspend| suspend.can_suspend());
    if suspend.is_some() && !proceeds_last(plan.lookup, &hook)? {
        return Err(Error::refused(format!(
            "this function may suspend, and `call.proceed()` then returns before there is a result; {} must return \
             Object and use `proceed` only as `return call.proceed(…)`, outside any `try`. To run code when the \
             function really ends, use `after` or `thrown`; to leave suspend functions out, add `!suspend` to the \
             selector",
            hook.describe()
        )));
    }

    let (home, moved) = add_home(plan, joint.method)?;
    let call = plan.body(joint.method)?.0.new_slots(1);
    let call = Local { slot: call, kind: Kind::Reference };
    let mut first = Snippet::default();
    if hook.takes_outcome() {
        proceeds.add(plan, joint, moved.clone(), &mut first)?;
        first.coder(&mut plan.edit.pool).store(call);
    }
    let mut code = first.coder(&mut plan.edit.pool);
    hook.call(&mut code, &Places::default().with_outcome(call))?;
    convert::cast(&mut code, hook.result(), joint.result);

    let (class, mut stub) = (plan.class, Snippet::default());
    let mut code = stub.coder(&mut plan.edit.pool);
    let method_type = MethodType::parse(&moved.descriptor)?;
    let resumed = |code: &mut Coder<'_, '_>| {
        load_all(code, method_type, moved.is_static);
        moved.invoke(code, class);
    };
    match suspend {
        Some(suspend) => suspend.on_entry(&mut code, |code| _ = code.snippet(&first), resumed),
        None => _ = code.snippet(&first),
    }
    code.return_value(joint.result.kind());
    plan.move_code(joint.method, home, &stub)
}

/// Moved code is called by `proceed`, and no longer by the method's caller.
fn check_frames_may_be_added(class: &ClassView<'_>, method: usize) -> Result<()> {
    let Some(code) = class.methods.get(method).map(|method| class.code(method)).transpose()?.flatten() else {
        return Ok(());
    };
    for decoded in code.instructions() {
        if let (_, Instruction::Invoke(_, called)) = decoded?
            && let called = class.pool.member(called)?
            && tells_caller(called)
        {
            return Err(Error::refused(format!(
                "this method calls {} to find its caller, and under `around` it would find its own class instead; use \
                 `before` and `after`, which do not change the caller",
                describe_member(called)
            )));
        }
    }
    Ok(())
}

/// Adds the method that the code moves to. It stays synchronized, so it has its lock wherever `proceed` is called.
fn add_home(plan: &mut ClassPlan<'_>, method: usize) -> Result<(usize, Moved)> {
    let kept = plan.edit.methods[method].access.only(Flags::STATIC | Flags::SYNCHRONIZED | Flags::STRICT);
    let (name, (_, descriptor)) = (free_name(plan, method, made::BODY)?, signature(plan, method)?);
    let home = add_method(plan, kept | Flags::PRIVATE, &name, &descriptor)?;
    move_coverage(plan, method, home)?;
    Ok((home, Moved { name, descriptor, is_static: kept.has(Flags::STATIC) }))
}
