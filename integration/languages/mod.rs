//! Programs from the real compilers of Kotlin, Compose, Scala and Groovy, and JaCoCo's view of woven code.

mod compose;
mod coverage;
mod groovy;
mod java;
mod kotlin;
mod kotlin_metadata;
mod kotlin_values;
mod scala;

use std::path::PathBuf;

use crate::support::{Compiler, Jdk, Output, Process, Sandbox, class_path, kotlin_library, runtime_jar};

const PROGRAMS: &str = "integration/programs/languages";

/// Compiled classes, with the libraries that they and the hooks need.
struct Program {
    sandbox: Sandbox,
    classes: PathBuf,
    libraries: Vec<PathBuf>,
}

impl Program {
    fn new(classes: PathBuf, mut libraries: Vec<PathBuf>) -> Self {
        let hooks = Compiler::java(Jdk::V17).libraries([runtime_jar()]).project_sources(&format!("{PROGRAMS}/hooks"));
        libraries.extend([hooks.compile(), runtime_jar()]);
        Self { sandbox: Sandbox::new(), classes, libraries }
    }

    fn kotlin() -> Self {
        let libraries = ["kotlin-stdlib", "kotlin-reflect", "kotlinx-coroutines-core-jvm"].map(kotlin_library);
        let compiler = Compiler::kotlin().libraries(&libraries).project_sources(&format!("{PROGRAMS}/kotlin"));
        Self::new(compiler.compile(), libraries.into())
    }

    /// Each rule is an inline table without its braces.
    fn weave(&self, rules: &[&str]) -> Process {
        let rules = String::from_iter(rules.iter().map(|rule| format!("{{ {rule} }},\n")));
        let run = self.sandbox.weave(&self.classes, &format!("rule = [\n{rules}]"));
        run.words("--runtime none --classpath").arg(class_path(&self.libraries))
    }

    fn java(&self, classes: &[PathBuf]) -> Process {
        self.sandbox.java("-cp").arg(class_path(classes.iter().chain(&self.libraries)))
    }

    #[track_caller]
    fn run_plain(&self, main_class: &str) -> String {
        self.java(std::slice::from_ref(&self.classes)).arg(main_class).succeeds().stdout
    }

    #[track_caller]
    fn run_woven(&self, rules: &[&str], main_class: &str) -> String {
        self.weave(rules).succeeds();
        self.java(&["out".into()]).arg(main_class).succeeds().stdout
    }

    #[track_caller]
    fn refuses(&self, rule: &str, reason: &str) -> Output {
        self.weave(&[rule]).exits_with(1).stderr_has(reason)
    }
}

/// What follows `mark` in each line that has it.
fn after<'t>(mark: &str, text: &'t str) -> Vec<&'t str> {
    text.lines().filter_map(|line| Some(line.split_once(mark)?.1)).collect()
}
