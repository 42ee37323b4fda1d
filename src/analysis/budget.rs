//! A bound on the work that one method may cause, since frames times locals times handlers can be astronomical.

use crate::{Error, Result};

/// The most slots that the analysis of one method may compare or copy. Real methods stay far below a hundredth of it.
const MAX_WORK: usize = 1 << 30;

/// Counts work done.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    #[inline]
    pub fn spend(&mut self, slots: usize) -> Result<()> {
        self.0 += slots;
        if self.0 > MAX_WORK { Err(too_complex()) } else { Ok(()) }
    }
}

#[cold]
pub(super) fn too_complex() -> Error {
    Error::limit(
        "the method is too complex to analyse: it has too many branches, exception handlers and local variables",
    )
}
