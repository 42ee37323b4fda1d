//! Code that runs around a method's own: on entry, before each return and when an exception leaves.

use super::enclose;
use crate::Result;
use crate::classfile::{Index, Kind, Label, Line, Variable, VerificationType};
use crate::code::{Body, Coder, Item, Local, MethodHead, PoolBuilder, Snippet};

/// A method's code while it is being edited.
#[derive(Clone, Debug)]
pub struct MethodEdit<'a> {
    /// The method's own code.
    pub body: Body<'a>,
    head: MethodHead,
    /// Outermost first.
    layers: Vec<Layer>,
}

/// What one piece of advice adds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub locals: Vec<(u16, VerificationType)>,
    pub entry: Snippet,
    pub begin: Snippet,
    pub on_return: Snippet,
    pub catches: Vec<(Index, Snippet)>,
    pub on_throw: Snippet,
}

impl<'a> MethodEdit<'a> {
    pub(super) fn new(head: MethodHead, body: Body<'a>) -> Self {
        Self { body, head, layers: Vec::new() }
    }

    /// Starts a layer of advice, inside those that were started before. `pool` is that of the method's class.
    pub fn advise<'e>(&'e mut self, pool: &'e mut PoolBuilder<'a>) -> Advice<'e, 'a> {
        self.layers.reserve_exact(1);
        Advice { pool, layer: self.layers.push_mut(Layer::default()), body: &mut self.body }
    }

    /// Takes out the innermost layer, for its parts to be rearranged into a new one.
    pub(crate) fn take_layer(&mut self) -> Option<Layer> {
        self.layers.pop()
    }

    /// As [`advise`](Self::advise), but the new layer has the locals of one that was taken out.
    pub(crate) fn advise_with_locals<'e>(&'e mut self, of: &Layer, pool: &'e mut PoolBuilder<'a>) -> Advice<'e, 'a> {
        let advice = self.advise(pool);
        advice.layer.locals.clone_from(&of.locals);
        advice
    }

    /// Takes out all the layers so far, as the advice of a method that has `stub` for its own code. The stub has the
    /// first line and the parameters' names, and may use any local that has been handed out.
    pub(crate) fn split(&mut self, stub: &Snippet) -> Self {
        let own = &self.body;
        let mut body = Body::default();
        (body.max_stack, body.max_locals) = (stub.peak(), own.max_locals);
        body.frames = own.frames.as_ref().map(|_| Vec::new());
        let (start, end) = (body.new_label(), body.new_label());
        body.items.push(Item::Label(start));
        body.append(stub);
        body.items.push(Item::Label(end));
        body.lines.extend(own.lines.iter().min_by_key(|line| line.start).map(|&line| Line { start, ..line }));
        let parameters = |all: &[Variable]| {
            all.iter().filter(|it| it.start == Label(0)).map(|&it| Variable { start, end, ..it }).collect()
        };
        (body.variables, body.generic_variables) = (parameters(&own.variables), parameters(&own.generic_variables));
        Self { body, head: self.head, layers: std::mem::take(&mut self.layers) }
    }

    pub(super) fn finish(mut self, pool: &mut PoolBuilder<'_>) -> Result<Body<'a>> {
        if !self.layers.is_empty() {
            enclose::enclose(&mut self.body, &self.head, &self.layers, pool)?;
        }
        Ok(self.body)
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
    layer: &'e mut Layer,
    body: &'e mut Body<'a>,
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
        Local { slot: self.body.new_slots(kind.slots()), kind }
    }

    /// Runs first, with the parameters as they were passed. In a constructor `this` is not yet usable, and no exit
    /// runs if `super(...)` throws.
    pub fn entry(&mut self) -> Coder<'_, 'a> {
        self.layer.entry.coder(self.pool)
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
