//! Second runs: they do only what changed, and give what a clean run gives.

mod edits;
mod in_use;
mod interrupted;
mod outputs;
mod power_failure;
mod reuse;
mod shapes;
mod watch;
#[cfg(unix)]
mod watch_command;

use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use crate::support::*;

fn modified(path: impl AsRef<Path>) -> SystemTime {
    path.as_ref().metadata().unwrap().modified().unwrap()
}

/// Changes a file in place and puts its modification time back.
fn overwrite_unnoticed(path: &Path, change: impl FnOnce(&Path)) {
    let before = modified(path);
    change(path);
    File::options().write(true).open(path).unwrap().set_modified(before).unwrap();
}

fn transformed(sandbox: &Sandbox) -> u64 {
    sandbox.report()["classes"]["transformed"].as_u64().unwrap()
}

/// Asserts that two folders hold the same files, and names those that differ.
#[track_caller]
fn assert_same(one: &Entries, other: &Entries) {
    let differing: Vec<_> = one.keys().chain(other.keys()).filter(|name| one.get(*name) != other.get(*name)).collect();
    assert!(differing.is_empty(), "these differ: {differing:?}");
}
