//! The link check: whatever linked before the rules must link after them, and mean the same.
//!
//! Each class checks itself as it is written, so the uses that rules add, redirect or remove count as they then are.
//! Every question goes to the JVM's rules twice, for the classes as they came and for the [`Program`], and only a
//! difference is an error. `cause` then finds the rule behind it.
//!
//! `removed` looks for the names of removed classes, `uses` at the code, `extension` at the supertypes, and `overriding`
//! and `dispatch` at inherited methods. The users that no instruction shows are in `lambdas`, `jdk_calls`,
//! `by_name` and `entry_points`.
//!
//! To all these a patched class is the class as it came. `patch_code` and `patch_members` compare it with the unpatched one.

mod by_name;
mod cause;
mod dispatch;
mod entry_points;
mod extension;
mod jdk_calls;
mod lambdas;
mod overriding;
mod patch_code;
mod patch_members;
mod removed;
mod uses;

pub use entry_points::EntryPoint;

use super::reach::Exposure;
use super::{ClassPlan, Note, Program, Severity, Shape};
use crate::Result;
use crate::classfile::{ClassView, Flags};
use crate::jvm::Overlay;
use crate::source::Subject;

/// The check of one class.
struct LinkCheck<'c> {
    program: &'c Program<'c>,
    /// The class as it came.
    original: &'c Subject<'c>,
    shape: &'c Shape,
    /// The class as it is written, but for its new names.
    class: &'c ClassView<'c>,
    before: Overlay<'c>,
    after: Overlay<'c>,
    errors: Vec<Note>,
}

/// The errors for what would break in `class`, which is what the rules make of `original`.
pub(super) fn check(
    program: &Program<'_>,
    original: &Subject<'_>,
    shape: &Shape,
    class: &ClassView<'_>,
    exposure: Exposure,
) -> Result<Vec<Note>> {
    let (before, after) = (Overlay::new(program.before, original.class), Overlay::new(program, class));
    let mut check = LinkCheck { program, original, shape, class, before, after, errors: Vec::new() };
    let is_reshaped = !shape.is_unchanged();
    if (exposure.names || is_reshaped) && program.rules.reshaping.removes_any() {
        check.removed_classes()?;
    }
    if class.access.has(Flags::MODULE) {
        check.module()?;
        return Ok(check.errors);
    }
    if exposure.uses || exposure.inheritance || is_reshaped {
        check.supertypes()?;
    }
    if exposure.uses || is_reshaped {
        check.uses()?;
        check.annotation_elements()?;
        if program.rules.reshaping.removes_any() {
            check.dynamic_uses()?;
        }
    }
    if exposure.inheritance || is_reshaped {
        check.inherited_methods()?;
        check.serialization_constructor()?;
        check.inherited_serialization_methods()?;
        check.lambdas_with_markers()?;
    }
    if is_reshaped {
        check.members_that_the_jdk_calls()?;
        check.users_can_be_found();
    }
    if program.rules.patching.has_mixins() && check.errors.is_empty() {
        program.before.with_patches(None, |unpatched| {
            check.patch_code(unpatched)?;
            if exposure.inheritance { check.patch_members(unpatched) } else { Ok(()) }
        })?;
    }
    Ok(check.errors)
}

/// Checks the class of `plan`, which had `exposure` as it came. After an error it may be half done, and is not checked.
pub(super) fn check_written(plan: &mut ClassPlan<'_>, written: &ClassView<'_>, exposure: Exposure) -> Result<()> {
    if plan.tally.notes.iter().any(|note| note.severity == Severity::Error) {
        return Ok(());
    }
    let is_rewritten = !std::ptr::eq(written.bytes, plan.class.bytes);
    let exposure = if is_rewritten { plan.rules.reach.exposure(plan.program, written)? } else { exposure };
    plan.tally.notes.extend(check(plan.program, plan.subject, plan.shape, written, exposure)?);
    Ok(())
}

impl LinkCheck<'_> {
    fn refuse(&mut self, target: String, rule: impl Into<Option<usize>>, reason: impl Into<String>) {
        self.errors.push(Note { severity: Severity::Error, target, rule: rule.into(), reason: reason.into() });
    }
}
