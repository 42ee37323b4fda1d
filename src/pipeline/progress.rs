//! Telling the caller how far a run has come.

use std::sync::atomic::{AtomicU64, Ordering};

/// News of a run, given from any of its threads.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// Another run is writing the same output, and this one waits for it to end.
    Waiting,
    /// How many bytes of the inputs have been dealt with.
    Advanced {
        /// So far.
        done: u64,
        /// In all.
        total: u64,
    },
}

pub(super) struct Meter<'a> {
    done: AtomicU64,
    total: u64,
    listener: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Meter<'a> {
    pub fn new(total: u64, listener: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { done: AtomicU64::new(0), total, listener }
    }

    pub fn advance(&self, bytes: u64) {
        let done = self.done.fetch_add(bytes, Ordering::Relaxed) + bytes;
        (self.listener)(Progress::Advanced { done: done.min(self.total), total: self.total });
    }
}
