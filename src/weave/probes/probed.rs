//! The methods that a probe goes into: those that a rule matches, and those behind its lambdas and method references.

use super::declared::SourceSignature;
use super::outline::outline_of;
use crate::classfile::{Attributes, Member};
use crate::select::{Match, Site, SiteForm};
use crate::source::{Lambda, MethodRole, describe_method, made};
use crate::weave::ClassPlan;
use crate::weave::editing::adapter::{LambdaSite, adapter_of, is_removed, is_serializable};
use crate::weave::editing::synthetic::signature;
use crate::{Error, Result};

/// Calls `weave` with the position of the code of each match. What it fails at is reported by name.
pub fn each_probed<'a>(
    plan: &mut ClassPlan<'a>,
    matches: &[Match],
    mut weave: impl FnMut(&mut ClassPlan<'a>, usize, &SourceSignature<'_>) -> Result<()>,
) {
    let mut weave_body =
        |plan: &mut ClassPlan<'a>, method| weave(plan, method, &SourceSignature::of(plan.subject, method)?);
    plan.each_body(matches, &mut weave_body);
    let lambdas = matches.iter().filter_map(|it| if let Match::Lambda(lambda) = it { Some(lambda) } else { None });
    let bodies = Vec::from_iter(lambdas.clone().filter_map(|it| compiled_body(plan, it)).map(Match::Method));
    plan.each_body(&bodies, &mut weave_body);
    for lambda in Vec::from_iter(lambdas.filter(|lambda| compiled_body(plan, lambda).is_none())) {
        if let Err(error) = probe_reference(plan, lambda, &mut weave) {
            plan.fail(plan.describe_method(lambda.method), &error);
        }
    }
    for site in matches.iter().filter_map(|it| if let Match::Site(site) = it { Some(site) } else { None }) {
        if let Err(error) = probe_call(plan, site, &mut weave) {
            plan.fail(plan.describe_method(site.method), &error);
        }
    }
}

/// The call moves into a method of its own, which goes by the name of the method that is called.
fn probe_call<'a>(
    plan: &mut ClassPlan<'a>,
    site: &Site,
    weave: &mut impl FnMut(&mut ClassPlan<'a>, usize, &SourceSignature<'_>) -> Result<()>,
) -> Result<()> {
    let callee = site.member(&plan.class.pool)?;
    if !matches!(site.form, SiteForm::Instruction) {
        let is_at_site = |lambda: &&Lambda| (lambda.method, lambda.offset) == (site.method, site.offset);
        if let Some(reference) = plan.subject.lambdas()?.iter().find(is_at_site)
            && is_serializable(plan.class, reference)?
        {
            check_reference(plan, reference)?;
        }
    }
    let Some(outline) = outline_of(plan, site, callee)? else { return Ok(()) };
    let (_, descriptor) = signature(plan, outline)?;
    let (access, name_index, descriptor_index) =
        (plan.edit.methods[outline].access, plan.edit.methods[outline].name, plan.edit.methods[outline].descriptor);
    let attributes = Attributes::default();
    let member =
        Member { access, name: callee.name, descriptor: &descriptor, name_index, descriptor_index, attributes };
    weave(plan, outline, &SourceSignature::of_call(plan.subject, &member, site)?)
}

/// The body of a lambda, even behind an adapter from an earlier run; `None` for a method reference.
fn compiled_body(plan: &ClassPlan<'_>, lambda: &Lambda) -> Option<usize> {
    let Some(target) = adapted(plan.class.methods[lambda.body?].name) else { return lambda.body };
    let body = plan.class.methods.iter().position(|method| method.name == target)?;
    (plan.subject.role(body) == MethodRole::Lambda).then_some(body)
}

/// The name of the method that the adapter with this name calls.
fn adapted(name: &[u8]) -> Option<&[u8]> {
    made::purpose(name)?.splitn(2, |&byte| byte == b'$').nth(1)
}

/// A reference to `save` goes by the name `reference$save`, so that it is not counted as the method itself.
fn probe_reference<'a>(
    plan: &mut ClassPlan<'a>,
    lambda: &Lambda,
    weave: &mut impl FnMut(&mut ClassPlan<'a>, usize, &SourceSignature<'_>) -> Result<()>,
) -> Result<()> {
    if is_removed(plan, lambda) {
        return Ok(());
    }
    let adapter = match lambda.body {
        Some(earlier) => earlier,
        None => check_reference(plan, lambda).and_then(|()| adapter_of(plan, lambda))?,
    };
    let (name, descriptor) = signature(plan, adapter)?;
    let name = &[b"reference$", adapted(&name).unwrap_or_default()].concat();
    let (access, descriptor_index) = (plan.edit.methods[adapter].access, plan.edit.methods[adapter].descriptor);
    let (name_index, attributes) = (plan.edit.pool.add_utf8(name), Attributes::default());
    let member = Member { access, name, descriptor: &descriptor, name_index, descriptor_index, attributes };
    weave(plan, adapter, &SourceSignature::added(plan.class, &member, lambda)?)
}

/// A probe only observes, so it stays away where an adapter could be noticed.
fn check_reference(plan: &ClassPlan<'_>, lambda: &Lambda) -> Result<()> {
    let obstacle = if is_serializable(plan.class, lambda)? {
        "the reference is serialisable, and its serialised form would change"
    } else if plan.subject.is_inline(lambda.method) {
        "it is in a Kotlin inline function"
    } else if plan.is_replaced(lambda.method, lambda.offset) {
        "another rule replaces it"
    } else {
        return Ok(());
    };
    let target = LambdaSite::of(plan.class, lambda)?.target;
    let target = describe_method(target.owner, target.name, target.descriptor);
    Err(Error::refused(format!("its method reference to {target} is not logged or timed: {obstacle}")))
}
