//! Asking HotSpot whether rewritten jars still link.

use std::path::{Path, PathBuf};

use super::{Compiler, Jdk, Process};

/// Asserts that each class that links in the jars of the folder `before` links in those of `after`.
/// Returns how many were checked. `libraries` are visible to both sides.
#[track_caller]
pub fn link_check(before: impl AsRef<Path>, after: impl AsRef<Path>, libraries: &[PathBuf]) -> usize {
    let checker = Compiler::java(Jdk::V17).project_sources("integration/tools/LinkCheck.java").compile();
    let java = Process::new(Jdk::V17.home().join("bin/java")).words("-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp");
    let output = java.arg(checker).arg("LinkCheck").arg(before.as_ref()).arg(after.as_ref()).args(libraries).succeeds();
    let linked = output.stdout.split(", ").find_map(|part| part.strip_suffix(" linked before"));
    linked.expect("LinkCheck prints its counts").parse().unwrap()
}
