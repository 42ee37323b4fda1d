//! Splices layers of advice into a method's bytes in one pass, with no class hierarchy.
//!
//! Only jumps and returns are decoded, and each table is rewritten row by row from the stored one.

mod constructor;
mod frames;
mod handlers;
mod map;
mod splice;
mod write;

use super::advice::Layer;
use crate::classfile::{Code, Label};
use crate::code::MethodHead;

/// A method's own code, with what is to go around it.
pub(super) struct Enclosure<'e> {
    pub code: Code<'e>,
    /// Offsets in that code that are jumped to and lack a frame.
    pub unframed: &'e [u16],
    /// With the locals of the layers.
    pub max_locals: u32,
    pub head: &'e MethodHead,
    pub layers: &'e [Layer],
}

impl Enclosure<'_> {
    /// The label of the very start, before the entry code. Each of the labels below it is an offset in the own code.
    fn start(&self) -> Label {
        Label(self.code.bytes.len() as u32 + 1)
    }
}
