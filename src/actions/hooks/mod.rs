//! Hooks: static methods of the user's that run before, after or in place of a method, a call or a lambda.
//!
//! A hooked call or method reference is first moved into a private method of its own, so that every action here has
//! only a method to work on: a `Joint`.

mod advice;
mod annotation;
mod around;
mod bind;
mod call;
mod composable;
mod guard;
mod hook;
mod joint;
mod lambda;
mod map_result;
mod matches;
mod operand;
mod proceed;
mod returns;
mod skip;
mod stub;
mod suspending;
mod visible;

pub use advice::AdviceKeys;
pub use around::AroundKeys;
pub use guard::GuardKeys;
pub use map_result::MapResultKeys;
pub use skip::SkipKeys;
pub use stub::StubKeys;

use crate::select::Targets;

const TARGETS: Targets = Targets::METHOD.union(Targets::CALL);
