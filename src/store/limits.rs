//! How large and how deeply nested an input may be. Sizes are checked as stated, before anything is inflated.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

const MIB: u64 = 1 << 20;

/// A class, manifest or service file. Other resources are copied unopened.
pub const ENTRY_SIZE: u64 = 64 * MIB;
/// A nested archive, or a file that is merged into an archive.
pub const BULK_SIZE: u64 = 1024 * MIB;
pub const ENTRIES: usize = 2_000_000;
const NESTING: u32 = 8;
/// What is read from one input may inflate to this many times its size, plus the allowance.
const EXPANSION: u64 = 100;
const EXPANSION_ALLOWANCE: u64 = 1024 * MIB;

pub fn check_size(size: u64, limit: u64) -> Result<usize> {
    if size > limit {
        return Err(Error::limit(format!(
            "its size, {size} bytes, is over the limit of {} MiB for this kind of file",
            limit / MIB
        )));
    }
    Ok(size as usize)
}

/// What is left of the limits on nesting and expansion at some depth within one input.
#[derive(Clone)]
pub struct ExpansionBudget {
    depth: u32,
    allowed: u64,
    spent: Arc<AtomicU64>,
}

impl ExpansionBudget {
    pub fn for_input(size: u64) -> Self {
        let allowed = size.saturating_mul(EXPANSION).saturating_add(EXPANSION_ALLOWANCE);
        Self { depth: 0, allowed, spent: Arc::default() }
    }

    pub fn nested(&self) -> Result<Self> {
        if self.depth == NESTING {
            return Err(Error::limit(format!(
                "archives are nested more than {NESTING} levels deep, which is the limit"
            )));
        }
        Ok(Self { depth: self.depth + 1, ..self.clone() })
    }

    pub fn spend(&self, bytes: u64) -> Result<()> {
        if bytes > self.allowed || self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes > self.allowed {
            return Err(Error::limit(format!(
                "the archive unpacks to more than the limit of {EXPANSION} times its size plus {} MiB",
                EXPANSION_ALLOWANCE / MIB
            )));
        }
        Ok(())
    }
}
