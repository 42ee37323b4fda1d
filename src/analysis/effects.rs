//! The operand and result types that an opcode alone decides (JVMS 6.5).

use super::Type;
use crate::classfile::op;

const I: Type = Type::INT;
const L: Type = Type::LONG;
const F: Type = Type::FLOAT;
const D: Type = Type::DOUBLE;

/// The operands, from the deepest, and the result of a constant, a calculation, a comparison or `athrow`.
#[inline]
pub(super) fn fixed_effect(opcode: u8) -> (&'static [Type], Option<Type>) {
    let (operands, result): (&[Type], Type) = match opcode {
        op::ACONST_NULL => (&[], Type::NULL),
        op::ICONST_M1..=op::ICONST_5 => (&[], I),
        op::LCONST_0 | op::LCONST_1 => (&[], L),
        op::FCONST_0..=op::FCONST_2 => (&[], F),
        op::DCONST_0 | op::DCONST_1 => (&[], D),
        op::IADD | op::ISUB | op::IMUL | op::IDIV | op::IREM | op::IAND | op::IOR | op::IXOR => (&[I, I], I),
        op::LADD | op::LSUB | op::LMUL | op::LDIV | op::LREM | op::LAND | op::LOR | op::LXOR => (&[L, L], L),
        op::FADD | op::FSUB | op::FMUL | op::FDIV | op::FREM => (&[F, F], F),
        op::DADD | op::DSUB | op::DMUL | op::DDIV | op::DREM => (&[D, D], D),
        op::ISHL | op::ISHR | op::IUSHR => (&[I, I], I),
        op::LSHL | op::LSHR | op::LUSHR => (&[L, I], L),
        op::INEG | op::I2B | op::I2C | op::I2S => (&[I], I),
        op::LNEG => (&[L], L),
        op::FNEG => (&[F], F),
        op::DNEG => (&[D], D),
        op::I2L => (&[I], L),
        op::I2F => (&[I], F),
        op::I2D => (&[I], D),
        op::L2I => (&[L], I),
        op::L2F => (&[L], F),
        op::L2D => (&[L], D),
        op::F2I => (&[F], I),
        op::F2L => (&[F], L),
        op::F2D => (&[F], D),
        op::D2I => (&[D], I),
        op::D2L => (&[D], L),
        op::D2F => (&[D], F),
        op::LCMP => (&[L, L], I),
        op::FCMPL | op::FCMPG => (&[F, F], I),
        op::DCMPL | op::DCMPG => (&[D, D], I),
        op::IFEQ..=op::IFLE => return (&[I], None),
        op::IF_ICMPEQ..=op::IF_ICMPLE => return (&[I, I], None),
        op::ATHROW => return (&[Type::THROWABLE], None),
        _ => return (&[], None),
    };
    (operands, Some(result))
}

/// The array and its elements for a load or store whose `kind` counts from `iaload`; `None` for references.
pub(super) fn array_element(kind: u8) -> Option<(Type, Type)> {
    match op::IALOAD + kind {
        op::IALOAD => Some((Type::INT_ARRAY, I)),
        op::LALOAD => Some((Type::LONG_ARRAY, L)),
        op::FALOAD => Some((Type::FLOAT_ARRAY, F)),
        op::DALOAD => Some((Type::DOUBLE_ARRAY, D)),
        op::BALOAD => Some((Type::BYTE_ARRAY, I)),
        op::CALOAD => Some((Type::CHAR_ARRAY, I)),
        op::SALOAD => Some((Type::SHORT_ARRAY, I)),
        _ => None,
    }
}
