//! New names for classes. Each class rewrites itself last of all, so every other phase sees only the original names.
//!
//! `names` gives each class's new name, and `relocation` what follows from those for packages and resources.
//! `literals` decides what becomes of a string. `strings` changes the code in which a string's use is certain, as
//! `uses` tells, and the switches on strings. `texts` rewrites the written class's constants, with `module` for the
//! packages in a module descriptor and `scala` for a Scala signature. `relative` is for resources that stay behind.
//! `methods` and `hashes` rename the methods that are named after classes, and `tasty` rewrites Scala 3's own files.

mod folders;
mod hashes;
mod literals;
mod methods;
mod module;
mod names;
mod pickle;
mod relative;
mod relocation;
mod scala;
mod strings;
mod tasty;
mod texts;
mod uses;

pub(super) use hashes::NewHashes;
pub(super) use names::Renamings;
pub use names::{Renamed, Renaming};
pub use relocation::{Placement, Relocation};
pub(super) use strings::rename_in_code;
pub use tasty::renamed_tasty;
pub(super) use texts::rename;
