//! A method's instructions, decoded once, with jumps and handlers checked to lie on instruction boundaries.

use std::ops::Range;

use crate::classfile::{Code, Index, Instruction, Label, decode, op};
use crate::{Error, Result};

const NO_INSTRUCTION: u16 = u16::MAX;

/// One instruction of a listing. Its place in the list is its position.
pub struct Listed {
    pub instruction: Instruction,
    pub offset: u16,
    /// Whether a jump or a handler leads here.
    pub is_target: bool,
    /// Whether a handler's range starts here.
    pub starts_range: bool,
}

/// A row of the exception table, by positions.
pub struct Catch {
    pub range: Range<usize>,
    pub target: usize,
    pub class: Option<Index>,
}

/// Decoded code. One listing serves many methods in turn, so that its memory is reused.
#[derive(Default)]
pub struct DecodedCode {
    pub instructions: Vec<Listed>,
    pub catches: Vec<Catch>,
    /// The position of the instruction at each offset.
    positions: Vec<u16>,
    /// The positions of the jumps and switches.
    jumps: Vec<usize>,
    /// The position of the first return, `athrow` or `ret`.
    first_end: usize,
    /// How many local slots the instructions reach.
    pub locals_used: usize,
}

impl DecodedCode {
    pub fn read(&mut self, code: &Code<'_>) -> Result<()> {
        self.decode(code.bytes)?;
        let Self { instructions, catches, positions, jumps, .. } = self;
        for &jump in jumps.iter() {
            // Taken out for a moment, since a jump may mark itself.
            let instruction = std::mem::replace(&mut instructions[jump].instruction, Instruction::Simple(op::NOP));
            for target in instruction.targets() {
                let astray = || Error::malformed(format!("it jumps to offset {}, inside an instruction", target.0));
                let offset = instructions[jump].offset;
                instructions[position(positions, target).ok_or_else(|| astray().at_offset(offset))?].is_target = true;
            }
            instructions[jump].instruction = instruction;
        }
        catches.clear();
        for (row, handler) in code.handlers().enumerate() {
            let is_last = handler.end.0 as usize == code.bytes.len();
            let end = if is_last { Some(instructions.len()) } else { position(positions, handler.end) };
            match (position(positions, handler.start), end, position(positions, handler.target)) {
                (Some(start), Some(end), Some(target)) if start < end => {
                    instructions[start].starts_range = true;
                    instructions[target].is_target = true;
                    catches.push(Catch { range: start..end, target, class: handler.class });
                }
                _ => return Err(Error::malformed(format!("exception handler {row} has a bad range or target"))),
            }
        }
        Ok(())
    }

    fn decode(&mut self, code: &[u8]) -> Result<()> {
        let Self { instructions, positions, jumps, .. } = self;
        instructions.clear();
        jumps.clear();
        positions.clear();
        positions.resize(code.len(), NO_INSTRUCTION);
        let (mut first_end, mut locals_used, mut at) = (code.len(), 0, 0);
        while at < code.len() {
            let ((instruction, next), position) = (decode::instruction_at(code, at)?, instructions.len());
            match instruction {
                Instruction::Jump(..) | Instruction::Switch(_) => jumps.push(position),
                Instruction::Simple(op::IRETURN..=op::RETURN | op::ATHROW) | Instruction::Local(op::RET, _) => {
                    first_end = first_end.min(position);
                }
                _ => {}
            }
            locals_used = locals_used.max(slots_of(&instruction).map_or(0, |slots| slots.end));
            positions[at] = position as u16;
            instructions.push(Listed { instruction, offset: at as u16, is_target: false, starts_range: false });
            at = next;
        }
        (self.first_end, self.locals_used) = (first_end, locals_used);
        Ok(())
    }

    /// The position of the instruction that starts at `offset`.
    #[inline]
    pub fn position(&self, offset: Label) -> Option<usize> {
        position(&self.positions, offset)
    }

    /// The offset of the instruction at `position`; past the last one, the length of the code.
    pub fn offset(&self, position: usize) -> u16 {
        self.instructions.get(position).map_or(self.positions.len() as u16, |listed| listed.offset)
    }

    /// The positions that the instruction at `position` may jump to.
    #[inline]
    pub fn targets(&self, position: usize) -> impl Iterator<Item = usize> {
        self.instructions[position].instruction.targets().filter_map(|target| self.position(target))
    }

    /// The handlers whose ranges hold `position`, in order of precedence.
    #[inline]
    pub fn covering(&self, position: usize) -> impl Iterator<Item = &Catch> {
        self.catches.iter().filter(move |catch| catch.range.contains(&position))
    }

    /// Whether there is one path through the code, and it takes in every instruction.
    pub fn is_straight(&self) -> bool {
        self.jumps.is_empty() && self.catches.is_empty() && self.first_end + 1 >= self.instructions.len()
    }

    pub fn has_subroutines(&self) -> bool {
        self.jumps.iter().any(|&jump| self.instructions[jump].instruction.opcode() == op::JSR)
    }
}

#[inline]
fn position(positions: &[u16], offset: Label) -> Option<usize> {
    positions.get(offset.0 as usize).filter(|&&position| position != NO_INSTRUCTION).map(|&position| position.into())
}

/// The local slots that `instruction` reads or writes.
#[inline]
pub fn slots_of(instruction: &Instruction) -> Option<Range<usize>> {
    let (slot, width) = match *instruction {
        Instruction::Local(op::LLOAD | op::DLOAD | op::LSTORE | op::DSTORE, slot) => (slot, 2),
        Instruction::Local(_, slot) | Instruction::Increment(slot, _) => (slot, 1),
        _ => return None,
    };
    Some(usize::from(slot)..usize::from(slot) + width)
}
