//! Adds frames for a few new jump targets to code whose other frames are right. It needs no hierarchy.
//!
//! The jumps go forward, so one pass in order has seen every way into a target by the time that it gets there.

use std::collections::BTreeMap;

use super::rewrite::NewCode;
use super::state::{check_depths, gather, join_plainly};
use super::{AnalysedMethod, Machine, Sizes, State, Trusting, Type, Types};
use crate::classfile::{Code, Constants, Frame, Label, op};
use crate::code::{MethodHead, PoolBuilder};
use crate::{Error, Result};

/// The data of the `Code` attribute `data`, with a frame at each of the offsets `unframed`, which are in order.
pub fn infer(data: &[u8], unframed: &[u16], head: &MethodHead, pool: &mut PoolBuilder<'_>) -> Result<Vec<u8>> {
    let mut types = Types::new();
    let method = AnalysedMethod::new(Code::parse(data)?, head, pool, &mut types)?;
    let mut frames = method.stored_frames(pool, &mut types)?;
    let mut state = State::default();
    let mut machine = Machine { method: &method, pool, types: &mut types, state: &mut state, judge: Trusting };
    let added = new_frames(&mut machine, &frames, unframed)?;
    frames.extend(added);
    frames.sort_by_key(|frame| frame.at);
    let AnalysedMethod { code, initial, .. } = &method;
    NewCode { code, sizes: Sizes::stated(code), initial, frames: &frames, blanked: None }.write(pool, &mut types)
}

fn new_frames(
    machine: &mut Machine<'_, impl Constants, Trusting>,
    stored: &[Frame<Type>],
    mut unframed: &[u16],
) -> Result<Vec<Frame<Type>>> {
    let max_locals = machine.method.code.max_locals.into();
    machine.state.set(&machine.method.initial, &[], max_locals)?;
    let (mut stored, mut is_reached) = (stored.iter().peekable(), true);
    let (mut added, mut waiting) = (Vec::new(), BTreeMap::<Label, State>::new());
    for decoded in machine.method.code.instructions() {
        let Some(&next_target) = unframed.first() else { break };
        let (at, instruction) = decoded?;
        let here = |error: Error| error.at_offset(at.0 as u16);
        if let Some(frame) = stored.next_if(|frame| frame.at == at) {
            machine.state.set(&frame.locals, &frame.stack, max_locals).map_err(here)?;
            is_reached = true;
        }
        if at.0 == u32::from(next_target) {
            unframed = &unframed[1..];
            if let Some(mut jumped) = waiting.remove(&at) {
                if is_reached {
                    merge(&mut jumped, machine.state, machine.types).map_err(here)?;
                }
                gather(&jumped.locals, &jumped.stack, added.push_mut(Frame { at, ..Frame::default() }));
                (*machine.state, is_reached) = (jumped, true);
            }
        }
        if instruction.opcode() == op::JSR {
            // No frame can describe a subroutine, so the JVM verifies this class without frames.
            return Ok(Vec::new());
        }
        if !is_reached {
            continue;
        }
        machine.step(at.0 as usize, &instruction).map_err(here)?;
        for target in instruction.targets().filter(|target| unframed.binary_search(&(target.0 as u16)).is_ok()) {
            let known = waiting.entry(target).or_insert_with(|| machine.state.clone());
            merge(known, machine.state, machine.types).map_err(here)?;
        }
        is_reached = instruction.falls_through();
    }
    Ok(added)
}

fn merge(known: &mut State, other: &State, types: &Types) -> Result<()> {
    check_depths(known.stack.len(), other.stack.len())?;
    known.is_this_uninitialized |= other.is_this_uninitialized;
    for (known, &other) in known.locals.iter_mut().zip(&other.locals) {
        *known = join_plainly(*known, other).unwrap_or(Type::TOP);
    }
    for (known, &other) in known.stack.iter_mut().zip(&other.stack) {
        *known = join_plainly(*known, other).filter(|&joined| joined != Type::TOP).ok_or_else(|| {
            let [first, second] = [*known, other].map(|entry| types.describe(entry));
            Error::refused(format!(
                "two branches leave {first} and {second} in the same stack slot, so the stack map frames must be \
                 computed"
            ))
        })?;
    }
    Ok(())
}
