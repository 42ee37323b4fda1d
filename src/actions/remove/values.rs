//! Which instructions give and take each value on a method's operand stack.
//!
//! A value is known by the position of an instruction that gives it. Its copies, a builder that returns itself, and
//! whatever shares its place where paths meet all count as one value, which stays on the stack or goes as a whole.

use foldhash::HashMap;

use crate::analysis::{DecodedCode, Type, Types};
use crate::classfile::{Constants, Instruction, Label, Pool, op};
use crate::weave::ClassPlan;
use crate::weave::probes::trace::{Trace, trace};
use crate::{Error, Result};

pub type Computed = usize;

#[derive(Clone, Copy)]
pub struct Argument {
    pub value: Computed,
    pub of_type: Type,
}

pub struct Values {
    pub listing: DecodedCode,
    pub types: Types,
    /// By position, from the deepest; `None` for an instruction that never runs.
    pub operands: Vec<Option<Vec<Argument>>>,
    /// By the position of a jump target or handler, the value in each slot of the stack.
    pub stacks: HashMap<usize, Vec<Computed>>,
    /// By value, the positions of the instructions that give it and of those that take it.
    pub givers: Vec<Vec<usize>>,
    pub takers: Vec<Vec<usize>>,
    /// A union-find forest.
    parents: Vec<Computed>,
}

impl Values {
    /// `framed` holds the places that have a frame, which need not all be jumped to.
    pub fn of(plan: &ClassPlan<'_>, method: usize, framed: &[Label]) -> Result<Self> {
        let mut types_taken = HashMap::default();
        let Trace { mut listing, types } = trace(plan, method, |listed, state, taken| {
            types_taken.insert(listed.offset, state.stack[state.stack.len() - taken..].to_vec());
        })?;
        for position in Vec::from_iter(framed.iter().filter_map(|&at| listing.position(at))) {
            listing.instructions[position].is_target = true;
        }
        let length = listing.instructions.len();
        let (givers, takers) = (vec![Vec::new(); length + 1], vec![Vec::new(); length + 1]);
        let (operands, stacks, parents) = (vec![None; length], HashMap::default(), (0..=length).collect());
        let mut values = Self { listing, types, operands, stacks, givers, takers, parents };
        let gives = values.follow(&plan.class.pool, &types_taken)?;
        values.settle(gives);
        Ok(values)
    }

    /// The one value that stands for all that must stay: caught exceptions, and whatever is shuffled.
    pub fn pinned(&self) -> Computed {
        self.listing.instructions.len()
    }

    /// The value that the instruction at `position` gives.
    pub fn given_by(&self, position: usize) -> Computed {
        self.parents[position]
    }

    pub fn instruction(&self, position: usize) -> &Instruction {
        &self.listing.instructions[position].instruction
    }

    pub fn operands_of(&self, position: usize) -> &[Argument] {
        self.operands[position].as_deref().unwrap_or_default()
    }

    /// Whether the instruction stores the copy that a `dup` just made, as in `f(text = …)`. It then counts as giving the
    /// other copy, which can go while the stored one stays.
    pub fn is_assignment(&self, position: usize) -> bool {
        let listed = &self.listing.instructions[position];
        matches!(listed.instruction, Instruction::Local(op::ASTORE, _))
            && !listed.is_target
            && position.checked_sub(1).is_some_and(|last| *self.instruction(last) == Instruction::Simple(op::DUP))
    }

    /// Visits each instruction that can run once, and returns those that give a value of their own.
    fn follow(&mut self, pool: &Pool<'_>, types_taken: &HashMap<u16, Vec<Type>>) -> Result<Vec<usize>> {
        let (mut gives, pinned) = (Vec::new(), self.pinned());
        let handlers = self.listing.catches.iter().map(|catch| (catch.target, vec![pinned]));
        let mut waiting = Vec::from_iter(handlers.chain([(0, Vec::new())]));
        while let Some((position, mut stack)) = waiting.pop() {
            let Some(listed) = self.listing.instructions.get(position) else { continue };
            let Some(types) = types_taken.get(&listed.offset) else { continue };
            if listed.is_target
                && let Some(known) = self.stacks.insert(position, stack.clone())
            {
                known.into_iter().zip(stack).for_each(|(known, other)| self.unite(known, other));
                continue;
            }
            let (instruction, underflow) = (listed.instruction.clone(), || Error::malformed("the stack underflows"));
            let taken = stack.split_off(stack.len().checked_sub(types.len()).ok_or_else(underflow)?);
            if self.is_assignment(position)
                && let Some(copy) = stack.last_mut()
            {
                *copy = *gives.push_mut(position);
            }
            let given = match instruction {
                _ if self.is_assignment(position) => position,
                _ if passes_on(&instruction, pool) => taken.first().copied().unwrap_or(pinned),
                Instruction::Simple(op::DUP_X1..=op::SWAP) => pinned,
                Instruction::Jump(op::JSR, _) => {
                    stack.iter().for_each(|&value| self.unite(value, pinned));
                    pinned
                }
                _ => *gives.push_mut(position),
            };
            let operands = taken.into_iter().zip(types).filter(|(_, of_type)| **of_type != Type::HIGH_HALF);
            self.operands[position] = Some(operands.map(|(value, &of_type)| Argument { value, of_type }).collect());
            stack.extend(std::iter::repeat_n(given, instruction.stack_effect(pool)?.1.into()));
            waiting.extend(self.listing.targets(position).map(|target| (target, stack.clone())));
            if instruction.falls_through() {
                stack.truncate(stack.len() - usize::from(instruction.opcode() == op::JSR));
                waiting.push((position + 1, stack));
            }
        }
        Ok(gives)
    }

    /// Replaces each value by the one that stands for its set, and lists its givers and takers.
    fn settle(&mut self, gives: Vec<usize>) {
        if self.operands.iter().any(Option::is_none) {
            // Code that never runs is verified too, and may jump to any frame with a stack of its own.
            let crossing = Vec::from_iter(self.stacks.values().flatten().copied());
            crossing.into_iter().for_each(|value| self.unite(value, self.pinned()));
        }
        for value in (0..self.parents.len()).rev() {
            self.parents[value] = self.parents[self.parents[value]];
        }
        self.stacks.values_mut().flatten().for_each(|value| *value = self.parents[*value]);
        gives.into_iter().for_each(|position| self.givers[self.parents[position]].push(position));
        for (position, operands) in self.operands.iter_mut().enumerate() {
            for operand in operands.iter_mut().flatten() {
                operand.value = self.parents[operand.value];
                self.takers[operand.value].push(position);
            }
        }
    }

    /// The highest value of a set stands for it, so the pinned one always does.
    fn unite(&mut self, first: Computed, second: Computed) {
        let [first, second] = [first, second].map(|mut value| {
            while self.parents[value] != value {
                self.parents[value] = self.parents[self.parents[value]];
                value = self.parents[value];
            }
            value
        });
        self.parents[first.min(second)] = first.max(second);
    }
}

pub fn is_builder(class: &[u8]) -> bool {
    matches!(class, b"java/lang/StringBuilder" | b"java/lang/StringBuffer")
}

/// Whether the instruction gives back its first operand.
fn passes_on(instruction: &Instruction, pool: &Pool<'_>) -> bool {
    match *instruction {
        Instruction::Invoke(op::INVOKEVIRTUAL, method) => {
            pool.member(method).is_ok_and(|it| is_builder(it.owner) && it.name == b"append")
        }
        _ => *instruction == Instruction::Simple(op::DUP),
    }
}
