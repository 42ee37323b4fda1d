//! The constants and bootstrap methods of a class that is being assembled. Words stand for the first equal entry.

use crate::error::{Parsed, SyntaxError};
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{Parser, Rows};
use crate::classfile::{Constants, Index, Put};
use crate::text::grammar::constants::{LOADABLE, POOL_BOOTSTRAP, POOL_ENTRY};

/// Rows that can be found by their bytes.
#[derive(Default)]
pub struct IndexedRows {
    rows: Vec<Vec<u8>>,
    first: HashMap<Vec<u8>, u16>,
}

impl IndexedRows {
    /// `None` if the table is full.
    fn push(&mut self, row: Vec<u8>) -> Option<u16> {
        let position = u16::try_from(self.rows.len()).ok().filter(|&position| position < u16::MAX)?;
        self.first.entry(row.clone()).or_insert(position);
        self.rows.push(row);
        Some(position)
    }

    pub fn find_or_push(&mut self, row: Vec<u8>) -> Option<u16> {
        self.first.get(&row).copied().or_else(|| self.push(row))
    }

    pub fn to_rows(&self) -> Rows {
        Rows { count: self.rows.len(), bytes: self.rows.concat() }
    }
}

pub struct PoolTables {
    /// Index 0, and the index after a long or double, are empty rows.
    constants: IndexedRows,
    pub bootstraps: IndexedRows,
}

impl Default for PoolTables {
    fn default() -> Self {
        Self {
            constants: IndexedRows { rows: vec![Vec::new()], ..IndexedRows::default() },
            bootstraps: IndexedRows::default(),
        }
    }
}

impl PoolTables {
    fn push(&mut self, entry: Vec<u8>) -> Option<u16> {
        let is_wide = matches!(entry[0], 5 | 6);
        let index = self.constants.push(entry)?;
        if is_wide { self.constants.push(Vec::new()).map(|_| index) } else { Some(index) }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        out.put_u16(self.count());
        self.constants.rows.iter().for_each(|entry| out.extend_from_slice(entry));
    }

    /// Whether `ldc2_w` is what loads the constant at `index`.
    pub fn is_wide(&self, index: Index) -> bool {
        matches!(self.entry(index), Some([5 | 6, ..])) || matches!(self.signature(index), Ok((_, b"J" | b"D")))
    }
}

impl Constants for PoolTables {
    fn entry(&self, index: Index) -> Option<&[u8]> {
        self.constants.rows.get(usize::from(index.0)).map(Vec::as_slice)
    }

    fn count(&self) -> u16 {
        self.constants.rows.len() as u16
    }
}

impl Parser<'_> {
    /// The index of `entry`, whose words began at `start`.
    pub(super) fn intern(&mut self, entry: Vec<u8>, start: usize) -> Parsed<u16> {
        let index = self.pool.constants.first.get(&entry).copied().or_else(|| self.pool.push(entry));
        index.ok_or_else(|| self.mistake_since(start, "the constant pool is full"))
    }

    pub(super) fn intern_text(&mut self, text: &[u8]) -> Parsed<u16> {
        self.intern([&[1], &(text.len() as u16).to_be_bytes()[..], text].concat(), self.last_end)
    }

    /// Reads a `pool` block.
    pub(super) fn listed_pool(&mut self) -> Parsed<()> {
        self.is_exact = true;
        self.block(|parser| {
            let (start, mut row) = (parser.token.at, Vec::new());
            let added = if parser.eat("bootstrap") {
                parser.shape(&POOL_BOOTSTRAP, &mut row)?;
                parser.pool.bootstraps.push(row)
            } else {
                parser.expect(&format!("#{}", parser.pool.count()))?;
                parser.expect("=")?;
                parser.shape(&POOL_ENTRY, &mut row)?;
                parser.pool.push(row)
            };
            added.map(drop).ok_or_else(|| SyntaxError::new(start..parser.last_end, "the constant pool is full"))
        })
    }

    /// Gives the operands of `ldc` the indexes that fit its one byte. Otherwise a method would grow, and one that is
    /// near the limits on its size and its jumps would no longer fit.
    pub(super) fn place_loads_first(&mut self, loads: &[Range<usize>]) {
        const UNUSED: [u8; 3] = [1, 0, 0];
        let mut seen = HashSet::default();
        let loads = Vec::from_iter(loads.iter().filter(|&load| {
            let line = &self.text[load.clone()];
            // The first line of a dynamic constant does not tell it from others.
            line.starts_with("dynamic") || seen.insert(line)
        }));
        let slots = 1..=loads.len().min(255);
        self.pool.constants.rows.resize(slots.end() + 1, UNUSED.into());
        for (slot, load) in slots.clone().zip(loads) {
            let mut operand = Vec::new();
            self.seek(load.start);
            // A mistake is reported when its line is reached.
            let (Ok(()), &[high, low]) = (self.shape(&LOADABLE, &mut operand), &operand[..]) else { continue };
            let index = u16::from_be_bytes([high, low]);
            if !slots.contains(&index.into()) && !self.pool.is_wide(Index(index)) {
                let IndexedRows { rows, first } = &mut self.pool.constants;
                rows[slot] = rows[usize::from(index)].clone();
                first.insert(rows[slot].clone(), slot as u16);
                // The last entry was made just now, so nothing refers to it.
                if usize::from(index) + 1 == rows.len() {
                    rows.pop();
                }
            }
        }
    }
}
