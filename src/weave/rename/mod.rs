//! New names for classes. Each class rewrites itself last of all, so every other phase sees only the original names.
//!
//! `names` gives each class's new name. `strings` changes the code that looks a class up by name, `texts` rewrites the
//! written class's constants, and `module` answers for the packages in a module descriptor.

mod module;
mod names;
mod strings;
mod texts;

pub(super) use names::Renamings;
pub use names::{Renamed, Renaming};
pub(super) use strings::rename_class_lookups;
pub(super) use texts::rename;
