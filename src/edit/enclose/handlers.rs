//! The exception table of a method with advice: its own handlers, then the layers', inner before outer.
//!
//! Each is written as the pieces of code that it may see.

use super::map::{Map, Zone};
use std::ops::Range;

use crate::classfile::{Code, Index};
use crate::code::{Layout, put_words};
use crate::{Error, Result};

/// Writes and counts the rows. `first_rows` gets the first row that each of the method's own handlers became.
pub(super) fn write(
    out: &mut Vec<u8>,
    code: &Code<'_>,
    layout: &Layout,
    map: &Map,
    first_rows: &mut Vec<Option<u16>>,
) -> Result<usize> {
    let offset = |label| layout.offset(label).ok_or_else(|| Error::malformed("an exception handler names no code"));
    let mut count = 0;
    first_rows.clear();
    for handler in code.handlers() {
        let (range, target) = (offset(handler.start)?..offset(handler.end)?, offset(handler.target)?);
        let rows = put_pieces(out, map, range, |zone| !matches!(zone, Zone::Inside(_)), target, handler.class);
        first_rows.push((rows > 0).then_some(count as u16));
        count += rows;
        if count > u16::MAX.into() {
            return Ok(count);
        }
    }
    for rescue in &map.rescues {
        put_words(out, [rescue.covered.start, rescue.covered.end, rescue.target, rescue.class.0]);
        count += 1;
    }
    for catch in &map.catches {
        count += put_pieces(out, map, 0..layout.length, |zone| zone.layers() > catch.depth, catch.target, catch.class);
    }
    Ok(count)
}

#[inline]
fn put_pieces(
    out: &mut Vec<u8>,
    map: &Map,
    range: Range<u16>,
    covers: impl Fn(Zone) -> bool,
    target: u16,
    class: Option<Index>,
) -> usize {
    let (mut count, mut begun) = (0, None);
    for &(offset, zone) in &map.zones {
        if covers(zone) {
            begun.get_or_insert(offset.max(range.start));
        } else if let Some(start) = begun.take().filter(|&start| start < offset.min(range.end)) {
            put_words(out, [start, offset.min(range.end), target, class.unwrap_or_default().0]);
            count += 1;
        }
    }
    count
}
