//! Restoring a real file over which the program has moved that file's own link.
//!
//! Without `exec` the two paths name one file, and the move does nothing. With it, the file becomes a link to itself.
//! So each linked file is held open while the program runs. A hard link would keep the content too, but it would alter
//! the file's change time and count of names, and could not cross file systems.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::{links, transfer};
use crate::cli::Console;

pub struct Held {
    link: PathBuf,
    original: PathBuf,
    file: File,
}

pub fn hold_linked_files(home: &Path) -> Vec<Held> {
    let open = |(link, target): (PathBuf, PathBuf)| {
        let original = links::unmarked(&target);
        // Opening a named pipe or a device has effects.
        if !original.symlink_metadata().ok()?.is_file() {
            return None;
        }
        Some(Held { file: File::open(&original).ok()?, link, original })
    };
    links::made(home).into_iter().filter_map(open).take(most_files()).collect()
}

/// Leaves enough descriptors to start the JVM.
#[cfg(unix)]
fn most_files() -> usize {
    use nix::sys::resource::{Resource, getrlimit};
    getrlimit(Resource::RLIMIT_NOFILE).map_or(0, |(soft, _)| usize::try_from(soft / 4).unwrap_or(usize::MAX).min(1000))
}

/// On Windows, an open file would get in the program's way.
#[cfg(not(unix))]
fn most_files() -> usize {
    0
}

pub fn restore(held: Vec<Held>, home: &Path, console: &Console) {
    for Held { link, original, mut file } in held.into_iter().filter(|it| leads_to_itself(&it.original)) {
        let outcome = match transfer::replace_with_content(&original, &mut file) {
            Ok(()) => {
                links::put_back(home, &link);
                "the file has been restored, but could not be opened in the meantime".to_owned()
            }
            Err(cause) => format!("the file could not be restored: {cause}"),
        };
        console.error(format_args!("{}: the program moved this file's link over it; {outcome}", original.display()));
    }
}

pub fn leads_to_itself(path: &Path) -> bool {
    fs::read_link(path).is_ok_and(|target| target == path)
}
