//! Verification by type checking: one pass over the code, against the frames that it comes with (JVMS 4.10.1).

use super::frames::StoredFrames;
use super::receivers::{Verifier, check_receiver};
use super::require;
use crate::analysis::{Budget, DecodedCode, Judge, State, Type, caught_by, check_depths, runs_off_the_end};
use crate::classfile::{Instruction, op};
use crate::{Error, Result};

struct Checker<'c> {
    listing: &'c DecodedCode,
    frames: &'c StoredFrames,
    budget: Budget,
}

/// Checks the method whose state on entry `machine` holds.
pub fn check_types(machine: &mut Verifier<'_, '_>, listing: &DecodedCode, frames: &mut StoredFrames) -> Result<()> {
    frames.read(machine)?;
    frames.check_offsets(listing)?;
    let mut coming = frames.iter().peekable();
    let mut checker = Checker { listing, frames, budget: Budget::default() };
    let (mut is_reached, mut handlers_are_stale) = (true, true);
    for (position, listed) in listing.instructions.iter().enumerate() {
        let frame = coming.next_if(|(at, _)| at.0 == u32::from(listed.offset)).map(|(_, frame)| frame);
        checker
            .arrive(machine, position, frame, is_reached)
            .and_then(|()| checker.advance(machine, position, frame.is_some() || handlers_are_stale))
            .map(|changed_locals| handlers_are_stale = changed_locals)
            .map_err(|error| error.at_offset(listed.offset))?;
        is_reached = listed.instruction.falls_through();
    }
    if is_reached { Err(runs_off_the_end().at_offset(listing.offset(listing.instructions.len() - 1))) } else { Ok(()) }
}

/// Fails if the stack has outgrown `max_stack`.
pub fn check_room(machine: &Verifier<'_, '_>) -> Result<()> {
    let (depth, max_stack) = (machine.state.stack.len(), machine.method.code.max_stack);
    require!(depth <= max_stack.into(), "the stack holds {depth} slots, but max_stack is {max_stack}");
    Ok(())
}

impl Checker<'_> {
    /// Takes on the frame of the instruction at `position`, if it has one.
    fn arrive(
        &mut self,
        machine: &mut Verifier<'_, '_>,
        position: usize,
        frame: Option<&State>,
        is_reached: bool,
    ) -> Result<()> {
        let Some(frame) = frame else {
            require!(is_reached, "it has no frame, and the instruction before does not lead to it");
            return Ok(());
        };
        if is_reached {
            self.check_transfer(machine, None, position)?;
        }
        machine.state.locals.clone_from(&frame.locals);
        machine.state.stack.clone_from(&frame.stack);
        machine.state.is_this_uninitialized = frame.is_this_uninitialized;
        Ok(())
    }

    /// Checks the instruction at `position`, and says whether it may have changed a local.
    fn advance(&mut self, machine: &mut Verifier<'_, '_>, position: usize, handlers_are_stale: bool) -> Result<bool> {
        let listing = self.listing;
        let listed = &listing.instructions[position];
        require!(!matches!(listed.instruction.opcode(), op::JSR | op::RET), "code with frames cannot have subroutines");
        if handlers_are_stale || listed.starts_range {
            self.check_handlers(machine, position)?;
        }
        let was_uninitialized = machine.state.is_this_uninitialized;
        check_receiver(machine, &listed.instruction)?;
        let changed_locals = machine.step(listed.offset.into(), &listed.instruction)?;
        check_room(machine)?;
        if changed_locals && matches!(listed.instruction, Instruction::Invoke(..)) {
            // A constructor may throw after it has done its work, and the object is then still not to be trusted.
            let is_uninitialized = std::mem::replace(&mut machine.state.is_this_uninitialized, was_uninitialized);
            self.check_handlers(machine, position)?;
            machine.state.is_this_uninitialized = is_uninitialized;
        }
        listing.targets(position).try_for_each(|target| self.check_transfer(machine, None, target))?;
        Ok(changed_locals)
    }

    fn check_handlers(&mut self, machine: &mut Verifier<'_, '_>, position: usize) -> Result<()> {
        self.budget.spend(self.listing.catches.len())?;
        self.listing.covering(position).try_for_each(|catch| {
            let caught = caught_by(catch, machine.pool, machine.types)?;
            self.check_transfer(machine, Some(caught), catch.target)
        })
    }

    /// Checks that the machine's state fits the frame at `target`; for a handler, with only `caught` on the stack.
    fn check_transfer(&mut self, machine: &mut Verifier<'_, '_>, caught: Option<Type>, target: usize) -> Result<()> {
        self.budget.spend(machine.state.locals.len() + machine.state.stack.len())?;
        let (offset, role) = (self.listing.offset(target), if caught.is_some() { "handler" } else { "code" });
        let frame = self
            .frames
            .at(offset)
            .ok_or_else(|| Error::malformed(format!("the {role} at offset {offset} has no frame")))?;
        check_fit(machine, caught, frame).map_err(|cause| {
            Error::new(
                cause.kind(),
                format!("the frame of the {role} at offset {offset} does not fit: {}", cause.message()),
            )
        })
    }
}

fn check_fit(machine: &mut Verifier<'_, '_>, caught: Option<Type>, frame: &State) -> Result<()> {
    let Verifier { state, types, judge, .. } = machine;
    let stack = if caught.is_some() { caught.as_slice() } else { &state.stack };
    check_depths(stack.len(), frame.stack.len())?;
    for (part, found, wanted) in [("local", &state.locals[..], &frame.locals), ("stack slot", stack, &frame.stack)] {
        for (slot, (&found, &wanted)) in found.iter().zip(wanted).enumerate() {
            if wanted != Type::TOP && !judge.allows(types, found, wanted)? {
                return Err(types.unexpected(&format!("{} in {part} {slot}", types.describe(wanted)), found));
            }
        }
    }
    require!(frame.is_this_uninitialized || !state.is_this_uninitialized, "it forgets that `this` is uninitialised");
    Ok(())
}
