//! A Quarkus application's folder, whose class loader goes by an index of packages and ignores `Class-Path`.
//!
//! It asks the JVM's loader for any package that is not in the index. So the runtime goes on the `Class-Path` of the
//! jar that starts it.

use crate::store::split_path;
use crate::weave::Weaver;
use crate::{Error, Result};

/// Whether `path` is the jar that starts such an application. `exists` tells which paths lie beside it.
pub fn is_launcher(path: &str, exists: impl Fn(&str) -> bool) -> bool {
    let (folder, name) = split_path(path);
    name == "quarkus-run.jar" && exists(&format!("{folder}quarkus/quarkus-application.dat"))
}

pub fn check_rules(weaver: &Weaver, launcher: impl std::fmt::Display) -> Result<()> {
    if weaver.renames() {
        let cause = "Quarkus has indexed this application's classes by name, so they cannot be renamed now; rename \
            them before Quarkus builds the application";
        return Err(Error::refused(cause).in_file(launcher));
    }
    Ok(())
}
