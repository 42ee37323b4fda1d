//! Build-time instrumentation for JVM bytecode.

mod classfile;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod profile;
mod code;
mod edit;
mod error;
mod hierarchy;
pub mod runtime;
pub mod select;
mod store;

pub use error::{Error, ErrorKind, Result};
