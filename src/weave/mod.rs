//! Applies rules to one class, in fixed phases.
//!
//! [`Weaver`] is the way in. `patching` comes first, and all that follows takes its result for the class as it came.
//! `class` is the path that a class takes. `selection` finds the matches, and `shaping`
//! decides the class's [`Shape`], which is what other classes can see of the changes. [`Program`] gives the shape and
//! the name of any class, so no action has a view of its own. `declarations` applies the shape, and the actions record
//! their edits in a [`ClassPlan`], which is written once. Then `link` checks that the class still links in that
//! program, and `rename` gives it the new names. `reach` spares all this to a class that no change bears on.
//!
//! `editing`, `probes` and `keys` hold what several actions share.

mod action;
mod claim;
mod class;
mod declarations;
pub mod editing;
mod facts;
mod judge;
pub mod keys;
mod kotlin_metadata;
mod link;
mod mark;
mod outcome;
mod patching;
mod plan;
pub mod probes;
mod program;
mod reach;
mod recount;
mod recursion;
mod reframe;
mod rename;
mod reshaping;
mod rule;
mod rule_book;
mod selection;
mod shape;
mod shaping;
mod turns;
mod verification;
mod virtual_calls;
mod weaver;

pub use action::{Action, Callee, CalleeRole, Reshaping, Selection};
pub use link::EntryPoint;
pub use mark::{Mark, MixinMark};
pub use outcome::{Change, Note, Outcome, Severity, Sighting, Tally, Undecided};
pub use patching::{PatchStage, Patching};
pub use plan::ClassPlan;
pub use program::Program;
pub use reframe::FrameChoice;
pub use rename::{Placement, Relocation, Renamed, Renaming, renamed_tasty};
pub use rule::{Origin, Rule};
pub use rule_book::RuleBook;
pub use shape::{AddedSupertype, ClassFlags, MemberChange, Shape};
pub use shaping::Shaping;
pub use verification::describe_target;
pub use weaver::{ClassOrigin, WeaveOptions, Weaver};
