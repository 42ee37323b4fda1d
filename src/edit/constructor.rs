//! Finds, by data flow, the code of a constructor that runs before `this` is initialised.
//!
//! The walk follows which slots hold the uninitialised `this`, and each path ends at the call that initialises it.
//! One visit to an instruction is enough: valid code uses a slot as that call's receiver only if every path agrees.

use foldhash::HashMap;

use crate::classfile::{Constants, Frame, Instruction, Label, VerificationType, op};
use crate::code::{Body, Item};
use crate::{Error, Result};

/// The part of a constructor up to and including its `super(...)` or `this(...)` calls. Positions are those of items.
pub(super) struct Prologue {
    reached: Vec<bool>,
    /// There may be several, or none.
    pub super_calls: Vec<usize>,
    /// Whether slot 0 still holds `this` at each of them.
    pub keeps_this: bool,
}

/// Where the uninitialised `this` is.
#[derive(Clone)]
struct State {
    locals: Vec<u16>,
    stack: Vec<bool>,
}

struct Walk<'w, P> {
    body: &'w Body<'w>,
    pool: &'w P,
    /// Built only for a constructor that has a jump or a handler to follow.
    positions: Option<HashMap<Label, usize>>,
    pending: Vec<(usize, State)>,
    found: Prologue,
}

impl Prologue {
    /// Expands `body`, so that its items are single instructions.
    pub fn find(body: &mut Body<'_>, pool: &impl Constants) -> Result<Self> {
        body.expand()?;
        let found = Self { reached: vec![false; body.items.len()], super_calls: Vec::new(), keeps_this: true };
        let mut walk = Walk { body, pool, positions: None, pending: Vec::new(), found };
        walk.follow(0, State { locals: vec![0], stack: Vec::new() })?;
        walk.finish_pending()?;
        // Unreachable code is verified too, against its frames.
        for frame in
            body.frames.iter().flatten().filter(|frame| frame.locals.contains(&VerificationType::UninitializedThis))
        {
            walk.queue(frame.at, State::of(frame))?;
            walk.finish_pending()?;
        }
        Ok(walk.found)
    }

    pub fn contains(&self, position: usize) -> bool {
        self.reached[position]
    }
}

impl<P: Constants> Walk<'_, P> {
    fn finish_pending(&mut self) -> Result<()> {
        while let Some((position, state)) = self.pending.pop() {
            self.follow(position, state)?;
        }
        Ok(())
    }

    fn follow(&mut self, start: usize, mut state: State) -> Result<()> {
        for (position, item) in self.body.items.iter().enumerate().skip(start) {
            if std::mem::replace(&mut self.found.reached[position], true) {
                break;
            }
            let Item::Instruction(instruction) = item else { continue };
            for handler in &self.body.handlers {
                if (self.position(handler.start)?..self.position(handler.end)?).contains(&position) {
                    self.queue(handler.target, State { locals: state.locals.clone(), stack: vec![false] })?;
                }
            }
            if state.step(instruction, self.pool)? {
                self.found.super_calls.push(position);
                self.found.keeps_this &= state.locals.contains(&0);
                break;
            }
            for target in instruction.targets() {
                self.queue(target, state.clone())?;
            }
            if instruction.opcode() == op::JSR {
                state.stack.pop();
            }
            if !instruction.falls_through() {
                break;
            }
        }
        Ok(())
    }

    fn queue(&mut self, label: Label, state: State) -> Result<()> {
        let position = self.position(label)?;
        if !self.found.reached[position] && self.pending.iter().all(|(queued, _)| *queued != position) {
            self.pending.push((position, state));
        }
        Ok(())
    }

    fn position(&mut self, label: Label) -> Result<usize> {
        let labels = self.body.items.iter().enumerate().filter_map(|(position, item)| match item {
            Item::Label(label) => Some((*label, position)),
            _ => None,
        });
        let position = self.positions.get_or_insert_with(|| labels.collect()).get(&label);
        position.copied().ok_or_else(|| Error::malformed("a jump, handler or frame names no instruction"))
    }
}

impl State {
    fn of(frame: &Frame) -> Self {
        let slots = |types: &[VerificationType]| -> Vec<bool> {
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
                self.stack.extend_from_within(self.stack.len() - copied..);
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
