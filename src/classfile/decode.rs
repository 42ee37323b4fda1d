//! Bytes to instructions (JVMS 6.5).

use super::{Cursor, Index, Instruction, Label, Switch, op};
use crate::{Error, Result};

/// The instructions of `code`, each with its offset. It ends after the first error.
pub fn instructions(code: &[u8]) -> impl Iterator<Item = Result<(Label, Instruction)>> {
    Instructions { code, at: 0 }
}

struct Instructions<'a> {
    code: &'a [u8],
    at: usize,
}

impl Iterator for Instructions<'_> {
    type Item = Result<(Label, Instruction)>;

    /// Inlined, the caller's `match` on the instruction joins the one that decodes it.
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let start = std::mem::replace(&mut self.at, self.code.len());
        if start >= self.code.len() {
            return None;
        }
        Some(match instruction_at(self.code, start) {
            Ok((instruction, next)) => {
                self.at = next;
                Ok((Label(start as u32), instruction))
            }
            Err(error) => Err(error),
        })
    }
}

/// The instruction at offset `at`, and the offset after it. Jump targets are known to lie within `code`.
#[inline(always)]
pub fn instruction_at(code: &[u8], at: usize) -> Result<(Instruction, usize)> {
    match read_usual(code, at) {
        Some(decoded) => Ok(decoded),
        None => read_unusual(code, at).map_err(|error| error.at_offset(at as u16)),
    }
}

/// Every loop over code runs this, so it leaves to [`read_unusual`] all errors and the instructions that vary in size.
#[inline(always)]
fn read_usual(code: &[u8], at: usize) -> Option<(Instruction, usize)> {
    let opcode = *code.get(at)?;
    let next = at + usize::from(op::TABLE.get(usize::from(opcode))?.size);
    let operands = code.get(at + 1..next)?;
    let word = || operands.first_chunk().copied().map(u16::from_be_bytes);
    let long_distance = || operands.first_chunk().copied().map(i32::from_be_bytes);
    let instruction = match opcode {
        op::BIPUSH => Instruction::Push((*operands.first()? as i8).into()),
        op::SIPUSH => Instruction::Push(word()? as i16),
        op::LDC => Instruction::Constant(Index((*operands.first()?).into())),
        op::LDC_W => Instruction::Constant(Index(word()?)),
        op::LDC2_W => Instruction::WideConstant(Index(word()?)),
        op::ILOAD..=op::ALOAD | op::ISTORE..=op::ASTORE | op::RET => {
            Instruction::Local(opcode, (*operands.first()?).into())
        }
        op::ILOAD_0..=op::ALOAD_3 => short_local(op::ILOAD, opcode - op::ILOAD_0),
        op::ISTORE_0..=op::ASTORE_3 => short_local(op::ISTORE, opcode - op::ISTORE_0),
        op::IINC => Instruction::Increment((*operands.first()?).into(), (*operands.get(1)? as i8).into()),
        op::IFEQ..=op::JSR | op::IFNULL | op::IFNONNULL => {
            Instruction::Jump(opcode, target(code, at, (word()? as i16).into())?)
        }
        op::GOTO_W => Instruction::Jump(op::GOTO, target(code, at, long_distance()?)?),
        op::JSR_W => Instruction::Jump(op::JSR, target(code, at, long_distance()?)?),
        op::GETSTATIC..=op::PUTFIELD => Instruction::Field(opcode, Index(word()?)),
        op::INVOKEVIRTUAL..=op::INVOKESTATIC => Instruction::Invoke(opcode, Index(word()?)),
        op::INVOKEINTERFACE => Instruction::InvokeInterface(Index(word()?), *operands.get(2)?),
        op::INVOKEDYNAMIC => Instruction::InvokeDynamic(Index(word()?)),
        op::NEW | op::ANEWARRAY | op::CHECKCAST | op::INSTANCEOF => Instruction::Type(opcode, Index(word()?)),
        op::NEWARRAY => Instruction::NewArray(*operands.first()?),
        op::MULTIANEWARRAY => Instruction::MultiNewArray(Index(word()?), *operands.get(2)?),
        _ => Instruction::Simple(opcode),
    };
    Some((instruction, next))
}

#[cold]
fn read_unusual(code: &[u8], at: usize) -> Result<(Instruction, usize)> {
    let jumps_out = || Error::malformed("it jumps out of the method");
    let mut cursor = Cursor::new(code);
    cursor.take(at)?;
    let instruction = match cursor.u8()? {
        opcode @ (op::TABLESWITCH | op::LOOKUPSWITCH) => {
            cursor.take(switch_padding(at))?;
            let target = |distance| target(code, at, distance).ok_or_else(jumps_out);
            Instruction::Switch(Box::new(read_switch(&mut cursor, opcode == op::TABLESWITCH, &target)?))
        }
        op::WIDE => match cursor.u8()? {
            op::IINC => Instruction::Increment(cursor.u16()?, cursor.u16()? as i16),
            local @ (op::ILOAD..=op::ALOAD | op::ISTORE..=op::ASTORE | op::RET) => {
                Instruction::Local(local, cursor.u16()?)
            }
            other => return Err(Error::malformed(format!("opcode {other} has no wide form"))),
        },
        opcode => {
            let unknown = || Error::malformed(format!("{opcode} is not an opcode"));
            // A usual instruction that is all there can only be at fault for where it jumps.
            cursor.take(usize::from(op::TABLE.get(usize::from(opcode)).ok_or_else(unknown)?.size) - 1)?;
            return Err(jumps_out());
        }
    };
    Ok((instruction, cursor.position()))
}

#[inline]
fn target(code: &[u8], at: usize, distance: i32) -> Option<Label> {
    at.checked_add_signed(distance as isize).filter(|&offset| offset < code.len()).map(|offset| Label(offset as u32))
}

#[inline]
fn short_local(first: u8, position: u8) -> Instruction {
    Instruction::Local(first + position / 4, (position % 4).into())
}

/// The number of bytes between a switch's opcode at `at` and its operands, which are aligned to four.
pub fn switch_padding(at: usize) -> usize {
    3 - at % 4
}

fn read_switch(cursor: &mut Cursor<'_>, is_table: bool, target: &impl Fn(i32) -> Result<Label>) -> Result<Switch> {
    let default = target(cursor.i32()?)?;
    let first = cursor.i32()?;
    let cases = if is_table {
        let last = cursor.i32()?;
        if last < first {
            return Err(Error::malformed("the switch's last key is below its first"));
        }
        (first..=last).map(|key| Ok((key, target(cursor.i32()?)?))).collect::<Result<_>>()?
    } else {
        if first < 0 {
            return Err(Error::malformed("the switch has a negative number of cases"));
        }
        (0..first).map(|_| Ok((cursor.i32()?, target(cursor.i32()?)?))).collect::<Result<_>>()?
    };
    Ok(Switch { is_table, cases, default })
}
