//! Moving and copying files between the cache and their real places, which may be on two file systems.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::links::symlink;

/// Moves a file, a link or a whole directory out of the cache. It appears at `to` complete or not at all.
pub fn relocate(from: &Path, to: &Path) -> io::Result<()> {
    match rename(from, to) {
        Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => replace_with_copy(to, from)?,
        other => return other,
    }
    with_writable_parent(from, || remove(from))
}

/// Works even if the program made `from`, or the directory that holds it, read-only.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    with_writable_parent(from, || {
        // A directory that gets a new parent is itself written to.
        let Some(permissions) = make_writable(from) else { return fs::rename(from, to) };
        let renamed = fs::rename(from, to);
        let _ = fs::set_permissions(if renamed.is_ok() { to } else { from }, permissions);
        renamed
    })
}

pub fn with_writable_parent(path: &Path, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let parent = path.parent().unwrap_or(path);
    let permissions = make_writable(parent);
    let changed = change();
    if let Some(permissions) = permissions {
        let _ = fs::set_permissions(parent, permissions);
    }
    changed
}

/// Gives the owner of a directory full access. If that was a change, returns the permissions that it had.
#[cfg(unix)]
fn make_writable(folder: &Path) -> Option<fs::Permissions> {
    use std::os::unix::fs::PermissionsExt;
    let found = folder.symlink_metadata().ok()?;
    let mode = found.permissions().mode();
    if !found.is_dir() || mode & 0o700 == 0o700 {
        return None;
    }
    fs::set_permissions(folder, fs::Permissions::from_mode(mode | 0o700)).ok()?;
    Some(found.permissions())
}

#[cfg(not(unix))]
fn make_writable(_folder: &Path) -> Option<fs::Permissions> {
    None
}

fn remove(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return super::mirror::remove_link(path);
    }
    make_writable(path);
    super::mirror::listing(path).iter().try_for_each(|entry| remove(entry))?;
    fs::remove_dir(path)
}

/// The copy has the permissions and the modification time of `source`.
pub fn replace_with_copy(path: &Path, source: &Path) -> io::Result<()> {
    replace(path, |draft| copy(source, draft))
}

/// Like [`replace_with_copy`], for a file that may no longer have a name.
pub fn replace_with_content(path: &Path, source: &mut File) -> io::Result<()> {
    replace(path, |draft| copy_file(source, draft))
}

fn replace(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let drafts = private_folder(".classweave-", path.parent().unwrap_or(path))?;
    let draft = drafts.path().join("draft");
    write(&draft)?;
    rename(&draft, path)
}

/// Others cannot look into it, whatever the permissions of its contents are.
fn private_folder(prefix: &str, parent: &Path) -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir_in(parent)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let found = from.symlink_metadata()?;
    if found.is_symlink() {
        return symlink(&fs::read_link(from)?, to);
    }
    if found.is_file() {
        return copy_file(&mut File::open(from)?, to);
    }
    if !found.is_dir() {
        return Err(io::Error::other("a socket or a named pipe cannot be moved to another file system"));
    }
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))?;
    }
    // Some file systems have no permissions.
    let _ = fs::set_permissions(to, found.permissions());
    Ok(())
}

fn copy_file(from: &mut File, to: &Path) -> io::Result<()> {
    let found = from.metadata()?;
    let mut file = File::create_new(to)?;
    let _ = file.set_permissions(found.permissions());
    io::copy(from, &mut file)?;
    let _ = file.set_modified(found.modified()?);
    file.sync_all()
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn others_cannot_read_a_draft() {
        let folder = tempfile::tempdir().unwrap();
        let write = |draft: &Path| {
            assert_eq!(draft.parent().unwrap().metadata()?.permissions().mode() & 0o077, 0);
            fs::write(draft, "")
        };
        replace(&folder.path().join("file"), write).unwrap();
    }
}
