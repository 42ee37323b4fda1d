//! Build-time instrumentation for JVM bytecode.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod profile;
mod code;
mod edit;
mod error;
pub mod runtime;
mod store;
mod classfile;
mod error;
mod hierarchy;

pub use error::{Error, ErrorKind, Result};
