//! Tells the methods that someone wrote from those that a compiler made.

use super::lambda::is_lambda_body;
use super::{Subject, made};
use crate::classfile::{Constants, Flags, Instruction, Member, MemberRef, op};

/// The part that a method plays in its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodRole {
    /// A method as the source has it.
    Ordinary,
    /// A constructor or the static initialiser.
    Initializer,
    /// The body of a lambda.
    Lambda,
    /// Made by a compiler, or by classweave, to pass a call on. Wildcards skip these, so that one call counts once.
    Forwarder,
}

impl<'a> Subject<'a> {
    /// The part that a method plays.
    pub fn role(&self, method: usize) -> MethodRole {
        let member = &self.class.methods[method];
        if is_java_forwarder(member) {
            MethodRole::Forwarder
        } else if let Some(role) = self.language().role(self, method) {
            role
        } else if is_lambda_body(member) {
            MethodRole::Lambda
        } else if member.name.starts_with(b"<") {
            MethodRole::Initializer
        } else {
            MethodRole::Ordinary
        }
    }

    /// The one call in a method that does nothing else but load, check and cast its arguments and return.
    pub fn only_call(&self, method: &Member<'a>) -> Option<MemberRef<'a>> {
        let class = self.class;
        let mut only = None;
        for instruction in class.code(method).ok()??.instructions() {
            match instruction.ok()?.1 {
                Instruction::Invoke(_, index) | Instruction::InvokeInterface(index, _) => {
                    let call = class.pool.member(index).ok()?;
                    if !is_null_check(call) && only.replace(call).is_some() {
                        return None;
                    }
                }
                Instruction::Field(op::GETSTATIC | op::GETFIELD, _) | Instruction::Type(op::CHECKCAST, _) => {}
                other if only_moves_values(&other) => {}
                _ => return None,
            }
        }
        only
    }
}

/// Whether an instruction just pushes a local or a constant, or returns.
pub fn only_moves_values(instruction: &Instruction) -> bool {
    matches!(instruction.opcode(), op::NOP..=op::ALOAD) || instruction.is_return()
}

/// Whether this is one of the checks that kotlinc puts on parameters and results.
pub fn is_null_check(call: MemberRef<'_>) -> bool {
    call.owner == b"kotlin/jvm/internal/Intrinsics" && call.name.starts_with(b"check")
}

fn is_java_forwarder(method: &Member<'_>) -> bool {
    method.access.has(Flags::BRIDGE)
        || method.access.has(Flags::SYNTHETIC) && (method.is_constructor() || method.name.starts_with(b"access$"))
        || method.access.has(Flags::SYNTHETIC | Flags::PRIVATE) && made::is_made(method.name)
}
