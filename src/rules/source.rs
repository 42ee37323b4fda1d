//! The text of one rule file or access file.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::weave::Origin;

/// Some hundred times the largest access file in real use.
const MAX_BYTES: u64 = 16 << 20;

pub(super) struct RuleText {
    /// How messages name the file.
    pub name: String,
    pub text: String,
    /// What the paths in it are relative to.
    pub directory: PathBuf,
    line_ends: Vec<usize>,
}

impl RuleText {
    pub fn new(name: String, text: &str, directory: &Path) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).to_owned();
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Self { name, text, directory: directory.into(), line_ends }
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        let mut bytes = Vec::new();
        if File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
            return Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
        }
        let text = str::from_utf8(&bytes).map_err(|error| {
            let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
            io::Error::other(format!("line {line} is not UTF-8 text; save the file as UTF-8"))
        })?;
        Ok(Self::new(path.display().to_string(), text, path.parent().unwrap_or(path)))
    }

    pub fn origin(&self, offset: usize) -> Origin {
        Origin { file: self.name.clone(), line: 1 + self.line_ends.partition_point(|&end| end < offset) }
    }
}
