//! A number has seven bits in each byte, the highest first. Only its last byte has the top bit set.

use crate::classfile::Cursor;
use crate::{Error, Result};

const LAST: u8 = 0x80;
/// The width of a number that is filled in later. Readers allow zeros in front.
pub const SLOT_BYTES: usize = 4;

/// The bytes of a number of any size.
pub fn read_digits<'b>(cursor: &mut Cursor<'b>) -> Result<&'b [u8]> {
    let length = cursor.rest().iter().take_while(|byte| *byte & LAST == 0).count();
    cursor.take(length + 1)
}

pub fn read_natural(cursor: &mut Cursor<'_>) -> Result<usize> {
    let value = value_of(read_digits(cursor)?, 0)?;
    Ok(value.unsigned_abs() as usize)
}

/// In two's complement.
pub fn read_integer(cursor: &mut Cursor<'_>) -> Result<i64> {
    let digits = read_digits(cursor)?;
    value_of(digits, if digits[0] & 0x40 == 0 { 0 } else { -1 }).map(i64::from)
}

fn value_of(digits: &[u8], sign: i32) -> Result<i32> {
    let push = |value: i32, digit: &u8| value.checked_mul(128)?.checked_add(i32::from(digit & !LAST));
    digits.iter().try_fold(sign, push).ok_or_else(|| Error::malformed("a number is too large"))
}

/// A length, and that many bytes.
pub fn read_sized<'b>(cursor: &mut Cursor<'b>) -> Result<&'b [u8]> {
    let length = read_natural(cursor)?;
    cursor.take(length)
}

fn digits(value: i64, count: u32) -> impl Iterator<Item = u8> {
    (0..count).rev().map(move |place| (value >> (7 * place)) as u8 & !LAST | if place == 0 { LAST } else { 0 })
}

pub fn write_natural(out: &mut Vec<u8>, value: usize) {
    out.extend(digits(value as i64, value.max(1).ilog2() / 7 + 1));
}

pub fn write_integer(out: &mut Vec<u8>, value: i64) {
    let magnitude = if value < 0 { !value } else { value };
    out.extend(digits(value, (i64::BITS - magnitude.leading_zeros()) / 7 + 1));
}

pub fn write_sized(out: &mut Vec<u8>, bytes: &[u8]) {
    write_natural(out, bytes.len());
    out.extend(bytes);
}

/// Leaves room for a number, and says where.
pub fn add_slot(out: &mut Vec<u8>) -> usize {
    out.extend([0; SLOT_BYTES]);
    out.len() - SLOT_BYTES
}

pub fn fill_slot(out: &mut [u8], slot: usize, value: usize) -> Result<()> {
    if value >> (7 * SLOT_BYTES) != 0 {
        return Err(Error::limit("its trees are too large"));
    }
    out[slot..].iter_mut().zip(digits(value as i64, SLOT_BYTES as u32)).for_each(|(byte, digit)| *byte = digit);
    Ok(())
}
