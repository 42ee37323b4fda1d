//! Hooks on a call, which go on the method that is made to hold it.

use super::joint::{Joint, Joints, Slot};
use crate::Result;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{FieldType, Flags, MemberRef, MethodType, handle};
use crate::code::Local;
use crate::select::Site;
use crate::weave::ClassPlan;
use crate::weave::editing::synthetic::signature;
use crate::weave::probes::composed::Composed;
use crate::weave::probes::outline::outline_of;

pub fn hook_call<'a>(plan: &mut ClassPlan<'a>, site: &Site, joints: &mut Joints<'_, 'a>) -> Result<()> {
    let callee = site.member(&plan.class.pool)?;
    let Some(method) = outline_of(plan, site, callee)? else { return Ok(()) };
    let is_static = plan.edit.methods[method].access.has(Flags::STATIC);
    let (_, descriptor) = signature(plan, method)?;
    let count = MethodType::parse(callee.descriptor)?.parameters().count();
    let member = MemberRef { owner: site.declaring.as_deref().unwrap_or(callee.owner), ..callee };
    let composed = Composed::of_call(plan.subject, site, &descriptor, is_static)?;
    let mut joint =
        Joint::passing_on((method, is_static, &descriptor), count, member, plan.subject.host(site.method)?)?;

    let this = descriptor_of(plan.class.name);
    let receiver = match site.reference_kind {
        handle::INVOKE_STATIC => None,
        handle::INVOKE_SPECIAL => Some(FieldType::parse(&this)?),
        _ => MethodType::parse(&descriptor)?.parameters().next(),
    };
    joint.receiver = receiver.map(|declared| Slot { local: Local::THIS, declared });
    joint.set_composed(&composed);
    joint.is_composable |= plan.subject.may_call_composable_lambda(site.method, callee);
    joints.visit(plan, joint)
}
