//! `redirect`: sends a use site to a static method, or a `new` to a subclass or a factory.

mod construction;
mod destination;
mod overriding;
mod own_uses;
mod replacement;
mod superclass;

use schemars::JsonSchema;
use serde::Deserialize;

use construction::Constructions;
use destination::Substitute;
use replacement::Replacement;

use crate::classfile::{Flags, Index, MethodType, handle, op};
use crate::code::Snippet;
use crate::jvm::resolve;
use crate::select::{Match, Site, SiteForm, SiteKind, Targets};
use crate::weave::editing::handles::{HandleUse, add_stand_in};
use crate::weave::editing::synthetic::load_all;
use crate::weave::editing::use_site::{Replacements, describe_site, refuse, replace, sites};
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, Callee, CalleeRole, ClassPlan, Reshaping, Selection, Severity, Shaping};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
pub struct RedirectKeys {
    /// The static method to call instead, such as "app.Pools::fixed". A class name alone means its method of the same
    /// name or, for `new`, a subclass to create. The method gets the original object, if any, and then the original
    /// arguments. Add "(.., caller)" or "(.., site)" to also pass the name of the calling method or of the used member.
    #[schemars(with = "String")]
    redirect: Substitute,
}

impl Keys for RedirectKeys {
    const KEYS: &[&str] = &["redirect"];
    const TARGETS: Targets = Targets::USE_SITES;

    fn into_action(self, targets: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let is_to_subclass = targets.contains(Targets::NEW) && self.redirect.method.is_none();
        Ok(Some(Box::new(Redirect { to: self.redirect, is_to_subclass })))
    }
}

struct Redirect {
    to: Substitute,
    is_to_subclass: bool,
}

impl Action for Redirect {
    fn name(&self) -> &'static str {
        "redirect"
    }

    fn callees(&self) -> Vec<Callee<'_>> {
        let method = self.to.method.as_deref().map(Into::into);
        vec![Callee { class: &self.to.class, method, role: CalleeRole::Instead }]
    }

    fn reshaping(&self) -> Option<Reshaping<'_>> {
        self.is_to_subclass.then_some(Reshaping::Superclass(&self.to.class))
    }

    fn shape(shaping: &mut Shaping<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        for selection in selections.iter().filter(|selection| selection.action.is_to_subclass) {
            superclass::shape(shaping, selection.rule, &selection.action.to, selection.matches)?;
        }
        Ok(())
    }

    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        plan.each_rule(selections, |plan, redirect, matches| redirect.redirect(plan, matches));
        Ok(())
    }
}

impl Redirect {
    fn redirect(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        let mut chosen = Vec::new();
        for site in sites(matches) {
            match self.takes(plan, site) {
                Ok(is_taken) => chosen.extend(is_taken.then_some(site)),
                Err(error) => refuse(plan, site, &error),
            }
        }
        if !chosen.is_empty() {
            plan.use_up();
            plan.has_dropped_text = true;
        }
        let (super_calls, others): (Vec<_>, Vec<_>) =
            chosen.into_iter().partition(|site| site.form == SiteForm::SuperConstructor);
        if !super_calls.is_empty() {
            superclass::redirect(plan, &self.to, &super_calls)?;
        }
        for sites in others.chunk_by(|first, second| first.method == second.method) {
            if let Err(error) = self.redirect_in_method(plan, sites) {
                plan.fail(plan.describe_method(sites[0].method), &error);
            }
        }
        Ok(())
    }

    fn takes(&self, plan: &mut ClassPlan<'_>, site: &Site) -> Result<bool> {
        let Some((severity, why)) = self.reason_to_leave(plan, site)? else { return plan.claim_site(site) };
        let reason = format!("{} is not redirected: {why}", describe_site(plan.class, site));
        plan.pass_over(severity, plan.describe_method(site.method), reason);
        Ok(false)
    }

    fn reason_to_leave(&self, plan: &ClassPlan<'_>, site: &Site) -> Result<Option<(Severity, &'static str)>> {
        if own_uses::contains(plan.subject, &self.to, site)? {
            return Ok(Some((
                Severity::LeftOut,
                "it is in the replacement's own code, which would otherwise call itself",
            )));
        }
        if site.form == SiteForm::SuperConstructor && self.to.method.is_some() {
            return Ok(Some((
                Severity::Skipped,
                "a `super(...)` call can be redirected to a subclass, but not to a factory method",
            )));
        }
        let member = site.member(&plan.class.pool)?;
        if site.reference_kind != handle::INVOKE_SPECIAL
            || resolve(plan.lookup, member.owner, member.into())?
                .found()
                .is_some_and(|found| found.access.has(Flags::PRIVATE | Flags::FINAL))
        {
            return Ok(None);
        }
        // In an override, it continues a call that had its own site.
        let is_expected = plan.rules.rules[plan.rule].is_from_pack()
            || overriding::is_in_override(plan.subject, site.method, member.into())?;
        let severity = if is_expected { Severity::LeftOut } else { Severity::Error };
        Ok(Some((
            severity,
            "it is a `super` call, and the replacement could only make an ordinary virtual call, which may recurse \
             endlessly; to let it through, leave this method out with `except`",
        )))
    }

    fn redirect_in_method(&self, plan: &mut ClassPlan<'_>, sites: &[&Site]) -> Result<()> {
        let (method, mut replacements) = (sites[0].method, Replacements::new());
        let constructions = Constructions::around(plan, sites)?;
        for at_offset in sites.chunk_by(|first, second| first.offset == second.offset) {
            let site = at_offset[0];
            let result = match (site.form, site.kind) {
                (SiteForm::Instruction, SiteKind::New) => Replacement::find(plan, &self.to, site)
                    .and_then(|replacement| constructions.redirect(plan, site, &replacement, &mut replacements)),
                (SiteForm::Instruction, _) if constructions.writes_early(site) => Err(Error::refused(
                    "this field is written before `super(...)`, when the object cannot yet be passed to the \
                     replacement; leave the constructor out with `except`",
                )),
                (SiteForm::Instruction, _) => Replacement::find(plan, &self.to, site).map(|replacement| {
                    replacement.call(&mut replacements.entry(site.offset).or_default().coder(&mut plan.edit.pool));
                }),
                _ => self.redirect_handles(plan, at_offset).map(|new| drop(replacements.insert(site.offset, new))),
            };
            if let Err(error) = result {
                refuse(plan, site, &error);
            }
        }
        replace(plan, method, replacements)
    }

    fn redirect_handles(&self, plan: &mut ClassPlan<'_>, sites: &[&Site]) -> Result<Snippet> {
        let mut methods = Vec::new();
        for &site in sites {
            let descriptor = HandleUse::at(plan.class, site)?.descriptor(plan.class, site)?;
            methods.push((site, self.stand_in(plan, site, &descriptor)?));
        }
        HandleUse::at(plan.class, sites[0])?.repointed(plan, &methods)
    }

    /// A static method with exactly this descriptor: the replacement itself, or a new method that calls it.
    fn stand_in(&self, plan: &mut ClassPlan<'_>, site: &Site, descriptor: &[u8]) -> Result<Index> {
        let replacement = Replacement::find(plan, &self.to, site)?;
        if replacement.descriptor == descriptor && !replacement.is_constructor() {
            return Ok(plan.edit.pool.add_member(replacement.member()));
        }
        add_stand_in(plan, site, descriptor, |code| {
            if replacement.is_constructor() {
                code.with_class(op::NEW, &replacement.owner).op(op::DUP);
            }
            load_all(code, MethodType::parse(descriptor)?, true);
            replacement.call(code);
            Ok(())
        })
    }
}
