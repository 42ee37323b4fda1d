//! The checks of one method's code, in order: its form, its types, its monitors.

use std::cell::Cell;

use super::attributes::{Owner, check_attributes};
use super::checker::{check_room, check_types};
use super::frames::StoredFrames;
use super::judge::Examiner;
use super::monitors::check_monitors;
use super::operands::{check_debug_tables, check_operands};
use super::receivers::{Verifier, check_receiver};
use super::require;
use crate::Result;
use crate::analysis::{AnalysedMethod, DecodedCode, Flow, Machine, Spare, State, Type, Types, caught_by};
use crate::classfile::{Code, Label, Member, Variable, Version};
use crate::code::MethodHead;

/// How types are verified.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Against the code's frames (JVMS 4.10.1).
    Checking,
    /// By data flow, as in classes from before there were frames (JVMS 4.10.2).
    Inference,
}

/// Checks the methods of one class, which share its types and buffers.
pub struct CodeVerifier<'e> {
    pub examiner: Examiner<'e>,
    pub types: Types,
    buffers: Spare<Buffers>,
}

#[derive(Default)]
struct Buffers {
    listing: DecodedCode,
    flow: Flow,
    state: State,
    frames: StoredFrames,
    variables: Vec<Variable>,
}

thread_local! {
    static BUFFERS: Cell<Option<Box<Buffers>>> = const { Cell::new(None) };
}

impl<'e> CodeVerifier<'e> {
    pub fn new(examiner: Examiner<'e>, types: Types) -> Self {
        Self { examiner, types, buffers: Spare::take(&BUFFERS) }
    }

    pub fn check(&mut self, member: &Member<'e>, mode: Mode) -> Result<()> {
        let class = self.examiner.class;
        let (code, needs_code) = (class.code(member)?, member.has_code() || member.is_static_initializer());
        require!(code.is_some() || !needs_code, "it has no code, and is neither abstract nor native");
        let Some(code) = code else { return Ok(()) };
        require!(needs_code, "it has code, but is abstract or native");
        self.check_form(&code, mode)?;
        let head = MethodHead {
            class: class.this_class,
            descriptor: member.descriptor_index,
            is_static: member.is_static(),
            calls_super: member.is_constructor() && class.super_name.is_some(),
            has_frames: mode == Mode::Checking,
        };
        let Self { examiner, types, buffers } = self;
        let Buffers { listing, flow, state, frames, .. } = &mut **buffers;
        let method = AnalysedMethod::new(code, &head, &class.pool, types)?;
        state.set(&method.initial, &[], code.max_locals.into())?;
        let mut machine = Machine { method: &method, pool: &class.pool, types, state, judge: examiner };
        for catch in &listing.catches {
            let caught = caught_by(catch, machine.pool, machine.types)?;
            machine.expect(caught, Type::THROWABLE).map_err(|error| error.at_offset(listing.offset(catch.target)))?;
        }
        if mode == Mode::Inference && class.version >= Version::JAVA_6 {
            // HotSpot's second chance is for frames that are wrong, and not for those that it cannot read.
            frames.read(&mut machine)?;
        }
        match mode {
            Mode::Checking => check_types(&mut machine, listing, frames)?,
            Mode::Inference => infer_types(&mut machine, listing, flow)?,
        }
        check_monitors(listing, &class.pool)
    }

    fn check_form(&mut self, code: &Code<'_>, mode: Mode) -> Result<()> {
        let (class, Buffers { listing, variables, .. }) = (self.examiner.class, &mut *self.buffers);
        check_attributes(class, Owner::Code, code.attributes)?;
        check_debug_tables(class, code, variables)?;
        listing.read(code)?;
        let is_boundary = |at: Label| at.0 as usize == code.bytes.len() || listing.position(at).is_some();
        let are_aligned = variables.iter().all(|variable| is_boundary(variable.start) && is_boundary(variable.end));
        require!(are_aligned || mode == Mode::Inference, "a local variable starts or ends inside an instruction");
        let mut instructions = listing.instructions.iter();
        instructions
            .try_for_each(|listed| check_operands(class, code, listed).map_err(|it| it.at_offset(listed.offset)))
    }
}

fn infer_types(machine: &mut Verifier<'_, '_>, listing: &DecodedCode, flow: &mut Flow) -> Result<()> {
    flow.run(machine, listing, |machine, listed| {
        check_room(machine)?;
        require!(
            !listed.is_target || !machine.state.stack.contains(&Type::TOP),
            "two branches leave incompatible types on the stack"
        );
        check_receiver(machine, &listed.instruction)
    })
}
