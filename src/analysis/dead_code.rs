//! Makes unreachable code verifiable. No path gives it types, so it becomes `nop ... athrow`, outside every handler.

use std::ops::Range;

use super::{Budget, DecodedCode};
use crate::Result;
use crate::classfile::annotation::{TypeAnnotation, TypeTarget};
use crate::classfile::{Code, Cursor, Put, op};

/// The code and the exception table of a method whose unreachable stretches are blanked. No instruction moves.
pub(super) struct LiveCode {
    pub bytes: Vec<u8>,
    pub handler_rows: Vec<[u8; 8]>,
    /// The first new row of each old one, if it has any.
    first_rows: Vec<Option<u16>>,
}

/// The longest stretches of positions within `range` that are reached, or that are not.
pub(super) fn stretches(is_reached: &[bool], range: Range<usize>, wanted: bool) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    is_reached[range].chunk_by(bool::eq).filter_map(move |alike| {
        let stretch = start..start + alike.len();
        start = stretch.end;
        (alike[0] == wanted).then_some(stretch)
    })
}

impl LiveCode {
    pub fn new(code: &Code<'_>, listing: &DecodedCode, is_reached: &[bool]) -> Result<Self> {
        let mut bytes = code.bytes.to_vec();
        for dead in stretches(is_reached, 0..is_reached.len(), false) {
            let [start, end] = [dead.start, dead.end].map(|position| usize::from(listing.offset(position)));
            bytes[start..end].fill(op::NOP);
            bytes[end - 1] = op::ATHROW;
        }
        let (mut handler_rows, mut first_rows) = (Vec::new(), Vec::new());
        let mut budget = Budget::default();
        for (catch, &(mut row)) in listing.catches.iter().zip(code.handler_rows) {
            let first = handler_rows.len();
            for live in stretches(is_reached, catch.range.clone(), true) {
                row[..2].copy_from_slice(&listing.offset(live.start).to_be_bytes());
                row[2..4].copy_from_slice(&listing.offset(live.end).to_be_bytes());
                handler_rows.push(row);
            }
            budget.spend(catch.range.len() + 1024 * (handler_rows.len() - first))?;
            first_rows.push((handler_rows.len() > first).then_some(first as u16));
        }
        Ok(Self { bytes, handler_rows, first_rows })
    }

    /// A table of type annotations in which those on `catch` parameters follow their rows.
    pub fn renumber(&self, annotations: &[u8]) -> Result<Vec<u8>> {
        let kept = Cursor::new(annotations).list(|cursor| {
            let stored = cursor.rest();
            let target = TypeAnnotation::read(cursor)?.target;
            let mut stored = stored[..stored.len() - cursor.rest().len()].to_vec();
            if let TypeTarget::Handler(row) = target {
                let Some(&Some(row)) = self.first_rows.get(usize::from(row)) else { return Ok(None) };
                stored[1..3].copy_from_slice(&row.to_be_bytes());
            }
            Ok(Some(stored))
        })?;
        let mut out = Vec::with_capacity(annotations.len());
        out.put_count(kept.iter().flatten().count(), "annotations")?;
        out.extend(kept.into_iter().flatten().flatten());
        Ok(out)
    }
}
