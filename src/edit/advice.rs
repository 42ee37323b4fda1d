//! Code that runs around a method's own: on entry, before each return and when an exception leaves.

use smallvec::SmallVec;

use crate::classfile::{Index, Kind, VerificationType};
use crate::code::{Coder, Local, PoolBuilder, Snippet, new_slots};

/// What one piece of advice adds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub locals: SmallVec<[(u16, VerificationType); 1]>,
    pub entry: Snippet,
    pub begin: Snippet,
    pub on_return: Snippet,
    pub catches: Vec<(Index, Snippet)>,
    pub on_throw: Snippet,
    pub is_entry_dispensable: bool,
}

impl Layer {
    pub fn has_labels(&self) -> bool {
        let parts = [&self.entry, &self.begin, &self.on_return, &self.on_throw].into_iter();
        parts.chain(self.catches.iter().map(|(_, code)| code)).any(|code| code.label_count() > 0)
    }
}

/// One layer of code around a method.
///
/// Once its `begin` code has finished, exactly one of its exits runs. What a layer's own code throws reaches the
/// layers outside it, never the layer itself or the method's own handlers. Any part may return from the method,
/// apart from a constructor's `entry`; the outer layers' `on_return` code then runs first.
pub struct Advice<'e, 'a> {
    /// The constants of the method's class.
    pub pool: &'e mut PoolBuilder<'a>,
    pub(super) layer: &'e mut Layer,
    pub(super) max_locals: &'e mut u32,
}

impl<'a> Advice<'_, 'a> {
    /// A new local that keeps its value until the method ends. `entry` or `begin` must assign it on every path.
    /// The method may overwrite its parameters and `this`, so exit code reads copies that were made in such locals.
    pub fn local(&mut self, holds: VerificationType) -> Local {
        let local = self.scratch(holds.kind());
        self.layer.locals.push((local.slot, holds));
        local
    }

    /// A new local whose value lasts only within one part of the advice.
    pub fn scratch(&mut self, kind: Kind) -> Local {
        Local { slot: new_slots(self.max_locals, kind.slots()), kind }
    }

    /// Runs first, with the parameters as they were passed. In a constructor `this` is not yet usable, and no exit
    /// runs if `super(...)` throws.
    pub fn entry(&mut self) -> Coder<'_, 'a> {
        self.layer.entry.coder(self.pool)
    }

    /// Lets the method carry on if `entry` finds the heap full, as even a string constant takes memory when it is first
    /// used. `entry` must be straight code. If the layer has a local, which can be only one, `entry` leaves its value on
    /// the stack, and on a full heap it gets zero.
    pub(crate) fn make_entry_dispensable(&mut self) {
        self.layer.is_entry_dispensable = true;
    }

    /// Runs after `entry`: at once, or in a constructor after `super(...)` or `this(...)`.
    pub fn begin(&mut self) -> Coder<'_, 'a> {
        self.layer.begin.coder(self.pool)
    }

    /// Runs before each return. It finds the result, if any, on top of the stack, and leaves the result there.
    pub fn on_return(&mut self) -> Coder<'_, 'a> {
        self.layer.on_return.coder(self.pool)
    }

    /// Runs when an exception leaves the method. It finds the exception on the stack and leaves it there to be rethrown.
    pub fn on_throw(&mut self) -> Coder<'_, 'a> {
        self.layer.on_throw.coder(self.pool)
    }

    /// Runs in place of `on_throw` for exceptions of the class with this internal name. It finds the exception on the
    /// stack, and must end by returning or throwing.
    pub fn catch(&mut self, class: &[u8]) -> Coder<'_, 'a> {
        let class = self.pool.add_class(class);
        self.catch_at(class)
    }

    /// As [`catch`](Self::catch), for the class that the pool holds at `class`.
    pub fn catch_at(&mut self, class: Index) -> Coder<'_, 'a> {
        self.layer.catches.push_mut((class, Snippet::default())).1.coder(self.pool)
    }
}
