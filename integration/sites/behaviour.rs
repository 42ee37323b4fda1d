//! One program for each compiler shows every action at work, alone and under probes.

use std::fs;
use std::path::PathBuf;

use super::{NONE, holding};
use crate::support::*;

const PROBES: &str = "[[rule]]\nmethod = \"**\"\nlog = { args = true, result = true }\ntime = true\n";

/// A folder of `integration/programs/sites`, with its sources, `rules.toml` and `expected.txt`.
struct Program {
    folder: String,
    classes: PathBuf,
    jdk: Jdk,
    main_class: &'static str,
    libraries: Vec<PathBuf>,
}

impl Program {
    fn new(name: &str, compiler: Compiler, jdk: Jdk, main_class: &'static str) -> Self {
        let folder = format!("integration/programs/sites/{name}");
        Self { classes: compiler.project_sources(&folder).compile(), folder, jdk, main_class, libraries: Vec::new() }
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(project_path(&self.folder).join(file)).unwrap().replace("\r\n", "\n")
    }

    fn weave(&self, sandbox: &Sandbox, words: &str) -> Output {
        let libraries = (!self.libraries.is_empty()).then(|| ["--classpath".into(), class_path(&self.libraries)]);
        sandbox.classweave(words).arg("--jdk").arg(self.jdk.home()).args(libraries.into_iter().flatten()).succeeds()
    }

    fn run(&self, sandbox: &Sandbox, classes: &str) -> Output {
        let path = class_path([&sandbox.path(classes)].into_iter().chain(&self.libraries));
        let output = sandbox.java_on(self.jdk, "-cp").arg(path).arg(self.main_class).succeeds();
        assert_eq!(output.stdout, self.text("expected.txt"));
        output
    }

    /// Gives the files of the plain output, and what the program printed when it ran under probes too.
    fn check(&self) -> (Entries, Output) {
        let sandbox = Sandbox::new();
        sandbox.copy(&self.classes, "in");
        sandbox.rules(&self.text("rules.toml")).write("probes.toml", PROBES);
        self.weave(&sandbox, "run in -o alone --verify");
        self.run(&sandbox, "alone");
        let alone = entries(sandbox.path("alone"));
        assert_ne!(holding(&entries(&self.classes), "gone"), NONE);
        assert_eq!(holding(&alone, "gone"), NONE);

        self.weave(&sandbox, "run in -o stacked --verify -r probes.toml -r classweave.toml");
        assert_eq!(holding(&entries(sandbox.path("stacked")), "gone"), NONE);
        let probed = self.run(&sandbox, "stacked");
        assert!(
            probed.stderr.lines().any(|row| row.contains("::main(") && !row.contains("-->")),
            "`time` has no row for it"
        );
        (alone, probed)
    }
}

fn check_java(jdk: Jdk) {
    let (files, probed) = Program::new("java", Compiler::java(jdk), jdk, "sites.Main").check();
    assert_eq!(holding(&files, "sites/old"), ["sites/Shapes.class"], "only a literal keeps the old name");
    assert_eq!(holding(&files, "Tracer"), NONE);
    assert!(!files.contains_key("sites/Removals$Derived$1.class"), "it was declared in a removed method");
    assert!(!holding(&files, "Shapes.java").contains(&"sites/Shapes$Stripped.class"));
    assert!(holding(&files, "Shapes.java").contains(&"sites/Shapes$Pet.class"));
    probed
        .stderr_has("--> sites.Sent::currentTimeMillis()")
        .stderr_has("--> sites.Person_temp::call(times=2, others=")
        .stderr_has("<-- sites.Person_temp::age = 30")
        .stderr_has("<-- sites.Shapes$Safe::code = \"1234\"");
}

#[test]
fn java_8() {
    check_java(Jdk::V8);
}

#[test]
fn java_17() {
    check_java(Jdk::V17);
}

#[test]
fn java_25() {
    check_java(Jdk::V25);
}

