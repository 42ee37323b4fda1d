//! Asking HotSpot whether rewritten jars still link.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Compiler, Jdk, Process};

/// Asserts that each class that links in the jars of the folder `before` links in those of `after`.
/// Returns how many were checked. `libraries` are visible to both sides.
#[track_caller]
pub fn link_check(before: impl AsRef<Path>, after: impl AsRef<Path>, libraries: &[PathBuf]) -> usize {
    let java = Process::new(Jdk::V17.home().join("bin/java")).words("-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    linked_classes(java, before.as_ref(), after.as_ref(), libraries).len()
}

/// The same check on a JVM of the caller's choice. Returns the classes that were checked, as `JAR!ENTRY`.
#[track_caller]
pub fn linked_classes(java: Process, before: &Path, after: &Path, libraries: &[PathBuf]) -> Vec<String> {
    let checker = Compiler::java(Jdk::V17).project_sources("integration/tools/LinkCheck.java").compile();
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("linked.txt");
    let java = java.arg(format!("-Dlinked={}", list.display())).arg("-cp").arg(checker);
    java.arg("LinkCheck").args([before, after]).args(libraries).succeeds();
    fs::read_to_string(list).unwrap().lines().map(str::to_owned).collect()
}
