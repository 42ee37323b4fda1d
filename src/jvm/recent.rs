//! The class files that were last asked for whole.
//!
//! Neighbours in an archive often want the same one, as nested classes do their outer class. Keeping every file would
//! make memory follow the size of the input.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::known_class::Part;
use crate::Result;
use crate::store::Digest;

const MOST_CLASSES: usize = 64;
const LARGEST_CLASS: usize = 1 << 20;

/// The newest first.
#[derive(Default)]
pub(super) struct RecentClasses(Mutex<VecDeque<RecentClass>>);

struct RecentClass {
    name: Box<[u8]>,
    file: (Arc<[u8]>, Digest),
}

impl RecentClasses {
    pub fn get_or_read(&self, name: &[u8], read: impl FnOnce() -> Result<Part<[u8]>>) -> Result<Part<[u8]>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(recent) = lock().iter().find(|recent| *recent.name == *name) {
            return Ok(Some(recent.file.clone()));
        }
        let found = read()?;
        if let Some(file) = found.clone().filter(|(bytes, _)| bytes.len() <= LARGEST_CLASS) {
            let mut all = lock();
            all.truncate(MOST_CLASSES - 1);
            all.push_front(RecentClass { name: name.into(), file });
        }
        Ok(found)
    }
}
