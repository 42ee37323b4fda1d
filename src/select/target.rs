//! The kinds of thing that a rule can aim at, and which selectors make sense for each.

use super::glob::Glob;
use super::selector::MemberPattern;
use super::{Selector, SyntaxError};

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
    }
}

impl Targets {
    /// `class`, `method` and `field`.
    pub const DEFINITIONS: Self = Self::CLASS.union(Self::METHOD).union(Self::FIELD);
    /// `call`, `new`, `read` and `write`.
    pub const USE_SITES: Self = Self::DEFINITIONS.complement();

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
    pub const ALL: [Self; 7] = [Self::Class, Self::Method, Self::Field, Self::Call, Self::New, Self::Read, Self::Write];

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
        }
    }

    /// Whether it picks uses in code rather than definitions.
    pub fn is_use_site(self) -> bool {
        Targets::USE_SITES.contains(self.into())
    }

    /// Reads a selector, and refuses one that could never match this kind of thing.
    pub fn parse(self, text: &str) -> Result<Selector, SyntaxError> {
        let selector = Selector::parse(text)?;
        let member_span = text.find("::").unwrap_or(0)..text.len();
        if let Some((message, help)) = selector.member.as_ref().and_then(|member| self.objection(member)) {
            return Err(SyntaxError::new(member_span, message).help(help.to_owned()));
        }
        if let Some((modifier, _)) = selector.modifiers().find(|(modifier, _)| !modifier.applies_to(self)) {
            let start = text.find(modifier.word()).unwrap_or(0);
            let message = format!("`{}` does not apply to the target `{}`", modifier.word(), self.key());
            return Err(SyntaxError::new(start..start + modifier.word().len(), message));
        }
        Ok(selector)
    }

    fn objection(self, member: &MemberPattern) -> Option<(&'static str, &'static str)> {
        let names_constructor = |name: &Glob| name.spells(b"<init>");
        Some(match self {
            Self::Class => ("a `class` selector names no member", "use the target `method` or `field`"),
            Self::Field | Self::Read | Self::Write if member.parameters.is_some() => {
                ("a field has no parameters", "use the target `method` or `call`")
            }
            Self::Call if names_constructor(&member.name) => ("`call` leaves out constructors", "use the target `new`"),
            Self::New if !names_constructor(&member.name) => {
                ("a `new` selector names no method", "write the class, as in `app.Repo` or `app.Repo(String)`")
            }
            _ => return None,
        })
    }
}
