//! A class whose initialiser overflows the stack stays broken for the whole program, so no probe may cause that.

use super::*;

/// Runs `programs/full_stack` with this action on `app.Calls`, and gives what it printed to standard error on each JDK.
#[track_caller]
fn breaks_no_class(action: &str, options: &str, words: &str) -> [String; 3] {
    let sandbox = Sandbox::new();
    let classes = Compiler::java(Jdk::V8).project_sources("integration/programs/full_stack").compile();
    let warm_up = if action.starts_with("log") { "log = { args = true }" } else { "time = true" };
    let rules = rule("app.Calls::{plain,with,later}", action) + &rule("app.Calls::warmUp", warm_up);
    sandbox.weave(classes, &rules).succeeds();
    [Jdk::V8, Jdk::V17, Jdk::V25].map(|jdk| {
        let run = |more: &str| sandbox.java_on(jdk, &format!("{options} -cp out {more} loaded {words}")).succeeds();
        let loaded = run("-verbose:class harness.Main").stdout;
        let is_of_jdk = |word: &&str| ["java.", "jdk.", "sun."].iter().any(|start| word.starts_with(start));
        // This one refuses to be initialised by the boot class loader.
        let names = loaded.split_whitespace().filter(is_of_jdk).filter(|name| !name.ends_with(".Trampoline"));
        sandbox.write("classes.txt", Vec::from_iter(names).join("\n"));
        let output = run("harness.Main deep");
        assert_eq!(output.stdout, "", "these classes are broken on {jdk:?}");
        output.stderr
    })
}

#[test]
fn the_first_timed_call() {
    for words in ["", "child"] {
        for stderr in breaks_no_class("time = true", "", words) {
            assert!(stderr.contains("app.Calls::plain()"), "{stderr}");
        }
    }
}

#[test]
fn naming_the_profile() {
    breaks_no_class("time = true", "-Dclassweave.profile={pid}.json -Dclassweave.profile.every=1h", "");
}

#[test]
fn the_first_traced_call_and_the_first_future() {
    for stderr in breaks_no_class("time = { trace = true }", "", "warm future") {
        assert!(stderr.contains("the timeline is in"), "{stderr}");
    }
}

#[test]
fn logging_values_of_new_kinds() {
    for stderr in breaks_no_class("log = { args = true }", "", "warm values") {
        assert!(stderr.contains("=<stack full>)") && stderr.contains("=Optional[1])"));
    }
}

#[test]
fn logging_to_a_library() {
    for stderr in breaks_no_class("log = { sink = 'jul' }", "-Duser.language=en", "warm") {
        assert!(stderr.contains("INFO: [main] --> app.Calls::plain"));
    }
}
