//! What is known of the values on the operand stack: enough to tell a dynamic call's receiver and name.

use foldhash::HashMap;

use crate::Result;
use crate::classfile::{ClassView, Constant, Constants, FieldType, Instruction, Member, MethodType, op};

/// One slot of the stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand<'a> {
    Unknown,
    This,
    /// The class object with this name.
    Class(&'a [u8]),
    /// An object of the class with this name.
    Instance(&'a [u8]),
    Text(&'a [u8]),
    Number(i32),
    /// The element with this number of some array.
    Element(i32),
}

/// Calls `visit` with each instruction's offset, the instruction, and the slots that it takes, the deepest first.
///
/// One pass will do, since groovyc leaves nothing on the stack that a loop could change.
pub(super) fn each_instruction<'a>(
    class: &'a ClassView<'a>,
    method: &Member<'a>,
    mut visit: impl FnMut(u32, &Instruction, &[Operand<'a>]) -> Result<()>,
) -> Result<()> {
    let Some(code) = class.code(method)? else { return Ok(()) };
    let (mut stack, mut at_targets) = (Some(Vec::new()), HashMap::default());
    for decoded in code.instructions() {
        let (at, instruction) = decoded?;
        let mut slots = merged(stack.take(), at_targets.remove(&at)).unwrap_or_default();
        let (pops, pushes) = instruction.stack_effect(&class.pool)?;
        let mut taken = slots.split_off(slots.len().saturating_sub(pops.into()));
        // A handler begins with its exception, which no instruction has pushed.
        taken.splice(..0, std::iter::repeat_n(Operand::Unknown, usize::from(pops) - taken.len()));
        visit(at.0, &instruction, &taken)?;
        match (&instruction, &taken[..]) {
            (Instruction::Simple(op::DUP), &[only]) => slots.extend([only, only]),
            (Instruction::Simple(op::SWAP), &[first, second]) => slots.extend([second, first]),
            _ if pushes == 1 => slots.push(result(class, method, &instruction, &taken)?),
            _ => slots.extend(std::iter::repeat_n(Operand::Unknown, pushes.into())),
        }
        for target in instruction.targets().filter(|&target| target > at) {
            let known = at_targets.remove(&target);
            at_targets.extend(merged(Some(slots.clone()), known).map(|slots| (target, slots)));
        }
        stack = instruction.falls_through().then_some(slots);
    }
    Ok(())
}

fn merged<'a>(first: Option<Vec<Operand<'a>>>, second: Option<Vec<Operand<'a>>>) -> Option<Vec<Operand<'a>>> {
    let (Some(first), Some(second)) = (&first, &second) else { return first.or(second) };
    let agreed =
        |(first, second): (&Operand<'a>, &Operand<'a>)| if first == second { *first } else { Operand::Unknown };
    Some(first.iter().zip(second).map(agreed).collect())
}

fn result<'a>(
    class: &'a ClassView<'a>,
    method: &Member<'a>,
    instruction: &Instruction,
    taken: &[Operand<'a>],
) -> Result<Operand<'a>> {
    let pool = &class.pool;
    let of_type = |declared: FieldType<'a>| declared.class_name().map_or(Operand::Unknown, Operand::Instance);
    Ok(match (instruction, taken) {
        (Instruction::Local(op::ALOAD, 0), _) if !method.is_static() => Operand::This,
        (&Instruction::Simple(opcode @ op::ICONST_0..=op::ICONST_5), _) => {
            Operand::Number((opcode - op::ICONST_0).into())
        }
        (&Instruction::Push(number), _) => Operand::Number(number.into()),
        (&Instruction::Constant(index), _) => match pool.get(index)? {
            Constant::Class(name) => Operand::Class(pool.utf8(name)?),
            Constant::String(text) => Operand::Text(pool.utf8(text)?),
            Constant::Integer(number) => Operand::Number(number),
            _ => Operand::Unknown,
        },
        (Instruction::Simple(op::AALOAD), &[_, Operand::Number(number)]) => Operand::Element(number),
        (Instruction::Type(op::CHECKCAST, _), &[known @ (Operand::Class(_) | Operand::Text(_))]) => known,
        (&Instruction::InvokeDynamic(site), &[known @ (Operand::Class(_) | Operand::Text(_))])
            if pool.signature(site)?.0 == b"cast" =>
        {
            known
        }
        (&Instruction::Field(_, field), _) => of_type(FieldType::parse(pool.signature(field)?.1)?),
        _ => Operand::Unknown,
    })
}

/// The operand for each parameter of a call that took these slots.
pub(super) fn by_parameter<'a>(
    method_type: MethodType<'a>,
    taken: &[Operand<'a>],
) -> Vec<(FieldType<'a>, Operand<'a>)> {
    let mut slot = taken.len() - usize::from(method_type.parameter_slots());
    let with_operand = |declared: FieldType<'a>| {
        let operand = taken[slot];
        slot += usize::from(declared.kind().slots());
        (declared, operand)
    };
    method_type.parameters().map(with_operand).collect()
}
