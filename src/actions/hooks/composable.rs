//! What hooks must know of Compose: a composable's code has to run as the composer expects, and an argument that a
//! caller leaves out arrives as a placeholder.

use super::joint::{Joint, Slot};
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{MemberRef, op};
use crate::code::Coder;
use crate::source::kotlin::compose::FixedDefault;
use crate::weave::{ClassPlan, Mark};
use crate::{Error, Result};

/// Refuses an action that would cut a composable short or run it otherwise. `harm` says what would come of that.
pub fn refuse_composable(joint: &Joint<'_>, key: &str, harm: &str) -> Result<()> {
    if !joint.is_composable {
        return Ok(());
    }
    Err(Error::refused(format!(
        "this function is @Composable, and `{key}` would {harm}; hook a plain function that it calls, or leave \
         composables out with `except = \"**::*(.., androidx.compose.runtime.Composer, ..)\"`"
    )))
}

/// Puts the default values into those of the slots that callers may leave out, as the composable itself does later.
pub fn fill_in_defaults(plan: &mut ClassPlan<'_>, joint: &Joint<'_>, slots: &[Slot<'_>]) -> Result<()> {
    for omission in joint.omissions {
        let Some(slot) = slots.iter().find(|slot| slot.local == omission.parameter) else { continue };
        let Some(default) = &omission.default else {
            let position = joint.arguments.iter().position(|argument| argument == slot).unwrap_or_default();
            return Err(Error::refused(format!(
                "`arg{position}` has no value here when a caller omits it, because the composable computes its default \
                 value after the hook runs; pass the hook only the other arguments"
            )));
        };
        let Some(mut advice) = plan.advise(joint.method, &Mark::new(&format!("default {}", slot.local.slot)))? else {
            continue;
        };
        let mut code = advice.entry();
        let given = code.new_label();
        code.load(omission.mask).int(omission.bit).op(op::IAND).jump(op::IFEQ, given);
        push(&mut code, default);
        // The cast gives both paths one type.
        slot.declared.class_name().into_iter().for_each(|class| _ = code.with_class(op::CHECKCAST, class));
        code.store(slot.local).place(given);
    }
    Ok(())
}

fn push(code: &mut Coder<'_, '_>, default: &FixedDefault) {
    match default {
        FixedDefault::Null => code.op(op::ACONST_NULL),
        FixedDefault::Int(value) => code.int(*value),
        FixedDefault::Long(value) => code.long(*value),
        FixedDefault::Float(value) => code.float(*value),
        FixedDefault::Double(value) => code.double(*value),
        FixedDefault::Text(text) => code.string(text),
        FixedDefault::Companion(owner) => {
            let descriptor = descriptor_of(&[owner, &b"$Companion"[..]].concat());
            let field = MemberRef { owner, name: b"Companion", descriptor: &descriptor, is_interface: false };
            code.with_member(op::GETSTATIC, field)
        }
    };
}
