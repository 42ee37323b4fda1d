//! Counts, times, bounds on memory, and the profile file.

use super::{MS, compiler, count_lines, profile_of, rule, woven};
use crate::support::*;

fn timed() -> Sandbox {
    woven("app.**", "time = { exact = true }")
}

fn calls(profile: &Profile, names: &[&str]) -> Vec<u64> {
    names.iter().map(|name| profile.method(&format!("app.Work{name}")).calls).collect()
}

#[test]
fn counts_are_exact_under_threads_recursion_and_exceptions() {
    let sandbox = timed();
    let profile = profile_of(&sandbox, Jdk::V17, "", "threads");
    let names = ["::fibonacci", "::leaf", "$Child::<init>", "$Base::<init>", "::fails"];
    assert_eq!(calls(&profile, &names), [177, 89 + 2, 2, 2, 1].map(|each| each * 200));
    // Had the constructor whose super(...) threw stayed open, `fails` would lie under it.
    let folded = sandbox.classweave("report profile.json --folded stacks.txt").succeeds();
    assert_eq!(count_lines(&folded.stdout, "app.Work"), names.len());
    assert_eq!(count_lines(&sandbox.text("stacks.txt"), ";app.Work::fails"), 0);
}

#[test]
fn the_planted_method_comes_first_and_recursion_counts_its_time_once() {
    let sandbox = timed();
    let table = sandbox.java("-cp out harness.Main planted").succeeds().stderr;
    let first: Vec<_> = table.lines().nth(2).unwrap().split_whitespace().collect();
    assert_eq!((first[0], first[7]), ("3", "app.Work::planted(int)"), "{table}");

    let profile = profile_of(&sandbox, Jdk::V17, "", "planted");
    let (request, planted) = (profile.method("app.Work::request"), profile.method("app.Work::planted"));
    assert!(planted.self_ns >= 400 * MS && planted.total_ns == planted.self_ns, "{planted:?}");
    assert_eq!(planted.max_ns, planted.total_ns);
    assert_eq!(request.total_ns, profile.methods.iter().map(|method| method.self_ns).sum::<u64>());
}

#[test]
fn a_call_that_is_open_at_exit_has_its_time_so_far() {
    let profile = profile_of(&timed(), Jdk::V17, "", "exitInside");
    assert!(matches!(profile.method("app.Work::run"), run if run.calls == 1 && run.total_ns >= 50 * MS), "{profile:?}");
}

#[test]
fn a_later_rule_adds_its_options_to_the_one_timer() {
    let sandbox = Sandbox::new();
    let rules = rule("app.**", "time = true") + &rule("app.Work::{request,leaf}", "time = { slower-than = '399ms' }");
    sandbox.weave(compiler().compile(), &rules).arg("--strict").succeeds();
    let output = sandbox.java("-Dclassweave.profile=profile.json -cp out harness.Main planted").succeeds();
    assert!(output.stderr.starts_with("[main] slow call app.Work::request() took "), "{}", output.stderr);
    assert_eq!(output.stderr.lines().count(), 1);
    assert_eq!(calls(&Profile::read(sandbox.path("profile.json")), &["::request", "::leaf"]), [1, 8]);

    sandbox.classweave("run out -o again --strict").succeeds();
    assert_eq!(sandbox.read("again/app/Work.class"), sandbox.read("out/app/Work.class"));
    sandbox.rules(&rule("app.Work::leaf", "time = { trace = true }"));
    sandbox.classweave("run out -o again").succeeds().stderr_has("is already timed here");
}

#[test]
fn a_timed_call_allocates_nothing() {
    woven("app.Work", "time = { trace = true, slower-than = '1 min' }")
        .java("-cp out harness.Main allocation")
        .succeeds()
        .stdout_has("0 bytes a call");
}

#[test]
fn endless_stacks_and_deep_recursion_fit_a_small_heap_and_say_what_was_dropped() {
    let sandbox = timed();
    let profile = profile_of(&sandbox, Jdk::V17, "-Xmx16m", "endlessStacks");
    assert_eq!(calls(&profile, &["::left", "::right", "::dive"]), [1 << 20, (1 << 20) - 1, 1_000_001]);
    let outermost = profile.method("app.Work::run").total_ns + profile.method("app.Work::dive").total_ns;
    assert_eq!(profile.methods.iter().map(|method| method.self_ns).sum::<u64>(), outermost);

    let report = sandbox.classweave("report profile.json --folded stacks.txt").succeeds();
    report
        .stdout_has("short stacks were folded")
        .stdout_has(&format!("{} calls were nested too deeply", 1_000_001 - 2048));
    let folded = sandbox.text("stacks.txt");
    let of_run = folded.lines().filter(|line| line.starts_with("app.Work::run"));
    let time: u64 = of_run.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum();
    assert_eq!(time, profile.method("app.Work::run").total_ns);
}

#[test]
fn a_million_virtual_threads_are_counted_exactly_in_128_mb() {
    let profile = profile_of(&timed(), Jdk::V25, "-Xmx128m", "virtualThreads");
    assert_eq!(calls(&profile, &["::run", "::leaf"]), [1_000_000; 2]);
}

#[test]
fn code_can_switch_reset_and_write() {
    let sandbox = timed();
    let output = sandbox.java("-cp out harness.Main control").succeeds();
    assert!(output.stdout.starts_with("false\n") && output.stdout.contains("app.Work::leaf(int)"), "{output:?}");
    assert_eq!(calls(&Profile::read(sandbox.path("before.json")), &["::dive", "::leaf"]), [4, 1]);
    let after = Profile::read(sandbox.path("new/folder/periodic.json"));
    assert_eq!((calls(&after, &["::run", "::leaf"]), after.methods.len()), (vec![1, 2], 2));
}

#[test]
fn copies_of_the_runtime_keep_their_own_profiles_and_a_rerun_replaces_them() {
    let sandbox = timed();
    for _ in 0..2 {
        sandbox.java("-Dclassweave.profile=profiles/p.json -cp out harness.Main twoLoaders").succeeds();
    }
    assert_eq!(entries(sandbox.path("profiles")).into_keys().collect::<Vec<_>>(), ["p-2.json", "p.json"]);
    assert_eq!(calls(&Profile::read(sandbox.path("profiles/p-2.json")), &["::leaf"]), [2]);
    let both = sandbox.classweave("report profiles").succeeds().stdout;
    assert!(both.lines().nth(1).unwrap().trim().starts_with("3 "), "{both}");
}

#[test]
fn pid_is_expanded_on_old_and_new_jvms() {
    let source = "public class Old { public static void main(String[] args) {} }";
    let sandbox = Sandbox::new();
    sandbox.weave(Compiler::java(Jdk::V8).source("Old.java", source).compile(), &rule("Old", "time = true")).succeeds();
    for jdk in [Jdk::V8, Jdk::V25] {
        let mut java =
            sandbox.java_on(jdk, "-Dclassweave.profile={pid}.json -cp out Old").into_command().spawn().unwrap();
        assert!(java.wait().unwrap().success());
        assert_eq!(Profile::read(sandbox.path(format!("{}.json", java.id()))).method("Old::main(String[])").calls, 1);
    }
}

#[test]
fn a_profile_that_cannot_be_written_is_reported_and_the_program_succeeds() {
    let output = timed().java("-Dclassweave.profile=report.json/p.json -cp out harness.Main once").succeeds();
    output.stderr_has("cannot write the profile");
}
