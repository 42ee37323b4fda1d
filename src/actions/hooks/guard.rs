//! `guard`: catch an exception, report it and carry on.

use schemars::JsonSchema;
use serde::Deserialize;

use super::bind::Found;
use super::composable::refuse_composable;
use super::hook::{Argument, Hook};
use super::joint::Joint;
use super::matches::each_joint;
use super::operand::{Completion, Places};
use super::returns::early_return;
use super::suspending::make_resumable;
use super::visible::check_visible;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{FieldType, Kind, mutf8, op};
use crate::jvm::{Lookup, known, widens};
use crate::select::{Match, Targets};
use crate::weave::keys::class_name::ClassName;
use crate::weave::keys::literal::Literal;
use crate::weave::keys::{Keys, Mistake, OneOrMany, Toggle};
use crate::weave::{Action, Callee, CalleeRole, ClassPlan};
use crate::{Error, ErrorKind, Result};

/// What Kotlin cancels a coroutine with.
const CANCELLATION: &[u8] = b"java/util/concurrent/CancellationException";

#[derive(Deserialize, JsonSchema)]
pub struct GuardKeys {
    /// Catch exceptions that the selected code throws, and return the value of `returns` instead.
    guard: Toggle<GuardOptions>,
    returns: Option<Literal>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct GuardOptions {
    /// The exception classes to catch. The default is java.lang.Exception.
    catch: Option<OneOrMany<ClassName>>,
    /// A static method to call when an exception is caught, as in "app.Crashes::report(thrown, site)".
    report: Option<Hook>,
}

impl Keys for GuardKeys {
    const KEYS: &[&str] = &["guard"];
    const SHARED: &[&str] = &["returns"];
    const TARGETS: Targets = super::TARGETS;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let Some(GuardOptions { catch, report }) = self.guard.0 else { return Ok(None) };
        if catch.as_ref().is_some_and(|classes| classes.0.is_empty()) {
            return Err(Mistake::new("guard", "`catch` is empty; leave it out to catch java.lang.Exception"));
        }
        let report = report.map(|hook| hook.or_passing(Argument::Thrown));
        report.iter().try_for_each(|hook| hook.check("guard", &[Argument::Thrown]))?;
        Ok(Some(Box::new(Guard { catch: catch.unwrap_or_default().0, report, returns: self.returns })))
    }
}

struct Guard {
    catch: Vec<ClassName>,
    report: Option<Hook>,
    returns: Option<Literal>,
}

impl Action for Guard {
    fn name(&self) -> &'static str {
        "guard"
    }

    fn inserts_code(&self) -> bool {
        true
    }

    fn callees(&self) -> Vec<Callee<'_>> {
        self.report.iter().map(|hook| hook.callee(CalleeRole::Sometimes)).collect()
    }

    fn advise(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        let mut caught = Vec::from_iter(self.catch.is_empty().then(|| b"Ljava/lang/Exception;".to_vec()));
        for name in &self.catch {
            match exception(plan.lookup, name) {
                Ok(descriptor) => caught.push(descriptor),
                Err(error) => plan.fail(name.to_string(), &error),
            }
        }
        let report = self.report.as_ref().and_then(|hook| Found::report(plan, hook));
        let settings = format!("{:?} {:?} {:?}", self.catch, self.report.as_ref().map(Hook::to_string), self.returns);
        each_joint(plan, matches, (self.name(), &settings), |plan, joint| {
            self.weave(plan, joint, &caught, report.as_ref())
        });
        Ok(())
    }
}

/// The descriptor of the exception class with this name, which may lack its `java.lang.`.
fn exception(lookup: &Lookup<'_>, name: &ClassName) -> Result<Vec<u8>> {
    let header = match name.find(lookup)? {
        None => lookup.header(&mutf8::encode(&format!("java/lang/{name}")))?,
        found => found,
    };
    let header = header.ok_or_else(|| {
        Error::new(ErrorKind::MissingClass, "the class to catch is not among the inputs or on the class path")
    })?;
    let descriptor = descriptor_of(&header.name);
    if !widens(lookup, FieldType::parse(&descriptor)?, known("Ljava/lang/Throwable;"))? {
        return Err(Error::refused("the class to catch is not a java.lang.Throwable"));
    }
    Ok(descriptor)
}

impl Guard {
    fn weave(
        &self,
        plan: &mut ClassPlan<'_>,
        joint: &Joint<'_>,
        caught: &[Vec<u8>],
        report: Option<&Found<'_>>,
    ) -> Result<()> {
        refuse_composable(
            joint,
            "guard",
            "leave Compose's groups unclosed when it catches an exception, as a `try` around a composable call would",
        )?;
        let mut handlers = Vec::new();
        for descriptor in caught {
            let class = FieldType::parse(descriptor)?;
            check_visible(plan, class)?;
            let report = report.map(|hook| hook.bind(plan, joint, Completion::of(class).alone())).transpose()?;
            handlers.push((class.class_name().unwrap_or_default(), report));
        }
        let leave = early_return(plan, joint, self.returns.as_ref())?;
        let (code, pool) = plan.code(joint.method)?;
        let mut advice = code.advise(pool);
        let slots = handlers.iter().flat_map(|(_, report)| report).flat_map(|report| report.slots());
        let places = Places::keeping(&mut advice, joint, slots);
        let thrown = advice.scratch(Kind::Reference);
        // A coroutine that swallowed its cancellation would run on. Only a rule that names that exception catches it.
        handlers.sort_by_key(|(class, _)| !class.ends_with(b"CancellationException"));
        let mut passes_cancellation = joint.suspend.is_none();
        for (class, report) in &handlers {
            if !class.ends_with(b"CancellationException") && !std::mem::replace(&mut passes_cancellation, true) {
                advice.catch(CANCELLATION).op(op::ATHROW);
            }
            let mut code = advice.catch(class);
            code.store(thrown);
            report.iter().try_for_each(|report| report.run(&mut code, &places.with_outcome(thrown)))?;
            code.snippet(&leave);
        }
        make_resumable(plan, joint, joint.key)
    }
}
