//! Whether one use of a class or member links (JVMS 5.4.3, and the linking exceptions of 6.5).

use super::{Classes, Declaration, Header, Permission, Resolved, Use, can_use_class, can_use_member, resolve};
use crate::Result;
use crate::classfile::{ClassView, Flags, Member, MemberRef, Version, op};

/// How a use fares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Sound,
    /// It links if its receiver is of the user's own class, which only the verifier can tell.
    NeedsReceiver,
    Broken(LinkError),
    /// It depends on the class with this internal name, which cannot be found.
    Unknown(Box<[u8]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    HiddenClass,
    AbstractClass,
    NoSuchMember,
    /// The reference says class where the owner is an interface, or the other way round.
    WrongKind,
    Inaccessible,
    StaticMismatch,
    FinalField,
    /// A `super` call comes to an abstract method. Compilers write that in bridges which nothing calls.
    AbstractMethod,
    /// An old class assigns its own final field outside the initialiser. That links, but compiled code may not see it.
    LateFinalField,
    /// A method handle is to a protected member of another package. Its type narrows, and a lambda made from it fails
    /// on some JVMs.
    ProtectedHandle,
    /// A method handle is to a member that a hidden class declares, which a lambda made from it cannot call.
    HiddenHandle,
}

impl LinkError {
    /// Whether every JVM throws for it, and no compiler writes it.
    pub fn is_certain(self) -> bool {
        !matches!(self, Self::AbstractMethod | Self::LateFinalField | Self::ProtectedHandle | Self::HiddenHandle)
    }
}

/// A method, as a user of other things.
#[derive(Clone, Copy)]
pub struct User<'u> {
    pub class: &'u ClassView<'u>,
    pub method: &'u Member<'u>,
}

/// How `used` fares in the code of `user`, and the member that it leads to.
pub fn link(classes: &dyn Classes, user: User<'_>, used: Use<'_>) -> Result<(Link, Option<Declaration>)> {
    match used {
        Use::Class { name, is_instantiated } => Ok((link_class(classes, user, name, is_instantiated)?, None)),
        // An array's `clone` is public, and its other methods are the public ones of `Object`.
        Use::Member { member, .. } if member.owner.starts_with(b"[") => Ok((Link::Sound, None)),
        Use::Member { member, opcode, is_handle } => match resolve(classes, member.owner, member.into())? {
            Resolved::Absent => Ok((Link::Broken(LinkError::NoSuchMember), None)),
            Resolved::Unknown(missing) => Ok((Link::Unknown(missing), None)),
            Resolved::Found(found) => {
                let usage = MemberUse { user, member, opcode, is_handle, found: &found };
                Ok((usage.link(classes)?, Some(found)))
            }
        },
    }
}

fn link_class(classes: &dyn Classes, user: User<'_>, name: &[u8], is_instantiated: bool) -> Result<Link> {
    Ok(match classes.header(name)? {
        None => Link::Unknown(name.into()),
        Some(header) if !can_use_class(classes, user.class.name, &header)? => Link::Broken(LinkError::HiddenClass),
        Some(header) if is_instantiated && header.access.has(Flags::ABSTRACT | Flags::INTERFACE) => {
            Link::Broken(LinkError::AbstractClass)
        }
        Some(_) => Link::Sound,
    })
}

struct MemberUse<'u> {
    user: User<'u>,
    member: MemberRef<'u>,
    opcode: u8,
    is_handle: bool,
    found: &'u Declaration,
}

impl MemberUse<'_> {
    fn link(&self, classes: &dyn Classes) -> Result<Link> {
        let (user, access) = (self.user.class.name, self.found.access);
        let is_static_use = matches!(self.opcode, op::GETSTATIC | op::PUTSTATIC | op::INVOKESTATIC);
        let is_constructor = self.member.name == b"<init>";
        let permission = can_use_member(classes, user, self.member.owner, self.found)?;
        Ok(Link::Broken(match permission {
            _ if self.names_wrong_kind(classes)? => LinkError::WrongKind,
            Permission::Denied => LinkError::Inaccessible,
            Permission::OnOwnObjects if self.is_handle && is_constructor => LinkError::Inaccessible,
            _ if is_static_use != access.has(Flags::STATIC) => LinkError::StaticMismatch,
            _ if self.opcode == op::INVOKESPECIAL && access.has(Flags::ABSTRACT) => LinkError::AbstractMethod,
            _ if let Some(error) = self.check_assignment() => error,
            Permission::Unknown(missing) => return Ok(Link::Unknown(missing)),
            Permission::Inherited | Permission::OnOwnObjects if self.is_handle => LinkError::ProtectedHandle,
            Permission::OnOwnObjects if self.opcode != op::INVOKESPECIAL || is_constructor => {
                return Ok(Link::NeedsReceiver);
            }
            _ if self.is_handle && !can_use_class(classes, user, &self.found.owner)? => LinkError::HiddenHandle,
            _ => return Ok(Link::Sound),
        }))
    }

    fn names_wrong_kind(&self, classes: &dyn Classes) -> Result<bool> {
        let is_wrong = |named: &Header| named.is_interface() != self.member.is_interface;
        Ok(if !self.member.descriptor.starts_with(b"(") {
            false
        } else if *self.found.owner.name == *self.member.owner {
            is_wrong(&self.found.owner)
        } else {
            classes.header(self.member.owner)?.is_some_and(|named| is_wrong(&named))
        })
    }

    /// Only its own class's initialiser may assign a final field.
    fn check_assignment(&self) -> Option<LinkError> {
        let User { class, method } = self.user;
        let is_initializer = match self.opcode {
            op::PUTSTATIC => method.is_static_initializer(),
            op::PUTFIELD => method.is_constructor(),
            _ => return None,
        };
        if !self.found.access.has(Flags::FINAL) {
            None
        } else if self.is_handle || *class.name != *self.found.owner.name {
            Some(LinkError::FinalField)
        } else if is_initializer {
            None
        } else if class.version < Version::JAVA_9 {
            Some(LinkError::LateFinalField)
        } else {
            Some(LinkError::FinalField)
        }
    }
}
