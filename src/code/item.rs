//! The elements of editable code.

use crate::classfile::{Instruction, Label};

/// One element of a method's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// Names the place of the next instruction.
    Label(Label),
    /// An instruction.
    Instruction(Instruction),
}
