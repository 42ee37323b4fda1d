//! Questions about a method's code, for the filters `has` and `trivial`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::classfile::{ClassView, Constants, Flags, Instruction, Member, op};
use crate::source::{is_null_check, only_moves_values};

/// A feature of a method's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// A loop, that is, a jump back to earlier code.
    Loop,
    /// A `synchronized` block or modifier.
    Lock,
}

pub(super) fn has_any(features: &[Feature], class: &ClassView<'_>, method: &Member<'_>) -> Result<bool> {
    let (wants_loop, wants_lock) = (features.contains(&Feature::Loop), features.contains(&Feature::Lock));
    for instruction in class.code(method)?.iter().flat_map(|code| code.instructions()) {
        let (at, instruction) = instruction?;
        if wants_loop && instruction.opcode() != op::JSR && instruction.targets().any(|target| target <= at)
            || wants_lock && instruction.opcode() == op::MONITORENTER
        {
            return Ok(true);
        }
    }
    Ok(wants_lock && method.access.has(Flags::SYNCHRONIZED))
}

/// Whether a method at most gets or sets one field, returns a constant, or in a constructor calls `super`.
pub(super) fn is_trivial(class: &ClassView<'_>, method: &Member<'_>) -> Result<bool> {
    let mut has_used_field = false;
    for instruction in class.code(method)?.iter().flat_map(|code| code.instructions()) {
        let is_slight = match instruction?.1 {
            Instruction::Field(..) => !std::mem::replace(&mut has_used_field, true),
            Instruction::Invoke(_, call) => {
                let call = class.pool.member(call)?;
                call.name == b"<init>" || is_null_check(call)
            }
            other => only_moves_values(&other),
        };
        if !is_slight {
            return Ok(false);
        }
    }
    Ok(true)
}
