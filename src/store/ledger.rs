//! `.classweave-files`: the paths in an output directory that classweave wrote, and so may replace or delete.
//!
//! One path a line, sorted. A directory's ends in `/`. A path with awkward characters is written as a JSON string.
//! With no path it holds an empty line, so that an empty file is always a damaged one.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::kind::is_enclosed;
use crate::{Error, Result};

pub fn read(path: &Path) -> Result<BTreeSet<String>> {
    let bytes = match std::fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.map_err(|cause| Error::io(path, cause))?,
    };
    let unquoted = |line: &str| if line.starts_with('"') { serde_json::from_str(line).ok() } else { Some(line.into()) };
    let text = String::from_utf8_lossy(&bytes);
    Ok(text
        .trim_start_matches('\u{feff}')
        .lines()
        .filter_map(unquoted)
        .filter(|path: &String| is_enclosed(path) && !path.contains('\0'))
        .collect())
}

/// Whether the list has lost some of its content, as a file does that a power failure finds unflushed.
pub fn is_damaged(path: &Path) -> bool {
    let Ok(bytes) = std::fs::read(path) else { return false };
    let text = String::from_utf8_lossy(&bytes);
    let unfinished = text.rsplit('\n').next().unwrap_or_default();
    // An editor may leave out the last line end.
    let is_cut_off = !unfinished.is_empty() && !path.with_file_name(unfinished).is_file();
    text.is_empty() || text.contains('\0') || is_cut_off
}

pub fn render<'a>(paths: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for path in paths {
        if path.starts_with(['"', '\u{feff}']) || path.contains(char::is_control) {
            text += &serde_json::Value::from(path).to_string();
        } else {
            text += path;
        }
        text.push('\n');
    }
    if text.is_empty() {
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_survive_and_paths_that_lead_outside_do_not() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let inside = ["\"quoted\"", "a/b.class", "empty/", "two\nlines"];
        std::fs::write(&file, render(inside.into_iter().chain(["../up", "/root", "a/../../b", ""]))).unwrap();
        assert_eq!(read(file.path()).unwrap(), inside.map(String::from).into());
    }
}
