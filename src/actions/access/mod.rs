//! `access`: sets and clears the flags of classes, fields and methods.
//!
//! All the work is one sweep, since several rules may bear on one member and other classes must follow suit. Each class
//! takes its own new flags, mends its `InnerClasses` rows and its calls, and checks that no change elsewhere breaks it.

mod calls;
mod change;
mod inheritance;
mod legality;
mod others;
mod planned;
mod users;
mod words;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;

pub use change::Change;
use others::Others;
use planned::{Break, MemberChange, Planned};
use words::Words;

use super::{Keys, Mistake};
use crate::Result;
use crate::classfile::tables::{self, InnerClass};
use crate::classfile::{ClassView, Constants, Flags};
use crate::jvm::Header;
use crate::select::{Item, Match, Subject, Targets, made};
use crate::weave::{Action, ClassPlan, Severity, Stage, Sweep};

#[derive(Deserialize, JsonSchema)]
pub struct AccessKeys {
    /// Flags to set, and with `!` to clear, such as "public !final". `package` is default visibility.
    #[schemars(with = "String")]
    access: Words,
}

impl Keys for AccessKeys {
    const KEYS: &[&str] = &["access"];
    const TARGETS: Targets = Targets::CLASS.union(Targets::METHOD).union(Targets::FIELD);

    fn into_action(self, targets: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        self.access.check_targets(targets).map_err(|reason| Mistake::new("access", reason))?;
        Ok(Some(Box::new(Access(Change::Words(self.access)))))
    }
}

pub struct Access(pub Change);

static SWEEP: Sweep = Sweep { name: "access", run: sweep };

impl Action for Access {
    fn name(&self) -> &'static str {
        "access"
    }

    fn apply(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        for matched in matches {
            if let Match::Lambda(lambda) = matched {
                let reason = "a lambda here implements the method, and has no flags to change";
                plan.note(Severity::LeftOut, plan.describe_method(lambda.method), reason);
            }
        }
        Ok(())
    }

    fn sweep(&self) -> Option<&'static Sweep> {
        Some(&SWEEP)
    }
}

/// The flags that another class has once the rules are applied.
pub fn class_flags(plan: &ClassPlan<'_>, class: &Header) -> Result<Flags> {
    Ok(planned_for(plan, &class.name)?.and_then(|planned| planned.class).map_or(class.access, |change| change.new))
}

/// The flags that the rules give to a member of another class, if they change them.
pub fn member_flags(plan: &ClassPlan<'_>, owner: &[u8], name: &[u8], descriptor: &[u8]) -> Result<Option<Flags>> {
    Ok(planned_for(plan, owner)?.and_then(|planned| Some(planned.member(name, descriptor)?.new)))
}

fn planned_for(plan: &ClassPlan<'_>, class: &[u8]) -> Result<Option<Planned>> {
    plan.rules
        .select_in::<Access, _>(plan.lookup, class, |class, selections| Planned::of(class, selections, plan.rules))
}

fn sweep(plan: &mut ClassPlan<'_>) -> Result<()> {
    let own = own_changes(plan)?;
    let others = Others::new(plan.rules, plan.lookup, &own);
    for (item, rule, reason) in &own.refusals {
        plan.tally.note(Severity::Error, plan.subject.describe(*item), Some(*rule), reason);
    }
    set_own_flags(plan, &own);
    set_nested_flags(plan, &others)?;
    calls::make_virtual(plan, &own)?;
    report(plan, inheritance::check(plan.subject, &own, &others)?);
    if plan.rules.with_action::<Access>().any(|(.., access)| access.0.may_restrict()) {
        plan.after_writing(Stage::Check, check_users);
    }
    Ok(())
}

fn own_changes(plan: &ClassPlan<'_>) -> Result<Rc<Planned>> {
    Planned::of(plan.class, &plan.rules.select::<Access>(plan.subject, plan.class)?, plan.rules).map(Rc::new)
}

/// It works on the written class, so that the uses which other rules add, redirect or remove count as they then are.
fn check_users(plan: &mut ClassPlan<'_>, written: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    let others = Others::new(plan.rules, plan.lookup, &own_changes(plan)?);
    report(plan, users::check(&Subject::new(written, plan.subject.input, plan.lookup), &others)?);
    Ok(None)
}

fn report(plan: &mut ClassPlan<'_>, breaks: Vec<Break>) {
    breaks.into_iter().for_each(|it| plan.tally.note(Severity::Error, it.target, Some(it.rule), it.reason));
}

fn set_own_flags(plan: &mut ClassPlan<'_>, own: &Planned) {
    if let Some(class) = &own.class {
        plan.edit.access = class.new;
        if class.unseals {
            plan.edit.attributes.remove(&plan.edit.pool, "PermittedSubclasses");
        }
    }
    for member in &own.members {
        match member.item {
            Item::Method(method) => {
                plan.edit.methods[method].access = member.new;
                set_lock_of_moved_code(plan, member);
            }
            Item::Field(field) => {
                plan.edit.fields[field].access = member.new;
                let is_constant =
                    plan.class.fields[field].attributes.named(&plan.class.pool, "ConstantValue").is_some();
                if is_constant && member.old.without(member.new).has(Flags::FINAL) {
                    let reason = "it is a compile-time constant: code that is already compiled keeps its old value";
                    plan.tally.note(Severity::Warning, plan.describe_field(field), Some(member.rule), reason);
                }
            }
            Item::Class => {}
        }
    }
}

/// Code that `around` has moved out of a method is synchronized exactly if that method is.
fn set_lock_of_moved_code(plan: &mut ClassPlan<'_>, change: &MemberChange) {
    let (pool, lock) = (&plan.edit.pool, change.new.only(Flags::SYNCHRONIZED));
    if lock == change.old.only(Flags::SYNCHRONIZED) {
        return;
    }
    for method in &mut plan.edit.methods {
        if pool.utf8(method.name).is_ok_and(|name| made::is_body_of(name, &change.name, &change.descriptor)) {
            method.access = method.access.without(Flags::SYNCHRONIZED).with(lock);
        }
    }
}

/// Every class that mentions a nested class has a copy of its flags, and compilers believe whichever they read first.
fn set_nested_flags(plan: &mut ClassPlan<'_>, others: &Others<'_>) -> Result<()> {
    let data = plan.edit.attributes.get(&plan.edit.pool, "InnerClasses");
    let old = tables::rows(data.map(|data| &**data), InnerClass::read)?;
    let mut rows = old.clone();
    for row in &mut rows {
        if let Some(planned) = others.planned(plan.edit.pool.class_name(row.class)?)? {
            row.access = planned.class.as_ref().map_or(row.access, |class| class.in_source);
        }
    }
    if rows != old {
        plan.edit.attributes.set(&mut plan.edit.pool, "InnerClasses", InnerClass::write_all(&rows)?);
    }
    Ok(())
}
