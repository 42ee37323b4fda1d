//! The words for flags, which depend on what the flags are of (JVMS 4.1, 4.5, 4.6, 4.7.6, 4.7.24, 4.7.25).

use crate::classfile::Flags;

/// In the order that they are printed.
pub type Names = &'static [(&'static str, Flags)];

const PUBLIC: (&str, Flags) = ("public", Flags::PUBLIC);
const PRIVATE: (&str, Flags) = ("private", Flags::PRIVATE);
const PROTECTED: (&str, Flags) = ("protected", Flags::PROTECTED);
const STATIC: (&str, Flags) = ("static", Flags::STATIC);
const FINAL: (&str, Flags) = ("final", Flags::FINAL);
const ABSTRACT: (&str, Flags) = ("abstract", Flags::ABSTRACT);
const SYNTHETIC: (&str, Flags) = ("synthetic", Flags::SYNTHETIC);
const ANNOTATION: (&str, Flags) = ("annotation", Flags::ANNOTATION);
const ENUM: (&str, Flags) = ("enum", Flags::ENUM);
const MANDATED: (&str, Flags) = ("mandated", Flags(0x8000));

/// The keyword that declares a class, with the flags that it implies.
pub const CLASS_KINDS: [(&str, Flags); 2] =
    [("class", Flags::SUPER), ("interface", Flags::INTERFACE.with(Flags::ABSTRACT))];

pub const CLASS: Names =
    &[PUBLIC, ABSTRACT, FINAL, SYNTHETIC, ANNOTATION, ENUM, ("module", Flags::MODULE), ("super", Flags::SUPER)];

pub const INNER_CLASS: Names = &[
    PUBLIC,
    PRIVATE,
    PROTECTED,
    ABSTRACT,
    STATIC,
    FINAL,
    SYNTHETIC,
    ANNOTATION,
    ENUM,
    ("interface", Flags::INTERFACE),
];

pub const FIELD: Names = &[
    PUBLIC,
    PRIVATE,
    PROTECTED,
    STATIC,
    FINAL,
    ("transient", Flags::TRANSIENT),
    ("volatile", Flags::VOLATILE),
    SYNTHETIC,
    ENUM,
];

pub const METHOD: Names = &[
    PUBLIC,
    PRIVATE,
    PROTECTED,
    ABSTRACT,
    STATIC,
    FINAL,
    ("synchronized", Flags::SYNCHRONIZED),
    ("native", Flags::NATIVE),
    ("strictfp", Flags::STRICT),
    ("varargs", Flags::VARARGS),
    ("bridge", Flags::BRIDGE),
    SYNTHETIC,
];

pub const PARAMETER: Names = &[FINAL, SYNTHETIC, MANDATED];
pub const MODULE: Names = &[("open", Flags(0x0020)), SYNTHETIC, MANDATED];
pub const REQUIRES: Names = &[("transitive", Flags(0x0020)), ("static", Flags(0x0040)), SYNTHETIC, MANDATED];
pub const EXPORTS: Names = &[SYNTHETIC, MANDATED];
