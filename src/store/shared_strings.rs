//! Class files as `jlink --compress=1` stores them, with the texts of their constant pools moved to the image's strings.

use crate::classfile::{Cursor, Put};
use crate::{Error, Result};

const UTF8: u8 = 1;
const SHARED_TEXT: u8 = 23;
/// A descriptor without its class names, each of which is shared as a package and a simple name.
const SHARED_DESCRIPTOR: u8 = 25;

/// The class file. `string` gives the image's string at an offset.
pub fn expand<'s>(packed: &[u8], string: impl Fn(u32) -> Result<&'s [u8]>) -> Result<Vec<u8>> {
    let mut cursor = Cursor::new(packed);
    let mut class = cursor.take(8)?.to_vec();
    let count = cursor.u16()?;
    class.put_u16(count);
    let mut index = 1;
    while index < u32::from(count) {
        let tag = cursor.u8()?;
        let text = match tag {
            UTF8 => Some(cursor.u16().and_then(|length| cursor.take(length.into()))?.to_vec()),
            SHARED_TEXT => Some(string(short_number(&mut cursor)?)?.to_vec()),
            SHARED_DESCRIPTOR => Some(descriptor(&mut cursor, &string)?),
            _ => None,
        };
        if let Some(text) = text {
            class.push(UTF8);
            class.put_count(text.len(), "bytes in a text")?;
            class.extend(text);
        } else {
            class.push(tag);
            class.extend(cursor.take(size_of_constant(tag)?)?);
        }
        // A long or a double takes two places (JVMS 4.4.5).
        index += if matches!(tag, 5 | 6) { 2 } else { 1 };
    }
    class.extend(cursor.rest());
    Ok(class)
}

fn descriptor<'s>(cursor: &mut Cursor<'_>, string: impl Fn(u32) -> Result<&'s [u8]>) -> Result<Vec<u8>> {
    let outline = string(short_number(cursor)?)?;
    let length = short_number(cursor)? as usize;
    let (mut names, mut descriptor) = (Cursor::new(cursor.take(length)?), Vec::new());
    for &byte in outline {
        descriptor.push(byte);
        if byte == b'L' {
            let package = string(short_number(&mut names)?)?;
            descriptor.extend(package.iter().chain(package.first().map(|_| &b'/')));
            descriptor.extend(string(short_number(&mut names)?)?);
        }
    }
    Ok(descriptor)
}

/// If its top bit is set, the next two give its length in bytes. Otherwise it has four.
fn short_number(cursor: &mut Cursor<'_>) -> Result<u32> {
    let head = cursor.u8()?;
    let (length, first) = if head & 0x80 == 0 { (4, head) } else { (usize::from(head >> 5 & 3), head & 0x1F) };
    Ok(cursor.take(length.saturating_sub(1))?.iter().fold(first.into(), |value, &byte| value << 8 | u32::from(byte)))
}

/// In bytes, after the tag (JVMS 4.4).
fn size_of_constant(tag: u8) -> Result<usize> {
    match tag {
        7 | 8 | 16 | 19 | 20 => Ok(2),
        15 => Ok(3),
        3 | 4 | 9..=12 | 17 | 18 => Ok(4),
        5 | 6 => Ok(8),
        _ => Err(Error::malformed(format!("a class in it has a constant with the unknown tag {tag}"))),
    }
}
