//! Tells the methods that can never take long, such as getters. Their timers need no code at the exits, which keeps
//! them small enough for the JIT compiler to copy into their callers.

use crate::Result;
use crate::classfile::{ClassView, Constant, Constants, Flags, Instruction, Member, MemberRef, op};

/// No more code than this runs in a few dozen nanoseconds.
const MOST_BYTES: usize = 128;

/// Whether the method has no loop, takes no lock, allocates nothing, and runs no other code of the program.
pub fn is_instant(class: &ClassView<'_>, method: &Member<'_>) -> Result<bool> {
    let Some(code) = class.code(method)? else { return Ok(false) };
    if method.access.has(Flags::SYNCHRONIZED) || code.bytes.len() > MOST_BYTES || code.handlers().len() > 0 {
        return Ok(false);
    }
    for decoded in code.instructions() {
        let (at, instruction) = decoded?;
        let is_quick = match instruction {
            Instruction::Simple(opcode) => opcode != op::MONITORENTER && opcode != op::ATHROW,
            Instruction::Push(_) | Instruction::Local(..) | Instruction::Increment(..) => true,
            Instruction::Jump(..) | Instruction::Switch(_) => instruction.targets().all(|target| target > at),
            Instruction::Constant(index) | Instruction::WideConstant(index) => {
                !matches!(class.pool.get(index)?, Constant::Dynamic { .. })
            }
            // Another class's static field may start its initialiser.
            Instruction::Field(op::GETSTATIC | op::PUTSTATIC, field) => class.pool.member(field)?.owner == class.name,
            Instruction::Field(..) | Instruction::Type(op::CHECKCAST | op::INSTANCEOF, _) => true,
            Instruction::Invoke(_, callee) => is_instant_in_jdk(class.pool.member(callee)?),
            _ => false,
        };
        if !is_quick {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_instant_in_jdk(method: MemberRef<'_>) -> bool {
    matches!(
        (method.owner, method.name),
        (b"java/lang/Object", b"<init>" | b"getClass")
            | (b"java/lang/Record", b"<init>")
            | (b"java/lang/String", b"length" | b"isEmpty" | b"charAt")
            | (b"java/lang/Math", b"min" | b"max" | b"abs")
    )
}
