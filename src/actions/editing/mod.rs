//! Edits to a class's plan that several actions make.

pub mod adapter;
pub mod blank;
pub mod handles;
pub mod synthetic;
pub mod use_site;
