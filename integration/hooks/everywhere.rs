//! Hooks that do nothing, put everywhere: the cases must behave as ever, and real jars must still link.

use std::path::{Path, PathBuf};

use super::{compile, runtime_jar};
use crate::support::{Case, Compiler, Jdk, Sandbox, class_path, corpus, corpus_jar, link_check};

const BESIDE_METHODS: &str = r#"
    [[rule]]
    method = "**"
    before = "hook.Empty::nothing"
    after = "hook.Empty::nothing"
    thrown = "hook.Empty::nothing"
"#;

const AROUND_METHODS: &str = "[[rule]]\nmethod = '**::*'\naround = 'hook.Empty::around'\n";

fn empty_hooks() -> PathBuf {
    compile(Compiler::java(Jdk::V8), "empty")
}

/// Every action on `target`. Nothing throws a `java.util.TooManyListenersException`.
fn every_action(target: &str, around: &str) -> String {
    format!(
        r#"
        [[rule]]
        {target}
        skip-if = "hook.Empty::never"
        guard = {{ catch = "java.util.TooManyListenersException" }}
        returns = {{ zero = true }}
        before = "hook.Empty::before(args)"
        after = "hook.Empty::end(token, result, args)"
        thrown = "hook.Empty::end(token, thrown, args)"
        finally = "hook.Empty::nothing"

        [[rule]]
        {around}
        around = "hook.Empty::around"
        "#
    )
}

fn check(case: Case, rules: &str) {
    let sandbox = Sandbox::new();
    let libraries = class_path(case.libraries().into_iter().chain([runtime_jar()]));
    sandbox.weave(case.classes(), rules).arg(empty_hooks()).arg("--classpath").arg(libraries).succeeds();
    let report = case.check(sandbox.path("out")).stderr;
    let counts = Vec::from_iter(report.split(['=', ' ', '\n']).filter_map(|word| word.parse::<u32>().ok()));
    let [befores, ends, arounds] = counts[..] else { panic!("{case:?}: {report}") };
    assert!(befores > 0 && arounds > 0, "{case:?}: {report}");
    assert_eq!(befores, ends, "{case:?}");
}

#[test]
fn the_cases_behave_with_every_action_on_every_method() {
    for case in [Case::Java, Case::Java25, Case::Kotlin, Case::Awkward] {
        check(case, &every_action("method = '**'", "method = '**::*'"));
    }
}

#[test]
fn the_cases_behave_with_every_action_on_every_call() {
    for case in [Case::Java, Case::Java25, Case::Kotlin, Case::Awkward] {
        check(case, &every_action("call = '**::*'", "call = '**::*'"));
    }
}

/// Returns how many classes were checked.
fn link(jars: &Path, rules: &str) -> usize {
    let sandbox = Sandbox::new();
    sandbox.weave(jars, rules).words("--no-cache --compression 0 --classpath").arg(empty_hooks()).succeeds();
    assert!(sandbox.report()["methods"]["changed"].as_u64().unwrap() > 1000);
    link_check(jars, sandbox.path("out"), &[empty_hooks()])
}

#[test]
fn a_real_jar_links() {
    let sandbox = Sandbox::new();
    sandbox.copy(corpus_jar("commons-lang3"), "jars/library.jar");
    assert!(link(&sandbox.path("jars"), &format!("{BESIDE_METHODS}{AROUND_METHODS}")) > 300);
}

#[test]
#[ignore = "takes a minute"]
fn the_corpus_links_with_hooks_beside_every_method() {
    assert!(link(&corpus(), BESIDE_METHODS) > 50_000);
}

#[test]
#[ignore = "takes a minute"]
fn the_corpus_links_with_around_on_every_method() {
    assert!(link(&corpus(), AROUND_METHODS) > 50_000);
}
