//! What the splice learns of the new code, by which the tables are then rewritten.

use std::ops::Range;

use crate::classfile::{Index, Label};

/// What the tables need to know of the written code.
#[derive(Default)]
pub(super) struct Map {
    /// The offset at which each zone begins. The last begins at the end of the code.
    pub zones: Vec<(u16, Zone)>,
    /// The layers' handlers, in order of precedence.
    pub catches: Vec<LayerHandler>,
    /// In order of offset.
    pub rescues: Vec<Rescue>,
    /// The targets of the advice's jumps.
    pub jump_targets: Vec<Label>,
    pub max_stack: u32,
}

/// A handler of the layer at `depth`.
pub(super) struct LayerHandler {
    pub depth: usize,
    pub class: Option<Index>,
    pub target: u16,
}

/// The handler of `OutOfMemoryError` for the entry code of the layer at `depth`.
pub(super) struct Rescue {
    pub depth: usize,
    pub covered: Range<u16>,
    pub class: Index,
    pub target: u16,
    /// Where both ways meet again.
    pub end: u16,
}

/// Which handlers cover a piece of code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    /// The method's own code: its handlers, then every layer's.
    Own,
    /// A constructor's own code while `this` is uninitialised: only its own handlers.
    Prologue,
    /// Advice: the handlers of this many outer layers.
    Inside(usize),
}

impl Zone {
    pub const UNCOVERED: Self = Self::Inside(0);

    /// At most how many of the outer layers cover it.
    pub fn layers(self) -> usize {
        match self {
            Self::Own => usize::MAX,
            Self::Prologue => 0,
            Self::Inside(depth) => depth,
        }
    }
}
