//! Who may use a class or member (JVMS 5.4.4), and what may override a method (JVMS 5.4.5).

use std::fmt;

use crate::Result;
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Cursor, Flags, Index, Version};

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

pub fn same_package(first: &[u8], second: &[u8]) -> bool {
    package_of(first) == package_of(second)
}

/// Whether code in `user` may name the class `class`, whose own flags are `access`.
pub fn can_use_class(user: &[u8], class: &[u8], access: Flags) -> bool {
    access.has(Flags::PUBLIC) || same_package(user, class)
}

/// The class that hosts the nest of `class`, whose members may use each other's private members.
pub fn nest_host<'a>(class: &ClassView<'a>) -> Result<&'a [u8]> {
    match class.attribute("NestHost").filter(|_| class.version >= Version::JAVA_11) {
        Some(data) => class.pool.class_name(Index::read(&mut Cursor::new(data))?),
        None => Ok(class.name),
    }
}

/// Whether a method of `subclass` overrides one of `owner` that has the same name and descriptor.
pub fn overrides(subclass: &[u8], access: Flags, owner: &[u8], inherited: Flags) -> bool {
    let is_virtual = |access: Flags| !access.has(Flags::PRIVATE | Flags::STATIC);
    is_virtual(access)
        && is_virtual(inherited)
        && (Visibility::of(inherited) > Visibility::Package || same_package(subclass, owner))
}
