//! Applies rules to one class: select, let each action record what it wants, then write once.

mod action;
mod class;
mod outcome;
mod plan;
mod rule;
mod weaver;

pub use action::{Action, Record, Sweep};
pub use outcome::{Change, Note, Outcome, Severity, Tally};
pub use plan::ClassPlan;
pub use rule::{Origin, Rule, RuleBook, Selection};
pub use weaver::{Source, WeaveOptions, Weaver};
