//! Archives as people ship them, each started with its old command line.

mod damaged;
mod layout;
mod merged;
mod modular;
mod nested;
mod signed;

use std::io::Cursor;

use zip::ZipArchive;

use crate::support::*;

/// The names of a jar's entries, in order.
fn names(jar: &[u8]) -> Vec<String> {
    ZipArchive::new(Cursor::new(jar)).unwrap().file_names().map(|name| name.unwrap().into_owned()).collect()
}

fn jar_bytes(entries: impl IntoIterator<Item = (impl ToString, impl AsRef<[u8]>)>) -> Vec<u8> {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("it.jar"), entries);
    sandbox.read("it.jar")
}

fn holds_runtime(entries: &Entries, root: &str) -> bool {
    entries.contains_key(&format!("{root}dev/classweave/runtime/Probes.class"))
}

/// `bytes` with each `old` replaced by `new`, which is as long.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let places: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(old)).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at..at + old.len()].copy_from_slice(new));
    bytes
}
