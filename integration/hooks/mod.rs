//! Hooks, judged by what the woven programs do.

mod behaviour;
mod cookbook;
mod everywhere;
mod mistakes;
mod packs;

use std::fs;
use std::path::PathBuf;

pub use everywhere::empty_hooks;

use crate::support::{Compiler, Entries, Jdk, cached, project_path, write_jar};

const PROGRAMS: &str = "integration/programs/hooks";

/// The runtime as a jar, for hooks that take a `Call`.
pub fn runtime_jar() -> PathBuf {
    let classes =
        Entries::from_iter(classweave::runtime::CLASSES.iter().map(|&(name, bytes)| (name.into(), bytes.into())));
    let key = Vec::from_iter(classes.values().flatten().copied());
    cached(key, |folder| write_jar(folder.join("runtime.jar"), &classes)).join("runtime.jar")
}

fn compile(compiler: Compiler, program: &str) -> PathBuf {
    compiler.project_sources(&format!("{PROGRAMS}/{program}")).libraries([runtime_jar()]).compile()
}

fn java_program(jdk: Jdk) -> PathBuf {
    compile(Compiler::java(jdk), "java")
}

fn kotlin_program() -> PathBuf {
    compile(Compiler::kotlin(), "kotlin")
}

fn text(file: &str) -> String {
    fs::read_to_string(project_path(&format!("{PROGRAMS}/{file}"))).unwrap().replace("\r\n", "\n")
}
