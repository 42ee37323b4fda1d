//! Checks a class as the JVM would on loading and linking it (JVMS 4.8 to 4.10), with no JVM.

mod attributes;
mod checker;
mod class;
mod code;
mod constants;
mod declarations;
mod frames;
mod inheritance;
mod judge;
mod links;
mod monitors;
mod names;
mod operands;
mod receivers;
mod verdict;

pub use class::{verify_among, verify_and_link, verify_class};
pub use verdict::{Finding, Unchecked, Verdict};

/// Fails with a [`Malformed`](crate::ErrorKind::Malformed) error unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::Error::malformed(format!($($message)*)));
        }
    };
}
use require;
