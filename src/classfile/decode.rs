//! Bytes to instructions (JVMS 6.5).

use super::{Cursor, Index, Instruction, Label, Switch, op};
use crate::{Error, Result};

/// The instructions of `code`, each with its offset. It ends after the first error.
pub fn instructions(code: &[u8]) -> impl Iterator<Item = Result<(Label, Instruction)>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at;
        if start >= code.len() {
            return None;
        }
        let decoded = instruction_at(code, start);
        at = decoded.as_ref().map_or(code.len(), |(_, next)| *next);
        Some(decoded.map(|(instruction, _)| (Label(start as u32), instruction)))
    })
}

/// The instruction at offset `at`, and the offset after it. Jump targets are known to lie within `code`.
#[inline(always)]
pub fn instruction_at(code: &[u8], at: usize) -> Result<(Instruction, usize)> {
    let mut cursor = Cursor::new(code);
    let decoded = cursor.take(at).and_then(|_| read(&mut cursor, at, code.len()));
    decoded.map(|instruction| (instruction, cursor.position())).map_err(|error| error.at_offset(at as u16))
}

#[inline(always)]
fn read(cursor: &mut Cursor<'_>, at: usize, length: usize) -> Result<Instruction> {
    let target = |distance: i32| match at.checked_add_signed(distance as isize) {
        Some(offset) if offset < length => Ok(Label(offset as u32)),
        _ => Err(Error::malformed("it jumps out of the method")),
    };
    let opcode = cursor.u8()?;
    Ok(match opcode {
        op::BIPUSH => Instruction::Push((cursor.u8()? as i8).into()),
        op::SIPUSH => Instruction::Push(cursor.u16()? as i16),
        op::LDC => Instruction::Constant(Index(cursor.u8()?.into())),
        op::LDC_W => Instruction::Constant(Index::read(cursor)?),
        op::LDC2_W => Instruction::WideConstant(Index::read(cursor)?),
        op::ILOAD..=op::ALOAD | op::ISTORE..=op::ASTORE | op::RET => Instruction::Local(opcode, cursor.u8()?.into()),
        op::ILOAD_0..=op::ALOAD_3 => short_local(op::ILOAD, opcode - op::ILOAD_0),
        op::ISTORE_0..=op::ASTORE_3 => short_local(op::ISTORE, opcode - op::ISTORE_0),
        op::IINC => Instruction::Increment(cursor.u8()?.into(), (cursor.u8()? as i8).into()),
        op::IFEQ..=op::JSR | op::IFNULL | op::IFNONNULL => {
            Instruction::Jump(opcode, target((cursor.u16()? as i16).into())?)
        }
        op::GOTO_W => Instruction::Jump(op::GOTO, target(cursor.i32()?)?),
        op::JSR_W => Instruction::Jump(op::JSR, target(cursor.i32()?)?),
        op::TABLESWITCH | op::LOOKUPSWITCH => {
            cursor.take(switch_padding(at))?;
            Instruction::Switch(Box::new(read_switch(cursor, opcode == op::TABLESWITCH, &target)?))
        }
        op::GETSTATIC..=op::PUTFIELD => Instruction::Field(opcode, Index::read(cursor)?),
        op::INVOKEVIRTUAL..=op::INVOKESTATIC => Instruction::Invoke(opcode, Index::read(cursor)?),
        op::INVOKEINTERFACE => Instruction::InvokeInterface(Index::read(cursor)?, cursor.array::<2>()?[0]),
        op::INVOKEDYNAMIC => Instruction::InvokeDynamic(Index((cursor.u32()? >> 16) as u16)),
        op::NEW | op::ANEWARRAY | op::CHECKCAST | op::INSTANCEOF => Instruction::Type(opcode, Index::read(cursor)?),
        op::NEWARRAY => Instruction::NewArray(cursor.u8()?),
        op::MULTIANEWARRAY => Instruction::MultiNewArray(Index::read(cursor)?, cursor.u8()?),
        op::WIDE => match cursor.u8()? {
            op::IINC => Instruction::Increment(cursor.u16()?, cursor.u16()? as i16),
            local @ (op::ILOAD..=op::ALOAD | op::ISTORE..=op::ASTORE | op::RET) => {
                Instruction::Local(local, cursor.u16()?)
            }
            other => return Err(Error::malformed(format!("opcode {other} has no wide form"))),
        },
        _ if opcode > op::JSR_W => return Err(Error::malformed(format!("{opcode} is not an opcode"))),
        _ => Instruction::Simple(opcode),
    })
}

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
