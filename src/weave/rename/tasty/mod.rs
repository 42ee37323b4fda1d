//! The new names in TASTy, from which Scala 3 learns what a class declares and what its inline methods do.
//!
//! A file has a table of names, and sections that refer to those by number (`TastyFormat.scala` in Scala's sources).
//! `names` only adds to the table, since one entry may serve as a package, a variable and a string. `trees` copies the
//! syntax trees with the new entries. That moves them, so `addresses` corrects the sections that point into them.
//! The header stays as it is, because the class file holds a copy of its UUID.

mod addresses;
mod names;
mod numbers;
mod spelling;
mod trees;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::classfile::Cursor;
use crate::weave::Program;
use crate::{Error, Result};
use names::Names;
use numbers::{read_natural, read_sized, write_natural, write_sized};

const MAGIC: [u8; 4] = [0x5C, 0xA1, 0xAB, 0x1F];
/// The same in Base64.
const QUOTE_START: &[u8] = b"XKGrH";
/// That of every release of Scala 3.
const MAJOR_VERSION: usize = 28;
const UUID_BYTES: usize = 16;

/// `None` if the file names nothing that is renamed.
pub fn renamed_tasty(program: &Program<'_>, file: &[u8]) -> Result<Option<Vec<u8>>> {
    let cursor = &mut Cursor::new(file);
    if cursor.array()? != MAGIC || read_natural(cursor)? != MAJOR_VERSION {
        return Err(Error::malformed("it is not in a known version of TASTy"));
    }
    let (_minor, _experimental, _compiler) = (read_natural(cursor)?, read_natural(cursor)?, read_sized(cursor)?);
    cursor.take(UUID_BYTES)?;
    let mut out = file[..cursor.position()].to_vec();
    let mut names = Names::read(program, read_sized(cursor)?)?;

    let (mut sections, mut moves) = (Vec::new(), None);
    while !cursor.rest().is_empty() {
        let (name, old) = (read_natural(cursor)?, read_sized(cursor)?);
        let new = match (names.text(name)?, &moves) {
            ("ASTs", None) => {
                let (trees, new_moves) = trees::copy(old, &mut names)?;
                moves = Some(new_moves);
                trees
            }
            ("Positions", Some(moves)) => addresses::positions(old, moves)?,
            ("Comments", Some(moves)) => addresses::comments(old, moves)?,
            ("Attributes", _) => old.to_vec(),
            (other, _) => return Err(Error::malformed(format!("it has an unexpected section {other:?}"))),
        };
        write_natural(&mut sections, name);
        write_sized(&mut sections, &new);
    }
    write_sized(&mut out, &names.to_bytes());
    out.extend(sections);
    Ok(names.has_changes.then_some(out))
}

/// A macro's code holds each of its quotes as a string, which is a TASTy file in Base64.
pub(super) fn is_quote(text: &[u8]) -> bool {
    text.starts_with(QUOTE_START)
}

pub(super) fn renamed_quote(program: &Program<'_>, text: &[u8]) -> Result<Option<Vec<u8>>> {
    let file = STANDARD.decode(text).map_err(|error| Error::malformed(error.to_string()))?;
    let Some(new) = renamed_tasty(program, &file)?.map(|new| STANDARD.encode(new)) else { return Ok(None) };
    if new.len() > usize::from(u16::MAX) {
        return Err(Error::limit("it would be too long for one string"));
    }
    Ok(Some(new.into_bytes()))
}
