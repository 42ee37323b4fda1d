//! The questions that are asked of a patch's fields and of its methods alike.

use super::super::Addition;
use super::super::patch::Patch;
use super::{Placed, Role};
use crate::classfile::{Constants, Flags, Index, Member, MethodType, mutf8};
use crate::edit::{ClassEdit, MemberEdit};
use crate::error::did_you_mean;
use crate::jvm::{NameAndType, OBJECT, Resolved, resolve};
use crate::source::{Subject, describe_method, made};
use crate::{Error, Result};

pub struct Judge<'j, 'a> {
    pub target: &'j Subject<'j>,
    /// The target with the patches so far.
    pub edit: &'j ClassEdit<'a>,
    pub patch: &'j Patch<'j>,
    /// The patch's own class.
    pub subject: &'j Subject<'j>,
    pub adds: &'j [Addition],
    /// The target, as a selector.
    pub shown: String,
}

impl Judge<'_, '_> {
    /// What the target would inherit, from its own supertypes or the patch's interfaces.
    pub fn inherited(&self, placed: &Placed, is_method: bool) -> Result<Resolved> {
        let member = NameAndType { name: &placed.name, descriptor: &placed.descriptor };
        let (target, mut result) = (self.target.class, Resolved::Absent);
        let added = self.patch.class.interface_names().filter(|_| is_method);
        for parent in [target.super_name.unwrap_or(OBJECT)].into_iter().chain(target.interface_names()).chain(added) {
            match resolve(self.target.lookup, parent, member)? {
                // An interface's static methods are its own.
                Resolved::Found(found)
                    if is_method && found.owner.is_interface() && found.access.has(Flags::STATIC) => {}
                Resolved::Found(found) => return Ok(Resolved::Found(found)),
                Resolved::Unknown(missing) => result = Resolved::Unknown(missing),
                Resolved::Absent => {}
            }
        }
        Ok(result)
    }

    pub fn check_static(&self, member: &Member<'_>, access: Flags) -> Result<()> {
        if member.is_static() == access.has(Flags::STATIC) {
            return Ok(());
        }
        let (here, there) = if member.is_static() { ("static", "is not") } else { ("not static", "is") };
        Err(Error::refused(format!("it is {here} in the patch, but in {} it {there}", self.shown)))
    }

    pub fn is_listed(&self, member: &Member<'_>, placed: &Placed) -> bool {
        self.adds.iter().any(|addition| addition.names(member, placed))
    }

    /// A helper whose name is taken, as `lambda$run$0` often is, gets another.
    pub fn choose_name(&self, placed: &mut Placed) {
        let is_method = placed.descriptor.starts_with(b"(");
        let is_taken = |name: &[u8]| match is_method {
            true => self.position(&self.edit.methods, name, &placed.descriptor).is_some(),
            false => self.edit.fields.iter().any(|field| self.edit.pool.utf8(field.name).is_ok_and(|it| it == name)),
        };
        if let Role::Original(position) = placed.role {
            placed.name = made::method_name(self.target.class.methods[position].name, &placed.descriptor, b"original");
        }
        while placed.role == Role::Added && is_taken(&placed.name) {
            placed.name.extend([b"$", self.patch.simple_name()].concat());
        }
    }

    pub fn position(&self, members: &[MemberEdit<'_>], name: &[u8], descriptor: &[u8]) -> Option<usize> {
        let has = |index: Index, text: &[u8]| self.edit.pool.utf8(index).is_ok_and(|it| it == text);
        members.iter().position(|member| has(member.name, name) && has(member.descriptor, descriptor))
    }
}

/// What the target has in place of a member that it lacks, as the end of a message.
pub fn help(name: &[u8], members: &[Member<'_>]) -> String {
    let namesakes = members.iter().filter(|member| member.name == name).filter_map(|member| {
        let result = MethodType::parse(member.descriptor).ok()?.result();
        let shown = describe_method(b"", name, member.descriptor);
        Some(format!("`{}:{result}`", shown.split_once("::")?.1))
    });
    let namesakes = Vec::from_iter(namesakes);
    if !namesakes.is_empty() {
        return format!("; it has {}", namesakes.join(" and "));
    }
    let names = Vec::from_iter(members.iter().map(|member| mutf8::text(member.name)));
    did_you_mean(&mutf8::text(name), names.iter().map(|name| &**name)).map(|it| format!("; {it}")).unwrap_or_default()
}
