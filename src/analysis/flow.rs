//! Finds the types at every jump target by data flow (JVMS 4.10.2.2).
//!
//! A state is kept for the entry and for each target. From a state that has changed, the code is stepped through until
//! it ends or meets a target, and on the way it is merged into every target and handler that it can reach. Merging only
//! widens, so this settles. Taking the earliest changed state first lets most code be stepped through once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::budget::too_complex;
use super::listing::Listed;
use super::state::{check_depths, join_plainly};
use super::subroutines::{CallChain, Subroutines};
use super::{Budget, DecodedCode, Judge, Machine, State, Type, Types, caught_by};
use crate::classfile::{Constants, Instruction, Label, op};
use crate::{Error, Result};

/// The most slots that all the states of one method may have together.
const MAX_KEPT: usize = 1 << 24;

/// A slot in the state before the instruction at `position`.
#[derive(Clone, Copy)]
pub struct SlotAt {
    pub position: usize,
    /// Counted through the locals and on into the stack.
    pub slot: usize,
}

/// A judge that also says what becomes of two different classes that meet.
pub trait Joiner: Judge {
    fn join(&mut self, types: &mut Types, a: Type, b: Type, place: SlotAt) -> Result<Type>;
}

/// A state in `Flow::slots`.
#[derive(Clone, Copy)]
struct Kept {
    start: u32,
    depth: u16,
    is_this_uninitialized: bool,
    is_queued: bool,
}

/// The analysis of one method, and afterwards its result. It serves many methods in turn.
#[derive(Default)]
pub struct Flow {
    /// By position, once over for each subroutine context.
    kept: Vec<Option<Kept>>,
    slots: Vec<Type>,
    queue: BinaryHeap<Reverse<(CallChain, usize)>>,
    subroutines: Subroutines,
    budget: Budget,
    /// The number of instructions.
    length: usize,
    max_locals: usize,
    /// By position.
    pub is_reached: Vec<bool>,
    /// The deepest that the stack gets.
    pub peak: usize,
}

impl Flow {
    /// Analyses the method whose state on entry `machine` holds. `check` sees each instruction before its step.
    pub fn run<'m, P: Constants, J: Joiner>(
        &mut self,
        machine: &mut Machine<'m, P, J>,
        listing: &DecodedCode,
        mut check: impl FnMut(&mut Machine<'m, P, J>, &Listed) -> Result<()>,
    ) -> Result<()> {
        self.reset(listing.instructions.len(), machine.state.locals.len());
        self.merge(machine, None, CallChain::OUTSIDE, 0)?;
        while let Some(Reverse((context, mut position))) = self.queue.pop() {
            self.resume(context, position, machine.state)?;
            let mut handlers_are_stale = true;
            loop {
                let listed = &listing.instructions[position];
                let stepped = check(machine, listed)
                    .and_then(|()| self.advance(machine, listing, context, position, &mut handlers_are_stale));
                if !stepped.map_err(|error| error.at_offset(listed.offset))? {
                    break;
                }
                position += 1;
            }
        }
        Ok(())
    }

    /// The locals and the stack before the target at `position`, if it is reached.
    pub fn state_at(&self, position: usize) -> Option<(&[Type], &[Type])> {
        self.kept[position].map(|kept| self.slots_of(kept))
    }

    fn slots_of(&self, kept: Kept) -> (&[Type], &[Type]) {
        self.slots[kept.start as usize..][..self.max_locals + usize::from(kept.depth)].split_at(self.max_locals)
    }

    fn reset(&mut self, length: usize, max_locals: usize) {
        (self.length, self.max_locals, self.peak, self.budget) = (length, max_locals, 0, Budget::default());
        self.kept.clear();
        self.kept.resize(length, None);
        self.slots.clear();
        self.queue.clear();
        self.subroutines.clear();
        self.is_reached.clear();
        self.is_reached.resize(length, false);
    }

    fn resume(&mut self, context: CallChain, position: usize, state: &mut State) -> Result<()> {
        let Some(kept) = &mut self.kept[context.number() * self.length + position] else { return Ok(()) };
        kept.is_queued = false;
        let kept = *kept;
        let (locals, stack) = self.slots_of(kept);
        state.locals.copy_from_slice(locals);
        state.stack.clear();
        state.stack.extend_from_slice(stack);
        state.is_this_uninitialized = kept.is_this_uninitialized;
        self.peak = self.peak.max(state.stack.len());
        self.budget.spend(self.max_locals + state.stack.len())
    }

