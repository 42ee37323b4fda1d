//! What a merge does with a resource that several inputs have with different contents.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Serialize;

use super::resources::{is_joinable, is_legal_text};
use crate::store::has_extension;
use crate::{Error, Result};

/// Besides Maven's and OSGi's files, these tell people and tools about one input. No program depends on them.
const DESCRIPTIONS: [&str; 4] = [
    "META-INF/spring-configuration-metadata.json",
    "META-INF/additional-spring-configuration-metadata.json",
    "META-INF/groovy-release-info.properties",
    "overview.html",
];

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
        let is_first_wanted = self.keep_first.is_match(path);
        // A broad `keep-first` must not drop what the program reads, such as another input's services.
        if self.join.is_match(path) || is_joinable(path) && !(is_first_wanted && is_legal_text(path)) {
            Some(Settlement::Join)
        } else {
            (is_first_wanted || is_description(path)).then_some(Settlement::KeepFirst)
        }
    }
}

fn is_description(path: &str) -> bool {
    path.starts_with("META-INF/maven/") || path.ends_with("/OSGI-INF/MANIFEST.MF") || DESCRIPTIONS.contains(&path)
}

/// How the user can settle a clash at `path`.
pub(super) fn advice(path: &str) -> String {
    let keep_first = format!("pass `--keep-first {path}` to keep that one");
    // Two such documents in a row are no document.
    if ["json", "xml"].iter().any(|it| has_extension(path.as_bytes(), it)) {
        return keep_first;
    }
    format!("{keep_first}, or `--join {path}` to keep the text of both")
}

fn glob_set(option: &str, patterns: &[String]) -> Result<GlobSet> {
    let invalid = |cause| Error::usage(format!("a pattern of `{option}` is not valid: {cause}"));
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        set.add(GlobBuilder::new(pattern).literal_separator(true).build().map_err(invalid)?);
    }
    set.build().map_err(invalid)
}
