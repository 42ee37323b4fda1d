//! Build-time instrumentation for JVM bytecode.

mod actions;
mod classfile;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod code;
mod edit;
mod error;
mod explain;
mod frames;
mod hierarchy;
mod pipeline;
#[cfg(feature = "cli")]
mod profile;
mod rules;
pub mod runtime;
pub mod select;
mod store;
pub mod text;
mod verify;

pub use error::{Error, ErrorKind, Result};
mod weave;
