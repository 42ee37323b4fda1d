//! Each kind of hook on methods, calls and lambdas: alone, among probes, and woven a second time.

use std::path::{Path, PathBuf};

use super::{java_program, kotlin_program, text};
use crate::support::{Jdk, Output, Profile, Sandbox, class_path, entries, kotlin_library};

const LOG: &str = "[[rule]]\nmethod = 'app.**'\nlog = { args = true, result = true }\n";
const TIME: &str = "[[rule]]\nmethod = 'app.**'\ntime = true\n";

struct Program {
    name: &'static str,
    classes: PathBuf,
    jdk: Jdk,
    libraries: Vec<PathBuf>,
    /// Has `around`, and is called once.
    wrapped: &'static str,
}

impl Program {
    fn java(jdk: Jdk) -> Self {
        Self { name: "java", classes: java_program(jdk), jdk, libraries: Vec::new(), wrapped: "app.Methods::stacked" }
    }

    fn kotlin() -> Self {
        let libraries = vec![kotlin_library("kotlin-stdlib")];
        Self { name: "kotlin", classes: kotlin_program(), jdk: Jdk::V17, libraries, wrapped: "app.Main::wrapped" }
    }

    fn weave(&self, sandbox: &Sandbox, input: &Path, rules: &str) {
        let libraries = self.libraries.iter().flat_map(|library| ["--classpath".as_ref(), library.as_os_str()]);
        sandbox.weave(input, rules).args(libraries).succeeds();
    }

    #[track_caller]
    fn run(&self, sandbox: &Sandbox) -> Output {
        let path = class_path(self.libraries.iter().chain([&sandbox.path("out")]));
        let java = sandbox.java_on(self.jdk, "-Dclassweave.profile=profile.json -cp");
        let output = java.arg(path).arg("app.Main").succeeds();
        let expected = text(&format!("{}/expected.txt", self.name));
        output.stdout.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
        assert_eq!(output.stdout, expected);
        output
    }

    fn check(&self) {
        let (alone, rules) = (Sandbox::new(), text(&format!("{}/classweave.toml", self.name)));
        self.weave(&alone, &self.classes, &rules);
        assert_eq!(self.run(&alone).stderr, "");

        let again = Sandbox::new();
        self.weave(&again, &alone.path("out"), &rules);
        assert_eq!(again.report()["classes"]["changed"], 0);
        assert!(entries(again.path("out")).keys().eq(entries(alone.path("out")).keys()));

        let stacked = Sandbox::new();
        self.weave(&stacked, &self.classes, &format!("{LOG}{rules}{TIME}"));
        let log = self.run(&stacked).stderr;
        assert_eq!(log.matches(&format!("--> {}(", self.wrapped)).count(), 1, "{log}");
        assert!(!log.contains("$classweave$"), "{log}");
        assert_eq!(Profile::read(stacked.path("profile.json")).method(self.wrapped).calls, 1);
    }
}

#[test]
fn java_8() {
    Program::java(Jdk::V8).check();
}

#[test]
fn java_17() {
    Program::java(Jdk::V17).check();
}

#[test]
fn java_25() {
    Program::java(Jdk::V25).check();
}

#[test]
fn kotlin() {
    Program::kotlin().check();
}

#[test]
fn a_second_run_adds_new_hooks_outside_the_old_ones() {
    let (program, first, second) = (Program::java(Jdk::V17), Sandbox::new(), Sandbox::new());
    program.weave(&first, &program.classes, &text("java/classweave.toml"));
    let rules = r#"
        [[rule]]
        method = "app.Methods::stacked"
        around = "hook.H::wrap(call, 'new')"

        [[rule]]
        call = "app.Calls.Target::echo"
        in = "app.Calls::references"
        before = "hook.H::note('new', arg0)"
    "#;
    second
        .weave_and_run(first.path("out"), rules, "app.Main")
        .stdout_has("rule order: [new(, 1, 2(, 4= a !, body, 5=app.Methods::stacked(String), 4=a !, )2, 1, )new] a !")
        .stdout_has("references: [new=reference, app.Calls::references()=reference, new=lambda, app.Calls::ref");
}

#[test]
fn rules_share_the_text_of_a_site() {
    let sandbox = Sandbox::with_java(&["package a; public class A { void f() {} }"]);
    let rule = |hook| format!("[[rule]]\nmethod = 'a.A::f'\nbefore = 'java.util.Objects::{hook}(site)'\n");
    sandbox.weave("in", &(rule("isNull") + &rule("nonNull"))).succeeds();
    assert_eq!(memchr::memmem::find_iter(&sandbox.read("out/a/A.class"), "a.A::f()").count(), 1);
}
