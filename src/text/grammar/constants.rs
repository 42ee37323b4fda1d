//! The shapes of constants (JVMS 4.4).

use super::Syntax::{self, *};
use super::{Brackets, Variant};
use crate::text::literal::Literal as Number;
use crate::text::names::Spelling;

pub const TEXT: Syntax = Pooled(&[Variant(1, "", Utf8(Spelling::Quoted))]);
pub const NAME: Syntax = Pooled(&[Variant(1, "", Utf8(Spelling::Name))]);
pub const TYPE: Syntax = Pooled(&[Variant(1, "", Utf8(Spelling::Type))]);
pub const METHOD_TYPE: Syntax = Pooled(&[Variant(1, "", Utf8(Spelling::MethodType))]);
const CLASS_NAME: Syntax = Pooled(&[Variant(1, "", Utf8(Spelling::Class))]);
const FULL_NAME: Syntax = Pooled(&[Variant(1, "", Utf8(Spelling::FullClass))]);

pub const INT: Syntax = Pooled(&[Variant(3, "", Literal(Number::Int))]);
pub const BOOLEAN: Syntax = Pooled(&[Variant(3, "", Literal(Number::Boolean))]);
pub const FLOAT: Syntax = Pooled(&[Variant(4, "", Literal(Number::Float))]);
pub const LONG: Syntax = Pooled(&[Variant(5, "", Literal(Number::Long))]);
pub const DOUBLE: Syntax = Pooled(&[Variant(6, "", Literal(Number::Double))]);
pub const CLASS: Syntax = Pooled(&[Variant(7, "", CLASS_NAME)]);
/// A member's owner is written in full, as in a selector.
pub const OWNER: Syntax = Pooled(&[Variant(7, "", FULL_NAME)]);
pub const MODULE: Syntax = Pooled(&[Variant(19, "", NAME)]);
pub const PACKAGE: Syntax = Pooled(&[Variant(20, "", FULL_NAME)]);

const FIELD_NAME_AND_TYPE: Syntax = Pooled(&[Variant(12, "", Sequence(&[NAME, Word(":"), TYPE]))]);
pub const METHOD_NAME_AND_TYPE: Syntax = Pooled(&[Variant(12, "", Sequence(&[NAME, METHOD_TYPE]))]);
const OWNER_AND_METHOD: Syntax = Sequence(&[OWNER, Word("::"), METHOD_NAME_AND_TYPE]);

pub const FIELD: Syntax = Pooled(&[Variant(9, "", Sequence(&[OWNER, Word("::"), FIELD_NAME_AND_TYPE]))]);
pub const METHOD: Syntax = Pooled(&[Variant(10, "", OWNER_AND_METHOD), Variant(11, "interface", OWNER_AND_METHOD)]);
pub const INTERFACE_METHOD: Syntax = Pooled(&[Variant(11, "", OWNER_AND_METHOD)]);
pub const CALL_SITE: Syntax = Pooled(&[Variant(18, "", Bootstrapped(&METHOD_NAME_AND_TYPE))]);

const HANDLE_TARGET: Syntax = Choice(&[
    Variant(1, "getfield", FIELD),
    Variant(2, "getstatic", FIELD),
    Variant(3, "putfield", FIELD),
    Variant(4, "putstatic", FIELD),
    Variant(5, "invokevirtual", METHOD),
    Variant(6, "invokestatic", METHOD),
    Variant(7, "invokespecial", METHOD),
    Variant(8, "new", METHOD),
    Variant(9, "invokeinterface", INTERFACE_METHOD),
]);
pub const BOOTSTRAP_HANDLE: Syntax = Ref(&Pooled(&[Variant(15, "", HANDLE_TARGET)]));

/// What `ldc` and a bootstrap method can take.
pub const LOADABLE: Syntax = Ref(&Pooled(&[
    Variant(3, "", Literal(Number::Int)),
    Variant(4, "", Literal(Number::Float)),
    Variant(5, "", Literal(Number::Long)),
    Variant(6, "", Literal(Number::Double)),
    Variant(8, "", TEXT),
    Variant(7, "class", CLASS_NAME),
    Variant(15, "handle", HANDLE_TARGET),
    Variant(16, "method-type", METHOD_TYPE),
    Variant(17, "dynamic", Bootstrapped(&FIELD_NAME_AND_TYPE)),
]));

/// The name and type of something that is being declared.
pub const DECLARED_FIELD: Syntax = Sequence(&[Ref(&NAME), Word(":"), Ref(&TYPE)]);
pub const DECLARED_METHOD: Syntax = Sequence(&[Ref(&NAME), Ref(&METHOD_TYPE)]);

const TWO_INDEXES: Syntax = Sequence(&[Index, Index]);

/// An entry as a `pool` block lists it.
pub const POOL_ENTRY: Syntax = Choice(&[
    Variant(1, "utf8", Utf8(Spelling::Quoted)),
    Variant(3, "int", Signed(4)),
    Variant(4, "float", Bits(4)),
    Variant(5, "long", Signed(8)),
    Variant(6, "double", Bits(8)),
    Variant(7, "class", Index),
    Variant(8, "string", Index),
    Variant(9, "field", TWO_INDEXES),
    Variant(10, "method", TWO_INDEXES),
    Variant(11, "interface-method", TWO_INDEXES),
    Variant(12, "name-and-type", TWO_INDEXES),
    Variant(15, "handle", Sequence(&[Unsigned(1), Index])),
    Variant(16, "method-type", Index),
    Variant(17, "dynamic", Sequence(&[Unsigned(2), Index])),
    Variant(18, "call-site", Sequence(&[Unsigned(2), Index])),
    Variant(19, "module", Index),
    Variant(20, "package", Index),
]);

/// A bootstrap method as a `pool` block lists it.
pub const POOL_BOOTSTRAP: Syntax = Sequence(&[Index, List(2, Brackets::Square, &Index)]);
