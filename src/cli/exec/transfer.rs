//! Moving and copying files between the cache and their real places, which may be on two file systems.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::links::symlink;

/// Moves a file, a link or a whole directory. It appears at `to` complete or not at all.
pub fn relocate(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => replace_with_copy(to, from)?,
        other => return other,
    }
    if from.symlink_metadata()?.is_dir() { fs::remove_dir_all(from) } else { super::mirror::remove_link(from) }
}

/// The copy has the permissions and the modification time of `source`.
pub fn replace_with_copy(path: &Path, source: &Path) -> io::Result<()> {
    let drafts = tempfile::TempDir::with_prefix_in(".classweave-", path.parent().unwrap_or(path))?;
    let draft = drafts.path().join("draft");
    copy(source, &draft)?;
    fs::rename(draft, path)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let found = from.symlink_metadata()?;
    if found.is_symlink() {
        return symlink(&fs::read_link(from)?, to);
    }
    if found.is_dir() {
        fs::create_dir(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))?;
        }
    } else if found.is_file() {
        let mut file = File::create_new(to)?;
        // First, so that a secret is never readable by others.
        let _ = file.set_permissions(found.permissions());
        io::copy(&mut File::open(from)?, &mut file)?;
        let _ = file.set_modified(found.modified()?);
        return file.sync_all();
    } else {
        return Err(io::Error::other("a socket or a named pipe cannot be moved to another file system"));
    }
    // Some file systems have no permissions.
    let _ = fs::set_permissions(to, found.permissions());
    Ok(())
}
