//! Asking one JVM about many class files.

use std::path::PathBuf;

use crate::support::*;

/// For each class file, given with its path in a class tree, the error that keeps `jdk` from linking it.
pub fn link_errors(jdk: Jdk, classes: &[(&str, &[u8])], libraries: &[PathBuf]) -> Vec<Option<String>> {
    let sources = Compiler::java(Jdk::V17).project_sources("integration/tools/LinkCheck.java");
    let (judge, sandbox) = (sources.project_sources("integration/tools/Judge.java").compile(), Sandbox::new());
    let trials = classes.iter().enumerate().map(|(number, (path, bytes))| (format!("{number}/{path}"), bytes));
    write_jar(sandbox.path("trials.jar"), trials);
    let printed = sandbox.java_on(jdk, "-cp").arg(judge).words("Judge trials.jar").args(libraries).succeeds().stdout;
    let errors = Vec::from_iter(printed.lines().map(|line| (line != "ok").then(|| line.to_owned())));
    assert_eq!(errors.len(), classes.len());
    errors
}
