//! What Windows will not do to a file. A run asks before it changes its output, so that it cannot stop half way.

use std::path::Path;
use std::time::Duration;

use crate::{Error, ErrorKind, Result};

/// A virus scanner or an indexer lets go of a file within moments, whereas a JVM keeps its jars until it ends.
const TRIES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(50);

/// Fails if Windows would refuse the path `target` within `root`, or would take it for another.
pub fn check_name(root: &Path, target: &str) -> Result<()> {
    if !cfg!(windows) {
        return Ok(());
    }
    let Some(name) = target.split_terminator('/').find(|name| !is_file_name(name)) else { return Ok(()) };
    let cause = format!("Windows does not allow the name `{name}` in a directory; write the output as a jar instead");
    Err(Error::refused(cause).in_file(root.join(target).display()))
}

/// Obfuscators make class names such as `aux` and `nul`. Which of those are devices depends on the version of Windows,
/// so it is asked to resolve the name, which also shows whether it would drop a last dot or space.
fn is_file_name(name: &str) -> bool {
    let path = Path::new(r"C:\").join(name);
    !name.contains(|character| character < ' ' || r#"<>:"\|?*"#.contains(character))
        && std::path::absolute(&path).is_ok_and(|resolved| resolved == path)
}

/// Fails if another program has the file open in a way that keeps it from being replaced or deleted.
pub fn check_not_in_use(path: &Path) -> Result<()> {
    for _ in 0..TRIES {
        if !is_in_use(path) {
            return Ok(());
        }
        std::thread::sleep(PAUSE);
    }
    let cause = "another program has this file open, so Windows cannot replace it; stop that program and try again";
    Err(Error::new(ErrorKind::InUse, cause).in_file(path.display()))
}

#[cfg(windows)]
fn is_in_use(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;

    const DELETE: u32 = 0x1_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let opened = std::fs::File::options().access_mode(DELETE).open(path);
    opened.is_err_and(|cause| cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
}

#[cfg(not(windows))]
fn is_in_use(_: &Path) -> bool {
    false
}
