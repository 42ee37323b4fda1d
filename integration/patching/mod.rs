//! `mixin`, `constant` and `annotate`, judged by what the patched programs do.

mod annotations;
mod banning;
mod compilers;
mod constants;
mod corners;
mod guide;
mod libraries;
mod modules;
mod refusals;

use std::fs;

use crate::support::{Compiler, project_path};

const PROGRAMS: &str = "integration/programs/patching";

fn sources(compiler: Compiler, program: &str) -> Compiler {
    compiler.project_sources(&format!("{PROGRAMS}/{program}"))
}

fn text(file: &str) -> String {
    fs::read_to_string(project_path(&format!("{PROGRAMS}/{file}"))).unwrap().replace("\r\n", "\n")
}

/// A rule file, from rules that have `; ` for their line ends.
fn rules(rules: &[&str]) -> String {
    rules.iter().map(|rule| format!("[[rule]]\n{}\n", rule.replace("; ", "\n"))).collect()
}
