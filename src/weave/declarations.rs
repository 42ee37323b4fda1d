//! Gives a class the flags and members of its shape, and mends its tables of other classes to fit theirs.

use super::reach::Exposure;
use super::{ClassPlan, MemberChange, Severity};
use crate::Result;
use crate::classfile::tables::{self, InnerClass};
use crate::classfile::{Constants, Flags, Index, Put};
use crate::source::{Definition, made};

/// The actions that add supertypes write those themselves, with the code and the signature that go with them.
pub(super) fn apply(plan: &mut ClassPlan<'_>, exposure: Exposure) -> Result<()> {
    let shape = plan.shape;
    if let Some(flags) = shape.flags {
        plan.edit.access = flags.new;
        if flags.unseals {
            plan.edit.attributes.remove(&plan.edit.pool, "PermittedSubclasses");
        }
    }
    shape.members().iter().for_each(|change| apply_to_member(plan, change));
    if exposure.names || !shape.is_unchanged() {
        mend_inner_classes(plan)?;
        mend_nest_members(plan)?;
        super::kotlin_metadata::follow_shape(plan)?;
    }
    Ok(())
}

fn apply_to_member(plan: &mut ClassPlan<'_>, change: &MemberChange) {
    plan.has_dropped_text |= change.new.is_none();
    match (change.definition, change.new) {
        (Definition::Field(field), None) => _ = plan.removals.fields.insert(field),
        (Definition::Method(method), None) => _ = plan.removals.methods.insert(method),
        (Definition::Field(field), Some(new)) => {
            plan.edit.fields[field].access = new;
            let is_constant = plan.class.fields[field].attributes.named(&plan.class.pool, "ConstantValue").is_some();
            if is_constant && change.old.without(new).has(Flags::FINAL) {
                let reason = "this field is a compile-time constant, so code that is already compiled keeps its old \
                    value even if the field is assigned";
                plan.tally.note(Severity::Warning, plan.describe_field(field), Some(change.rule), reason);
            }
        }
        (Definition::Method(method), Some(new)) => {
            plan.edit.methods[method].access = new;
            if new.only(Flags::SYNCHRONIZED) != change.old.only(Flags::SYNCHRONIZED) {
                set_lock_of_moved_code(plan, change, new.only(Flags::SYNCHRONIZED));
            }
        }
        (Definition::Class, _) => {}
    }
}

/// Code that an earlier run's `around` has moved out of a method is synchronized exactly if that method is.
fn set_lock_of_moved_code(plan: &mut ClassPlan<'_>, change: &MemberChange, lock: Flags) {
    for method in &mut plan.edit.methods {
        if plan.edit.pool.utf8(method.name).is_ok_and(|name| made::is_body_of(name, &change.name, &change.descriptor)) {
            method.access = method.access.without(Flags::SYNCHRONIZED).with(lock);
        }
    }
}

/// Every class that mentions a nested class has a copy of its flags, and compilers believe whichever they read first.
/// Reflection loads the classes that this table lists, so those that are removed leave it.
fn mend_inner_classes(plan: &mut ClassPlan<'_>) -> Result<()> {
    let old = tables::rows(plan.class.attribute("InnerClasses"), InnerClass::read)?;
    let mut rows = Vec::new();
    for row in &old {
        let name = plan.class.pool.class_name(row.class)?;
        let other = if name == plan.class.name { None } else { plan.program.shape(name)? };
        let shape = if name == plan.class.name { Some(plan.shape) } else { other.as_deref() };
        if shape.is_none_or(|shape| shape.removed_by.is_none()) {
            let access = shape.and_then(|shape| shape.flags).map_or(row.access, |flags| flags.in_source);
            rows.push(InnerClass { access, ..*row });
        }
    }
    if rows != old {
        plan.has_dropped_text |= rows.len() < old.len();
        plan.edit.attributes.set(&mut plan.edit.pool, "InnerClasses", InnerClass::write_all(&rows)?);
    }
    Ok(())
}

fn mend_nest_members(plan: &mut ClassPlan<'_>) -> Result<()> {
    let old = tables::rows(plan.class.attribute("NestMembers"), Index::read)?;
    let mut kept = Vec::new();
    for &member in &old {
        if plan.program.remover(plan.class.pool.class_name(member)?)?.is_none() {
            kept.push(member);
        }
    }
    if kept.len() < old.len() {
        let mut data = Vec::new();
        data.put_count(kept.len(), "nest members")?;
        kept.iter().for_each(|member| data.put_u16(member.0));
        plan.edit.attributes.set(&mut plan.edit.pool, "NestMembers", data);
        plan.has_dropped_text = true;
    }
    Ok(())
}
