//! Starting on Windows what a test names as it would on Unix.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Windows cannot start a shell script, and finds a batch file such as `kotlinc.bat` only by its whole name.
pub(super) fn command(program: &Path) -> Command {
    if !cfg!(windows) {
        return Command::new(program);
    }
    if let Some(found) = with_extension(program) {
        return Command::new(found);
    }
    if program.extension().is_none() && program.is_file() {
        let mut bash = command(Path::new("bash"));
        bash.arg(program);
        return bash;
    }
    Command::new(program)
}

/// Rust would look in the system's folder before the `PATH`, and the `bash` that is there starts Linux.
fn with_extension(program: &Path) -> Option<PathBuf> {
    let places = if program.is_absolute() {
        vec![program.to_owned()]
    } else {
        env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).collect()
    };
    let mut files = places.iter().flat_map(|place| ["exe", "bat", "cmd"].map(|it| place.with_added_extension(it)));
    files.find(|file| file.is_file())
}
