//! The frames that a method's code comes with, in working form. One table serves many methods in turn.

use super::receivers::Verifier;
use super::require;
use crate::analysis::{DecodedCode, State, Type};
use crate::classfile::stack_map::{self, STACK_MAP_TABLE};
use crate::classfile::{Frame, Label, op};
use crate::{Error, Result};

/// The most slots that all the frames of one method may have together.
const MAX_SLOTS: usize = 1 << 24;

#[derive(Default)]
pub struct StoredFrames {
    /// In order.
    offsets: Vec<Label>,
    /// The first of these go with the offsets.
    states: Vec<State>,
    in_hand: Frame<Type>,
}

impl StoredFrames {
    /// Reads the frames of the machine's method, and checks that they fit `max_stack` and `max_locals`.
    pub fn read(&mut self, machine: &mut Verifier<'_, '_>) -> Result<()> {
        let (Self { offsets, states, in_hand }, code) = (self, machine.method.code);
        offsets.clear();
        let Some(table) = code.attributes.named(machine.pool, STACK_MAP_TABLE) else { return Ok(()) };
        in_hand.locals.clear();
        in_hand.locals.extend_from_slice(&machine.method.initial);
        let keep = |Frame { at, locals, stack }: &Frame<Type>| {
            if (offsets.len() + 1) * usize::from(code.max_locals) > MAX_SLOTS {
                return Err(Error::limit("the frames hold more than 16 million locals"));
            }
            if states.len() == offsets.len() {
                states.push(State::default());
            }
            let state = &mut states[offsets.len()];
            state.set(locals, stack, code.max_locals.into())?;
            require!(
                state.stack.len() <= code.max_stack.into(),
                "the stack at offset {} is deeper than max_stack",
                at.0
            );
            offsets.push(*at);
            Ok(())
        };
        stack_map::walk(table, in_hand, |stored| machine.types.load(machine.pool, stored), keep).map_err(in_frames)
    }

    /// Checks that each offset in the frames is that of a fitting instruction.
    pub fn check_offsets(&self, listing: &DecodedCode) -> Result<()> {
        let is_new = |offset: usize| {
            let position = listing.position(Label(offset as u32));
            position.is_some_and(|position| listing.instructions[position].instruction.opcode() == op::NEW)
        };
        let check = |(label @ Label(at), state): (Label, &State)| {
            require!(listing.position(label).is_some(), "no instruction starts at offset {at}");
            let mut made = state.locals.iter().chain(&state.stack).filter_map(|entry| entry.new_offset());
            require!(made.all(is_new), "an uninitialised object at offset {at} comes from no `new`");
            Ok(())
        };
        self.iter().try_for_each(check).map_err(in_frames)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Label, &State)> {
        self.offsets.iter().copied().zip(&self.states)
    }

    pub fn at(&self, offset: u16) -> Option<&State> {
        self.offsets.binary_search(&Label(offset.into())).ok().map(|found| &self.states[found])
    }
}

fn in_frames(cause: Error) -> Error {
    Error::new(cause.kind(), format!("in the StackMapTable attribute: {}", cause.message()))
}
