//! Hooks, judged by what the woven programs do.

mod behaviour;
mod composed;
mod cookbook;
mod everywhere;
mod mistakes;
mod packs;
mod recursion;
mod results;

use std::fs;
use std::path::PathBuf;

pub use everywhere::empty_hooks;

use crate::support::{Compiler, Jdk, project_path, runtime_jar};

const PROGRAMS: &str = "integration/programs/hooks";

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
