//! Editing a class. What is not touched is copied as bytes.

mod advice;
mod attributes;
mod class;
mod constants;
mod constructor;
mod enclose;
mod recompute;
mod serial;

pub(crate) use advice::Layer;
pub use advice::{Advice, MethodEdit};
pub use attributes::AttributeList;
pub use class::{ClassEdit, MemberEdit};
pub use constants::{blank_unused, replace_texts};
