//! Gives each label an offset and encodes the instructions.
//!
//! Every jump starts short. One that cannot reach is marked far and the code is laid out again, until all fit.

use std::ops::Range;

use super::encode::encode;
use crate::classfile::code::MAX_CODE_LENGTH;
use crate::classfile::decode::switch_padding;
use crate::classfile::{Instruction, Label, Put, Switch, op};
use crate::{Error, Result};

const UNPLACED: u32 = u32::MAX;

/// Where the labels of a method ended up. Its buffers serve one method after another.
#[derive(Default)]
pub struct Layout {
    offsets: Vec<u32>,
    fixups: Vec<Fixup>,
    /// The numbers, in order, of the fixups whose jumps need four bytes.
    far: Vec<usize>,
    /// The size of the code.
    pub length: u16,
    /// The offsets just after each widened conditional jump, which have become jump targets.
    pub new_targets: Vec<u16>,
}

/// A jump distance that is written once its target is placed.
struct Fixup {
    /// The offset of the instruction, which the distance is counted from.
    from: usize,
    /// The offset of the distance itself.
    at: usize,
    is_wide: bool,
    target: Label,
}

impl Layout {
    /// Appends the code's length and what `write` writes, which must be the same each time that it is called.
    /// The labels below `label_count` exist from the start.
    pub fn write(
        &mut self,
        label_count: usize,
        out: &mut Vec<u8>,
        mut write: impl FnMut(&mut CodeWriter<'_>) -> Result<()>,
    ) -> Result<()> {
        out.put_u32(0);
        let base = out.len();
        self.far.clear();
        loop {
            self.offsets.clear();
            self.offsets.resize(label_count, UNPLACED);
            self.fixups.clear();
            self.new_targets.clear();
            write(&mut CodeWriter { out, base, layout: self })?;
            let length = out.len() - base;
            if length > MAX_CODE_LENGTH {
                return Err(Error::limit(format!(
                    "the method's code would be {length} bytes long, but the JVM allows at most 65,535"
                )));
            }
            self.length = length as u16;
            if self.fix(&mut out[base..])? {
                out[base - 2..base].copy_from_slice(&self.length.to_be_bytes());
                return Ok(());
            }
            self.far.sort_unstable();
            out.truncate(base);
        }
    }

    /// The offset of `label`, if it was placed.
    #[inline]
    pub fn offset(&self, label: Label) -> Option<u16> {
        u16::try_from(*self.offsets.get(label.0 as usize)?).ok()
    }

    /// The offset of `label`, if an instruction follows it.
    #[inline]
    pub fn instruction(&self, label: Label) -> Option<u16> {
        self.offset(label).filter(|&offset| offset < self.length)
    }

    /// The offsets, in order, of these labels and of the places that widened jumps lead to.
    pub fn target_offsets(&self, labels: impl Iterator<Item = Label>) -> Vec<u16> {
        let mut offsets = Vec::from_iter(labels.filter_map(|label| self.instruction(label)));
        offsets.extend(&self.new_targets);
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }

    /// Forgets the labels from this number on, so that a stray offset in a table cannot come to mean one of them.
    pub fn forget_labels_from(&mut self, number: usize) {
        self.offsets.truncate(number);
    }

    /// Writes the distances, and says whether all jumps reach.
    fn fix(&mut self, code: &mut [u8]) -> Result<bool> {
        let known = self.far.len();
        for (number, fixup) in self.fixups.iter().enumerate() {
            let target =
                self.instruction(fixup.target).ok_or_else(|| Error::malformed("a jump leads to no instruction"))?;
            let distance = i32::from(target) - fixup.from as i32;
            match i16::try_from(distance) {
                _ if fixup.is_wide => code[fixup.at..][..4].copy_from_slice(&distance.to_be_bytes()),
                Ok(short) => code[fixup.at..][..2].copy_from_slice(&short.to_be_bytes()),
                Err(_) => self.far.push(number),
            }
        }
        Ok(self.far.len() == known)
    }
}

/// Writes one attempt at a method's instructions.
pub struct CodeWriter<'w> {
    out: &'w mut Vec<u8>,
    base: usize,
    layout: &'w mut Layout,
}

impl CodeWriter<'_> {
    /// The offset of the next instruction.
    #[inline]
    pub fn offset(&self) -> usize {
        self.out.len() - self.base
    }

    /// The number of the first of `count` labels that are not yet placed.
    #[inline]
    pub fn new_labels(&mut self, count: u32) -> u32 {
        let first = self.layout.offsets.len();
        self.layout.offsets.resize(first + count as usize, UNPLACED);
        first as u32
    }

    #[inline]
    pub fn place(&mut self, label: Label) -> Result<()> {
        let here = self.offset() as u32;
        let offset = self.layout.offsets.get_mut(label.0 as usize);
        *offset.ok_or_else(|| Error::malformed("a label is of another method"))? = here;
        Ok(())
    }

    /// Copies instructions that do not jump, and places the label of each of their offsets in `code`.
    #[inline]
    pub fn copy(&mut self, code: &[u8], range: Range<usize>) {
        let here = self.offset() as u32;
        self.out.extend_from_slice(&code[range.clone()]);
        self.layout.offsets[range].iter_mut().enumerate().for_each(|(step, offset)| *offset = here + step as u32);
    }

    /// Adds encoded instructions that do not jump.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.out.extend_from_slice(bytes);
    }

    pub fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            &Instruction::Jump(opcode, target) => self.jump(opcode, target),
            Instruction::Switch(switch) => self.switch(switch),
            _ => encode(instruction, |bytes| self.out.extend_from_slice(bytes)),
        }
    }

    fn jump(&mut self, opcode: u8, target: Label) {
        let is_far = self.layout.far.binary_search(&self.layout.fixups.len()).is_ok();
        if is_far && opcode != op::GOTO && opcode != op::JSR {
            // There is no far conditional jump: its inverse hops over a `goto_w`, 3 + 5 bytes on.
            self.out.extend_from_slice(&[op::inverse(opcode), 0, 8]);
            self.layout.new_targets.push((self.offset() + 5) as u16);
        }
        let from = self.offset();
        self.out.push(match opcode {
            _ if !is_far => opcode,
            op::JSR => op::JSR_W,
            _ => op::GOTO_W,
        });
        self.distance(from, target, is_far);
    }

    fn switch(&mut self, switch: &Switch) {
        let from = self.offset();
        let keys = switch.cases.first().zip(switch.cases.last()).map(|(first, last)| (first.0, last.0));
        let is_dense =
            |&(first, last): &(i32, i32)| i64::from(last) - i64::from(first) + 1 == switch.cases.len() as i64;
        let table = keys.filter(|keys| switch.is_table && is_dense(keys));
        self.out.push(if table.is_some() { op::TABLESWITCH } else { op::LOOKUPSWITCH });
        self.out.extend_from_slice(&[0; 3][..switch_padding(from)]);
        self.distance(from, switch.default, true);
        match table {
            Some((first, last)) => [first, last].into_iter().for_each(|key| self.out.put_u32(key as u32)),
            None => self.out.put_u32(switch.cases.len() as u32),
        }
        for &(key, target) in &switch.cases {
            if table.is_none() {
                self.out.put_u32(key as u32);
            }
            self.distance(from, target, true);
        }
    }

    fn distance(&mut self, from: usize, target: Label, is_wide: bool) {
        self.layout.fixups.push(Fixup { from, at: self.offset(), is_wide, target });
        if is_wide { self.out.put_u32(0) } else { self.out.put_u16(0) }
    }
}
