//! A method's code in editable form.

use super::{CodeAnnotation, Item, Snippet};
use crate::Result;
use crate::classfile::{Frame, Handler, Index, Instruction, Label, Line, Variable};

/// A method's code. Everything refers to labels; each original instruction follows the label whose number is its offset.
///
/// Lines, variables, frames and annotations whose labels are no longer among the items are left out on writing.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The deepest that the stack gets. It is checked against the format's limit on writing.
    pub max_stack: u32,
    /// The number of local slots. It is checked against the format's limit on writing.
    pub max_locals: u32,
    /// The code.
    pub items: Vec<Item>,
    /// The exception table, in order of precedence.
    pub handlers: Vec<Handler>,
    /// The frames; `None` in a class too old to have any.
    pub frames: Option<Vec<Frame>>,
    /// The `LineNumberTable`.
    pub lines: Vec<Line>,
    /// The `LocalVariableTable`.
    pub variables: Vec<Variable>,
    /// The `LocalVariableTypeTable`.
    pub generic_variables: Vec<Variable>,
    pub(crate) annotations: Vec<CodeAnnotation>,
    /// Targets of inserted jumps, whose frames are inferred on writing.
    pub(crate) unframed: Vec<Label>,
    /// The names of attributes that may hold offsets and that cannot be moved with the code.
    pub(crate) dropped_attributes: Vec<Index>,
    /// The size of the code as it was read.
    pub(crate) original_length: usize,
    pub(super) label_count: u32,
}

impl Body {
    /// A label that is not yet placed.
    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    /// The first of `slots` new local slots. No frame mentions them, so a value lasts only until the next frame.
    pub fn new_slots(&mut self, slots: u16) -> u16 {
        new_slots(&mut self.max_locals, slots)
    }

    /// Offers each original instruction, with its offset, and puts the snippet that `replace` gives in its place.
    pub fn replace(&mut self, mut replace: impl FnMut(Label, &Instruction) -> Result<Option<Snippet>>) -> Result<()> {
        let (mut origin, mut extra_stack) = (None, 0);
        for item in std::mem::take(&mut self.items) {
            let snippet = match (&item, origin.take()) {
                (Item::Instruction(instruction), Some(at)) => replace(at, instruction)?,
                (Item::Label(label), _) if (label.0 as usize) < self.original_length => {
                    origin = Some(*label);
                    None
                }
                _ => None,
            };
            match snippet {
                Some(snippet) => {
                    extra_stack = extra_stack.max(snippet.peak());
                    self.append(&snippet);
                }
                None => self.items.push(item),
            }
        }
        self.max_stack += extra_stack;
        Ok(())
    }

    /// Adds a copy of `snippet` to the end of the items. The caller accounts for its stack.
    pub fn append(&mut self, snippet: &Snippet) {
        let first = self.label_count;
        self.label_count += snippet.label_count();
        let moved = |label: Label| Label(first + label.0);
        for mut item in snippet.items() {
            match &mut item {
                Item::Label(label) => *label = moved(*label),
                Item::Instruction(instruction) => {
                    instruction.retarget(moved);
                    self.unframed.extend(instruction.targets());
                }
            }
            self.items.push(item);
        }
    }
}

/// Raises `max_locals` by `slots`, and gives the first of them.
pub fn new_slots(max_locals: &mut u32, slots: u16) -> u16 {
    let first = *max_locals;
    *max_locals += u32::from(slots);
    // A slot past the limit is never written: `max_locals` is refused first.
    first as u16
}
