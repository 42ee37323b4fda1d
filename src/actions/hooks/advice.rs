//! `before`, `after`, `thrown` and `finally`: hooks that run beside the code.

use schemars::JsonSchema;
use serde::Deserialize;

use super::bind::{Bound, Found};
use super::hook::{Argument, Hook};
use super::joint::Joint;
use super::matches::each_joint;
use super::operand::{Completion, Extras, Operand, Places, new_local};
use super::suspending::{declared_result, make_resumable};
use crate::Result;
use crate::classfile::{FieldType, Kind};
use crate::code::{Coder, Local};
use crate::edit::Advice;
use crate::jvm::known;
use crate::select::{Match, Targets};
use crate::weave::keys::{Keys, Mistake};
use crate::weave::probes::future::is_future;
use crate::weave::probes::resumable::make_async;
use crate::weave::{Action, Callee, CalleeRole, ClassPlan, Severity};

#[derive(Deserialize, JsonSchema)]
pub struct AdviceKeys {
    /// A static method to call before the selected code, as in "app.Tx::begin(this, arg0)". Its return value can be
    /// passed to `after`, `thrown` and `finally` as `token`.
    before: Option<Hook>,
    /// A static method to call on a normal return, as in "app.Tx::commit(token, result)".
    after: Option<Hook>,
    /// A static method to call when the selected code throws, as in "app.Tx::rollback(token, thrown)". The exception is
    /// then rethrown.
    thrown: Option<Hook>,
    /// A static method to call last, whether the selected code returns or throws, and even if `after` or `thrown`
    /// throws.
    finally: Option<Hook>,
    /// If the method returns a CompletableFuture, run `after`, `thrown` and `finally` when the future completes instead
    /// of when the method returns.
    #[serde(default, rename = "async")]
    is_async: bool,
    /// The other fields as text.
    #[serde(skip)]
    settings: String,
}

impl Keys for AdviceKeys {
    const KEYS: &[&str] = &["before", "after", "thrown", "finally"];
    const SHARED: &[&str] = &["async"];
    const TARGETS: Targets = super::TARGETS;

    fn into_action(mut self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let outcomes = [None, Some(Argument::Result), Some(Argument::Thrown), Some(Argument::Thrown)];
        for ((key, hook), outcome) in Self::KEYS.iter().zip(self.by_key()).zip(outcomes) {
            let token = (outcome.is_some() && self.before.is_some()).then_some(Argument::Token);
            let special = Vec::from_iter(outcome.into_iter().chain(token));
            hook.iter().try_for_each(|hook| hook.check(key, &special))?;
        }
        if self.is_async && self.by_key()[1..].iter().all(Option::is_none) {
            return Err(Mistake::new("async", "`async` needs `after`, `thrown` or `finally` in the same rule"));
        }
        self.settings = format!("{:?} {}", self.by_key().map(|hook| hook.map(Hook::to_string)), self.is_async);
        Ok(Some(Box::new(self)))
    }
}

impl AdviceKeys {
    /// In the order of the keys.
    fn by_key(&self) -> [Option<&Hook>; 4] {
        [&self.before, &self.after, &self.thrown, &self.finally].map(Option::as_ref)
    }
}

impl Action for AdviceKeys {
    fn name(&self) -> &'static str {
        Self::KEYS[self.by_key().iter().position(Option::is_some).unwrap_or_default()]
    }

    fn inserts_code(&self) -> bool {
        true
    }

    fn callees(&self) -> Vec<Callee<'_>> {
        let roles = [CalleeRole::Beside, CalleeRole::Beside, CalleeRole::Sometimes, CalleeRole::Beside];
        self.by_key().into_iter().zip(roles).filter_map(|(hook, role)| Some(hook?.callee(role))).collect()
    }

    fn advise(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        let found = self.by_key().map(|hook| Found::report(plan, hook?));
        if found.iter().flatten().count() == self.by_key().iter().flatten().count() {
            each_joint(plan, matches, ("hooks", &self.settings), |plan, joint| {
                if self.is_async && is_future(joint.result, plan.subject.lookup)? {
                    weave(plan, &joint.of_future_value(), &found)
                } else {
                    weave(plan, joint, &found)
                }
            });
        }
        Ok(())
    }
}

