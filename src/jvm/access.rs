//! Who may use a class or member (JVMS 5.4.4).

use std::fmt;

use super::{Classes, Declaration, Header, Truth, is_subtype};
use crate::Result;
use crate::classfile::Flags;

/// From the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Private,
    Package,
    Protected,
    Public,
}

impl Visibility {
    pub const ALL: [Self; 4] = [Self::Private, Self::Package, Self::Protected, Self::Public];

    pub fn of(access: Flags) -> Self {
        Self::ALL.into_iter().rfind(|visibility| access.has(visibility.flag())).unwrap_or(Self::Package)
    }

    pub fn flag(self) -> Flags {
        match self {
            Self::Private => Flags::PRIVATE,
            Self::Package => Flags::NONE,
            Self::Protected => Flags::PROTECTED,
            Self::Public => Flags::PUBLIC,
        }
    }

    /// The word that selectors and `access` have for it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Package => "package",
            Self::Protected => "protected",
            Self::Public => "public",
        }
    }
}

impl fmt::Display for Visibility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Package { "package-private" } else { self.word() })
    }
}

/// Whether code in the class `user` may name `class`.
pub fn can_use_class(classes: &dyn Classes, user: &[u8], class: &Header) -> Result<bool> {
    Ok(class.access.has(Flags::PUBLIC) || classes.same_package(user, &class.name)?)
}

/// Whether a class may use a member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Permission {
    Granted,
    /// It is a protected member of a superclass in another package.
    Inherited,
    /// As `Inherited`, and only on objects of the user's own class, which the verifier checks (JVMS 4.10.1.8).
    OnOwnObjects,
    Denied,
    /// It depends on the class with this internal name, which cannot be found.
    Unknown(Box<[u8]>),
}

/// Whether code in the class `user` may use `member` through a reference that names the class `named`.
pub fn can_use_member(classes: &dyn Classes, user: &[u8], named: &[u8], member: &Declaration) -> Result<Permission> {
    let owner = &*member.owner.name;
    let is_granted = match Visibility::of(member.access) {
        Visibility::Public => true,
        _ if user == owner => true,
        Visibility::Private => nest_host(classes, user)? == nest_host(classes, owner)?,
        _ if classes.same_package(user, owner)? => true,
        Visibility::Package => false,
        Visibility::Protected => return can_use_protected(classes, user, named, member),
    };
    Ok(if is_granted { Permission::Granted } else { Permission::Denied })
}

fn can_use_protected(classes: &dyn Classes, user: &[u8], named: &[u8], member: &Declaration) -> Result<Permission> {
    match is_subtype(classes, user, &member.owner.name)? {
        Truth::No => return Ok(Permission::Denied),
        Truth::Unknown(missing) => return Ok(Permission::Unknown(missing)),
        Truth::Yes if member.access.has(Flags::STATIC) => return Ok(Permission::Inherited),
        Truth::Yes => {}
    }
    Ok(match (is_subtype(classes, named, user)?, is_subtype(classes, user, named)?) {
        (Truth::Yes, _) => Permission::Inherited,
        (_, Truth::Yes) => Permission::OnOwnObjects,
        (Truth::Unknown(missing), _) | (_, Truth::Unknown(missing)) => Permission::Unknown(missing),
        (Truth::No, Truth::No) => Permission::Denied,
    })
}

/// The host of the nest whose classes may use each other's private members. A nest does not reach across packages.
fn nest_host(classes: &dyn Classes, class: &[u8]) -> Result<Box<[u8]>> {
    match classes.header(class)?.and_then(|header| header.nest_host.clone()) {
        Some(host) if classes.same_package(class, &host)? => Ok(host),
        _ => Ok(class.into()),
    }
}
