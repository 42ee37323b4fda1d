//! The built-in packs `click-log` and `startup-trace`.

use std::path::PathBuf;

use super::compile;
use crate::support::{Compiler, Jdk, Sandbox, read_json};

const CLICK_LOG: &str = "import = ['classweave:click-log']\n";

fn program() -> PathBuf {
    compile(Compiler::java(Jdk::V17), "packs")
}

#[test]
fn click_log_names_each_kind_of_listener_once() {
    let sandbox = Sandbox::new();
    sandbox.weave(program(), CLICK_LOG).succeeds().stderr_has("is not logged or timed: the reference is serialisable");
    let again = Sandbox::new();
    let output = again.weave_and_run(sandbox.path("out"), CLICK_LOG, "app.Main");
    assert_eq!(again.report()["classes"]["changed"], 0);
    assert_eq!(output.stdout, "saved\nsaved\n");
    let handlers = [
        "app.Main$1::onClick (Main.java:23)",
        "app.Main::onCreate (Main.java:25)",
        "app.Main::onCreate (Main.java:20)",
    ];
    assert_eq!(output.stderr, handlers.map(|handler| format!("[main] --> {handler}\n")).concat());
}

#[test]
fn click_log_gives_way_to_a_rule_that_replaces_a_reference() {
    let (sandbox, rules) = (Sandbox::new(), format!("{CLICK_LOG}[[rule]]\ncall = 'app.Main::save'\n"));
    let run = sandbox.weave(program(), &(rules + "redirect = 'app.Main::drop'")).succeeds();
    run.stderr_has("app.Main::save(android.view.View) is not logged or timed: another rule replaces it");
    assert_eq!(sandbox.java("-cp out app.Main").succeeds().stdout, "dropped\ndropped\n");
}

#[test]
fn startup_trace_puts_initialisers_and_entry_points_on_the_timeline() {
    let sandbox = Sandbox::new();
    sandbox.weave_and_run(program(), "import = ['classweave:startup-trace']", "app.Main");
    let trace = read_json(sandbox.path("classweave-trace.json"));
    let calls = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X");
    let mut names = Vec::from_iter(calls.map(|event| event["name"].as_str().unwrap()));
    names.sort_unstable();
    assert_eq!(names, ["app.Main::<clinit>()", "app.Main::main(String[])", "app.Main::onCreate()"]);
}
