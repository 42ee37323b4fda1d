//! Writes a method's instructions with the advice among them.
//!
//! Exit code is copied before each return, since the stacks at two returns need not be alike.

use super::map::{LayerHandler, Map, Rescue, Zone};
use crate::code::{CodeWriter, Item, Local, PoolBuilder, Snippet, with_word};
use std::ops::Range;

use super::Enclosure;
use super::constructor::Prologue;
use crate::classfile::{Index, Instruction, Label, decode, op};
use crate::edit::Layer;
use crate::{Error, Result};

/// The size of each instruction that can be copied to another offset; 0 for the others, and for `wide`.
const COPIED_SIZES: [u8; 256] = {
    let mut sizes = [0; 256];
    let mut opcode = 0;
    while opcode < op::IFNULL {
        if opcode < op::IFEQ || opcode > op::RETURN {
            sizes[opcode as usize] = op::TABLE[opcode as usize].size;
        }
        opcode += 1;
    }
    sizes
};

pub(super) struct Splice<'s, 'w> {
    of: &'s Enclosure<'s>,
    writer: &'s mut CodeWriter<'w>,
    map: &'s mut Map,
    zone: Zone,
    /// How many of the outer layers cover any instruction. The others need no handler code.
    covering: usize,
}

impl<'s, 'w> Splice<'s, 'w> {
    pub fn new(of: &'s Enclosure<'s>, writer: &'s mut CodeWriter<'w>, map: &'s mut Map) -> Self {
        map.zones.clear();
        map.catches.clear();
        map.rescues.clear();
        map.jump_targets.clear();
        map.max_stack = of.code.max_stack.into();
        Self { of, writer, map, zone: Zone::UNCOVERED, covering: 0 }
    }

    pub fn write(mut self, prologue: Option<&Prologue>, pool: &mut PoolBuilder<'_>) -> Result<()> {
        self.writer.place(self.of.start())?;
        match prologue {
            Some(prologue) => self.constructor(prologue, pool)?,
            None => self.method(pool)?,
        }
        self.writer.place(Label(self.of.code.bytes.len() as u32))?;
        self.handlers()?;
        self.enter(Zone::UNCOVERED);
        Ok(())
    }

    fn method(&mut self, pool: &mut PoolBuilder<'_>) -> Result<()> {
        for (depth, layer) in self.of.layers.iter().enumerate() {
            self.entry(depth, depth, pool)?;
            self.insert(&layer.begin, depth, 0)?;
        }
        self.own(0..self.of.code.bytes.len(), Zone::Own)
    }

    fn constructor(&mut self, prologue: &Prologue, pool: &mut PoolBuilder<'_>) -> Result<()> {
        let uses_this = |layer: &Layer| layer.begin.contains(&Instruction::Local(op::ALOAD, 0));
        if !prologue.keeps_this && self.of.layers.iter().any(uses_this) {
            return Err(Error::refused(
                "this constructor overwrites the local variable that holds `this` before super(...), so a hook cannot \
                 be given `this`",
            ));
        }
        for (depth, layer) in self.of.layers.iter().enumerate() {
            if !layer.is_entry_dispensable {
                self.insert(&early_values(layer, pool), 0, 0)?;
            }
            self.entry(depth, 0, pool)?;
        }
        let mut done = 0;
        for stretch in &prologue.stretches {
            self.own(done..stretch.offsets.start, Zone::Own)?;
            self.own(stretch.offsets.clone(), Zone::Prologue)?;
            for (depth, layer) in self.of.layers.iter().enumerate().filter(|_| stretch.ends_in_super_call) {
                self.insert(&layer.begin, depth, self.of.code.max_stack.into())?;
            }
            done = stretch.offsets.end;
        }
        self.own(done..self.of.code.bytes.len(), Zone::Own)
    }

    /// Writes the entry code of the layer at `depth`, inside this many layers.
    fn entry(&mut self, depth: usize, inside: usize, pool: &mut PoolBuilder<'_>) -> Result<()> {
        let (layer, start) = (&self.of.layers[depth], self.writer.offset() as u16);
        self.insert(&layer.entry, inside, 0)?;
        if !layer.is_entry_dispensable {
            return Ok(());
        }
        let (covered, zone) = (start..self.writer.offset() as u16, Zone::Inside(inside));
        let local = layer.locals.first().map(|&(slot, holds)| Local { slot, kind: holds.kind() });
        let mut tail = Snippet::default();
        if let Some(local) = local {
            tail.coder(pool).zero(local.kind).store(local);
        }
        // The handler drops the error and pushes the zero, which is one byte. Both ways meet at the store.
        let (zero, store) = tail.bytes().split_at(local.is_some().into());
        self.put(&with_word(op::GOTO, 4 + zero.len() as u16), zone);
        let target = self.writer.offset() as u16;
        self.put(&[op::POP], zone);
        self.put(zero, zone);
        let class = pool.add_known_class("java/lang/OutOfMemoryError");
        self.map.rescues.push(Rescue { depth, covered, class, target, end: self.writer.offset() as u16 });
        self.put(store, zone);
        Ok(())
    }

