//! What the cache keeps of one job.

use super::findings::Findings;
use super::placement::RuntimePlace;
use super::signing::Signed;
use crate::jvm::Answer;
use crate::store::{Digest, Seal, digest};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What one job read, asked and wrote.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobRecord {
    /// The hash of what the job was told to do.
    pub orders: Digest,
    pub sources: Vec<Seal>,
    pub answers: Vec<Answer>,
    /// What a check would have written has no seal.
    pub outputs: Vec<(String, Option<Seal>)>,
    pub table: Option<Digest>,
    pub summary: Summary,
}

pub fn hash_of(value: &impl Serialize) -> Digest {
    digest(blake3::hash(&postcard::to_stdvec(value).expect("the value is plain data")))
}

/// What the rest of the run needs to know of a job.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub findings: Findings,
    /// The root of a class tree that needs the runtime, or [`RuntimePlace::Outside`] for an archive that holds none.
    pub needs: BTreeSet<RuntimePlace>,
    pub signed: Option<Signed>,
}
