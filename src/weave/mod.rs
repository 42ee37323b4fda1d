//! Applies rules to one class: select, let each action record what it wants, then write once.

mod action;
mod claim;
mod class;
mod judge;
mod outcome;
mod plan;
mod recount;
mod reframe;
mod rule;
mod selection;
mod stage;
mod verification;
mod weaver;

pub use action::{Action, Record, Renamer, Sweep};
pub use claim::Part;
pub use outcome::{Change, Note, Outcome, Severity, Tally};
pub use plan::ClassPlan;
pub use reframe::FrameChoice;
pub use rule::{Origin, Rule, RuleBook, Selection};
pub use stage::Stage;
pub use verification::describe_target;
pub use weaver::{Source, WeaveOptions, Weaver};
