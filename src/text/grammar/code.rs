//! The shapes of instructions (JVMS 6.5), exception handlers and frames (JVMS 4.7.3, 4.7.4).

use std::sync::LazyLock;

use super::Syntax::{self, *};
use super::constants::{CALL_SITE, CLASS, FIELD, INTERFACE_METHOD, LOADABLE, METHOD};
use super::{Brackets, NOTHING, Variant};
use crate::classfile::{Constants, MethodType, op};

/// Indexed by opcode.
pub static MNEMONICS: LazyLock<[String; op::TABLE.len()]> =
    LazyLock::new(|| op::TABLE.map(|info| info.name.to_lowercase()));

/// What follows `opcode`, which is neither a switch nor `wide`. The index of an `ldc` has two bytes here, and the
/// count of an `invokeinterface` is left out.
pub fn operands(opcode: u8, is_wide: bool) -> &'static Syntax {
    match opcode {
        op::IINC if is_wide => &Sequence(&[Unsigned(2), Signed(2)]),
        op::IINC => &Sequence(&[Unsigned(1), Signed(1)]),
        _ if takes_slot(opcode) && is_wide => &Unsigned(2),
        _ if takes_slot(opcode) => &Unsigned(1),
        op::BIPUSH => &Signed(1),
        op::SIPUSH => &Signed(2),
        op::LDC..=op::LDC2_W => &LOADABLE,
        op::IFEQ..=op::JSR | op::IFNULL | op::IFNONNULL => &Jump(2),
        op::GOTO_W | op::JSR_W => &Jump(4),
        op::GETSTATIC..=op::PUTFIELD => &Ref(&FIELD),
        op::INVOKEVIRTUAL..=op::INVOKESTATIC => &Ref(&METHOD),
        op::INVOKEINTERFACE => &Ref(&INTERFACE_METHOD),
        op::INVOKEDYNAMIC => &Sequence(&[Ref(&CALL_SITE), Zero(2)]),
        op::NEW | op::ANEWARRAY | op::CHECKCAST | op::INSTANCEOF => &Ref(&CLASS),
        op::MULTIANEWARRAY => &Sequence(&[Ref(&CLASS), Unsigned(1)]),
        op::NEWARRAY => &ARRAY_ELEMENT,
        _ => &NOTHING,
    }
}

/// Whether `opcode` is followed by a slot, and so has a `wide` form.
pub fn takes_slot(opcode: u8) -> bool {
    matches!(opcode, op::ILOAD..=op::ALOAD | op::ISTORE..=op::ASTORE | op::IINC | op::RET)
}

/// The two bytes that end an `invokeinterface` of `method`.
pub fn interface_call_tail(pool: &impl Constants, method: crate::classfile::Index) -> Option<[u8; 2]> {
    let method_type = MethodType::parse(pool.signature(method).ok()?.1).ok()?;
    Some([u8::try_from(method_type.parameter_slots() + 1).ok()?, 0])
}

const ARRAY_ELEMENT: Syntax = Choice(&[
    Variant(4, "boolean", NOTHING),
    Variant(5, "char", NOTHING),
    Variant(6, "float", NOTHING),
    Variant(7, "double", NOTHING),
    Variant(8, "byte", NOTHING),
    Variant(9, "short", NOTHING),
    Variant(10, "int", NOTHING),
    Variant(11, "long", NOTHING),
]);

/// What follows `max`.
pub const SIZES: Syntax = Sequence(&[Word("stack"), Unsigned(2), Word("locals"), Unsigned(2)]);

/// What follows `try`.
pub const HANDLER: Syntax = Sequence(&[Label, Word("to"), Label, Word("handler"), Label, Optional("catch", &CLASS)]);

const HELD: Syntax = Choice(&[
    Variant(0, "top", NOTHING),
    Variant(1, "int", NOTHING),
    Variant(2, "float", NOTHING),
    Variant(3, "double", NOTHING),
    Variant(4, "long", NOTHING),
    Variant(5, "null", NOTHING),
    Variant(6, "uninitialized-this", NOTHING),
    Variant(7, "", Ref(&CLASS)),
    Variant(8, "uninitialized", Label),
]);

/// A frame without its offset. The two kinds that have a short form are under the tag of their long one.
pub const FRAME: &[Variant] = &[
    Variant(SAME_WITH_STACK, "same-with", HELD),
    Variant(248, "drop-3", NOTHING),
    Variant(249, "drop-2", NOTHING),
    Variant(250, "drop-1", NOTHING),
    Variant(SAME, "same", NOTHING),
    Variant(252, "add-1", HELD),
    Variant(253, "add-2", Sequence(&[HELD, HELD])),
    Variant(254, "add-3", Sequence(&[HELD, HELD, HELD])),
    Variant(WHOLE, "", Sequence(&[List(2, Brackets::Square, &HELD), List(2, Brackets::After("stack"), &HELD)])),
];
pub const SAME_WITH_STACK: u8 = 247;
pub const SAME: u8 = 251;
pub const WHOLE: u8 = 255;

/// The one byte that stands for both `tag` and `delta`, if there is one.
pub fn short_frame_tag(tag: u8, delta: u16) -> Option<u8> {
    match (tag, delta) {
        (SAME, 0..64) => Some(delta as u8),
        (SAME_WITH_STACK, 0..64) => Some(64 + delta as u8),
        _ => None,
    }
}
