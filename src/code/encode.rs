//! Instructions to bytes (JVMS 6.5), apart from those whose encoding depends on where they stand.

use super::put::with_word;
use crate::classfile::{Index, Instruction, op};

/// Gives `put` the shortest encoding of an instruction that does not jump.
#[inline(always)]
pub(super) fn encode(instruction: &Instruction, mut put: impl FnMut(&[u8])) {
    match *instruction {
        Instruction::Simple(opcode) => put(&[opcode]),
        Instruction::Push(value @ -128..=127) => put(&[op::BIPUSH, value as u8]),
        Instruction::Push(value) => put(&with_word(op::SIPUSH, value as u16)),
        Instruction::Constant(Index(index @ 0..256)) => put(&[op::LDC, index as u8]),
        Instruction::Constant(index) => put(&with_word(op::LDC_W, index.0)),
        Instruction::WideConstant(index) => put(&with_word(op::LDC2_W, index.0)),
        Instruction::Local(opcode @ op::ILOAD..=op::ALOAD, slot @ 0..4) => {
            put(&[op::ILOAD_0 + 4 * (opcode - op::ILOAD) + slot as u8]);
        }
        Instruction::Local(opcode @ op::ISTORE..=op::ASTORE, slot @ 0..4) => {
            put(&[op::ISTORE_0 + 4 * (opcode - op::ISTORE) + slot as u8]);
        }
        Instruction::Local(opcode, slot @ 0..256) => put(&[opcode, slot as u8]),
        Instruction::Local(opcode, slot) => {
            put(&[op::WIDE]);
            put(&with_word(opcode, slot));
        }
        Instruction::Increment(slot @ 0..256, amount @ -128..=127) => put(&[op::IINC, slot as u8, amount as u8]),
        Instruction::Increment(slot, amount) => {
            put(&[op::WIDE]);
            put(&with_word(op::IINC, slot));
            put(&amount.to_be_bytes());
        }
        Instruction::Field(opcode, index) | Instruction::Invoke(opcode, index) | Instruction::Type(opcode, index) => {
            put(&with_word(opcode, index.0));
        }
        Instruction::InvokeInterface(method, slots) => {
            put(&with_word(op::INVOKEINTERFACE, method.0));
            put(&[slots, 0]);
        }
        Instruction::InvokeDynamic(call_site) => {
            put(&with_word(op::INVOKEDYNAMIC, call_site.0));
            put(&[0, 0]);
        }
        Instruction::NewArray(element) => put(&[op::NEWARRAY, element]),
        Instruction::MultiNewArray(class, dimensions) => {
            put(&with_word(op::MULTIANEWARRAY, class.0));
            put(&[dimensions]);
        }
        Instruction::Jump(..) | Instruction::Switch(_) => unreachable!("jumps are encoded with their fixups"),
    }
}
