//! Stack map frames (JVMS 4.7.4): inferring a few, and computing them all. Both work on written code.

mod budget;
mod compute;
mod dead_code;
mod effects;
mod flow;
mod infer;
mod listing;
mod liveness;
mod merge;
mod method;
mod rewrite;
mod sizes;
mod spare;
mod state;
mod step;
mod subroutines;
mod subtyping;
mod types;

pub use budget::Budget;
pub use compute::{ClassHead, Computer};
pub use flow::{Flow, Joiner, SlotAt, runs_off_the_end};
pub use infer::infer;
pub use listing::{Catch, DecodedCode, Listed, slots_of};
pub use method::{AnalysedMethod, caught_by};
pub use sizes::{Sizes, follow_depths, sizes};
pub use spare::Spare;
pub use state::{State, check_depths};
pub use step::{Judge, Machine, Trusting};
pub use subtyping::{Lineage, Subtyping};
pub use types::{Type, Types};
