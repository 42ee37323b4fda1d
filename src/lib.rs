//! Build-time instrumentation for JVM bytecode.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod profile;
pub mod runtime;
mod store;
mod classfile;
mod error;
mod hierarchy;

pub use error::{Error, ErrorKind, Result};
