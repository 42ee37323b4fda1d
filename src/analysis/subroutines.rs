//! The chains of `jsr` calls that data flow can be inside (JVMS 4.10.2.5).
//!
//! A subroutine is analysed once for each chain that reaches it, so the locals that it leaves alone keep their types.

use foldhash::HashMap;

use super::DecodedCode;
use super::listing::Catch;
use crate::{Error, Result};

/// A chain of calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct CallChain(usize);

impl CallChain {
    /// The method's own code.
    pub const OUTSIDE: Self = Self(0);

    pub fn number(self) -> usize {
        self.0
    }
}

/// The `jsr` at `position`, met in the context `outer`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct JsrCall {
    position: usize,
    outer: CallChain,
}

#[derive(Default)]
pub(super) struct Subroutines {
    /// The last call of each context but the outside.
    calls: Vec<JsrCall>,
    contexts: HashMap<JsrCall, CallChain>,
}

impl Subroutines {
    pub fn clear(&mut self) {
        self.calls.clear();
        self.contexts.clear();
    }

    /// The calls of `context`, from the innermost.
    fn chain(&self, context: CallChain) -> impl Iterator<Item = JsrCall> {
        let last_call = |context: CallChain| context.0.checked_sub(1).map(|number| self.calls[number]);
        std::iter::successors(last_call(context), move |call| last_call(call.outer))
    }

    /// Where the `jsr` at `position` leads.
    pub fn enter(&mut self, context: CallChain, position: usize, listing: &DecodedCode) -> (CallChain, usize) {
        let entry = |position| listing.targets(position).next().unwrap_or_default();
        // A subroutine that is called again has been left by a jump, since none may call itself.
        let earlier = self.chain(context).find(|call| entry(call.position) == entry(position));
        let call = JsrCall { position, outer: earlier.map_or(context, |call| call.outer) };
        let context = self.contexts.entry(call).or_insert_with(|| {
            self.calls.push(call);
            CallChain(self.calls.len())
        });
        (*context, entry(position))
    }

    /// Where a `ret` leads whose address the `jsr` at `position` pushed.
    pub fn leave(&self, context: CallChain, position: Option<usize>) -> Result<(CallChain, usize)> {
        let call = self.chain(context).find(|call| Some(call.position) == position);
        call.map(|call| (call.outer, call.position + 1))
            .ok_or_else(|| Error::malformed("it returns from a subroutine that has been left already"))
    }

    /// The context of `catch`'s code: a handler that also covers a call lies outside that subroutine.
    #[inline]
    pub fn unwound(&self, context: CallChain, catch: &Catch, listing: &DecodedCode) -> CallChain {
        let is_covered = |call: &JsrCall| listing.covering(call.position).any(|other| other.target == catch.target);
        self.chain(context).filter(is_covered).last().map_or(context, |call| call.outer)
    }
}
