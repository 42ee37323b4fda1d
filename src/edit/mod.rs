//! Editing a class. What is not touched is copied as bytes.

mod advice;
mod annotations;
mod attributes;
mod class;
mod constants;
mod enclose;
mod import;
mod method;
mod recompute;
mod serial;

pub use advice::Advice;
pub(crate) use advice::Layer;
pub use attributes::AttributeList;
pub(crate) use class::Written;
pub use class::{ClassEdit, MemberEdit};
pub use constants::{blank_unused, replace_texts};
pub(crate) use import::{Importer, MemberUse, Translation};
pub use method::MethodEdit;
