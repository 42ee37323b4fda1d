//! Stack map frames (JVMS 4.7.4): inferring a few, and computing them all. Both work on written code.

mod effects;
mod infer;
mod method;
mod rewrite;
mod state;
mod step;
mod types;

pub use infer::infer;
pub use method::{Method, STACK_MAP_TABLE, caught_by};
pub use state::{State, check_depths, join_plainly};
pub use step::{Judge, Machine, Trusting};
pub use types::{Type, Types};
