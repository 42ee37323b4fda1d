//! Replacing a single file in one step.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

/// Writes `path`, and any directories that lead to it, so that a reader finds the old content or the new.
///
/// A device or a pipe, such as `/dev/stdout`, is simply written to, and a link keeps pointing at its file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, bytes);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let directory = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(directory)?;
        // A plain new file gets the usual mode, whereas tempfile's own are private.
        let mut file =
            tempfile::Builder::new().suffix(super::STAGING).make_in(directory, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(&path)?;
        Ok(())
    };
    write().map_err(|cause| Error::io(path, cause))
}
