//! Giving a joint another result: the rule's `returns`, or what a hook returns.

use super::bind::Bound;
use super::joint::Joint;
use super::suspending::{UNIT, declared_result};
use super::visible::check_visible;
use crate::classfile::{FieldType, Kind, MemberRef, op};
use crate::code::Snippet;
use crate::jvm::{Primitive, widens};
use crate::weave::ClassPlan;
use crate::weave::editing::convert::wrap;
use crate::weave::keys::literal::Literal;
use crate::{Error, Result};

/// The code that returns `returns` from the joint's method.
pub fn early_return(plan: &mut ClassPlan<'_>, joint: &Joint<'_>, returns: Option<&Literal>) -> Result<Snippet> {
    let declared = declared_result(plan, joint)?;
    let mut snippet = Snippet::default();
    let mut code = snippet.coder(&mut plan.edit.pool);
    if declared == UNIT {
        let unit = MemberRef { owner: b"kotlin/Unit", name: b"INSTANCE", descriptor: UNIT, is_interface: false };
        code.with_member(op::GETSTATIC, unit);
    } else if joint.result.kind() != Kind::Void {
        let declared = FieldType::parse(&declared)?;
        let returns = returns.ok_or_else(|| {
            Error::refused(format!("its result is of type {declared}, so the rule needs `returns` to stand in for it"))
        })?;
        // A suspend function boxes a primitive result, which its callers take to be never null.
        match Primitive::in_box(declared).filter(|_| *returns == Literal::Zero && joint.suspend.is_some()) {
            Some(primitive) => wrap(code.zero(primitive.value().kind()), primitive),
            None => returns.push(&mut code, declared).map_err(|error| Error::refused(format!("`returns`: {error}")))?,
        }
    }
    code.return_value(joint.result.kind());
    Ok(snippet)
}

/// The hook's result may also be a supertype of the method's, which is then checked as the method returns.
pub fn check_result(plan: &ClassPlan<'_>, hook: &Bound<'_>, wanted: FieldType<'_>) -> Result<()> {
    let (program, given) = (plan.program, hook.result());
    let boxes_into = |value, holder| Primitive::of(value).is_some_and(|value| value.box_fits(holder));
    let fits = wanted.kind() == Kind::Void
        || given == FieldType::OBJECT
        || boxes_into(wanted, given)
        || boxes_into(given, wanted)
        || widens(program, given, wanted)?
        || wanted.kind() == Kind::Reference && widens(program, wanted, given)?;
    if !fits {
        return Err(Error::refused(format!("{} returns {given}, where {wanted} is needed", hook.describe())));
    }
    if given == wanted { Ok(()) } else { check_visible(plan, wanted) }
}
