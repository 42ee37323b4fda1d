//! Build-time instrumentation for JVM bytecode.

mod error;

pub use error::{Error, ErrorKind, Result};
