//! The sections that say something about trees by their addresses.

use super::numbers::{read_digits, read_integer, read_natural, read_sized, write_integer, write_natural, write_sized};
use super::trees::Moves;
use crate::Result;
use crate::classfile::Cursor;

/// In place of a header, it says which source file the last tree came from.
const SOURCE: i64 = 4;
// The low bits of a header say which numbers follow it. The others hold the distance from the last tree.
const FLAG_BITS: u32 = 3;
const HAS_START: i64 = 4;
const HAS_END: i64 = 2;
const HAS_POINT: i64 = 1;

/// Each tree's place in the source is given by its distance from that of the tree before.
pub fn positions(section: &[u8], moves: &Moves) -> Result<Vec<u8>> {
    let cursor = &mut Cursor::new(section);
    for _line in 0..read_natural(cursor)? {
        read_digits(cursor)?;
    }
    let mut out = section[..cursor.position()].to_vec();
    let (mut old_address, mut new_address, mut is_kept) = (0, 0, true);
    // The parts of a package's name are gone, and their distances pass to the next tree.
    let (mut start, mut end) = (0, 0);
    while !cursor.rest().is_empty() {
        let header = read_integer(cursor)?;
        if header == SOURCE {
            let file = read_digits(cursor)?;
            if is_kept {
                write_integer(&mut out, SOURCE);
                out.extend(file);
            }
            continue;
        }
        let mut read_if = |flag| (header & flag != 0).then(|| read_integer(cursor)).transpose();
        start += read_if(HAS_START)?.unwrap_or(0);
        end += read_if(HAS_END)?.unwrap_or(0);
        let point = read_if(HAS_POINT)?;
        old_address += header >> FLAG_BITS;
        let moved = usize::try_from(old_address).ok().and_then(|old| moves.get(&old));
        is_kept = moved.is_some();
        let Some(&moved) = moved else { continue };
        // With both distances always there, no header can be taken for `SOURCE`.
        write_integer(&mut out, (moved as i64 - new_address) << FLAG_BITS | HAS_START | HAS_END | header & HAS_POINT);
        [start, end].into_iter().chain(point).for_each(|number| write_integer(&mut out, number));
        (new_address, start, end) = (moved as i64, 0, 0);
    }
    Ok(out)
}

pub fn comments(section: &[u8], moves: &Moves) -> Result<Vec<u8>> {
    let (cursor, mut out) = (&mut Cursor::new(section), Vec::new());
    while !cursor.rest().is_empty() {
        let (address, text, place) = (read_natural(cursor)?, read_sized(cursor)?, read_digits(cursor)?);
        if let Some(&moved) = moves.get(&address) {
            write_natural(&mut out, moved);
            write_sized(&mut out, text);
            out.extend(place);
        }
    }
    Ok(out)
}