#[test]
fn records_patterns_and_code_before_super() {
    let (files, probed) = Program::new("java25", Compiler::java(Jdk::V25), Jdk::V25, "moved.Main").check();
    assert_eq!(holding(&files, "sites25"), NONE);
    probed.stderr_has("Main::tool(size=7)");
}

#[test]
fn kotlin() {
    let program = Program::new("kotlin", Compiler::kotlin(), Jdk::V17, "siteskt.MainKt");
    let (files, probed) = Program { libraries: vec![kotlin_library("kotlin-stdlib")], ..program }.check();
    assert_eq!(holding(&files, "siteskt/Old"), NONE);
    assert!(!files.contains_key("siteskt/Clock$unused$1.class"), "it is the state of a removed suspend function");
    assert!(holding(&files, "Main.kt").iter().all(|name| !name.contains("Stripped")));
    probed.stderr_has("--> siteskt.Clock_temp::now()").stderr_has("--> siteskt.Safe::code()");
}

#[test]
fn weaving_the_output_again_changes_nothing() {
    let (program, sandbox) = (Program::new("java", Compiler::java(Jdk::V17), Jdk::V17, "sites.Main"), Sandbox::new());
    // A class that is gone leaves nothing to count its rule's match by.
    let rules =
        program.text("rules.toml").replace("Tracer\", remove = true", "Tracer\", remove = true, optional = true");
    sandbox.rules(&rules).copy(&program.classes, "in");
    program.weave(&sandbox, "run in -o once");
    program.weave(&sandbox, "run once -o twice");
    assert!(entries(sandbox.path("once")) == entries(sandbox.path("twice")));
}

#[test]
fn forbidding_what_is_not_used_is_silent() {
    let rules = "rule = [
        { call = ['java.lang.Thread::{stop,wait}', 'java.lang.invoke.MethodHandle::invoke(int)'], forbid = true },
        { new = 'java.util.Date()', read = 'java.io.File::separator', call = 'sun.misc.**', forbid = true },
        { call = 'org.gone.Library::start', forbid = true, optional = true },
    ]";
    assert_eq!(Sandbox::new().weave(person_classes(), rules).words("--strict -q").succeeds().stderr, "");
}

#[test]
fn one_method_can_be_stripped_alone() {
    let source = "public class Two { static int line() { int goneLocal = 0; return new Error().getStackTrace()[goneLocal]\
        .getLineNumber(); } public static void main(String[] a) { System.out.print(line() + \" \" + \
        new Error().getStackTrace()[0]); } }";
    let (sandbox, rules) = (Sandbox::new(), "rule = [{ method = 'Two::line', strip-debug = true }]");
    assert_eq!(sandbox.weave_and_run(java(&[("Two.java", source)]), rules, "Two").stdout, "-1 Two.main(Two.java:1)");
    assert_eq!(holding(&entries(sandbox.path("out")), "gone"), NONE);
}

/// These programs print the same when each `new` is sent to a factory that does just that.
#[test]
fn awkward_code_survives() {
    let same = "public class Same { public static StringBuilder builder() { return new StringBuilder(); }\
        public static Object object() { return new Object(); } }";
    let rules = "rule = [
        { new = 'java.lang.StringBuilder()', redirect = 'Same::builder', optional = true },
        { new = 'java.lang.Object', redirect = 'Same::object', optional = true },
        { class = '**', strip-debug = true, except = ['cases.**', 'cases25.**', 'caseskt.**'] },
    ]";
    for case in [Case::Java, Case::Kotlin, Case::Awkward] {
        let sandbox = Sandbox::new();
        sandbox.copy(case.classes(), "in");
        sandbox.copy(java(&[("Same.java", same)]), "in");
        sandbox.weave("in", rules).succeeds();
        assert!(holding(&entries(sandbox.path("out")), "Same").len() > 1, "{case:?} has nothing to redirect");
        case.check(sandbox.path("out"));
    }
}
