//! The types in the locals and on the stack at one place in a method, slot by slot.

use super::Type;
use crate::classfile::Frame;
use crate::{Error, Result};

/// A frame in working form. A long or double is followed by `TOP` in the locals and by `HIGH_HALF` on the stack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// As many as the method has.
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
    /// Whether a constructor has yet to call `super(...)` or `this(...)`.
    pub is_this_uninitialized: bool,
}

impl State {
    /// Becomes the frame with these entries, in a method that has `max_locals` locals.
    pub fn set(&mut self, locals: &[Type], stack: &[Type], max_locals: usize) -> Result<()> {
        spread(locals, Type::TOP, &mut self.locals);
        spread(stack, Type::HIGH_HALF, &mut self.stack);
        if self.locals.len() > max_locals {
            let needed = self.locals.len();
            return Err(Error::malformed(format!("{needed} locals are needed, but max_locals is {max_locals}")));
        }
        self.locals.resize(max_locals, Type::TOP);
        self.is_this_uninitialized = [locals, stack].iter().any(|slots| slots.contains(&Type::UNINITIALIZED_THIS));
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, value: Type) {
        self.stack.push(value);
        if value.is_wide() {
            self.stack.push(Type::HIGH_HALF);
        }
    }

    /// The type that lies under the top `slots` slots of the stack.
    pub fn under(&self, slots: usize) -> Option<Type> {
        self.stack.iter().rev().nth(slots).copied()
    }

    #[inline]
    pub(super) fn local(&self, slot: u16) -> Result<Type> {
        self.locals.get(usize::from(slot)).copied().ok_or_else(|| self.no_such_local(slot.into()))
    }

    #[inline]
    pub(super) fn set_local(&mut self, slot: u16, value: Type) -> Result<()> {
        let slot = usize::from(slot);
        let last = slot + usize::from(value.is_wide());
        if last >= self.locals.len() {
            return Err(self.no_such_local(last));
        }
        if slot > 0 && self.locals[slot - 1].is_wide() {
            self.locals[slot - 1] = Type::TOP;
        }
        self.locals[last] = Type::TOP;
        self.locals[slot] = value;
        Ok(())
    }

    #[cold]
    fn no_such_local(&self, slot: usize) -> Error {
        Error::malformed(format!("local {slot} is used, but max_locals is {}", self.locals.len()))
    }
}

fn spread(entries: &[Type], second_half: Type, slots: &mut Vec<Type>) {
    slots.clear();
    for &entry in entries {
        slots.push(entry);
        if entry.is_wide() {
            slots.push(second_half);
        }
    }
}

/// Makes `frame` hold the state with these slots.
pub(super) fn gather(locals: &[Type], stack: &[Type], frame: &mut Frame<Type>) {
    let used = locals.iter().rposition(|&local| local != Type::TOP).map_or(0, |last| last + 1);
    for (slots, entries) in [(&locals[..used], &mut frame.locals), (stack, &mut frame.stack)] {
        entries.clear();
        let mut is_second_half = false;
        let firsts = slots.iter().filter(|slot| !std::mem::replace(&mut is_second_half, slot.is_wide()));
        // Where a long met a double, a second half is left with no first.
        entries.extend(firsts.map(|&slot| if slot == Type::HIGH_HALF { Type::TOP } else { slot }));
    }
}

/// The type that serves for both `a` and `b`; `None` for two classes, where that depends on the hierarchy.
#[inline]
pub fn join_plainly(a: Type, b: Type) -> Option<Type> {
    match (a, b) {
        _ if a == b => Some(a),
        _ if !a.is_object() || !b.is_object() => Some(Type::TOP),
        (Type::NULL, other) | (other, Type::NULL) => Some(other),
        (Type::OBJECT, _) | (_, Type::OBJECT) => Some(Type::OBJECT),
        (Type::UNKNOWN, _) | (_, Type::UNKNOWN) => Some(Type::UNKNOWN),
        _ => None,
    }
}

/// Fails unless two stacks that meet are equally deep.
#[inline]
pub fn check_depths(first: usize, second: usize) -> Result<()> {
    if first == second {
        return Ok(());
    }
    Err(Error::malformed(format!("a stack of {first} slots meets one of {second}")))
}
