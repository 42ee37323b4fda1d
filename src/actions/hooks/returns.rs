//! Giving a joint another result: the rule's `returns`, or what a hook returns.

use super::bind::Bound;
use super::joint::Joint;
use super::suspending::source_result;
use super::visible::check_visible;
use crate::classfile::{FieldType, Kind};
use crate::code::Snippet;
use crate::jvm::{Primitive, widens};
use crate::weave::ClassPlan;
use crate::weave::keys::literal::Literal;
use crate::weave::probes::stand_in::{needs_no_value, push_result};
use crate::{Error, Result};

/// The code that returns `returns` from the joint's method.
pub fn early_return(plan: &mut ClassPlan<'_>, joint: &Joint<'_>, returns: Option<&Literal>) -> Result<Snippet> {
    let declared = source_result(plan, joint)?;
    let returns = returns.or(needs_no_value(&declared).then_some(Literal::ANY));
    let Some(returns) = returns else {
        let declared = FieldType::parse(&declared.descriptor)?;
        return Err(Error::refused(format!(
            "its result is of type {declared}, so add `returns` to the rule to say which value to use when the code is \
             skipped or throws"
        )));
    };
    let mut snippet = Snippet::default();
    let mut code = snippet.coder(&mut plan.edit.pool);
    push_result(&mut code, returns, &declared).map_err(|error| Error::refused(format!("`returns`: {error}")))?;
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
