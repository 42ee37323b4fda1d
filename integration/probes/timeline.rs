//! `time = { trace = true }`: the file for Perfetto, and Android's sections.

use serde_json::Value;

use super::woven;
use crate::support::*;

fn traced() -> Sandbox {
    woven("app.**", "time = { trace = true, exact = true }")
}

fn events<'t>(trace: &'t Value, key: &str, value: &str) -> Vec<&'t Value> {
    trace["traceEvents"].as_array().unwrap().iter().filter(|event| event[key] == value).collect()
}

#[test]
fn calls_nest_on_a_named_thread() {
    let sandbox = traced();
    sandbox.java("-cp out harness.Main planted").succeeds().stderr_has("classweave-trace.json");
    let trace = read_json(sandbox.path("classweave-trace.json"));
    let span =
        |event: &Value| (event["ts"].as_f64().unwrap(), event["ts"].as_f64().unwrap() + event["dur"].as_f64().unwrap());
    let (request, planted) =
        (events(&trace, "name", "app.Work::request()"), events(&trace, "name", "app.Work::planted(int)"));
    let (outer, thread) = (span(request[0]), events(&trace, "name", "thread_name")[0]);
    assert_eq!((request.len(), planted.len()), (1, 3));
    for (start, end) in planted.into_iter().map(span) {
        assert!(outer.0 <= start && start + 400_000.0 <= end && end <= outer.1, "{trace}");
    }
    assert_eq!((&thread["tid"], thread["args"]["name"].as_str()), (&request[0]["tid"], Some("main")));
}

#[test]
fn a_call_that_is_open_at_exit_is_on_the_timeline() {
    let sandbox = traced();
    sandbox.java("-Dclassweave.trace=t.json -cp out harness.Main exitInside").succeeds();
    assert_eq!(events(&read_json(sandbox.path("t.json")), "name", "app.Work::run(Runnable)").len(), 1);
}

#[test]
fn a_full_timeline_drops_its_oldest_events_and_counts_them() {
    let sandbox = traced();
    sandbox
        .java("-Xmx16m -Dclassweave.trace=t.json -cp out harness.Main threads")
        .succeeds()
        .stderr_has("oldest events");
    let trace = read_json(sandbox.path("t.json"));
    let (kept, dropped) =
        (events(&trace, "ph", "X").len() as u64, trace["otherData"]["dropped_events"].as_u64().unwrap());
    // The constructor whose super(...) throws has no event.
    assert_eq!((kept <= 4096, kept + dropped), (true, 200 * (177 + 91 + 1 + 2 + 1)));
    assert!(events(&trace, "name", "thread_name")[0]["args"]["name"].as_str().unwrap().starts_with("worker \""));
}

#[test]
fn android_sections_pair_up_and_fit_the_limit() {
    let sandbox = traced();
    let android = Compiler::java(Jdk::V17).project_sources("integration/programs/android").compile();
    let path = class_path([sandbox.path("out"), android]);
    let printed =
        sandbox.java("-Dclassweave.profile=p.json -cp").arg(path).words("harness.Main sections").succeeds().stdout;
    let lines: Vec<_> = printed.lines().collect();
    let run = "begin app.Work::run";
    assert_eq!(lines[..6], [run, "begin app.Work::fails", "end", "end", run, "end"]);
    assert!(
        matches!(lines[6..], [long, "end"] if long.starts_with("begin ..") && long.ends_with("Section")),
        "{printed}"
    );
    assert!(!sandbox.path("classweave-trace.json").exists());
}
