//! Access and property flags (JVMS 4.1, 4.5, 4.6). Unknown bits are kept.

use std::ops::BitOr;

/// The flags of a class, field or method. Some bits mean different things on each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub u16);

macro_rules! flags {
    ($($name:ident = $bit:literal,)*) => {
        impl Flags {
            $(#[doc = concat!("`ACC_", stringify!($name), "`")] pub const $name: Self = Self($bit);)*
        }
    };
}

flags! {
    PUBLIC = 0x0001, PRIVATE = 0x0002, PROTECTED = 0x0004, STATIC = 0x0008, FINAL = 0x0010,
    SUPER = 0x0020, SYNCHRONIZED = 0x0020, VOLATILE = 0x0040, BRIDGE = 0x0040, TRANSIENT = 0x0080,
    VARARGS = 0x0080, NATIVE = 0x0100, INTERFACE = 0x0200, ABSTRACT = 0x0400, STRICT = 0x0800,
    SYNTHETIC = 0x1000, ANNOTATION = 0x2000, ENUM = 0x4000, MODULE = 0x8000,
}

impl Flags {
    /// No flag, which for visibility means the package.
    pub const NONE: Self = Self(0);
    /// The three visibility bits.
    pub const VISIBILITY: Self = Self::PUBLIC.with(Self::PRIVATE).with(Self::PROTECTED);

    /// Whether any of `flags` is set.
    pub const fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    /// These flags with `flags` set.
    #[must_use]
    pub const fn with(self, flags: Self) -> Self {
        Self(self.0 | flags.0)
    }

    /// These flags with `flags` cleared.
    #[must_use]
    pub const fn without(self, flags: Self) -> Self {
        Self(self.0 & !flags.0)
    }

    /// These flags with all but `flags` cleared.
    #[must_use]
    pub const fn only(self, flags: Self) -> Self {
        Self(self.0 & flags.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}
