//! A piece of new code, held so that inserting it is mostly a copy of bytes.

use smallvec::SmallVec;

use super::Item;
use super::encode::encode;
use crate::classfile::{Instruction, Label, decode};

/// A piece of code with labels of its own, which can be inserted any number of times.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    /// The instructions that neither jump nor return, encoded. Those of a probe fit with no allocation.
    bytes: SmallVec<[u8; 16]>,
    control: Option<Box<Control>>,
    /// Relative to the start, so it is negative once the snippet has taken what it found there.
    depth: i32,
    peak: i32,
}

#[derive(Clone, Debug, Default)]
struct Control {
    /// The labels, jumps and returns, each with the number of bytes before it.
    items: Vec<(usize, Item)>,
    /// For each label, the stack's depth at the last jump to it.
    label_depths: Vec<Option<i32>>,
}

impl Snippet {
    /// Whether there is no code.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty() && self.control().is_empty()
    }

    /// The most stack slots that the snippet uses above those that it finds.
    pub fn peak(&self) -> u32 {
        self.peak as u32
    }

    /// The encoded instructions, among which [`control`](Self::control) goes.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The labels, jumps and returns, each with the number of bytes before it.
    pub(crate) fn control(&self) -> &[(usize, Item)] {
        self.control.as_ref().map_or(&[], |control| &control.items)
    }

    /// All of the code, in order.
    pub(super) fn items(&self) -> impl Iterator<Item = Item> {
        let (mut control, mut at) = (self.control().iter().peekable(), 0);
        std::iter::from_fn(move || {
            if let Some((_, item)) = control.next_if(|(before, _)| *before <= at) {
                return Some(item.clone());
            }
            // What is no instruction is passed on, for the verifier to name.
            let garbled = (Instruction::Simple(*self.bytes.get(at)?), at + 1);
            let (instruction, next) = decode::instruction_at(&self.bytes, at).unwrap_or(garbled);
            at = next;
            Some(Item::Instruction(instruction))
        })
    }

    /// Whether any instruction is `wanted`.
    pub(crate) fn contains(&self, wanted: &Instruction) -> bool {
        self.items().any(|item| matches!(item, Item::Instruction(instruction) if instruction == *wanted))
    }

    pub(crate) fn label_count(&self) -> u32 {
        self.control.as_ref().map_or(0, |control| control.label_depths.len() as u32)
    }

    /// Adds an instruction that takes and gives this many stack slots. Inlined, most encodings fold to constants.
    #[inline(always)]
    pub(super) fn push(&mut self, instruction: Instruction, (pops, pushes): (u16, u16)) {
        self.depth += i32::from(pushes) - i32::from(pops);
        self.peak = self.peak.max(self.depth);
        if instruction.is_return() || matches!(instruction, Instruction::Jump(..) | Instruction::Switch(_)) {
            self.push_control(instruction);
        } else {
            encode(&instruction, |bytes| bytes.iter().for_each(|&byte| self.bytes.push(byte)));
        }
    }

    fn push_control(&mut self, instruction: Instruction) {
        let control = self.control.get_or_insert_default();
        for target in instruction.targets() {
            if let Some(depth) = control.label_depths.get_mut(target.0 as usize) {
                *depth = Some(self.depth);
            }
        }
        control.items.push((self.bytes.len(), Item::Instruction(instruction)));
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.control.get_or_insert_default().label_depths.push(None);
        Label(self.label_count() - 1)
    }

    pub(super) fn place(&mut self, label: Label) {
        let control = self.control.get_or_insert_default();
        if let Some(&Some(depth)) = control.label_depths.get(label.0 as usize) {
            self.depth = depth;
        }
        control.items.push((self.bytes.len(), Item::Label(label)));
    }
}
