//! What hooks must know of Kotlin: the result that a suspend function declares, and which hooks can be around one.

use super::bind::Bound;
use super::joint::Joint;
use super::operand::Operand;
use crate::Result;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{ClassView, Constants, Cursor, FieldType, Flags, Index, Instruction, op};
use crate::code::Local;
use crate::jvm::Lookup;
use crate::weave::ClassPlan;

pub const UNIT: &[u8] = b"Lkotlin/Unit;";

/// The descriptor of the result as the source declares it. A suspend function's is `Object` where that is not known.
pub fn declared_result(plan: &ClassPlan<'_>, joint: &Joint<'_>) -> Result<Vec<u8>> {
    let erased = || joint.result.bytes().to_vec();
    if joint.suspend.is_none() {
        return Ok(erased());
    }
    let class = joint.declaration(plan, |class, method| {
        let Some(data) = class.methods[method].attributes.named(&class.pool, "Signature") else { return Ok(None) };
        Ok(resumed_with(class.pool.utf8(Index::read(&mut Cursor::new(data))?)?).map(Vec::from))
    })?;
    let Some(class) = class.flatten() else { return Ok(erased()) };
    let descriptor = descriptor_of(&class);
    // A value class may be returned without its box.
    let is_plain = class.starts_with(b"java/")
        || descriptor == UNIT
        || plan.lookup.members(&class)?.is_some_and(|it| it.methods.iter().all(|it| *it.name != *b"box-impl"));
    Ok(if is_plain { descriptor } else { erased() })
}

/// The class `T` in a signature whose last parameter is a `Continuation<? super T>`.
fn resumed_with(signature: &[u8]) -> Option<&[u8]> {
    let parameters = signature.strip_suffix(b">;)Ljava/lang/Object;")?;
    let mut depth = 1;
    let opening = parameters.iter().rposition(|&byte| {
        depth += i32::from(byte == b'>') - i32::from(byte == b'<');
        depth == 0
    })?;
    let class = parameters[opening + 1..].strip_prefix(b"-L").filter(|class| !class.contains(&b'.'))?;
    class.split(|byte| b"<;".contains(byte)).next()
}

/// Whether the hook only ever returns what `call.proceed` does, at once. Only such a hook is right for a function that
/// may suspend, where `proceed` gives a marker long before the function ends.
pub fn proceeds_last(lookup: &Lookup<'_>, hook: &Bound<'_>) -> Result<bool> {
    let Some(bytes) = lookup.class(hook.member.owner)? else { return Ok(false) };
    let class = ClassView::parse(&bytes)?;
    let Some(method) = class.find_method(hook.member.name, hook.member.descriptor) else { return Ok(false) };
    let Some(code) = class.code(&class.methods[method])? else { return Ok(false) };
    let parameters = Local::parameters(hook.method_type, true).zip(&hook.operands);
    let calls =
        Vec::from_iter(parameters.filter(|(_, it)| matches!(it, Operand::Outcome(_))).map(|((it, _), _)| it.slot));
    let instructions = code.instructions().collect::<Result<Vec<_>>>()?;

    // Every load of the call must end as a receiver, or it could be run from code that is not seen here.
    let mut unexplained_loads = 0;
    for (position, (at, instruction)) in instructions.iter().enumerate() {
        let next = |ahead: usize| instructions.get(position + ahead).map(|(_, instruction)| instruction);
        match *instruction {
            Instruction::Local(op::ALOAD, slot) if calls.contains(&slot) && !is_null_check(&class, next(2)) => {
                unexplained_loads += 1;
            }
            Instruction::InvokeInterface(member, _) if class.pool.member(member)?.owner == super::proceed::CALL => {
                unexplained_loads -= 1;
                let is_last = next(1).is_some_and(Instruction::is_return)
                    && !code.handlers().any(|handler| (handler.start..handler.end).contains(at));
                if class.pool.member(member)?.name == b"proceed" && !is_last {
                    return Ok(false);
                }
            }
            _ => {}
        }
    }
    let holds_lock = class.methods[method].access.has(Flags::SYNCHRONIZED);
    Ok(unexplained_loads == 0 && !holds_lock && hook.result() == FieldType::OBJECT)
}

fn is_null_check(class: &ClassView<'_>, instruction: Option<&Instruction>) -> bool {
    matches!(instruction, Some(&Instruction::Invoke(op::INVOKESTATIC, member))
        if class.pool.member(member).is_ok_and(|member| member.name == b"checkNotNullParameter"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_is_the_last_continuation_s_type_argument() {
        for (argument, class) in [("-La/B;", Some("a/B")), ("-La/L<+La/B;>;", Some("a/L")), ("-TT;", None), ("*", None)]
        {
            let signature = format!("(La/F<-La/C;>;Lkotlin/coroutines/Continuation<{argument}>;)Ljava/lang/Object;");
            assert_eq!(resumed_with(signature.as_bytes()), class.map(str::as_bytes));
        }
    }
}
