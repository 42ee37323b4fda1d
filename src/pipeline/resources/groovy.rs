//! The table of the methods that Groovy adds to other classes, as `GeneratedMetaMethod.DgmMethodRecord` writes it.

use crate::Result;
use crate::classfile::{Cursor, Put};
use crate::weave::Program;

pub const METHOD_TABLE: &str = "META-INF/dgminfo";

/// It lists types with their numbers up to an empty name, and then each method with the class that calls it.
pub fn renamed(program: &Program<'_>, content: &[u8]) -> Result<Option<Vec<u8>>> {
    let (mut cursor, mut out) = (Cursor::new(content), Vec::new());
    while !copy_name(program, &mut cursor, &mut out)?.is_empty() {
        out.extend(cursor.take(4)?);
    }
    let methods = cursor.u32()?;
    out.extend(methods.to_be_bytes());
    for _ in 0..methods {
        copy_name(program, &mut cursor, &mut out)?;
        let method_name = cursor.u16()?;
        out.put_u16(method_name);
        out.extend(cursor.take(usize::from(method_name) + 4)?);
        let parameters = cursor.u32()?;
        out.extend(parameters.to_be_bytes());
        out.extend(cursor.take(4 * parameters as usize)?);
    }
    out.extend(cursor.rest());
    Ok((out != content).then_some(out))
}

/// A name has dots or slashes, and may be that of an array. Returns it as it was.
fn copy_name<'c>(program: &Program<'_>, cursor: &mut Cursor<'c>, out: &mut Vec<u8>) -> Result<&'c [u8]> {
    let length = cursor.u16()?;
    let old = cursor.take(length.into())?;
    let dimensions = old.iter().take_while(|&&byte| byte == b'[').count();
    let (start, end) = if old.ends_with(b";") { (dimensions + 1, old.len() - 1) } else { (0, old.len()) };
    let name = old.get(start..end).unwrap_or_default();
    let new = if name.contains(&b'/') { program.new_name(name)? } else { program.new_binary_name(name)? };
    let text = new.map_or(old.to_vec(), |new| [&old[..start], &new, &old[end..]].concat());
    out.put_count(text.len(), "bytes in a name")?;
    out.extend(text);
    Ok(old)
}
