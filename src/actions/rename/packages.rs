//! Checks that a class needs no package access to a class that it is parted from, and overrides what it did before.

use super::names::Names;
use crate::Result;
use crate::actions::access;
use crate::actions::editing::use_site::describe_member;
use crate::actions::jvm::uses::{Use, each_use};
use crate::actions::jvm::visibility::{Visibility, same_package};
use crate::classfile::{ClassView, Flags, MemberRef, op};
use crate::jvm::{Resolved, Truth};
use crate::select::{describe_class, describe_method};
use crate::weave::{ClassPlan, Severity};

pub fn check(plan: &mut ClassPlan<'_>, class: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    let check = Check { plan, class, names: Names::new(plan.rules, plan.lookup) };
    let mut breaks = Vec::new();
    for parent in class.super_name.into_iter().chain(class.interface_names()) {
        breaks.extend(check.class_use(parent)?.map(|it| (describe_class(class.name), it)));
    }
    each_use(class, |method, used| {
        let found = match used {
            Use::Class { name, .. } => check.class_use(name)?,
            Use::Member { member, opcode, .. } => check.member_use(member, opcode)?,
        };
        let method = &class.methods[method];
        breaks.extend(found.map(|it| (describe_method(class.name, method.name, method.descriptor), it)));
        Ok(())
    })?;
    check.overrides(&mut breaks)?;
    for (target, (rule, reason)) in breaks {
        plan.tally.note(Severity::Error, target, Some(rule), reason);
    }
    Ok(None)
}

/// The rule at fault, and what breaks.
type Break = (usize, String);

struct Check<'c, 'a> {
    plan: &'c ClassPlan<'a>,
    class: &'c ClassView<'c>,
    names: Names<'c>,
}

impl Check<'_, '_> {
    /// The rule that parts this class from `other`, or that brings the two into one package.
    fn mover(&self, other: &[u8]) -> Result<Option<usize>> {
        let own = self.class.name;
        let (new_own, new_other) = (self.names.renamed(own)?, self.names.renamed(other)?);
        let will_share =
            same_package(new_own.as_ref().map_or(own, |it| &it.name), new_other.as_ref().map_or(other, |it| &it.name));
        Ok(new_own.or(new_other).map(|renamed| renamed.rule).filter(|_| will_share != same_package(own, other)))
    }

    fn parter(&self, other: &[u8]) -> Result<Option<usize>> {
        if other != self.class.name && same_package(self.class.name, other) { self.mover(other) } else { Ok(None) }
    }

    fn class_use(&self, name: &[u8]) -> Result<Option<Break>> {
        let Some(rule) = self.parter(name)? else { return Ok(None) };
        let Some(header) = self.plan.lookup.header(name)? else { return Ok(None) };
        let is_public = access::class_flags(self.plan, &header)?.has(Flags::PUBLIC);
        Ok((!is_public).then(|| (rule, parted(&describe_class(name), Visibility::Package))))
    }

    fn member_use(&self, member: MemberRef<'_>, opcode: u8) -> Result<Option<Break>> {
        let (lookup, own) = (self.plan.lookup, self.class.name);
        let MemberRef { owner, name, descriptor, .. } = member;
        let resolved = match descriptor {
            _ if !same_package(own, owner) => return Ok(None),
            [b'(', ..] => lookup.resolve_method(owner, name, descriptor)?,
            _ => lookup.resolve_field(owner, name, descriptor)?,
        };
        let Resolved::Found { owner: declaring, access } = resolved else { return Ok(None) };
        let Some(rule) = self.parter(&declaring.name)? else { return Ok(None) };
        let access = access::member_flags(self.plan, &declaring.name, name, descriptor)?.unwrap_or(access);
        let visibility = Visibility::of(access);
        // From another package, a protected member is reached only through the subclass's own type (JVMS 4.10.1.8).
        let is_inherited = visibility == Visibility::Protected
            && lookup.is_subtype(own, &declaring.name)? == Truth::Yes
            && (access.has(Flags::STATIC)
                || opcode == op::INVOKESPECIAL
                || lookup.is_subtype(owner, own)? == Truth::Yes);
        let used = describe_member(MemberRef { owner: &declaring.name, ..member });
        Ok((visibility != Visibility::Public && !is_inherited).then(|| (rule, parted(&used, visibility))))
    }

    fn overrides(&self, breaks: &mut Vec<(String, Break)>) -> Result<()> {
        let (class, lookup) = (self.class, self.plan.lookup);
        let mut visited: Vec<Box<[u8]>> = Vec::new();
        let mut next: Option<Box<[u8]>> = class.super_name.map(Box::from);
        while let Some(parent) = next.filter(|parent| !parent.starts_with(b"java/") && !visited.contains(parent)) {
            let mover = self.mover(&parent)?;
            let members = mover.map(|_| lookup.members(&parent)).transpose()?.flatten();
            for method in members.iter().flat_map(|members| &members.methods).filter(|it| !it.name.starts_with(b"<")) {
                let (name, descriptor) = (&*method.name, &*method.descriptor);
                if let Some((rule, _)) = mover.zip(class.find_method(name, descriptor))
                    && let access = access::member_flags(self.plan, &parent, name, descriptor)?.unwrap_or(method.access)
                    && !access.has(Flags::VISIBILITY | Flags::STATIC)
                {
                    let change = if same_package(class.name, &parent) { "no longer" } else { "come to" };
                    let reason = format!("it would {change} override {}", describe_method(&parent, name, descriptor));
                    breaks.push((describe_method(class.name, name, descriptor), (rule, reason)));
                }
            }
            next = lookup.header(&parent)?.and_then(|header| header.super_name.clone());
            visited.push(parent);
        }
        Ok(())
    }
}

fn parted(used: &str, visibility: Visibility) -> String {
    format!("it uses {used}, which is {visibility} and would be in another package")
}
