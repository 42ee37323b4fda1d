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

    /// Puts the code of `other`, which ends with no return, before the item at `position`. The two share their first
    /// `shared_slots` locals. The frames of `other` are not taken over, so if it has any, all must be computed again.
    pub(crate) fn inline(&mut self, position: usize, other: &Self, shared_slots: u16) {
        let (first_label, shift) = (self.label_count, self.max_locals as u16);
        self.label_count += other.label_count;
        self.max_locals += other.max_locals;
        self.max_stack += other.max_stack;
        let moved = |label: Label| Label(first_label + label.0);
        let (start, end) = (self.new_label(), self.new_label());
        let mut items = vec![Item::Label(start)];
        for mut item in other.items.iter().cloned() {
            match &mut item {
                Item::Label(label) => *label = moved(*label),
                Item::Instruction(Instruction::Local(_, slot) | Instruction::Increment(slot, _))
                    if *slot >= shared_slots =>
                {
                    *slot = slot.wrapping_add(shift);
                }
                Item::Instruction(instruction) => instruction.retarget(moved),
            }
            items.push(item);
        }
        items.push(Item::Label(end));
        let handlers = other.handlers.iter().map(|it| Handler {
            start: moved(it.start),
            end: moved(it.end),
            target: moved(it.target),
            class: it.class,
        });
        self.handlers.splice(0..0, handlers);

        let line_at = |item: &Item| self.lines.iter().position(|line| *item == Item::Label(line.start));
        let resumes_line = self.items.get(position).and_then(line_at).is_none();
        let before = self.items[..position].iter().rev().find_map(line_at);
        let resumed = before.filter(|_| resumes_line).map(|row| Line { start: end, ..self.lines[row] });
        let lines = other.lines.iter().map(|line| Line { start: moved(line.start), ..*line }).chain(resumed);
        let row = before.map_or(0, |row| row + 1);
        self.lines.splice(row..row, lines);
        if position == 0 {
            // Parameters are known by starting at the first instruction.
            let first = self.items.first();
            let variables = self.variables.iter_mut().chain(&mut self.generic_variables);
            variables.filter(|it| first == Some(&Item::Label(it.start))).for_each(|it| it.start = start);
        }
        self.items.splice(position..position, items);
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
