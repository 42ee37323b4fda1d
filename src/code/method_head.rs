//! What a method's code depends on besides its own bytes.

use crate::classfile::Index;

/// What a method's code depends on besides its own bytes.
#[derive(Clone, Copy, Debug)]
pub struct MethodHead {
    /// Where the pool holds the method's class.
    pub class: Index,
    /// Where the pool holds the method's descriptor.
    pub descriptor: Index,
    pub is_static: bool,
    /// Whether the receiver starts uninitialised, as in every constructor but `Object`'s.
    pub calls_super: bool,
    /// Whether the code must have frames.
    pub has_frames: bool,
}
