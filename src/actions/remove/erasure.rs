//! Works back from removed calls to the code that only served them.
//!
//! A value is erased once all that take it are dropped. What gives it is then dropped too, or, if it has effects,
//! followed by a `pop`. A dropped instruction pops those of its operands that are not erased.

use std::collections::BTreeSet;

use memchr::memmem;

use super::effects::Effects;
use super::values::{Argument, Computed, Values};
use crate::analysis::{Type, slots_of};
use crate::classfile::{Instruction, op};

/// Instructions are known by their positions.
pub struct Erasure<'e> {
    values: &'e Values,
    effects: &'e Effects<'e>,
    calls: &'e BTreeSet<usize>,
    pub dropped: BTreeSet<usize>,
    /// Instructions that stay for their effects, and whose result is popped at once.
    pub discarded: BTreeSet<usize>,
    pub erased: BTreeSet<Computed>,
    waiting: Vec<Computed>,
    /// Local slots that have lost a load since their stores were last judged.
    slots: BTreeSet<u16>,
}

impl<'e> Erasure<'e> {
    pub fn of(values: &'e Values, effects: &'e Effects<'e>, calls: &'e BTreeSet<usize>) -> Self {
        let (dropped, discarded, erased, slots) = Default::default();
        let waiting = calls.iter().map(|&call| values.given_by(call)).collect();
        let mut erasure = Self { values, effects, calls, dropped, discarded, erased, waiting, slots };
        calls.iter().for_each(|&call| erasure.drop_instruction(call));
        erasure.settle();
        erasure.slots = erasure.slots_of_dropped_constants();
        erasure.settle();
        erasure
    }

    fn settle(&mut self) {
        loop {
            while let Some(value) = self.waiting.pop() {
                self.erase_if_unwanted(value);
            }
            let Some(slot) = self.slots.pop_first() else { return };
            self.drop_unread_strings(slot);
        }
    }

    /// A compiler stores a constant in its local, and then copies the text to each use in place of a load.
    fn slots_of_dropped_constants(&self) -> BTreeSet<u16> {
        let dropped = Vec::from_iter(self.dropped.iter().filter_map(|&position| self.effects.text(position)));
        let is_dropped = |text: &[u8]| !text.is_empty() && dropped.iter().any(|it| memmem::find(it, text).is_some());
        let stores = (1..self.values.listing.instructions.len()).filter_map(|position| {
            let Instruction::Local(op::ASTORE, slot) = *self.values.instruction(position) else { return None };
            self.effects.text(position - 1).is_some_and(is_dropped).then_some(slot)
        });
        stores.collect()
    }

    /// Whether the dropped instruction at `position` must still call this operand's `toString`.
    pub fn renders(&self, position: usize, operand: &Argument) -> bool {
        !self.calls.contains(&position) && self.effects.renders(position, operand.of_type)
    }

    fn drop_instruction(&mut self, position: usize) {
        if self.dropped.insert(position) {
            self.waiting.extend(self.values.operands_of(position).iter().map(|operand| operand.value));
            if let Instruction::Local(op::ALOAD, slot) = *self.values.instruction(position) {
                self.slots.insert(slot);
            }
        }
    }

    fn erase_if_unwanted(&mut self, value: Computed) {
        let values = self.values;
        let does_without = |&taker: &usize| {
            let is_rendered = |operand: &Argument| operand.value == value && self.renders(taker, operand);
            (self.dropped.contains(&taker) || self.effects.only_serves(taker, value))
                && !values.operands_of(taker).iter().any(is_rendered)
        };
        if value == values.pinned() || self.erased.contains(&value) || !values.takers[value].iter().all(does_without) {
            return;
        }
        self.erased.insert(value);
        values.takers[value].iter().for_each(|&taker| self.drop_instruction(taker));
        for &giver in &values.givers[value] {
            if self.calls.contains(&giver) || self.effects.only_gives(giver) {
                self.drop_instruction(giver);
            } else {
                self.discarded.insert(giver);
            }
        }
    }

    /// A message is often put in a local first: by hand, or by kotlinc around an inline function.
    fn drop_unread_strings(&mut self, slot: u16) {
        let values = self.values;
        for position in 0..values.listing.instructions.len() {
            if *values.instruction(position) == Instruction::Local(op::ASTORE, slot)
                && matches!(values.operands_of(position), [Argument { of_type: Type::STRING, .. }])
                && !self.dropped.contains(&position)
                && !values.is_assignment(position)
                && !values.listing.has_subroutines()
                && !self.is_read_from(position + 1, slot)
            {
                self.drop_instruction(position);
            }
        }
    }

    /// Whether code that stays may read what `slot` holds on reaching `start`.
    fn is_read_from(&self, start: usize, slot: u16) -> bool {
        let listing = &self.values.listing;
        let (mut waiting, mut seen) = (vec![start], BTreeSet::new());
        while let Some(position) = waiting.pop() {
            let Some(listed) = listing.instructions.get(position).filter(|_| seen.insert(position)) else { continue };
            waiting.extend(listing.covering(position).map(|catch| catch.target));
            match listed.instruction {
                Instruction::Local(op::ALOAD, read) if read == slot && !self.dropped.contains(&position) => {
                    return true;
                }
                Instruction::Local(op::ISTORE..=op::ASTORE, _)
                    if slots_of(&listed.instruction).is_some_and(|written| written.contains(&slot.into())) => {}
                _ => waiting.extend(
                    listing.targets(position).chain(listed.instruction.falls_through().then_some(position + 1)),
                ),
            }
        }
        false
    }

    /// The instruction that keeps some text in the arguments of `call`, if any does.
    pub fn keeper_of_text(&self, call: usize) -> Option<usize> {
        let (values, mut waiting, mut seen) = (self.values, vec![(call, call)], BTreeSet::from([call]));
        while let Some((position, keeper)) = waiting.pop() {
            if !self.dropped.contains(&position) && self.effects.holds_text(position) {
                return Some(keeper);
            }
            let stays = !self.dropped.contains(&position)
                && (self.effects.callee(position).is_some() || values.is_assignment(position));
            let keeper = if stays && keeper == call { position } else { keeper };
            for operand in values.operands_of(position).iter().filter(|operand| operand.value != values.pinned()) {
                let builds = |taker: &&usize| {
                    self.effects.only_serves(**taker, operand.value)
                        || self.effects.callee(**taker).is_some_and(|callee| callee.name == b"<init>")
                };
                let sources =
                    values.givers[operand.value].iter().chain(values.takers[operand.value].iter().filter(builds));
                waiting.extend(sources.filter(|&&source| seen.insert(source)).map(|&source| (source, keeper)));
            }
        }
        None
    }
}
