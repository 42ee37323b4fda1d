//! Computes a method's frames, `max_stack` and `max_locals` from its instructions.

use crate::classfile::stack_map::STACK_MAP_TABLE;
use std::cell::Cell;

use super::dead_code::{LiveCode, stretches};
use super::merge::{Choices, Chooser, Preference};
use super::rewrite::NewCode;
use super::sizes::{locals_needed, stack_needed};
use super::state::gather;
use super::{AnalysedMethod, DecodedCode, Flow, Lineage, Machine, Sizes, Spare, State, Subtyping, Type, Types};
use crate::classfile::{Code, Constants, Frame, Index, Label, Version};
use crate::code::{MethodHead, PoolBuilder};
use crate::jvm::Classes;
use crate::{Error, ErrorKind, Result};

/// The class whose methods get frames.
#[derive(Clone, Copy)]
pub struct ClassHead {
    pub version: Version,
    pub this_class: Index,
    pub super_class: Index,
    pub is_interface: bool,
}

impl ClassHead {
    /// The hierarchy, with this class answering for itself.
    pub fn subtyping<'l>(
        self,
        pool: &impl Constants,
        types: &mut Types,
        classes: &'l dyn Classes,
    ) -> Result<Subtyping<'l>> {
        let parent = self.super_class.some().map(|parent| types.class(pool, parent)).transpose()?;
        let own = Lineage { parent, is_interface: self.is_interface };
        Ok(Subtyping::new(classes, types.class(pool, self.this_class)?, own))
    }
}

/// Computes frames for the methods of one class, which share its types and buffers.
pub struct Computer<'l> {
    version: Version,
    types: Types,
    subtyping: Subtyping<'l>,
    buffers: Spare<Buffers>,
}

#[derive(Default)]
struct Buffers {
    listing: DecodedCode,
    flow: Flow,
    state: State,
    /// The first of these are the frames of the method in hand.
    frames: Vec<Frame<Type>>,
}

thread_local! {
    static BUFFERS: Cell<Option<Box<Buffers>>> = const { Cell::new(None) };
}

impl<'l> Computer<'l> {
    pub fn new(class: ClassHead, pool: &impl Constants, classes: &'l dyn Classes) -> Result<Self> {
        let mut types = Types::new();
        let subtyping = class.subtyping(pool, &mut types, classes)?;
        Ok(Self { version: class.version, types, subtyping, buffers: Spare::take(&BUFFERS) })
    }

    /// The data of the `Code` attribute `data` with everything computed; `None` if that is what it holds already.
    pub fn compute(&mut self, data: &[u8], head: &MethodHead, pool: &mut PoolBuilder<'_>) -> Result<Option<Vec<u8>>> {
        let code = Code::parse(data)?;
        self.buffers.listing.read(&code)?;
        let max_locals = locals_needed(&code, &self.buffers.listing, head, pool)?;
        let has_subroutines = self.buffers.listing.has_subroutines();
        if has_subroutines && self.version >= Version::JAVA_7 {
            return Err(Error::malformed("it uses jsr, which class files from version 51 may not"));
        }
        if !head.has_frames || has_subroutines || self.buffers.listing.is_straight() {
            return self.without_frames(&code, max_locals, pool);
        }
        let method = AnalysedMethod::new(code, head, pool, &mut self.types)?;
        self.analyse(&method, max_locals, pool)?;
        let has_dead_code = self.buffers.flow.is_reached.contains(&false);
        let blanked = has_dead_code
            .then(|| LiveCode::new(&code, &self.buffers.listing, &self.buffers.flow.is_reached))
            .transpose()?;
        let sizes = Sizes::new(self.buffers.flow.peak.max(has_dead_code.into()), max_locals)?;
        let count = self.gather_frames(has_dead_code);
        let rewrite =
            NewCode { code: &code, sizes, initial: &method.initial, frames: &self.buffers.frames[..count], blanked };
        Ok(Some(rewrite.write(pool, &mut self.types)?).filter(|written| written != data))
    }

    fn without_frames(
        &mut self,
        code: &Code<'_>,
        max_locals: usize,
        pool: &mut PoolBuilder<'_>,
    ) -> Result<Option<Vec<u8>>> {
        // A subroutine may leave values behind, which the walk does not see.
        let least = if self.buffers.listing.has_subroutines() { code.max_stack.into() } else { 0 };
        let sizes = Sizes::new(stack_needed(&self.buffers.listing, Vec::new(), pool)?.max(least), max_locals)?;
        if sizes == Sizes::stated(code) && code.attributes.named(pool, STACK_MAP_TABLE).is_none() {
            return Ok(None);
        }
        NewCode { code, sizes, initial: &[], frames: &[], blanked: None }.write(pool, &mut self.types).map(Some)
    }

    fn analyse(&mut self, method: &AnalysedMethod<'_>, max_locals: usize, pool: &impl Constants) -> Result<()> {
        let (first, choices) = self.attempt(method, max_locals, pool, Preference::OldFrames);
        if first.is_ok() || !choices.used_old_frames {
            return first;
        }
        let (second, choices) = self.attempt(method, max_locals, pool, Preference::Hierarchy);
        // If an old frame stood in for a missing class and did not fit, that class is what the user can supply.
        second.map_err(|error| choices.missing.filter(|_| error.kind() == ErrorKind::Malformed).unwrap_or(error))
    }

    fn attempt(
        &mut self,
        method: &AnalysedMethod<'_>,
        max_locals: usize,
        pool: &impl Constants,
        preference: Preference,
    ) -> (Result<()>, Choices) {
        let Self { types, subtyping, buffers, .. } = self;
        let Buffers { listing, flow, state, .. } = &mut **buffers;
        let judge = Chooser { method, listing, pool, subtyping, max_locals, preference, choices: Choices::default() };
        let mut machine = Machine { method, pool, types, state, judge };
        let entered = machine.state.set(&method.initial, &[], max_locals);
        (entered.and_then(|()| flow.run(&mut machine, listing, |_, _| Ok(()))), machine.judge.choices)
    }

    /// Fills the first of `frames` from the analysis, and returns how many.
    fn gather_frames(&mut self, has_dead_code: bool) -> usize {
        let Buffers { listing, flow, frames, .. } = &mut *self.buffers;
        let targets = listing.instructions.iter().enumerate().filter(|(_, listed)| listed.is_target);
        let live = targets.filter_map(|(position, _)| Some((position, flow.state_at(position)?)));
        let searched = if has_dead_code { flow.is_reached.len() } else { 0 };
        let dead =
            stretches(&flow.is_reached, 0..searched, false).map(|dead| (dead.start, (&[][..], &[Type::THROWABLE][..])));
        let mut count = 0;
        for (position, (locals, stack)) in live.chain(dead) {
            if count == frames.len() {
                frames.push(Frame::default());
            }
            frames[count].at = Label(listing.offset(position).into());
            gather(locals, stack, &mut frames[count]);
            count += 1;
        }
        frames[..count].sort_unstable_by_key(|frame| frame.at);
        count
    }
}
