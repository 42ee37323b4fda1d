//! Weaves layers of advice into a body in one pass, patching its frames with no class hierarchy.
//!
//! Exit code is copied before each return, since the stacks at two returns need not be alike. Each layer's handlers
//! span the whole method, after the method's own and inner before outer; holes then take out of each handler the code
//! that it must not see. New locals sit above the old ones, so a frame only gains entries, and a new handler's frame
//! claims nothing about the old slots.

use std::ops::Range;

use super::advice::Layer;
use super::constructor::Prologue;
use crate::classfile::{Frame, Handler, Index, Instruction, Label, VerificationType, op};
use crate::code::{Body, Hole, Item, Local, MethodHead, PoolBuilder, Snippet};
use crate::{Error, Result};

pub(super) fn enclose(
    body: &mut Body<'_>,
    head: &MethodHead,
    layers: &[Layer],
    pool: &mut PoolBuilder<'_>,
) -> Result<()> {
    let prologue = if head.calls_super { Some(Prologue::find(body, pool)?) } else { None };
    for frame in body.frames.iter_mut().flatten() {
        add_locals(&mut frame.locals, layers)?;
    }
    let added =
        layers.iter().map(|layer| layer.entry.items().len() + layer.on_return.items().len() + 16).sum::<usize>();
    let room = Vec::with_capacity(body.items.len() + added);
    let own_items = std::mem::replace(&mut body.items, room);
    let (start, end) = (body.new_label(), body.new_label());
    keep_at_start(body, own_items.first(), start);
    body.items.push(Item::Label(start));

    let mut pass = Pass {
        own_rows: body.handlers.len(),
        own_stack: body.max_stack,
        body,
        layers,
        zone: Zone::Own,
        zone_start: start,
        covering: 0,
    };
    match prologue {
        Some(prologue) => pass.constructor(own_items, &prologue, pool)?,
        None => pass.method(own_items),
    }
    pass.handlers(start, end, pool)?;
    pass.enter(Zone::Own);
    pass.body.items.push(Item::Label(end));
    Ok(())
}

/// Which handlers cover the code being written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    /// The method's own code: its handlers, then every layer's.
    Own,
    /// A constructor's own code while `this` is uninitialised: only its own handlers.
    Prologue,
    /// Advice: the handlers of this many outer layers.
    Inside(usize),
}

struct Pass<'p, 'a> {
    body: &'p mut Body<'a>,
    layers: &'p [Layer],
    own_rows: usize,
    own_stack: u32,
    zone: Zone,
    zone_start: Label,
    /// How many of the outer layers cover any instruction. The others need no handler code.
    covering: usize,
}

impl Pass<'_, '_> {
    fn method(&mut self, own_items: Vec<Item>) {
        for (depth, layer) in self.layers.iter().enumerate() {
            self.insert(&layer.entry, depth, 0);
            self.insert(&layer.begin, depth, 0);
        }
        own_items.into_iter().for_each(|item| self.own(item, Zone::Own));
    }

