//! Where log lines go.

use super::{count_lines, woven};
use crate::support::*;

const LINE: &str = "[main] --> app.Work::leaf";

#[test]
fn replaced_streams_see_no_line_and_cannot_block_a_probe() {
    let sandbox = woven("app.Work", "log = { sink = 'stdout' }");
    let output = sandbox.java("-cp out harness.Main replacedStreams").succeeds();
    assert_eq!(output.stdout, format!("[other] --> app.Work::leaf\n{LINE}\ncaptured a\n"));
    assert_eq!(output.stderr, "");
}

#[test]
fn jul_gets_the_line_under_the_name_of_the_class() {
    let sandbox = woven("app.Work", "log = { sink = 'jul' }");
    let format = "-Djava.util.logging.SimpleFormatter.format=%3$s|%5$s%n";
    assert_eq!(sandbox.java(format).words("-cp out harness.Main once").succeeds().stderr, format!("app.Work|{LINE}\n"));

    let without_module = sandbox.java("--limit-modules java.base,jdk.unsupported -cp out harness.Main once").succeeds();
    without_module.stderr_has("cannot reach java.util.logging").stderr_has(LINE);
}

#[test]
fn slf4j_gets_the_line_and_stderr_stands_in_when_it_is_missing() {
    let sandbox = woven("app.Work", "log = { sink = 'slf4j' }");
    let path = class_path(maven_jars(&["org.slf4j:slf4j-simple:2.0.17"]).into_iter().chain([sandbox.path("out")]));
    let output = sandbox.java("-cp").arg(path).words("harness.Main once").succeeds();
    assert_eq!(output.stderr, format!("[main] INFO app.Work - {LINE}\n"));

    let output = sandbox.java("-cp out harness.Main planted").succeeds().stderr_has(LINE);
    assert_eq!(count_lines(&output.stderr, "cannot reach slf4j"), 1);
}

#[test]
fn logcat_is_the_default_on_android_and_long_lines_are_split() {
    let message = "é€😀".repeat(1500);
    let sandbox = woven("app.Work::leaf", &format!("log = {{ message = '{message}' }}"));
    let android = Compiler::java(Jdk::V17).project_sources("integration/programs/android").compile();
    let output =
        sandbox.java("-cp").arg(class_path([sandbox.path("out"), android])).words("harness.Main once").succeeds();
    let parts: Vec<_> = output.stdout.lines().map(|line| line.strip_prefix("I/classweave: ").expect(line)).collect();
    assert_eq!((parts.concat(), output.stderr), (message, String::new()));
}
