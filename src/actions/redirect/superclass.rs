//! Makes a subclass of a redirected class extend the replacement instead.

use super::callee::Callee;
use super::destination::Destination;
use crate::actions::editing::use_site::{Replacements, refuse, replace};
use crate::actions::jvm::visibility::overrides;
use crate::classfile::{Constants, Flags, Instruction, MemberRef, op};
use crate::jvm::Resolved;
use crate::select::{Site, SiteForm, describe_class, describe_method, find_sites};
use crate::weave::{ClassPlan, Part};
use crate::{Error, Result};

/// Once one constructor's `super(...)` is among `matched`, all of them must follow it.
pub fn redirect(plan: &mut ClassPlan<'_>, to: &Destination, matched: &[&Site]) -> Result<()> {
    let class = plan.class;
    plan.claim(Part::Superclass)?;
    let new_super = match Callee::find(plan, to, matched[0]) {
        Ok(callee) => callee.owner,
        Err(error) => {
            refuse(plan, matched[0], &error);
            return Ok(());
        }
    };
    check_extends(plan, &new_super)?;
    plan.edit.super_class = plan.edit.pool.add_class(&new_super);
    let names_super = |member| class.pool.member(member).is_ok_and(|it| Some(it.owner) == class.super_name);
    let sites = find_sites(class, names_super)?;
    for sites in sites.chunk_by(|first, second| first.method == second.method) {
        let mut replacements = Replacements::new();
        for site in sites.iter().filter(|site| site.form == SiteForm::SuperConstructor) {
            match Callee::find(plan, to, site) {
                Ok(callee) => callee.call(&mut replacements.entry(site.offset).or_default().coder(&mut plan.edit.pool)),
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

/// Checks that the classes which come between this one and its old superclass change nothing about its own methods.
fn check_extends(plan: &ClassPlan<'_>, new_super: &[u8]) -> Result<()> {
    let (class, lookup, old_super) = (plan.class, plan.lookup, plan.class.super_name.unwrap_or_default());
    let refuse = |why: String| Err(Error::refused(format!("it cannot extend {}: {why}", describe_class(new_super))));
    for between in lookup.supertypes(new_super)?.into_iter().flatten().take_while(|it| *it.name != *old_super) {
        if between.access.has(Flags::FINAL) {
            return refuse("that is final".to_owned());
        }
        for method in lookup.members(&between.name)?.iter().flat_map(|members| &members.methods) {
            if method.name.starts_with(b"<") || !overrides(class.name, Flags::PUBLIC, &between.name, method.access) {
                continue;
            }
            let is_new =
                matches!(lookup.resolve_method(old_super, &method.name, &method.descriptor)?, Resolved::Absent);
            let own = class.find_method(&method.name, &method.descriptor);
            let problem = match method.access {
                _ if is_new && own.is_some() => "would be overridden by chance",
                access if access.has(Flags::FINAL) && !is_new => "is final",
                access if access.has(Flags::ABSTRACT) && own.is_none() => "is abstract",
                _ => continue,
            };
            return refuse(format!("{} {problem}", describe_method(&between.name, &method.name, &method.descriptor)));
        }
    }
    Ok(())
}
