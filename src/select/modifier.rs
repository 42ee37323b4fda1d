//! The modifiers that a selector can ask for.

use super::{Target, Targets};
use crate::Result;
use crate::classfile::Flags;
use crate::source::{Definition, MethodRole, Subject, kotlin};

/// A word such as `public`, with its meaning.
#[derive(Clone, Copy, Debug)]
pub(super) struct Modifier {
    word: &'static str,
    meaning: Meaning,
    targets: Targets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Meaning {
    Flag(Flags),
    /// A flag of the class, or of the class that a member is in.
    OwnerFlag(Flags),
    Package,
    Record,
    Suspend,
    Lambda,
}

const ANY: Targets = Targets::all();
const METHODS: Targets = Targets::METHOD.union(Targets::CALL);
const FIELDS: Targets = Targets::FIELD.union(Targets::READ).union(Targets::WRITE);

const MODIFIERS: [(&str, Meaning, Targets); 20] = [
    ("public", Meaning::Flag(Flags::PUBLIC), ANY),
    ("protected", Meaning::Flag(Flags::PROTECTED), ANY),
    ("package", Meaning::Package, ANY),
    ("private", Meaning::Flag(Flags::PRIVATE), ANY),
    ("static", Meaning::Flag(Flags::STATIC), ANY),
    ("final", Meaning::Flag(Flags::FINAL), ANY),
    ("abstract", Meaning::Flag(Flags::ABSTRACT), METHODS.union(Targets::CLASS).union(Targets::USES)),
    ("native", Meaning::Flag(Flags::NATIVE), METHODS),
    ("synchronized", Meaning::Flag(Flags::SYNCHRONIZED), METHODS),
    ("varargs", Meaning::Flag(Flags::VARARGS), METHODS.union(Targets::NEW)),
    ("suspend", Meaning::Suspend, METHODS),
    ("volatile", Meaning::Flag(Flags::VOLATILE), FIELDS),
    ("transient", Meaning::Flag(Flags::TRANSIENT), FIELDS),
    ("interface", Meaning::OwnerFlag(Flags::INTERFACE), ANY),
    ("enum", Meaning::OwnerFlag(Flags::ENUM), ANY),
    ("annotation", Meaning::OwnerFlag(Flags::ANNOTATION), ANY),
    ("record", Meaning::Record, ANY),
    ("synthetic", Meaning::Flag(Flags::SYNTHETIC), ANY),
    ("bridge", Meaning::Flag(Flags::BRIDGE), METHODS),
    ("lambda", Meaning::Lambda, Targets::METHOD),
];

impl Modifier {
    pub fn named(word: &str) -> Option<Self> {
        MODIFIERS.iter().find(|row| row.0 == word).map(|&(word, meaning, targets)| Self { word, meaning, targets })
    }

    pub fn words<'a>() -> impl Iterator<Item = &'a str> {
        MODIFIERS.iter().map(|row| row.0)
    }

    pub fn word(self) -> &'static str {
        self.word
    }

    pub fn applies_to(self, target: Target) -> bool {
        self.targets.contains(target.into())
    }

    pub fn marks_compiler_made(self) -> bool {
        matches!(self.word, "synthetic" | "bridge" | "lambda")
    }

    pub fn holds(self, subject: &Subject<'_>, item: Definition) -> Result<bool> {
        let class = subject.class;
        let (target, flags) = match item {
            Definition::Class => (Target::Class, subject.source_flags()?),
            Definition::Field(index) => (Target::Field, class.fields[index].access),
            Definition::Method(index) => (Target::Method, class.methods[index].access),
        };
        // Methods and fields give some bits different meanings.
        Ok(self.applies_to(target)
            && match (self.meaning, item) {
                (Meaning::Flag(flag), _) => flags.has(flag),
                (Meaning::OwnerFlag(flag), _) => class.access.has(flag),
                (Meaning::Package, _) => !flags.has(Flags::VISIBILITY),
                (Meaning::Record, _) => class.super_name == Some(b"java/lang/Record"),
                (Meaning::Suspend, Definition::Method(index)) => {
                    kotlin::is_suspend(class.methods[index].descriptor) && subject.is_kotlin()
                }
                (Meaning::Lambda, Definition::Method(index)) => subject.role(index) == MethodRole::Lambda,
                _ => false,
            })
    }

    /// Whether it holds for a lambda's method: a public one, of an object.
    pub fn holds_for_lambda(self) -> bool {
        matches!(self.meaning, Meaning::Flag(Flags::PUBLIC) | Meaning::Lambda)
    }
}
