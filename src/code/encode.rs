//! Instructions to bytes (JVMS 6.5), apart from those whose encoding depends on where they stand.

use super::put::with_word;
use crate::classfile::{Index, Instruction, op};

/// Appends the shortest encoding of an instruction that does not jump.
#[inline(always)]
pub(super) fn encode(instruction: &Instruction, out: &mut impl Extend<u8>) {
    match *instruction {
        Instruction::Simple(opcode) => out.extend([opcode]),
        Instruction::Push(value @ -128..=127) => out.extend([op::BIPUSH, value as u8]),
        Instruction::Push(value) => out.extend(with_word(op::SIPUSH, value as u16)),
        Instruction::Constant(Index(index @ 0..256)) => out.extend([op::LDC, index as u8]),
        Instruction::Constant(index) => out.extend(with_word(op::LDC_W, index.0)),
        Instruction::WideConstant(index) => out.extend(with_word(op::LDC2_W, index.0)),
        Instruction::Local(opcode @ op::ILOAD..=op::ALOAD, slot @ 0..4) => {
            out.extend([op::ILOAD_0 + 4 * (opcode - op::ILOAD) + slot as u8]);
        }
        Instruction::Local(opcode @ op::ISTORE..=op::ASTORE, slot @ 0..4) => {
            out.extend([op::ISTORE_0 + 4 * (opcode - op::ISTORE) + slot as u8]);
        }
        Instruction::Local(opcode, slot @ 0..256) => out.extend([opcode, slot as u8]),
        Instruction::Local(opcode, slot) => out.extend([op::WIDE].into_iter().chain(with_word(opcode, slot))),
        Instruction::Increment(slot @ 0..256, amount @ -128..=127) => out.extend([op::IINC, slot as u8, amount as u8]),
        Instruction::Increment(slot, amount) => {
            out.extend([op::WIDE].into_iter().chain(with_word(op::IINC, slot)).chain(amount.to_be_bytes()));
        }
        Instruction::Field(opcode, index) | Instruction::Invoke(opcode, index) | Instruction::Type(opcode, index) => {
            out.extend(with_word(opcode, index.0));
        }
        Instruction::InvokeInterface(method, slots) => {
            out.extend(with_word(op::INVOKEINTERFACE, method.0).into_iter().chain([slots, 0]));
        }
        Instruction::InvokeDynamic(call_site) => {
            out.extend(with_word(op::INVOKEDYNAMIC, call_site.0).into_iter().chain([0, 0]));
        }
        Instruction::NewArray(element) => out.extend([op::NEWARRAY, element]),
        Instruction::MultiNewArray(class, dimensions) => {
            out.extend(with_word(op::MULTIANEWARRAY, class.0).into_iter().chain([dimensions]));
        }
        Instruction::Jump(..) | Instruction::Switch(_) => unreachable!("jumps are encoded with their fixups"),
    }
}