    fn constructor(&mut self, own_items: Vec<Item>, prologue: &Prologue, pool: &mut PoolBuilder<'_>) -> Result<()> {
        let uses_this = |layer: &Layer| layer.begin.contains(&Instruction::Local(op::ALOAD, 0));
        if !prologue.keeps_this && self.layers.iter().any(uses_this) {
            return Err(Error::refused("the constructor overwrites the slot of `this` before super(...)"));
        }
        for layer in self.layers {
            self.insert(&early_values(layer, pool), 0, 0);
            self.insert(&layer.entry, 0, 0);
        }
        for (position, item) in own_items.into_iter().enumerate() {
            self.own(item, if prologue.contains(position) { Zone::Prologue } else { Zone::Own });
            if prologue.super_calls.contains(&position) {
                for (depth, layer) in self.layers.iter().enumerate() {
                    self.insert(&layer.begin, depth, self.own_stack);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn own(&mut self, item: Item, zone: Zone) {
        match item {
            Item::Label(_) => self.body.items.push(item),
            Item::Instruction(instruction) if instruction.is_return() => {
                self.leave(instruction, self.layers.len(), self.own_stack);
            }
            _ => self.put(item, zone),
        }
    }

    /// Writes the return code of the outer `depth` layers, then the return.
    fn leave(&mut self, instruction: Instruction, depth: usize, stack: u32) {
        for (depth, layer) in self.layers[..depth].iter().enumerate().rev() {
            self.insert(&layer.on_return, depth, stack);
        }
        self.put(Item::Instruction(instruction), Zone::Inside(0));
    }

    /// Writes code of the layer at `depth`, at a place where the stack holds at most `stack` slots.
    fn insert(&mut self, snippet: &Snippet, depth: usize, stack: u32) {
        if snippet.is_empty() {
            return;
        }
        let stack = stack + snippet.peak();
        self.body.max_stack = self.body.max_stack.max(stack);
        for item in self.body.adopt(snippet) {
            match item {
                Item::Instruction(instruction) if instruction.is_return() => self.leave(instruction, depth, stack),
                _ => self.put(item, Zone::Inside(depth)),
            }
        }
    }

    #[inline]
    fn put(&mut self, item: Item, zone: Zone) {
        if zone != self.zone {
            self.enter(zone);
        }
        self.covering = self.covering.max(match zone {
            Zone::Own => self.layers.len(),
            Zone::Prologue => 0,
            Zone::Inside(depth) => depth,
        });
        self.body.items.push(item);
    }

    fn enter(&mut self, zone: Zone) {
        let here = self.body.new_label();
        self.body.items.push(Item::Label(here));
        let rows = self.rows_outside(self.zone);
        if !rows.is_empty() {
            self.body.holes.push(Hole { start: self.zone_start, end: here, rows });
        }
        (self.zone, self.zone_start) = (zone, here);
    }

    /// The rows of the exception table that do not cover `zone`.
    fn rows_outside(&self, zone: Zone) -> Range<usize> {
        let rows_through = |depth: usize| {
            self.own_rows + self.layers[depth..].iter().map(|layer| handlers(layer).count()).sum::<usize>()
        };
        match zone {
            Zone::Own => 0..0,
            Zone::Prologue => self.own_rows..rows_through(0),
            Zone::Inside(depth) => 0..rows_through(depth),
        }
    }

    fn handlers(&mut self, start: Label, end: Label, pool: &mut PoolBuilder<'_>) -> Result<()> {
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            for (class, code) in handlers(layer) {
                let target = self.body.new_label();
                self.body.handlers.push(Handler { start, end, target, class });
                if self.covering <= depth {
                    continue;
                }
                self.body.items.push(Item::Label(target));
                if let Some(frames) = &mut self.body.frames {
                    let caught = class.unwrap_or_else(|| pool.add_known_class("java/lang/Throwable"));
                    let mut locals = Vec::with_capacity(self.body.max_locals as usize);
                    add_locals(&mut locals, &self.layers[..=depth])?;
                    frames.push(Frame { at: target, locals, stack: vec![VerificationType::Object(caught)] });
                }
                self.insert(code, depth, 1);
                if class.is_none() {
                    self.put(Item::Instruction(Instruction::Simple(op::ATHROW)), Zone::Inside(depth));
                }
            }
        }
        Ok(())
    }
}

/// The class that each of a layer's handlers catches, and its code.
fn handlers(layer: &Layer) -> impl Iterator<Item = (Option<Index>, &Snippet)> {
    let catches = layer.catches.iter().map(|(class, code)| (Some(*class), code));
    catches.chain((!layer.on_throw.is_empty()).then_some((None, &layer.on_throw)))
}

/// Every frame holds every new local, so in a constructor those that only `begin` assigns need a value before it.
fn early_values(layer: &Layer, pool: &mut PoolBuilder<'_>) -> Snippet {
    let mut snippet = Snippet::default();
    for local in layer.locals.iter().map(|&(slot, holds)| Local { slot, kind: holds.kind() }) {
        if !layer.entry.contains(&Instruction::Local(op::ISTORE + local.kind as u8, local.slot)) {
            snippet.coder(pool).zero(local.kind).store(local);
        }
    }
    snippet
}

fn add_locals(locals: &mut Vec<VerificationType>, layers: &[Layer]) -> Result<()> {
    let mut used: usize = locals.iter().map(|local| usize::from(local.kind().slots())).sum();
    for &(slot, holds) in layers.iter().flat_map(|layer| &layer.locals) {
        let gap =
            usize::from(slot).checked_sub(used).ok_or_else(|| Error::limit("the method has no free local slot"))?;
        locals.resize(locals.len() + gap, VerificationType::Top);
        locals.push(holds);
        used += gap + usize::from(holds.kind().slots());
    }
    Ok(())
}

/// Entry code belongs to the method's first line, and parameters are in scope from the very start.
fn keep_at_start(body: &mut Body<'_>, first_item: Option<&Item>, start: Label) {
    let first = match first_item {
        Some(Item::Label(label)) => *label,
        Some(Item::Verbatim(range)) => Label(range.start),
        _ => return,
    };
    body.lines.iter_mut().filter(|line| line.start == first).for_each(|line| line.start = start);
    let variables = body.variables.iter_mut().chain(&mut body.generic_variables);
    variables.filter(|variable| variable.start == first).for_each(|variable| variable.start = start);
}