    /// Steps over the instruction at `position`, and says whether to go straight on to the next.
    #[inline]
    fn advance<P: Constants, J: Joiner>(
        &mut self,
        machine: &mut Machine<'_, P, J>,
        listing: &DecodedCode,
        context: CallChain,
        position: usize,
        handlers_are_stale: &mut bool,
    ) -> Result<bool> {
        let Listed { instruction, offset, starts_range, .. } = &listing.instructions[position];
        self.is_reached[position] = true;
        self.budget.spend(16)?;
        if *handlers_are_stale || *starts_range {
            self.throw(machine, listing, context, position)?;
        }
        *handlers_are_stale = machine.step(usize::from(*offset), instruction)?;
        self.peak = self.peak.max(machine.state.stack.len());
        match *instruction {
            // The JVM checks a constructor call's handlers against the locals both before and after it.
            Instruction::Invoke(..) if *handlers_are_stale => self.throw(machine, listing, context, position)?,
            Instruction::Jump(op::JSR, _) | Instruction::Local(op::RET, _) => {
                return self.call_or_return(machine, listing, context, position).map(|()| false);
            }
            Instruction::Jump(..) | Instruction::Switch(_) => {
                listing.targets(position).try_for_each(|target| self.merge(machine, None, context, target))?;
            }
            _ => {}
        }
        if !instruction.falls_through() {
            return Ok(false);
        }
        let is_target = listing.instructions.get(position + 1).ok_or_else(runs_off_the_end)?.is_target;
        if is_target {
            self.merge(machine, None, context, position + 1)?;
        }
        Ok(!is_target)
    }

    #[inline]
    fn throw<P: Constants, J: Joiner>(
        &mut self,
        machine: &mut Machine<'_, P, J>,
        listing: &DecodedCode,
        context: CallChain,
        position: usize,
    ) -> Result<()> {
        self.budget.spend(listing.catches.len())?;
        for catch in listing.covering(position) {
            let caught = caught_by(catch, machine.pool, machine.types)?;
            self.merge(machine, Some(caught), self.subroutines.unwound(context, catch, listing), catch.target)?;
        }
        Ok(())
    }

    #[cold]
    fn call_or_return<P: Constants, J: Joiner>(
        &mut self,
        machine: &mut Machine<'_, P, J>,
        listing: &DecodedCode,
        context: CallChain,
        position: usize,
    ) -> Result<()> {
        let (context, target) = match listing.instructions[position].instruction {
            Instruction::Local(_, slot) => {
                let call = machine.state.local(slot)?.jsr_offset().and_then(|at| listing.position(Label(at as u32)));
                self.subroutines.leave(context, call)?
            }
            _ => self.subroutines.enter(context, position, listing),
        };
        let needed = (context.number() + 1) * self.length;
        if target == self.length {
            return Err(runs_off_the_end());
        } else if needed > MAX_KEPT / 4 {
            return Err(too_complex());
        }
        self.kept.resize(needed.max(self.kept.len()), None);
        self.merge(machine, None, context, target)
    }

    /// Merges the machine's state into the one kept for `position`; for a handler, with only `caught` on the stack.
    fn merge<P, J: Joiner>(
        &mut self,
        machine: &mut Machine<'_, P, J>,
        caught: Option<Type>,
        context: CallChain,
        position: usize,
    ) -> Result<()> {
        let State { locals, stack, is_this_uninitialized } = &*machine.state;
        let stack = if caught.is_some() { caught.as_slice() } else { stack };
        self.budget.spend(locals.len() + stack.len())?;
        let (kept, has_changed) = match &mut self.kept[context.number() * self.length + position] {
            Some(kept) => {
                check_depths(kept.depth.into(), stack.len())?;
                let mut has_changed =
                    *is_this_uninitialized && !std::mem::replace(&mut kept.is_this_uninitialized, true);
                let known = &mut self.slots[kept.start as usize..];
                for (first, slots) in [(0, &locals[..]), (locals.len(), stack)] {
                    for (slot, (known, &other)) in (first..).zip(known[first..].iter_mut().zip(slots)) {
                        if *known != other && *known != Type::TOP {
                            let join = || machine.judge.join(machine.types, *known, other, SlotAt { position, slot });
                            let joined = join_plainly(*known, other).map_or_else(join, Ok)?;
                            has_changed |= std::mem::replace(known, joined) != joined;
                        }
                    }
                }
                (kept, has_changed)
            }
            unreached => {
                let (start, is_this_uninitialized) = (self.slots.len(), *is_this_uninitialized);
                let depth = u16::try_from(stack.len()).ok().filter(|_| start < MAX_KEPT).ok_or_else(too_complex)?;
                self.slots.extend_from_slice(locals);
                self.slots.extend_from_slice(stack);
                (unreached.insert(Kept { start: start as u32, depth, is_this_uninitialized, is_queued: false }), true)
            }
        };
        if has_changed && !std::mem::replace(&mut kept.is_queued, true) {
            self.queue.push(Reverse((context, position)));
        }
        Ok(())
    }
}

#[cold]
pub fn runs_off_the_end() -> Error {
    Error::malformed("execution runs past the end of the code")
}
