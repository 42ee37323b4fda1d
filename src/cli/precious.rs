//! Keeping a run's report and cache away from the files that it reads and makes.

use std::fs;
use std::path::{Path, PathBuf};

use crate::pipeline::resolve;
use crate::store::FileKind;
use crate::{Error, Result};

/// Canonical paths.
pub struct Precious {
    inputs: Vec<PathBuf>,
    rule_files: Vec<PathBuf>,
    output: Option<PathBuf>,
}

impl Precious {
    pub fn new(inputs: &[PathBuf], rule_files: &[PathBuf], output: Option<&Path>) -> Result<Self> {
        let all = |paths: &[PathBuf]| paths.iter().map(|path| resolve(path)).collect::<Result<_>>();
        Ok(Self { inputs: all(inputs)?, rule_files: all(rule_files)?, output: output.map(resolve).transpose()? })
    }

    /// For a report or a file of counts. Within an input or the output, it may replace only an earlier one.
    pub fn check_side_file(&self, path: &Path) -> Result<()> {
        let resolved = resolve(path)?;
        let is_within = self.trees().any(|tree| resolved.starts_with(tree));
        let is_named = self.trees().chain(&self.rule_files).any(|named| *named == resolved);
        if is_named || is_within && !is_replaceable(&resolved) {
            return Err(wrong(
                path,
                "the report would overwrite an input, a rule file or the output; choose another path for it",
            ));
        }
        Ok(())
    }

    /// A cache within an input is left out of it, which cannot be done for the whole input.
    pub fn check_cache(&self, path: &Path) -> Result<()> {
        let resolved = resolve(path)?;
        if self.trees().any(|tree| *tree == resolved) {
            return Err(wrong(
                path,
                "the cache needs a directory of its own, but this is an input or the output; choose another with \
                 --cache-dir",
            ));
        }
        Ok(())
    }

    fn trees(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().chain(&self.output)
    }
}

fn is_replaceable(path: &Path) -> bool {
    let is_ours = |bytes: Vec<u8>| {
        let is_report = |json: serde_json::Value| json.get("succeeded").is_some();
        bytes.is_empty()
            || serde_json::from_slice(&bytes).is_ok_and(is_report)
            || serde_json::from_slice::<super::parts::Counts>(&bytes).is_ok()
    };
    FileKind::of(path.as_os_str().as_encoded_bytes()) == FileKind::Resource
        && (!path.is_file() || fs::read(path).is_ok_and(is_ours))
}

fn wrong(path: &Path, cause: &str) -> Error {
    Error::usage(cause).in_file(path.display())
}
