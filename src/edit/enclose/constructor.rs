//! Finds, by data flow, the code of a constructor that runs before `this` is initialised.
//!
//! The walk follows which slots hold the uninitialised `this`, and each path ends at the call that initialises it.
//! One visit to an instruction is enough: valid code uses a slot as that call's receiver only if every path agrees.

use crate::classfile::stack_map::STACK_MAP_TABLE;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::analysis::Budget;
use crate::classfile::{Code, Constants, Frame, Handler, Instruction, Label, VerificationType, decode, op, stack_map};
use crate::code::{MethodHead, PoolBuilder, initial_locals};
use crate::{Error, Result};

/// The part of a constructor up to and including its `super(...)` or `this(...)` calls, of which there may be several,
/// or none.
pub(super) struct Prologue {
    /// In order.
    pub stretches: SmallVec<[Stretch; 1]>,
    /// Whether slot 0 is sure to hold `this` at each of the calls: no path stores there, and no frame forgets it.
    pub keeps_this: bool,
}

pub(super) struct Stretch {
    pub offsets: Range<usize>,
    pub ends_in_super_call: bool,
}

/// Where the uninitialised `this` is.
#[derive(Clone)]
struct ThisLocations {
    locals: SmallVec<[u16; 4]>,
    stack: SmallVec<[bool; 16]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    None,
    Queued,
    Done,
}

struct PrologueWalk<'w> {
    code: &'w Code<'w>,
    /// By offset.
    visits: Vec<Visit>,
    pending: Vec<(usize, ThisLocations)>,
    budget: Budget,
    found: Prologue,
}

impl Prologue {
    pub fn find(code: &Code<'_>, head: &MethodHead, pool: &mut PoolBuilder<'_>) -> Result<Self> {
        let found = Self { stretches: SmallVec::new(), keeps_this: true };
        let mut walk = PrologueWalk {
            code,
            visits: vec![Visit::None; code.bytes.len()],
            pending: Vec::new(),
            budget: Budget::default(),
            found,
        };
        walk.follow(0, ThisLocations { locals: smallvec![0], stack: SmallVec::new() }, pool)?;
        walk.finish_pending(pool)?;
        // Unreachable code is verified too, against its frames.
        if let Some(stored) = code.attributes.named(pool, STACK_MAP_TABLE).filter(|_| head.has_frames) {
            let mut frame = Frame::default();
            initial_locals(head, pool, &mut frame.locals)?;
            stack_map::walk(stored, &mut frame, Ok, |frame| {
                if frame.locals.contains(&VerificationType::UninitializedThis) {
                    walk.found.keeps_this &= frame.locals[0] == VerificationType::UninitializedThis;
                    walk.queue(frame.at, || ThisLocations::of(frame))?;
                }
                walk.finish_pending(pool)
            })?;
        }
        walk.found.stretches.sort_unstable_by_key(|stretch| stretch.offsets.start);
        if walk.found.stretches.len() > 1 && walk.is_entered_again()? {
            return Err(Error::refused("the same code runs both before and after super(...)"));
        }
        Ok(walk.found)
    }
}

