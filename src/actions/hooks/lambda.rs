//! The joint of a lambda or method reference: its body where that will do, and otherwise an adapter.

use super::joint::{Joint, Joints};
use crate::Result;
use crate::classfile::{Flags, MethodType};
use crate::source::Lambda;
use crate::weave::ClassPlan;
use crate::weave::editing::adapter::{LambdaSite, adapter_of, is_removed};
use crate::weave::editing::synthetic::signature;
use crate::weave::probes::composed::Composed;
use crate::weave::probes::outline::can_move_out_of;

pub fn hook_lambda<'a>(plan: &mut ClassPlan<'a>, lambda: &Lambda, joints: &mut Joints<'_, 'a>) -> Result<()> {
    if is_removed(plan, lambda) || !can_move_out_of(plan, lambda.method)? {
        return Ok(());
    }
    let shape = LambdaSite::of(plan.class, lambda)?;
    let method = match own_body(plan, lambda, &shape)? {
        Some(body) => body,
        None => adapter_of(plan, lambda)?,
    };
    let is_static = plan.edit.methods[method].access.has(Flags::STATIC);
    let (_, descriptor) = signature(plan, method)?;
    let count = MethodType::parse(shape.instantiated)?.parameters().count();
    let caller = plan.subject.host(lambda.method)?;
    let composed = lambda.body.map(|body| Composed::of_method(plan.subject, body)).transpose()?.unwrap_or_default();
    let mut joint = Joint::passing_on((method, is_static, &descriptor), count, shape.target, caller)?;
    joint.set_composed(&composed);
    joints.visit(plan, joint)
}

/// The lambda's body, if it has the interface's types and no lambda of another interface shares it.
fn own_body(plan: &ClassPlan<'_>, lambda: &Lambda, shape: &LambdaSite<'_>) -> Result<Option<usize>> {
    let (body, wanted) = (MethodType::parse(shape.target.descriptor)?, MethodType::parse(shape.instantiated)?);
    let captured = body.parameters().count().saturating_sub(wanted.parameters().count());
    let has_its_types = body.result() == wanted.result() && body.parameters().skip(captured).eq(wanted.parameters());
    let interface = |lambda: &Lambda| lambda.interface_method(&plan.class.pool).ok();
    let mut sharers = plan.subject.lambdas()?.iter().filter(|other| other.body == lambda.body);
    Ok(lambda.body.filter(|_| has_its_types && sharers.all(|other| interface(other) == interface(lambda))))
}
