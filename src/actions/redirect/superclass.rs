//! Makes a subclass of a redirected class extend the replacement instead.

use super::destination::Substitute;
use super::own_uses;
use super::replacement::Replacement;
use crate::Result;
use crate::classfile::{Constants, Instruction, MemberRef, op};
use crate::select::{Match, Site, SiteForm, find_sites};
use crate::source::Definition;
use crate::weave::editing::use_site::{Replacements, refuse, replace, sites};
use crate::weave::{AddedSupertype, ClassPlan, Shaping};

/// The first rule that takes one of the class's `super(...)` calls decides its superclass.
pub fn shape(shaping: &mut Shaping<'_>, rule: usize, to: &Substitute, matches: &[Match]) -> Result<()> {
    for site in sites(matches).filter(|site| site.form == SiteForm::SuperConstructor) {
        if shaping.shape.superclass.is_none()
            && !shaping.is_removed(Definition::Method(site.method))
            && !own_uses::contains(shaping.subject, to, site)?
        {
            shaping.shape.superclass = shaping.find(&to.class)?.map(|name| AddedSupertype { rule, name });
        }
    }
    Ok(())
}

/// Once one constructor's `super(...)` is among `matched`, all of them must follow it.
pub fn redirect(plan: &mut ClassPlan<'_>, to: &Substitute, matched: &[&Site]) -> Result<()> {
    let class = plan.class;
    if let Some(earlier) = plan.shape.superclass.as_ref().filter(|added| added.rule != plan.rule) {
        return Err(plan.conflict(earlier.rule, "redirect"));
    }
    let new_super = match Replacement::find(plan, to, matched[0]) {
        Ok(replacement) => replacement.owner,
        Err(error) => {
            refuse(plan, matched[0], &error);
            return Ok(());
        }
    };
    plan.edit.super_class = plan.edit.pool.add_class(&new_super);
    let names_super = |member| class.pool.member(member).is_ok_and(|it| Some(it.owner) == class.super_name);
    let sites = find_sites(class, names_super)?;
    for sites in sites.chunk_by(|first, second| first.method == second.method) {
        let mut replacements = Replacements::new();
        for site in sites.iter().filter(|site| site.form == SiteForm::SuperConstructor) {
            match Replacement::find(plan, to, site) {
                Ok(replacement) => {
                    replacement.call(&mut replacements.entry(site.offset).or_default().coder(&mut plan.edit.pool))
                }
                Err(error) => refuse(plan, site, &error),
            }
        }
        replace(plan, sites[0].method, replacements)?;
    }
    repoint_super_calls(plan, &new_super)
}

/// HotSpot starts a `super.m()` at the direct superclass whichever class is named, but Android starts at that class.
fn repoint_super_calls(plan: &mut ClassPlan<'_>, new_super: &[u8]) -> Result<()> {
    let class = plan.class;
    for (position, method) in class.methods.iter().enumerate() {
        let mut replacements = Replacements::new();
        for decoded in class.code(method)?.iter().flat_map(|code| code.instructions()) {
            if let (at, Instruction::Invoke(op::INVOKESPECIAL, index)) = decoded?
                && let member = class.pool.member(index)?
                && Some(member.owner) == class.super_name
                && member.name != b"<init>"
                && !plan.is_taken(position, at.0)
            {
                let mut code = replacements.entry(at.0).or_default().coder(&mut plan.edit.pool);
                code.with_member(op::INVOKESPECIAL, MemberRef { owner: new_super, ..member });
            }
        }
        replace(plan, position, replacements)?;
    }
    Ok(())
}
