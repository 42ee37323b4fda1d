//! All the files that a run's answers about other classes came from. While none has changed, no question is asked again.

use super::record::hash_of;
use serde::{Deserialize, Serialize};

use super::job::Input;
use super::overlay::Overlay;
use crate::jvm::Hierarchy;
use crate::store::{Digest, FileKind, Moment, digest};
use crate::weave::Note;

#[derive(Clone, Serialize, Deserialize)]
pub struct Surroundings {
    inputs: Digest,
    /// The fingerprints of the hierarchy's other sources, as far as they were asked.
    others: Vec<Digest>,
    /// The notes on the rules as a whole, with a digest of the options that they were judged under.
    pub verdicts: (Digest, Vec<Note>),
}

/// `None` if an input was written so recently that its stamp proves nothing.
pub fn fingerprint(inputs: &[Input<'_>], overlay: &Overlay, started: Option<Moment>) -> Option<Digest> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(overlay.digests_for(inputs).as_flattened());
    for Input { file, stamp } in inputs.iter().filter(|input| input.file.kind != FileKind::Directory) {
        if !stamp.is_settled(started) {
            return None;
        }
        hasher.update(&hash_of(&(file.path.as_os_str().as_encoded_bytes(), &file.relative, file.input_name(), stamp)));
    }
    Some(digest(hasher.finalize()))
}

impl Surroundings {
    pub fn of(
        inputs: Digest,
        hierarchy: &Hierarchy<'_>,
        started: Option<Moment>,
        verdicts: (Digest, Vec<Note>),
    ) -> Option<Self> {
        Some(Self { inputs, others: hierarchy.fingerprints(hierarchy.sources_asked(), started)?, verdicts })
    }

    pub fn are_unchanged(&self, inputs: Digest, hierarchy: &Hierarchy<'_>, started: Option<Moment>) -> bool {
        self.inputs == inputs && hierarchy.fingerprints(1 + self.others.len(), started).as_ref() == Some(&self.others)
    }
}
