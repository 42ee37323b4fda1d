//! A method's written code with what is known on entry to it, and its stored frames.

use smallvec::SmallVec;

use super::{Catch, Type, Types};
use crate::Result;
use crate::classfile::stack_map::STACK_MAP_TABLE;
use crate::classfile::{Code, Constants, Frame, MethodType, stack_map};
use crate::code::MethodHead;

/// The method that is being analysed.
pub struct AnalysedMethod<'m> {
    pub code: Code<'m>,
    /// The class that declares it.
    pub this: Type,
    /// `TOP` if it returns nothing.
    pub result: Type,
    /// The receiver and the parameters, as a frame lists them.
    pub initial: SmallVec<[Type; 8]>,
}

impl<'m> AnalysedMethod<'m> {
    pub fn new(code: Code<'m>, head: &MethodHead, pool: &impl Constants, types: &mut Types) -> Result<Self> {
        let (this, descriptor) = (types.class(pool, head.class)?, MethodType::parse(pool.utf8(head.descriptor)?)?);
        let mut initial = SmallVec::new();
        if !head.is_static {
            initial.push(if head.calls_super { Type::UNINITIALIZED_THIS } else { this });
        }
        initial.extend(descriptor.parameters().map(|parameter| types.declared(parameter)));
        Ok(Self { code, this, result: types.declared(descriptor.result()), initial })
    }

    /// The frames that the code came with, in order.
    pub fn stored_frames(&self, pool: &impl Constants, types: &mut Types) -> Result<Vec<Frame<Type>>> {
        let Some(table) = self.code.attributes.named(pool, STACK_MAP_TABLE) else { return Ok(Vec::new()) };
        stack_map::expand(table, &self.initial, |stored| types.load(pool, stored))
    }
}

/// What the code of `catch` finds on the stack.
pub fn caught_by(catch: &Catch, pool: &impl Constants, types: &mut Types) -> Result<Type> {
    catch.class.map_or(Ok(Type::THROWABLE), |class| types.class(pool, class))
}
