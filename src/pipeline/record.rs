//! What the cache keeps of one job.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::findings::Findings;
use super::placement::RuntimePlace;
use super::signing::Signed;
use crate::jvm::Answer;
use crate::store::{Digest, Seal, digest_of_bytes};

/// The path of each within the output's directory, and its seal.
pub type Outputs = Box<[(String, Option<Seal>)]>;

/// What one job read, asked and wrote.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobRecord {
    /// The hash of what the job was told to do.
    pub orders: Digest,
    pub sources: Box<[Seal]>,
    pub answers: Box<[Answer]>,
    /// What a check would have written has no seal.
    pub outputs: Outputs,
    pub table: Option<Digest>,
    pub summary: Arc<Summary>,
}

/// One copy of each summary. Most loose classes have the same, and there may be a hundred thousand of them.
#[derive(Default)]
pub struct Summaries(Mutex<HashMap<Digest, Arc<Summary>>>);

impl Summaries {
    pub fn share(&self, summary: Arc<Summary>) -> Arc<Summary> {
        let key = hash_of(&(&summary, summary.findings.transformed));
        Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(summary))
    }
}

pub fn hash_of(value: &impl Serialize) -> Digest {
    digest_of_bytes(&postcard::to_stdvec(value).expect("the value is plain data"))
}

/// What the rest of the run needs to know of a job.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub findings: Findings,
    /// The root of a class tree that needs the runtime, or [`RuntimePlace::Outside`] for an archive that holds none.
    pub needs: BTreeSet<RuntimePlace>,
    pub signed: Option<Signed>,
}
