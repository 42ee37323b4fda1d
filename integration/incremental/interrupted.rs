//! Runs that are killed, run out of disk, or meet another run.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{assert_same, modified};
use crate::support::greeter::*;
use crate::support::*;

const INPUTS: [&str; 2] = ["hello", "howdy"];

/// Two inputs that differ in most files and each have some of their own, and what a clean run makes of each.
fn two_projects() -> (Sandbox, [Entries; 2]) {
    let sandbox = Sandbox::new();
    sandbox.rules(&LOG_ALL.replace("{app,lib}", "{app,lib,org}"));
    let clean = INPUTS.map(|input| {
        sandbox.copy(classes(input), input);
        write_jar(
            sandbox.path(input).join("app.jar"),
            entries(corpus_jar("asm-tree")).into_iter().chain(entries(classes(input))),
        );
        for number in 0..150 {
            sandbox.write(format!("{input}/shared/{number}.txt"), input.repeat(number));
            sandbox.write(format!("{input}/{input}/{}/{number}.txt", number % 10), "only here");
        }
        sandbox.write(format!("clean-{input}/mine.txt"), "not classweave's");
        sandbox.classweave(&format!("run {input} -o clean-{input} --no-cache")).succeeds();
        entries(sandbox.path(format!("clean-{input}")))
    });
    sandbox.write("out/mine.txt", "not classweave's");
    (sandbox, clean)
}

fn start(sandbox: &Sandbox, input: usize) -> Child {
    sandbox.classweave("run -o out").arg(INPUTS[input]).into_command().stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_kill_at_any_point_leaves_each_output_old_or_new() {
    let (sandbox, clean) = two_projects();
    let started = Instant::now();
    assert!(start(&sandbox, 0).wait().unwrap().success());
    let whole_run = started.elapsed();
    let (mut random, mut current, mut killed) = (TestRng::deterministic_rng(RngAlgorithm::ChaCha), 0, 0);
    for round in 0..24 {
        let mut fraction = || f64::from(random.next_u32()) / f64::from(u32::MAX);
        let ledger = sandbox.path("out/.classweave-files");
        let (first_stale, listed) = (sandbox.path(format!("out/{}/9/99.txt", INPUTS[current])), modified(&ledger));
        let mut child = start(&sandbox, 1 - current);
        // The commit is a small part of a run, so two rounds in three wait for one of its steps to begin.
        let has_begun = || [true, !first_stale.exists(), modified(&ledger) != listed][round % 3];
        while !has_begun() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(if round % 3 == 0 { whole_run } else { Duration::from_millis(3) }.mul_f64(fraction()));
        child.kill().unwrap();
        killed += u32::from(!child.wait().unwrap().success());

        let left = entries(sandbox.path("out"));
        for (name, bytes) in left.iter().filter(|(name, _)| !name.starts_with(".classweave-tmp/")) {
            assert!(clean.iter().any(|clean| clean.get(name) == Some(bytes)), "{name} is neither old nor new");
        }
        assert!(clean[0].keys().filter(|name| clean[1].contains_key(*name)).all(|name| left.contains_key(name)));
        current = usize::from(fraction() < 0.5);
        assert!(start(&sandbox, current).wait().unwrap().success());
        assert_same(&entries(sandbox.path("out")), &clean[current]);
        assert!(
            !sandbox.path("out/.classweave-tmp").exists() && !sandbox.path("out").join(INPUTS[1 - current]).exists()
        );
    }
    assert!(killed > 0);
}

/// A limit on file size fails a write just as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_output() {
    let (sandbox, clean) = two_projects();
    assert!(start(&sandbox, 0).wait().unwrap().success());
    sandbox.classweave("run hello/app.jar -o one/app.jar").succeeds();
    let archive = entries(sandbox.path("one"));
    for blocks in [0, 2, 20, 100] {
        for line in ["howdy -o out", "howdy/app.jar -o one/app.jar", "howdy -o one/app.jar"] {
            let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" run {line}");
            let limited =
                Process::new("sh").current_dir(sandbox.root()).args(["-c", &script, env!("CARGO_BIN_EXE_classweave")]);
            limited.exits_with(1).stderr_has("File too large");
        }
        assert_same(&entries(sandbox.path("out")), &clean[0]);
        assert_same(&entries(sandbox.path("one")), &archive);
    }
    assert!(start(&sandbox, 1).wait().unwrap().success());
    assert_same(&entries(sandbox.path("out")), &clean[1]);
}

#[test]
fn runs_at_once_take_turns() {
    let (sandbox, clean) = two_projects();
    let children: Vec<Child> = (0..6).map(|number| start(&sandbox, number % 2)).collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert!(clean.contains(&entries(sandbox.path("out"))));
}

#[test]
fn a_probe_is_not_skipped_for_a_file_that_cannot_be_read() {
    let sandbox = Sandbox::with_java(&["package app; class Task extends Thread { public void run() {} }"]);
    sandbox.write("jdk/release", "");
    sandbox.rules("[[rule]]\nmethod = 'java.lang.Runnable+::run'\nlog = true");
    sandbox.classweave("run in -o out --jdk jdk").exits_with(1).stderr_has("--jdk must name a JDK");
    assert!(!sandbox.path("out").exists());
}
