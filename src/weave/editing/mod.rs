//! Edits to a class's plan that several actions make.

pub mod adapter;
pub mod convert;
pub mod handles;
pub mod synthetic;
pub mod use_site;
