//! What the rules work out about a whole hierarchy, once for all classes and threads.

use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use super::patching::PatchFact;
use super::program::Reshaped;
use super::reach::AddedMembers;
use super::recursion::Reentries;
use super::rename::{NewHashes, Relocation};
use crate::Result;
use crate::jvm::{Depth, Hierarchy, Lookup};
use crate::store::{Digest, digest_of};

/// The kinds of fact. A class's cached result depends on a fact's digest, and not on all that led to the fact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Shape,
    AddedMembers,
    Recursion,
    Relocation,
    Patch,
    Hashes,
}

impl Question {
    pub const ALL: [Self; 6] =
        [Self::Shape, Self::AddedMembers, Self::Recursion, Self::Relocation, Self::Patch, Self::Hashes];

    pub fn depth(self) -> Depth {
        Depth::Derived(self as u8)
    }
}

#[derive(Default)]
pub(super) struct Facts {
    pub shapes: Remembered<Reshaped>,
    pub added_members: Remembered<AddedMembers>,
    pub reentries: Remembered<Reentries>,
    pub relocation: Remembered<Relocation>,
    pub hashes: Remembered<NewHashes>,
    pub patches: Remembered<PatchFact>,
}

/// The facts about the hierarchy that was last asked about. A watcher has a new one for each run.
#[derive(Default)]
pub(super) struct LatestFacts(RwLock<Option<(u64, Arc<Facts>)>>);

impl LatestFacts {
    pub fn about(&self, hierarchy: &Hierarchy<'_>) -> Arc<Facts> {
        let current = |latest: &Option<(u64, Arc<Facts>)>| {
            latest.as_ref().filter(|(id, _)| *id == hierarchy.id()).map(|(_, facts)| Arc::clone(facts))
        };
        if let Some(facts) = current(&self.0.read().unwrap_or_else(PoisonError::into_inner)) {
            return facts;
        }
        let mut latest = self.0.write().unwrap_or_else(PoisonError::into_inner);
        current(&latest).unwrap_or_else(|| Arc::clone(&latest.insert((hierarchy.id(), Arc::default())).1))
    }
}

/// The answers to one kind of question, by what they are about.
pub(super) struct Remembered<T>(RwLock<HashMap<Box<[u8]>, Fact<T>>>);

type Fact<T> = Option<(Arc<T>, Digest)>;

impl<T> Default for Remembered<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Hash> Remembered<T> {
    /// The fact about `key`, recorded in `lookup`. No lock is held during `work`, since one fact may need another.
    pub fn ask(
        &self,
        lookup: &Lookup<'_>,
        question: Question,
        key: &[u8],
        work: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Option<Arc<T>>> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned();
        let fact = match known {
            Some(fact) => fact,
            None => {
                let fact = work()?.map(|fact| (digest_of(&fact), Arc::new(fact))).map(|(digest, fact)| (fact, digest));
                self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key.into(), fact.clone());
                fact
            }
        };
        lookup.depend_on(key, question.depth(), fact.as_ref().map(|(_, digest)| *digest));
        Ok(fact.map(|(fact, _)| fact))
    }
}
