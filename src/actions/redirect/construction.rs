//! Redirects the making of an object, which takes a `new` and, some way on, the call of a constructor.

use std::collections::{BTreeMap, BTreeSet};

use super::replacement::Replacement;
use crate::analysis::{State, Type};
use crate::classfile::{Instruction, Kind, Label, VerificationType, handle, op};
use crate::code::{Local, Snippet};
use crate::select::{Site, SiteForm};
use crate::weave::ClassPlan;
use crate::weave::editing::use_site::Replacements;
use crate::weave::probes::trace::trace;
use crate::{Error, Result};

/// The uninitialised objects of one method.
#[derive(Default)]
pub struct Constructions {
    /// By the offset of the constructor's call.
    calls: BTreeMap<u32, ConstructorCall>,
    /// The `new` of each object that a constructor outside the rule may initialise.
    shared: BTreeSet<u32>,
    /// The `new` of each object that is moved about by more than the usual `dup`.
    moved: BTreeSet<u32>,
    /// The offsets of writes to the fields of `this` before `super(...)`.
    early_writes: BTreeSet<u32>,
}

struct ConstructorCall {
    new: u32,
    /// The local slots that hold the object.
    locals: Vec<u16>,
    /// How far below the constructor's receiver each other copy lies on the stack.
    copies: Vec<usize>,
}

impl Constructions {
    /// Follows the method of `sites`, if any of them needs that.
    pub fn around(plan: &ClassPlan<'_>, sites: &[&Site]) -> Result<Self> {
        let (method, mut found) = (sites[0].method, Self::default());
        let needs_trace = |site: &&Site| match site.reference_kind {
            handle::NEW_INVOKE_SPECIAL => site.form == SiteForm::Instruction,
            kind => kind == handle::PUT_FIELD && plan.class.methods[method].is_constructor(),
        };
        if sites.iter().any(needs_trace) {
            trace(plan, method, |listed, state, taken| {
                found.visit(listed.offset.into(), &listed.instruction, state, state.stack.len() - taken);
            })?;
        }
        let is_outside = |offset: u32| sites.binary_search_by_key(&offset, |site| site.offset).is_err();
        found.shared = found.calls.iter().filter(|(offset, _)| is_outside(**offset)).map(|(_, it)| it.new).collect();
        Ok(found)
    }

    /// The instruction's operands start at `base` on the stack.
    fn visit(&mut self, offset: u32, instruction: &Instruction, state: &State, base: usize) {
        let new_of = |value: &Type| value.new_offset().map(|new| new as u32);
        let (below, operands) = state.stack.split_at(base);
        match (instruction, operands) {
            (Instruction::Invoke(op::INVOKESPECIAL, _), [object, ..]) if let Some(new) = new_of(object) => {
                let locals = (0..=u16::MAX).zip(&state.locals).filter(|(_, it)| *it == object).map(|(slot, _)| slot);
                let copies = below.iter().rev().enumerate().filter(|(_, it)| *it == object).map(|(depth, _)| depth);
                self.calls.insert(offset, ConstructorCall { new, locals: locals.collect(), copies: copies.collect() });
            }
            (Instruction::Simple(op::DUP), [object]) if new_of(object).is_some_and(|new| new + 3 == offset) => {}
            (Instruction::Field(op::PUTFIELD, _), [Type::UNINITIALIZED_THIS, ..]) => {
                _ = self.early_writes.insert(offset)
            }
            _ => self.moved.extend(operands.iter().filter_map(new_of)),
        }
    }

    pub fn writes_early(&self, site: &Site) -> bool {
        self.early_writes.contains(&site.offset)
    }

    pub fn redirect(
        &self,
        plan: &mut ClassPlan<'_>,
        site: &Site,
        replacement: &Replacement,
        out: &mut Replacements,
    ) -> Result<()> {
        // Code that never runs is left.
        let Some(call) = self.calls.get(&site.offset) else { return Ok(()) };
        if self.shared.contains(&call.new) {
            return Err(Error::refused(
                "this `new` leads to different constructors on different branches, and the rule does not match all of \
                 them",
            ));
        }
        if !matches!(call.copies[..], [] | [0]) && !replacement.is_constructor() {
            return Err(Error::refused(
                "the bytecode keeps the uninitialised object deep in the operand stack, so it cannot come from a \
                 factory method; redirect to a subclass instead",
            ));
        }
        let (body, pool) = plan.body(site.method)?;
        let (mut at_new, mut at_call) = (Snippet::default(), Snippet::default());
        let uninitialized = VerificationType::Uninitialized(Label(call.new));
        let frames = body.frames.iter_mut().flatten();
        replacement.call(&mut at_call.coder(pool));
        if replacement.is_constructor() {
            at_new.coder(pool).with_class(op::NEW, &replacement.owner);
        } else if call.copies == [0] && !self.moved.contains(&call.new) {
            out.entry(call.new + 3).or_default();
            frames.for_each(|frame| frame.stack.retain(|entry| *entry != uninitialized));
        } else {
            // Null travels where the object did, and the factory's result then takes the place of each copy.
            at_new.coder(pool).op(op::ACONST_NULL);
            let entries = frames.flat_map(|frame| frame.locals.iter_mut().chain(&mut frame.stack));
            entries.filter(|entry| **entry == uninitialized).for_each(|entry| *entry = VerificationType::Null);
            let mut code = at_call.coder(pool);
            call.locals.iter().for_each(|&slot| _ = code.op(op::DUP).store(Local { slot, kind: Kind::Reference }));
            if !call.copies.is_empty() {
                code.op(op::DUP_X2).op(op::POP);
            }
            code.op(op::POP2);
        }
        out.extend([(call.new, at_new), (site.offset, at_call)]);
        Ok(())
    }
}
