//! Build-time instrumentation for JVM bytecode.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
pub mod runtime;
mod store;

pub use error::{Error, ErrorKind, Result};