fn weave(plan: &mut ClassPlan<'_>, joint: &Joint<'_>, hooks: &[Option<Found<'_>>; 4]) -> Result<()> {
    let [before, after, thrown, finally] = hooks.each_ref().map(Option::as_ref);
    let before = before.map(|hook| hook.bind(plan, joint, Extras::default())).transpose()?;
    let token = before.as_ref().map(Bound::result).filter(|token| token.kind() != Kind::Void);

    let wants_result = after.is_some_and(|after| after.hook.arguments.contains(&Argument::Result));
    let declared =
        (wants_result && joint.result.kind() != Kind::Void).then(|| declared_result(plan, joint)).transpose()?;
    let declared = declared.as_deref().map_or(Ok(FieldType::OBJECT), FieldType::parse)?;
    let on_return = Extras { outcome: Some(Completion { held: joint.result, declared }), token };
    let on_throw = || Extras { outcome: Some(Completion::of(known("Ljava/lang/Throwable;"))), token };
    let after = after.map(|hook| hook.bind(plan, joint, on_return)).transpose()?;
    if let Some(after) = after.as_ref().filter(|after| !joint.is_async && returns_result(after, declared)) {
        let reason = "this hook takes the result and returns a value of the same type, but the value that an `after` \
            hook returns is ignored; to replace the result, use `map-result` instead";
        plan.note(Severity::Warning, after.describe(), reason);
    }
    let thrown = thrown.map(|hook| hook.bind(plan, joint, on_throw())).transpose()?;
    let finally = finally.map(|hook| hook.bind(plan, joint, on_throw())).transpose()?;

    let token = token.filter(|_| [&after, &thrown, &finally].into_iter().flatten().any(Bound::takes_token));
    let inner =
        HookLayer { start: Start::Hook(before.as_ref()), token, after: after.as_ref(), thrown: thrown.as_ref() };
    let Some(finally) = &finally else { return inner.weave(plan, joint, joint.key).map(drop) };
    // A layer of its own lets `finally` run even when `after` or `thrown` throws.
    let outer = HookLayer { after: Some(finally), thrown: Some(finally), ..inner };
    let held = outer.weave(plan, joint, &format!("{} finally", joint.key))?;
    if after.is_some() || thrown.is_some() {
        HookLayer { start: Start::Token(held), ..inner }.weave(plan, joint, joint.key)?;
    }
    Ok(())
}

/// Whether the hook looks as if it was written to replace a result of the type `declared`.
fn returns_result(hook: &Bound<'_>, declared: FieldType<'_>) -> bool {
    hook.operands.iter().zip(hook.method_type.parameters()).any(|(operand, parameter)| {
        matches!(operand, Operand::Outcome(result) if result.held.kind() != Kind::Void)
            && [parameter, declared].contains(&hook.result())
    })
}

/// The hooks of one layer of advice.
#[derive(Clone, Copy)]
struct HookLayer<'l> {
    start: Start<'l>,
    /// The type of the token, if any hook takes it.
    token: Option<FieldType<'l>>,
    after: Option<&'l Bound<'l>>,
    thrown: Option<&'l Bound<'l>>,
}

#[derive(Clone, Copy)]
enum Start<'l> {
    Hook(Option<&'l Bound<'l>>),
    /// An outer layer has run `before`, and keeps the token here.
    Token(Option<Local>),
}

impl HookLayer<'_> {
    /// Returns the local that holds the token.
    fn weave(self, plan: &mut ClassPlan<'_>, joint: &Joint<'_>, key: &str) -> Result<Option<Local>> {
        let (code, pool) = plan.code(joint.method)?;
        let mut advice = code.advise(pool);
        let places = self.begin(&mut advice, joint)?;
        if let Some(after) = self.after {
            // As `after`, a `finally` hook has no outcome: its `thrown` is null.
            let is_finally = self.thrown.is_some_and(|thrown| std::ptr::eq(thrown, after));
            let kind = if is_finally { Kind::Void } else { joint.result.kind() };
            let result = (after.takes_outcome() && kind != Kind::Void).then(|| advice.scratch(kind));
            exit(&mut advice.on_return(), after, &places, result)?;
        }
        if let Some(thrown) = self.thrown {
            let exception = thrown.takes_outcome().then(|| advice.scratch(Kind::Reference));
            exit(&mut advice.on_throw(), thrown, &places, exception)?;
        }
        if joint.is_async {
            make_async(plan, joint.method)?;
        }
        make_resumable(plan, joint, key)?;
        Ok(places.token)
    }

    fn begin(self, advice: &mut Advice<'_, '_>, joint: &Joint<'_>) -> Result<Places> {
        let late_before = match self.start {
            Start::Hook(before) if joint.is_constructor() => before,
            _ => None,
        };
        let slots = [late_before, self.after, self.thrown].into_iter().flatten().flat_map(Bound::slots);
        let mut places = Places::keeping(advice, joint, slots);
        places.token = self.token.map(|declared| new_local(advice, declared));
        let mut code = advice.begin();
        match (self.start, places.token) {
            (Start::Hook(Some(before)), None) => before.run(&mut code, &places)?,
            (Start::Hook(Some(before)), Some(token)) => {
                before.call(&mut code, &places)?;
                code.store(token);
            }
            (Start::Token(Some(outer)), Some(token)) => _ = code.load(outer).store(token),
            _ => {}
        }
        Ok(places)
    }
}

/// Runs a hook with the result or the exception on the stack, which it gets a copy of in `outcome`.
fn exit(code: &mut Coder<'_, '_>, hook: &Bound<'_>, places: &Places, outcome: Option<Local>) -> Result<()> {
    let Some(outcome) = outcome else { return hook.run(code, places) };
    hook.run(code.duplicate(outcome.kind).store(outcome), &places.with_outcome(outcome))
}