    /// Writes the method's own instructions at these offsets.
    fn own(&mut self, offsets: Range<usize>, zone: Zone) -> Result<()> {
        let code = self.of.code.bytes;
        let (before_end, mut at) = (&code[..offsets.end], offsets.start);
        while at < offsets.end {
            let start = at;
            while let Some(size @ 1..) = before_end.get(at).map(|&opcode| COPIED_SIZES[usize::from(opcode)]) {
                at += usize::from(size);
            }
            if (start + 1..=offsets.end).contains(&at) {
                self.enter(zone);
                self.writer.copy(code, start..at);
            }
            let Some(&opcode) = before_end.get(at) else { break };
            self.writer.place(Label(at as u32))?;
            if (op::IRETURN..=op::RETURN).contains(&opcode) {
                self.leave(opcode, self.of.layers.len(), self.of.code.max_stack.into())?;
                at += 1;
            } else {
                let (instruction, next) = decode::instruction_at(code, at)?;
                self.enter(zone);
                self.writer.instruction(&instruction);
                at = next;
            }
        }
        if at != offsets.end {
            return Err(Error::malformed("an instruction is cut short, or a jump leads into one"));
        }
        Ok(())
    }

    /// Writes the return code of the outer `depth` layers, then the return.
    fn leave(&mut self, opcode: u8, depth: usize, stack: u32) -> Result<()> {
        for (depth, layer) in self.of.layers[..depth].iter().enumerate().rev() {
            self.insert(&layer.on_return, depth, stack)?;
        }
        self.put(&[opcode], Zone::UNCOVERED);
        Ok(())
    }

    /// Writes code of the layer at `depth`, at a place where the stack holds at most `stack` slots.
    #[inline]
    fn insert(&mut self, snippet: &Snippet, depth: usize, stack: u32) -> Result<()> {
        let stack = stack + snippet.peak();
        self.map.max_stack = self.map.max_stack.max(stack);
        let written = if snippet.control().is_empty() { 0 } else { self.insert_control(snippet, depth, stack)? };
        self.put(&snippet.bytes()[written..], Zone::Inside(depth));
        Ok(())
    }

    /// Writes a snippet as far as its last label, jump or return, and returns how many of its bytes that took.
    #[inline(never)]
    fn insert_control(&mut self, snippet: &Snippet, depth: usize, stack: u32) -> Result<usize> {
        let (first, mut written) = (self.writer.new_labels(snippet.label_count()), 0);
        let moved = |label: Label| Label(first + label.0);
        for (before, item) in snippet.control() {
            self.put(&snippet.bytes()[written..*before], Zone::Inside(depth));
            written = *before;
            match item.clone() {
                Item::Label(label) => self.writer.place(moved(label))?,
                Item::Instruction(Instruction::Simple(opcode)) => self.leave(opcode, depth, stack)?,
                Item::Instruction(mut jump) => {
                    jump.retarget(moved);
                    self.map.jump_targets.extend(jump.targets());
                    self.enter(Zone::Inside(depth));
                    self.writer.instruction(&jump);
                }
            }
        }
        Ok(written)
    }

    #[inline]
    fn put(&mut self, bytes: &[u8], zone: Zone) {
        if !bytes.is_empty() {
            self.enter(zone);
            self.writer.bytes(bytes);
        }
    }

    #[inline]
    fn enter(&mut self, zone: Zone) {
        if zone != self.zone {
            self.zone = zone;
            self.covering = self.covering.max(zone.layers());
            // Code that is too long for these offsets is refused before they are used.
            self.map.zones.push((self.writer.offset() as u16, zone));
        }
    }

    fn handlers(&mut self) -> Result<()> {
        for (depth, layer) in self.of.layers.iter().enumerate().rev() {
            if self.covering <= depth {
                continue;
            }
            for (class, code) in &layer.catches {
                self.handler(depth, Some(*class), code)?;
            }
            if !layer.on_throw.is_empty() {
                self.handler(depth, None, &layer.on_throw)?;
                self.put(&[op::ATHROW], Zone::Inside(depth));
            }
        }
        Ok(())
    }

    fn handler(&mut self, depth: usize, class: Option<Index>, code: &Snippet) -> Result<()> {
        self.map.catches.push(LayerHandler { depth, class, target: self.writer.offset() as u16 });
        self.insert(code, depth, 1)
    }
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
