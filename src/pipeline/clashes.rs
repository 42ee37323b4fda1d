//! What a merge does with a resource that several inputs have with different contents.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Serialize;

use super::resources::is_joinable;
use crate::{Error, Result};

/// The user's choices, as patterns of paths within the merged archive.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Clashes {
    /// Of these files, the first input's copy is kept.
    pub keep_first: Vec<String>,
    /// Of these files, all copies are kept, one after another.
    pub join: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Settlement {
    KeepFirst,
    Join,
}

pub(super) struct Settlements {
    keep_first: GlobSet,
    join: GlobSet,
}

impl Clashes {
    pub(super) fn compile(&self) -> Result<Settlements> {
        Ok(Settlements { keep_first: glob_set("keep-first", &self.keep_first)?, join: glob_set("join", &self.join)? })
    }
}

impl Settlements {
    /// `None` if any choice could lose something that the program reads.
    pub fn of(&self, path: &str) -> Option<Settlement> {
        // These tell how one input was built.
        let is_description = path.starts_with("META-INF/maven/") || path.ends_with("/OSGI-INF/MANIFEST.MF");
        if is_joinable(path) || self.join.is_match(path) {
            Some(Settlement::Join)
        } else {
            (is_description || self.keep_first.is_match(path)).then_some(Settlement::KeepFirst)
        }
    }
}

fn glob_set(option: &str, patterns: &[String]) -> Result<GlobSet> {
    let invalid = |cause| Error::usage(format!("a pattern of `{option}` is not valid: {cause}"));
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        set.add(GlobBuilder::new(pattern).literal_separator(true).build().map_err(invalid)?);
    }
    set.build().map_err(invalid)
}
