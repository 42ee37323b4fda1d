//! A method's code in editable form.

use std::borrow::Cow;
use std::ops::Range;

use super::Snippet;
use crate::classfile::annotation::TypeTarget;
use crate::classfile::{Frame, Handler, Index, Instruction, Label, Line, Variable, decode};
use crate::{Error, Result};

/// One element of a method's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// Names the place of the next instruction.
    Label(Label),
    /// An instruction.
    Instruction(Instruction),
    /// Undecoded instructions at these original offsets, each of which is also a label. None jumps or returns, so
    /// they can be copied anywhere. [`Body::expand`] decodes them.
    Verbatim(Range<u32>),
}

/// A method's code. Everything refers to labels; each original offset is the label with that number.
///
/// Lines, variables, frames and annotations whose labels are no longer among the items are left out on writing.
#[derive(Clone, Debug, Default)]
pub struct Body<'a> {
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
    pub(crate) holes: Vec<Hole>,
    /// The names of attributes that may hold offsets and that cannot be moved with the code.
    pub(crate) dropped_attributes: Vec<Index>,
    pub(super) original: Cow<'a, [u8]>,
    pub(super) label_count: u32,
}

/// A stretch of code that some rows of the exception table do not cover, although it lies in their range.
#[derive(Clone, Debug)]
pub struct Hole {
    pub start: Label,
    pub end: Label,
    pub rows: Range<usize>,
}

/// A type annotation on an instruction, a local or a handler.
#[derive(Clone, Debug)]
pub struct CodeAnnotation {
    pub is_visible: bool,
    pub target_type: u8,
    /// Never a declaration.
    pub target: TypeTarget<'static>,
    /// The type path and the annotation, as stored.
    pub rest: Vec<u8>,
}

impl Body<'_> {
    /// A label that is not yet placed.
    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    /// The first of `slots` new local slots. No frame mentions them, so a value lasts only until the next frame.
    pub fn new_slots(&mut self, slots: u16) -> u16 {
        let first = self.max_locals;
        self.max_locals += u32::from(slots);
        // A slot past the limit is never written: `max_locals` is refused first.
        first as u16
    }

    /// Decodes every verbatim stretch, so that each original instruction follows its own label.
    pub fn expand(&mut self) -> Result<()> {
        let mut items = Vec::with_capacity(self.items.len() + self.original.len());
        for item in std::mem::take(&mut self.items) {
            let Item::Verbatim(range) = item else {
                items.push(item);
                continue;
            };
            let mut at = range.start as usize;
            while at < range.end as usize {
                let (instruction, next) = decode::instruction_at(&self.original, at)?;
                items.extend([Item::Label(Label(at as u32)), Item::Instruction(instruction)]);
                at = next;
            }
        }
        self.items = items;
        Ok(())
    }

    /// Offers each original instruction, with its offset, and puts the snippet that `replace` gives in its place.
    pub fn replace(&mut self, mut replace: impl FnMut(Label, &Instruction) -> Result<Option<Snippet>>) -> Result<()> {
        self.expand()?;
        let (mut origin, mut extra_stack) = (None, 0);
        for item in std::mem::take(&mut self.items) {
            let snippet = match (&item, origin.take()) {
                (Item::Instruction(instruction), Some(at)) => replace(at, instruction)?,
                (Item::Label(label), _) if (label.0 as usize) < self.original.len() => {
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
        let items = self.adopt(snippet);
        self.items.extend(items);
    }

    /// The items of `snippet`, with fresh labels of this body in place of its own.
    pub(crate) fn adopt<'s>(&mut self, snippet: &'s Snippet) -> impl Iterator<Item = Item> + use<'s> {
        let first = self.label_count;
        self.label_count += snippet.label_count();
        let moved = move |label: Label| Label(first + label.0);
        self.unframed.extend(snippet.jump_targets().map(moved));
        snippet.items().iter().cloned().map(move |mut item| {
            match &mut item {
                Item::Label(label) => *label = moved(*label),
                Item::Instruction(instruction) => instruction.retarget(moved),
                Item::Verbatim(_) => {}
            }
            item
        })
    }

    /// The size of the code as it was read.
    pub(crate) fn original_length(&self) -> usize {
        self.original.len()
    }

    pub(crate) fn into_owned(self) -> Body<'static> {
        Body {
            original: Cow::Owned(self.original.into_owned()),
            max_stack: self.max_stack,
            max_locals: self.max_locals,
            items: self.items,
            handlers: self.handlers,
            frames: self.frames,
            lines: self.lines,
            variables: self.variables,
            generic_variables: self.generic_variables,
            annotations: self.annotations,
            unframed: self.unframed,
            holes: self.holes,
            dropped_attributes: self.dropped_attributes,
            label_count: self.label_count,
        }
    }

    pub(super) fn verbatim(&self, range: &Range<u32>) -> Result<&[u8]> {
        let bytes = self.original.get(range.start as usize..range.end as usize);
        bytes.ok_or_else(|| Error::malformed("a verbatim stretch lies outside the original code"))
    }
}