impl PrologueWalk<'_> {
    fn finish_pending(&mut self, pool: &impl Constants) -> Result<()> {
        while let Some((start, state)) = self.pending.pop() {
            self.follow(start, state, pool)?;
        }
        Ok(())
    }

    fn follow(&mut self, start: usize, mut state: ThisLocations, pool: &impl Constants) -> Result<()> {
        let (mut at, mut ends_in_super_call) = (start, false);
        while let Some(visit @ (Visit::None | Visit::Queued)) = self.visits.get_mut(at) {
            *visit = Visit::Done;
            let here = Label(at as u32);
            self.budget.spend(16 * self.code.handlers().len())?;
            for handler in self.code.handlers().filter(|handler| (handler.start..handler.end).contains(&here)) {
                self.queue(handler.target, || ThisLocations { locals: state.locals.clone(), stack: smallvec![false] })?;
            }
            let (instruction, next) = decode::instruction_at(self.code.bytes, at)?;
            at = next;
            match instruction {
                Instruction::Local(op::ISTORE..=op::ASTORE, 0) => self.found.keeps_this = false,
                Instruction::Jump(op::JSR, _) => return Err(Error::refused("it calls a subroutine before super(...)")),
                _ if instruction.is_return() => return Err(Error::malformed("it returns before super(...)")),
                _ => {}
            }
            if state.step(&instruction, pool)? {
                ends_in_super_call = true;
                break;
            }
            for target in instruction.targets() {
                self.queue(target, || state.clone())?;
            }
            if !instruction.falls_through() {
                break;
            }
        }
        self.found.stretches.extend((start < at).then_some(Stretch { offsets: start..at, ends_in_super_call }));
        Ok(())
    }

    /// Whether code that runs after the call leads into the prologue, which the JVM allows where it has no frames.
    fn is_entered_again(&self) -> Result<bool> {
        let is_early = |at: Label| self.visits.get(at.0 as usize) == Some(&Visit::Done);
        let stretches = &self.found.stretches;
        let covers_late_code = |handler: Handler| {
            let (start, end) = (handler.start.0 as usize, handler.end.0 as usize);
            let overlap = |it: &Stretch| it.offsets.end.min(end).saturating_sub(it.offsets.start.max(start));
            is_early(handler.target) && stretches.iter().map(overlap).sum::<usize>() < end.saturating_sub(start)
        };
        let mut falls_in = false;
        for decoded in self.code.instructions() {
            let (at, instruction) = decoded?;
            let is_late = !is_early(at);
            if is_late && instruction.targets().any(is_early) || !is_late && falls_in {
                return Ok(true);
            }
            falls_in = is_late && instruction.falls_through();
        }
        let follows_call = |it: &Stretch| it.ends_in_super_call && is_early(Label(it.offsets.end as u32));
        Ok(stretches.iter().any(follows_call) || self.code.handlers().any(covers_late_code))
    }

    fn queue(&mut self, label: Label, state: impl FnOnce() -> ThisLocations) -> Result<()> {
        let at = label.0 as usize;
        let visit = self.visits.get_mut(at).ok_or_else(|| Error::malformed("a handler or frame names no code"))?;
        if *visit == Visit::None {
            *visit = Visit::Queued;
            self.pending.push((at, state()));
        }
        Ok(())
    }
}

impl ThisLocations {
    fn of(frame: &Frame) -> Self {
        let slots = |types: &[VerificationType]| -> SmallVec<[bool; 16]> {
            let is_this = |entry: &VerificationType| *entry == VerificationType::UninitializedThis;
            types.iter().flat_map(|entry| std::iter::repeat_n(is_this(entry), entry.kind().slots().into())).collect()
        };
        let locals = (0..=u16::MAX).zip(slots(&frame.locals)).filter_map(|(slot, is_this)| is_this.then_some(slot));
        Self { locals: locals.collect(), stack: slots(&frame.stack) }
    }

    /// Applies `instruction`, and says whether it initialises `this`.
    fn step(&mut self, instruction: &Instruction, pool: &impl Constants) -> Result<bool> {
        let (pops, pushes) = instruction.stack_effect(pool)?;
        let base = self.stack.len().checked_sub(pops.into()).ok_or_else(|| Error::malformed("the stack underflows"))?;
        let takes_this = self.stack.get(base) == Some(&true);
        match *instruction {
            Instruction::Invoke(op::INVOKESPECIAL, _) if takes_this => return Ok(true),
            Instruction::Local(op::ALOAD, slot) => self.stack.push(self.locals.contains(&slot)),
            Instruction::Local(op::ISTORE..=op::ASTORE, slot) => {
                self.locals.retain(|held| held.wrapping_sub(slot) >= pops);
                self.locals.extend(takes_this.then_some(slot));
                self.stack.truncate(base);
            }
            Instruction::Simple(op::SWAP) => self.stack[base..].reverse(),
            Instruction::Simple(op::DUP..=op::DUP2_X2) => {
                // Each of these copies the top of the stack to below all the slots that it takes.
                let copied = usize::from(pushes - pops);
                (0..copied).for_each(|_| self.stack.push(self.stack[self.stack.len() - copied]));
                self.stack[base..].rotate_right(copied);
            }
            _ => {
                self.stack.truncate(base);
                self.stack.resize(base + usize::from(pushes), false);
            }
        }
        Ok(false)
    }
}
