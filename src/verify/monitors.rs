//! Android's rule on monitors, which HotSpot lacks: while one is held, an instruction that can throw and has any
//! handler must have one that catches everything. Otherwise ART rejects the whole class.

use crate::analysis::{Budget, DecodedCode, follow_depths};
use crate::classfile::{Constant, Constants, Instruction, op};
use crate::{Error, Result};

pub fn check_monitors(listing: &DecodedCode, pool: &impl Constants) -> Result<()> {
    let instruction = |position: usize| &listing.instructions[position].instruction;
    if listing.catches.is_empty() || !listing.instructions.iter().any(|it| it.instruction.opcode() == op::MONITORENTER)
    {
        return Ok(());
    }
    let catches_all = |class| pool.class_name(class).is_ok_and(|name| name == b"java/lang/Throwable");
    let mut budget = Budget::default();
    let held_after = |position: usize, held: usize| {
        budget.spend(listing.catches.len())?;
        let mut classes = listing.covering(position).map(|catch| catch.class).peekable();
        if held > 0
            && can_throw(instruction(position), pool)
            && classes.peek().is_some()
            && !classes.any(|it| it.is_none_or(catches_all))
        {
            let message = "it can throw while a monitor is held, and no exception handler there catches everything, so \
                Android would reject the class";
            return Err(Error::malformed(message).at_offset(listing.offset(position)));
        }
        Ok(match instruction(position).opcode() {
            op::MONITORENTER => held + 1,
            op::MONITOREXIT => held.saturating_sub(1),
            _ => held,
        })
    };
    // An exception goes no further than the first handler that catches everything.
    let reached = |position: usize, held: usize| {
        let last =
            listing.catches.iter().position(|it| it.range.contains(&position) && it.class.is_none_or(catches_all));
        can_throw(instruction(position), pool).then(|| (last.map_or(listing.catches.len(), |last| last + 1), held))
    };
    follow_depths(listing, Vec::new(), held_after, reached)
}

/// As ART sees the instruction's dex form. It takes `monitorexit` not to throw.
fn can_throw(instruction: &Instruction, pool: &impl Constants) -> bool {
    match *instruction {
        Instruction::Constant(index) => !matches!(pool.get(index), Ok(Constant::Integer(_) | Constant::Float(_))),
        _ => matches!(
            instruction.opcode(),
            op::IALOAD..=op::SALOAD
                | op::IASTORE..=op::SASTORE
                | op::IDIV
                | op::LDIV
                | op::IREM
                | op::LREM
                | op::GETSTATIC..=op::MONITORENTER
                | op::MULTIANEWARRAY
        ),
    }
}
