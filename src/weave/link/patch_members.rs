//! Checks a patched class, and each class below it, against the members and interfaces that the patch adds.

use std::sync::Arc;

use super::LinkCheck;
use super::cause::describe;
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::{
    Classes, Declaration, Header, Lookup, NameAndType, Resolved, Selected, Truth, declared_in, is_subtype, is_virtual,
    missing_class, overrides, resolve, select_method, supertypes,
};
use crate::source::describe_class;

/// A class that has a mixin.
struct Target<'t> {
    header: &'t Arc<Header>,
    rule: usize,
    unpatched: &'t Lookup<'t>,
}

impl LinkCheck<'_> {
    pub(super) fn patch_members(&mut self, unpatched: &Lookup<'_>) -> Result<()> {
        let (program, own) = (self.program, self.class.name);
        for header in &self.changeable_lineage(own)? {
            let fact = program.rules.patch_fact(&header.name, program.before)?;
            let Some(rule) = fact.and_then(|fact| fact.mixin_rule) else { continue };
            let target = Target { header, rule, unpatched };
            let Some((old, new)) = unpatched.members(&header.name)?.zip(self.after.members(&header.name)?) else {
                continue;
            };
            for member in new.fields.iter().chain(&new.methods).filter(|it| old.find(it.name_and_type()).is_none()) {
                let added = Declaration { owner: Arc::clone(header), access: member.access };
                if *header.name != *own && !member.name_and_type().is_initializer() {
                    self.added_above(&target, &added, member.name_and_type())?;
                }
            }
            for interface in supertypes(program.before, &header.name)?.into_iter().flatten() {
                if unpatched.is_subtype(&header.name, &interface.name)? == Truth::No {
                    self.added_interface(&target, &interface)?;
                }
            }
        }
        Ok(())
    }

    /// For a member that a patch adds to a supertype of this class.
    fn added_above(&mut self, target: &Target<'_>, added: &Declaration, member: NameAndType<'_>) -> Result<()> {
        if let Some(problem) = self.problem_with(target, added, member)? {
            self.refuse(
                describe(&target.header.name, member),
                target.rule,
                format!("the patch adds this member, and {problem}"),
            );
        }
        Ok(())
    }

    fn problem_with(
        &self,
        target: &Target<'_>,
        added: &Declaration,
        member: NameAndType<'_>,
    ) -> Result<Option<String>> {
        let (own, patched) = (self.class.name, &target.header.name);
        let is_virtual_method = member.is_method() && is_virtual(added.access);
        if is_virtual_method && matches!(select_method(&self.after, own, added, member)?, Selected::Conflict) {
            return Ok(Some(format!("{} would inherit two default methods for it", describe_class(own))));
        }
        let Resolved::Found(old) = resolve(target.unpatched, own, member)? else { return Ok(None) };
        let other = describe(&old.owner.name, member);
        if *old.owner.name != *own {
            let is_displaced = is_subtype(&self.after, patched, &old.owner.name)? == Truth::No
                && resolve(&self.after, own, member)?.found().is_some_and(|new| new.owner.name == *patched);
            return Ok(is_displaced
                .then(|| format!("in {} it would be used instead of the inherited {other}", describe_class(own))));
        }
        Ok(if !is_virtual_method || !overrides(&self.after, &old, added, member)? {
            None
        } else if added.access.has(Flags::FINAL) {
            Some(format!("makes it final, but {other} overrides it"))
        } else {
            (!self.is_shared_promise(target, member)?).then(|| format!("{other} would override it unintentionally"))
        })
    }

    /// Whether this class's method and the patch's both stand for that of one supertype.
    fn is_shared_promise(&self, target: &Target<'_>, method: NameAndType<'_>) -> Result<bool> {
        for header in supertypes(&self.after, &target.header.name)?.into_iter().flatten().skip(1) {
            if declared_in(&self.after, &header, method)?.is_some_and(|it| is_virtual(it.access))
                && target.unpatched.is_subtype(self.class.name, &header.name)? == Truth::Yes
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For an interface that a patch gives to this class or to one above it.
    fn added_interface(&mut self, target: &Target<'_>, interface: &Arc<Header>) -> Result<()> {
        let own = self.class.name;
        let is_target = *target.header.name == *own;
        for method in self.after.members(&interface.name)?.iter().flat_map(|members| &members.methods) {
            let method = method.name_and_type();
            let Some(promise) = declared_in(&self.after, interface, method)?.filter(|it| is_virtual(it.access)) else {
                continue;
            };
            let is_left_open = || -> Result<bool> {
                let had_it =
                    resolve(self.program.before, own, method)?.found().is_some_and(|it| !it.owner.is_interface())
                        || resolve(target.unpatched, own, method)?.found().is_some();
                Ok(self.class.access.has(Flags::ABSTRACT) && (!is_target || had_it))
            };
            let problem = match select_method(&self.after, own, &promise, method)? {
                Selected::Method(_) => continue,
                Selected::Abstract if is_left_open()? => continue,
                Selected::Abstract => "it has no such method".to_owned(),
                Selected::NotPublic(_) => {
                    "the class's own method is not public; make it public with an `access` rule".to_owned()
                }
                Selected::Conflict => "it would inherit two default methods for it".to_owned(),
                Selected::Unknown(missing) => missing_class(&missing, "which methods it has").to_string(),
            };
            let reason = format!("it cannot implement {}: {problem}", describe(&interface.name, method));
            self.refuse(describe_class(own), target.rule, reason);
        }
        Ok(())
    }
}
