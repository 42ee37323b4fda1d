//! The types before each instruction of a method as it came, found without the hierarchy.

use crate::analysis::{AnalysedMethod, DecodedCode, Flow, Joiner, Judge, Listed, Machine, SlotAt, State, Type, Types};
use crate::weave::ClassPlan;
use crate::{Error, Result};

/// A method's instructions, and the names of the types that were met in it.
pub struct Trace {
    pub listing: DecodedCode,
    pub types: Types,
}

/// Shows `visit` each instruction that can run, with the state before it and the number of slots that it takes.
/// It may see one several times; the last state holds on every path. Where two classes meet, the type is `UNKNOWN`.
pub fn trace(plan: &ClassPlan<'_>, method: usize, mut visit: impl FnMut(&Listed, &State, usize)) -> Result<Trace> {
    let (class, mut types, mut listing) = (plan.class, Types::new(), DecodedCode::default());
    let code = class.code(&class.methods[method])?.ok_or_else(|| Error::malformed("the method has no code"))?;
    listing.read(&code)?;
    let mut head = plan.edit.method_head(method)?;
    head.is_static = class.methods[method].is_static();
    let (method, mut state) = (AnalysedMethod::new(code, &head, &class.pool, &mut types)?, State::default());
    state.set(&method.initial, &[], code.max_locals.into())?;
    let mut machine =
        Machine { method: &method, pool: &class.pool, types: &mut types, state: &mut state, judge: Vague };
    Flow::default().run(&mut machine, &listing, |machine, listed| {
        let taken = usize::from(listed.instruction.stack_effect(machine.pool)?.0);
        visit(listed, machine.state, taken.min(machine.state.stack.len()));
        Ok(())
    })?;
    Ok(Trace { listing, types })
}

struct Vague;

impl Judge for Vague {
    fn inspects(&self, _: &[Type]) -> bool {
        false
    }

    fn accepts(&mut self, _: &mut Types, _: Type, _: Type) -> Result<bool> {
        Ok(true)
    }
}

impl Joiner for Vague {
    fn join(&mut self, _: &mut Types, _: Type, _: Type, _: SlotAt) -> Result<Type> {
        Ok(Type::UNKNOWN)
    }
}
