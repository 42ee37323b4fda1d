//! The `log` and `time` probes, their runtime, and the reports made from their profiles.

mod calls;
mod cases;
mod coroutines;
mod embedded;
mod full_stack;
mod futures;
mod gradle;
mod harmless;
mod log;
mod muting;
mod page;
mod secrets;
mod server;
mod sinks;
mod time;
mod timeline;

use std::path::PathBuf;

use crate::support::*;

fn runtime_classes() -> PathBuf {
    let all = classweave::runtime::CLASSES;
    cached(all.iter().flat_map(|(_, bytes)| *bytes).copied().collect::<Vec<_>>(), |folder| {
        write_jar(folder.join("runtime.jar"), all.iter().copied());
    })
    .join("runtime.jar")
}

fn compiler() -> Compiler {
    Compiler::java(Jdk::V17).project_sources("integration/programs/probes").libraries([runtime_classes()])
}

/// A sandbox whose `out` holds `programs/probes`, with this action on the methods that the selector matches.
fn woven(selector: &str, action: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.weave(compiler().compile(), &rule(selector, action)).succeeds();
    sandbox
}

fn rule(selector: &str, action: &str) -> String {
    format!("[[rule]]\nmethod = '{selector}'\n{action}\n")
}

/// Runs one scenario of `harness.Main`, and reads its profile.
#[track_caller]
fn profile_of(sandbox: &Sandbox, jdk: Jdk, options: &str, scenario: &str) -> Profile {
    sandbox
        .java_on(jdk, options)
        .words("-Dclassweave.profile=profile.json -cp out harness.Main")
        .arg(scenario)
        .succeeds();
    Profile::read(sandbox.path("profile.json"))
}

fn count_lines(text: &str, part: &str) -> usize {
    text.lines().filter(|line| line.contains(part)).count()
}

/// One millisecond, in the unit of a profile.
const MS: u64 = 1_000_000;
