//! Tells the methods that someone wrote from those that a compiler made.

use super::lambda::is_lambda_body;
use super::{Subject, kotlin, made};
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
        let method = &self.class.methods[method];
        if is_java_forwarder(method) {
            MethodRole::Forwarder
        } else if is_lambda_body(method) {
            MethodRole::Lambda
        } else if self.is_kotlin() && self.is_kotlin_forwarder(method) {
            MethodRole::Forwarder
        } else if method.name.starts_with(b"<") {
            MethodRole::Initializer
        } else {
            MethodRole::Ordinary
        }
    }

    fn is_kotlin_forwarder(&self, method: &Member<'a>) -> bool {
        let name = method.name;
        if method.access.has(Flags::SYNTHETIC) && name.ends_with(kotlin::DEFAULT_STUB)
            || name.ends_with(kotlin::FOR_INLINE)
            || kotlin::is_suspend_impl(name)
            || self.is_continuation()
        {
            return true;
        }
        match self.class.super_name.and_then(|parent| parent.strip_prefix(b"kotlin/coroutines/jvm/internal/")) {
            // A suspend lambda's code is in `invokeSuspend`.
            Some(b"SuspendLambda" | b"RestrictedSuspendLambda") => matches!(name, b"invoke" | b"create" | b"<init>"),
            _ => self.only_call(method).is_some_and(|call| self.is_kotlin_stub(method, call)),
        }
    }

    fn is_kotlin_stub(&self, method: &Member<'a>, call: MemberRef<'_>) -> bool {
        let is_default_impls = |class: &[u8]| class.ends_with(b"$DefaultImpls");
        match call.name.strip_prefix(method.name) {
            Some(b"") if method.is_constructor() => {
                call.owner == self.class.name
                    && call.descriptor.ends_with(b"Lkotlin/jvm/internal/DefaultConstructorMarker;)V")
                    && self.has_annotation(method, b"kotlin/jvm/JvmOverloads")
            }
            Some(b"") => {
                is_default_impls(call.owner) && self.class.name != call.owner
                    || self.metadata().is_some_and(|metadata| metadata.is_facade())
                    || method.is_static()
                        && call.owner != self.class.name
                        && self.has_annotation(method, b"kotlin/jvm/JvmStatic")
            }
            Some(b"-impl") => call.owner == self.class.name,
            Some(kotlin::DEFAULT_STUB) => self.has_annotation(method, b"kotlin/jvm/JvmOverloads"),
            _ => is_default_impls(self.class.name) && call.name.starts_with(b"access$") && call.name.ends_with(b"$jd"),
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
        || method.access.has(Flags::SYNTHETIC)
            && (method.is_constructor() || method.name.starts_with(b"access$") || made::is_made(method.name))
}
