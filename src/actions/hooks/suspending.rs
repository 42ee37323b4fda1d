//! What hooks must know of Kotlin: the result that a suspend function declares, and which hooks can be around one.

use super::bind::Bound;
use super::joint::Joint;
use super::operand::Operand;
use crate::Result;
use crate::classfile::{ClassView, Constants, FieldType, Flags, Instruction, MethodType, op};
use crate::code::Local;
use crate::jvm::Lookup;
use crate::source::kotlin::DeclaredResult;
use crate::weave::ClassPlan;
use crate::weave::probes::suspend::Suspend;
use crate::weave::probes::{resumable, stand_in};

/// What the joint's method gives its callers, as the source declares it.
pub fn source_result(plan: &ClassPlan<'_>, joint: &Joint<'_>) -> Result<DeclaredResult> {
    let has_its_result = MethodType::parse(joint.member.descriptor)?.result() == joint.result && !joint.is_async;
    if has_its_result {
        stand_in::declared_result(plan.subject, joint.member)
    } else {
        Ok(DeclaredResult::plain(joint.result.bytes()))
    }
}

/// The descriptor of the result as hooks get it. A suspend function's is `Object` where that is not known.
pub fn declared_result(plan: &ClassPlan<'_>, joint: &Joint<'_>) -> Result<Vec<u8>> {
    let known = joint.suspend.map(|_| source_result(plan, joint)).transpose()?.filter(|result| result.is_certain);
    Ok(known.map_or_else(|| joint.result.bytes().to_vec(), |result| result.descriptor))
}

/// Makes the joint's innermost layer of advice run once for each call, if it is a suspend function.
pub fn make_resumable(plan: &mut ClassPlan<'_>, joint: &Joint<'_>, key: &str) -> Result<()> {
    let is_tail_call = matches!(joint.suspend, Some(Suspend::TailCall { .. }));
    let value_class = is_tail_call.then(|| source_result(plan, joint)).transpose()?.and_then(|it| it.value_class);
    resumable::make_resumable(plan, joint.method, joint.suspend, value_class.filter(|it| !it.is_boxed).as_ref(), key)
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
