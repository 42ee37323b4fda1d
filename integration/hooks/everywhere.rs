//! Hooks that do nothing, put everywhere: the cases must behave as ever, and real jars must still link.

use std::path::{Path, PathBuf};

use super::compile;
use crate::support::{
    Case, Compiler, Jdk, Sandbox, cached, class_path, corpus, corpus_jar, entries, link_check, write_jar,
};

const BESIDE_METHODS: &str = r#"
    [[rule]]
    method = "**"
    before = "hook.Empty::nothing"
    after = "hook.Empty::nothing"
    thrown = "hook.Empty::nothing"
"#;

const AROUND_METHODS: &str = "[[rule]]\nmethod = '**::*'\naround = 'hook.Empty::around'\n";

/// `Flow::where` reads the stack, which gains frames. The switch in `weight` passes method handles to its bootstrap.
/// `Side::values` calls `Object::clone`, and `FullPool` has no room. `Threads::dive` overflows the stack, which
/// may then have no room for the call of a hook.
const SPARED: &str = "['cases.Flow::{where,main}', 'cases.Threads::dive', 'cases25.Main::weight', \
    'caseskt.Side::values', 'awkward.FullPool']";

/// `hook.Empty`, whose hooks change nothing and print their counts at exit.
pub fn empty_hooks() -> PathBuf {
    let classes = compile(Compiler::java(Jdk::V8), "empty");
    let key = [classes.as_os_str().as_encoded_bytes(), b" as a jar"].concat();
    cached(key, |folder| write_jar(folder.join("hooks.jar"), &entries(&classes))).join("hooks.jar")
}

/// Every action on `target`. Nothing throws a `java.util.TooManyListenersException`.
fn every_action(target: &str, around: &str) -> String {
    format!(
        r#"
        [[rule]]
        {target}
        except = {SPARED}
        skip-if = "hook.Empty::never"
        guard = {{ catch = "java.util.TooManyListenersException" }}
        returns = {{ zero = true, allow-null = true }}
        before = "hook.Empty::before(args)"
        after = "hook.Empty::end(token, result, args)"
        thrown = "hook.Empty::end(token, thrown, args)"
        finally = "hook.Empty::nothing"

        [[rule]]
        {around}
        except = {SPARED}
        around = "hook.Empty::around"
        "#
    )
}

fn check(case: Case, rules: &str) {
    let sandbox = Sandbox::new();
    let libraries = class_path(case.libraries().into_iter().chain([empty_hooks()]));
    sandbox.weave(case.classes(), rules).arg("--classpath").arg(&libraries).succeeds();
    let path = class_path(case.libraries().into_iter().chain([empty_hooks(), sandbox.path("out")]));
    let output = case.jdk().java().arg("-cp").arg(path).arg(case.main_class()).succeeds();
    assert_eq!(output.stdout, case.expected_stdout(), "{case:?}");
    let report = output.stderr;
    let counts = Vec::from_iter(report.split(['=', ' ', '\n']).filter_map(|word| word.parse::<u32>().ok()));
    let [befores, ends, arounds] = counts[..] else { panic!("{case:?}: {report}") };
    assert!(befores > 0 && arounds > 0, "{case:?}: {report}");
    // The Kotlin case abandons an endless sequence, whose calls never end.
    assert_eq!(befores - ends, u32::from(case == Case::Kotlin), "{case:?}");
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
    // These count frames on the stack, so `around` is refused for them.
    let except = "except = ['com.sun.jna.Native', 'org.slf4j.helpers.Util', '**.{ReflectionUtils,ReflectionUtilRt}']";
    assert!(link(&corpus(), &format!("{AROUND_METHODS}{except}")) > 50_000);
}
