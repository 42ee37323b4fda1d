//! `max_stack` and `max_locals`, which need no types.

use super::{AnalysedMethod, Budget, DecodedCode, Types};
use crate::classfile::{Code, Constants, Instruction, MethodType, code, op};
use crate::code::MethodHead;
use crate::{Error, Result};

/// How many slots a method's code needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub max_stack: u16,
    pub max_locals: u16,
}

impl Sizes {
    pub(super) fn new(max_stack: usize, max_locals: usize) -> Result<Self> {
        let fit =
            |slots, what| u16::try_from(slots).map_err(|_| Error::limit(format!("over 65,535 {what} are needed")));
        Ok(Self { max_stack: fit(max_stack, "stack slots")?, max_locals: fit(max_locals, "locals")? })
    }

    pub(super) fn stated(code: &Code<'_>) -> Self {
        Self { max_stack: code.max_stack, max_locals: code.max_locals }
    }
}

/// The sizes that `code` needs, with the frames that it has.
pub fn sizes(code: &Code<'_>, head: &MethodHead, pool: &impl Constants) -> Result<Sizes> {
    let (mut listing, mut types) = (DecodedCode::default(), Types::new());
    listing.read(code)?;
    let mut max_locals = locals_needed(code, &listing, head, pool)?;
    // Unreachable code is verified too, from its frames.
    let mut starts = Vec::new();
    for frame in AnalysedMethod::new(*code, head, pool, &mut types)?.stored_frames(pool, &mut types)? {
        let [locals, stack] = [frame.locals, frame.stack].map(|it| it.iter().map(|entry| entry.slots()).sum());
        max_locals = max_locals.max(locals);
        starts.extend(listing.position(frame.at).map(|position| (position, stack)));
    }
    Sizes::new(stack_needed(&listing, starts, pool)?, max_locals)
}

fn parameter_slots(head: &MethodHead, pool: &impl Constants) -> Result<usize> {
    Ok(usize::from(MethodType::parse(pool.utf8(head.descriptor)?)?.parameter_slots()) + usize::from(!head.is_static))
}

pub(super) fn locals_needed(
    code: &Code<'_>,
    listing: &DecodedCode,
    head: &MethodHead,
    pool: &impl Constants,
) -> Result<usize> {
    let mut needed = listing.locals_used.max(parameter_slots(head, pool)?);
    if needed == usize::from(code.max_locals) {
        return Ok(needed);
    }
    // The JVM also refuses a named variable beyond `max_locals`, even one that the code never touches.
    for attribute in code.attributes {
        if matches!(pool.utf8(attribute.name)?, b"LocalVariableTable" | b"LocalVariableTypeTable") {
            for variable in code::variables(attribute.data)? {
                let is_wide = matches!(pool.utf8(variable.descriptor)?, b"J" | b"D");
                needed = needed.max(usize::from(variable.slot) + 1 + usize::from(is_wide));
            }
        }
    }
    Ok(needed)
}

/// The deepest that the stack gets on any path from the entry, or from `starts`: positions with their depths.
pub(super) fn stack_needed(listing: &DecodedCode, starts: Vec<(usize, usize)>, pool: &impl Constants) -> Result<usize> {
    let mut peak = 0;
    let mut deepen = |position: usize, depth: usize| {
        let listed = &listing.instructions[position];
        let (pops, pushes) = listed.instruction.stack_effect(pool).map_err(|error| error.at_offset(listed.offset))?;
        let after = depth.saturating_sub(pops.into()) + usize::from(pushes);
        peak = peak.max(depth).max(after);
        Ok(after)
    };
    if listing.is_straight() && starts.is_empty() {
        (0..listing.instructions.len()).try_fold(0, |depth, position| deepen(position, depth))?;
    } else {
        follow_depths(listing, starts, deepen, |_, _| Some((listing.catches.len(), 1)))?;
    }
    Ok(peak)
}

/// Carries a depth, such as the stack's, from 0 at the entry along every path. Each instruction is visited once.
///
/// `deepen` gives the depth after the instruction at a position. If it can throw, `thrown` gives how many of the first
/// rows of the exception table may catch that, and the depth at their handlers. Both get the depth before it.
pub fn follow_depths(
    listing: &DecodedCode,
    mut pending: Vec<(usize, usize)>,
    mut deepen: impl FnMut(usize, usize) -> Result<usize>,
    thrown: impl Fn(usize, usize) -> Option<(usize, usize)>,
) -> Result<()> {
    let (mut is_seen, mut budget) = (vec![false; listing.instructions.len()], Budget::default());
    let mut is_caught = vec![false; listing.catches.len()];
    let mut next = Some((0, 0));
    while let Some((position, depth)) = next.take().or_else(|| pending.pop()) {
        if is_seen.get_mut(position).is_none_or(|seen| std::mem::replace(seen, true)) {
            continue;
        }
        let (instruction, after) = (&listing.instructions[position].instruction, deepen(position, depth)?);
        if let Some((rows, depth)) = thrown(position, depth) {
            budget.spend(rows)?;
            for (catch, is_caught) in listing.catches[..rows].iter().zip(&mut is_caught) {
                if catch.range.contains(&position) && !std::mem::replace(is_caught, true) {
                    pending.push((catch.target, depth));
                }
            }
        }
        pending.extend(listing.targets(position).map(|target| (target, after)));
        let is_call = matches!(instruction, Instruction::Jump(op::JSR, _));
        next = instruction.falls_through().then_some((position + 1, if is_call { depth } else { after }));
    }
    Ok(())
}
