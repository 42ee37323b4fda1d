//! The kinds of thing that a rule can aim at.

/// What a rule's selector picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The definition of a class.
    Class,
    /// The definition of a method, constructor or static initialiser.
    Method,
    /// The definition of a field.
    Field,
    /// A call of a method, or a reference to it.
    Call,
    /// The making of an object.
    New,
    /// A read of a field.
    Read,
    /// A write to a field.
    Write,
    /// Any mention of a class.
    Uses,
}

bitflags::bitflags! {
    /// A set of [`Target`]s.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Targets: u8 {
        /// [`Target::Class`]
        const CLASS = 1 << Target::Class as u8;
        /// [`Target::Method`]
        const METHOD = 1 << Target::Method as u8;
        /// [`Target::Field`]
        const FIELD = 1 << Target::Field as u8;
        /// [`Target::Call`]
        const CALL = 1 << Target::Call as u8;
        /// [`Target::New`]
        const NEW = 1 << Target::New as u8;
        /// [`Target::Read`]
        const READ = 1 << Target::Read as u8;
        /// [`Target::Write`]
        const WRITE = 1 << Target::Write as u8;
        /// [`Target::Uses`]
        const USES = 1 << Target::Uses as u8;
    }
}

impl Targets {
    /// `class`, `method` and `field`.
    pub const DEFINITIONS: Self = Self::CLASS.union(Self::METHOD).union(Self::FIELD);
    /// `call`, `new`, `read` and `write`.
    pub const USE_SITES: Self = Self::ANY_USE.difference(Self::USES);
    /// Those four and `uses`.
    pub const ANY_USE: Self = Self::DEFINITIONS.complement();

    /// The targets in the set.
    pub fn each(self) -> impl Iterator<Item = Target> {
        Target::ALL.into_iter().filter(move |&target| self.contains(target.into()))
    }
}

impl From<Target> for Targets {
    fn from(target: Target) -> Self {
        Self::from_bits_retain(1 << target as u8)
    }
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 8] =
        [Self::Class, Self::Method, Self::Field, Self::Call, Self::New, Self::Read, Self::Write, Self::Uses];

    /// Its key in a rule.
    pub fn key(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Method => "method",
            Self::Field => "field",
            Self::Call => "call",
            Self::New => "new",
            Self::Read => "read",
            Self::Write => "write",
            Self::Uses => "uses",
        }
    }

    /// Whether it picks uses rather than definitions.
    pub fn is_use_site(self) -> bool {
        Targets::ANY_USE.contains(self.into())
    }
}
