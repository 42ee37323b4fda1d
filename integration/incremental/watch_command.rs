//! The command of `watch --exec`: restarting it, ending it, and waiting for it.

use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use super::watch::{PATIENCE, Watch};
use crate::support::greeter::*;
use crate::support::*;

/// Starts a child, an orphan and a process with no environment, which each write their id to `ids`.
const TREE: &str = r#"stay='echo $$ >>ids; exec sleep 100'
    (sh -c "$stay" &); env -i /bin/sh -c "$stay" & sh -c "$stay"; echo went on >>ids"#;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.rules(LOG_ALL).copy(classes("hello"), "in");
    sandbox.write("ids", "");
    sandbox
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// For each process in `ids`, whether it lives.
fn living(sandbox: &Sandbox) -> Vec<bool> {
    let lives = |id: &str| {
        let state = Process::new("ps").args(["-o", "stat=", "-p", id]).output().stdout;
        !state.is_empty() && !state.trim().starts_with('Z')
    };
    sandbox.text("ids").lines().map(lives).collect()
}

#[test]
fn each_good_build_restarts_the_command_and_a_bad_one_leaves_it_running() {
    let sandbox = project();
    let watch = Watch::start(sandbox.classweave("watch in -o out --restart --exec").arg(TREE));
    eventually(|| living(&sandbox) == [true; 3]);
    sandbox.rules("[[rule]]\nlgo = true");
    watch.says("was not changed");
    assert_eq!(living(&sandbox), [true; 3]);
    let draft = sandbox.write("draft", LOG_ALL);
    std::fs::rename(draft, sandbox.path("classweave.toml")).unwrap();
    eventually(|| living(&sandbox) == [false, false, false, true, true, true]);
    sandbox.classweave("watch in -o out --restart").exits_with(2).stderr_has("--exec");
}

#[test]
fn any_signal_that_ends_the_watch_ends_the_whole_command() {
    for (signal, number) in [("INT", None), ("TERM", Some(15)), ("HUP", Some(1)), ("KILL", Some(9))] {
        let sandbox = project();
        let mut watch = Watch::start(sandbox.classweave("watch in -o out --exec").arg(TREE));
        eventually(|| living(&sandbox) == [true; 3]);
        assert_eq!(watch.signal(signal).signal(), number);
        eventually(|| living(&sandbox) == [false; 3]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_orphan_with_no_environment_is_ended_too() {
    let sandbox = project();
    let orphan = "env -i /bin/sh -c 'echo $$ >>ids; exec sleep 100' &";
    let mut watch = Watch::start(sandbox.classweave("watch in -o out --restart --exec").arg(orphan));
    eventually(|| living(&sandbox) == [true]);
    assert!(watch.signal("INT").success());
    assert_eq!(living(&sandbox), [false]);
}

#[test]
fn a_process_that_the_command_did_not_start_lives_on_and_one_that_has_ended_is_gone() {
    let sandbox = project();
    let waits = "(sleep 0.1 & echo $! >daemon); while kill -0 $(cat daemon); do sleep 0.1; done; echo gone >&2";
    if cfg!(target_os = "linux") {
        Watch::start(sandbox.classweave("watch in -o out --exec").arg(waits)).says("gone");
    }
    let script = "sleep 100 >&- 2>&- & echo $! >ids; exec \"$0\" watch in -o out --restart --exec 'echo started >&2'";
    let shell = Process::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_classweave")]);
    let mut watch = Watch::start(shell.current_dir(sandbox.root()));
    watch.says("started");
    assert!(watch.signal("INT").success());
    assert_eq!(living(&sandbox), [true]);
    Process::new("kill").arg(sandbox.text("ids").trim()).succeeds();
}

#[test]
fn a_log_on_the_class_path_does_not_restart_the_command() {
    let sandbox = project();
    sandbox.write("home/server.log", "");
    let server = "for i in 1 2 3 4 5; do echo $$ >>home/server.log; sleep 0.1; done; echo served >&2";
    let watch = Watch::start(sandbox.classweave("watch in -o out --classpath home --restart --exec").arg(server));
    watch.says("served");
    assert_eq!(sandbox.text("home/server.log").lines().count(), 5);
}

#[test]
fn a_command_is_asked_to_end_before_it_is_killed() {
    let sandbox = project();
    let stubborn = "trap 'echo asked >&2' TERM; echo $$ >>ids; while :; do sleep 0.1; done";
    let mut watch = Watch::start(sandbox.classweave("watch in -o out --restart --exec").arg(stubborn));
    eventually(|| living(&sandbox) == [true]);
    assert!(watch.signal("INT").success());
    watch.says("asked");
    assert_eq!(living(&sandbox), [false]);
}

#[cfg(target_os = "linux")]
#[test]
fn events_do_not_pile_up_while_the_command_runs() {
    use std::os::unix::fs::FileExt;

    let sandbox = project();
    let command = "echo waits >&2; until [ -f go ]; do sleep 0.1; done; echo ended >&2";
    let watch = Watch::start(sandbox.classweave("watch in -o out --exec").arg(command));
    watch.says("waits");
    let resident_kib = || {
        let status = sandbox.text(format!("/proc/{}/status", watch.child.id()));
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    };
    let before = resident_kib();
    let files = ["log", "in/log"].map(|name| std::fs::File::create(sandbox.path(name)).unwrap());
    for number in 0..200_000 {
        files[number % 2].write_at(b"x", 0).unwrap();
        if number % 2000 == 0 {
            std::thread::sleep(Duration::from_millis(20));
        }
    }
    assert!(resident_kib() < before + 10_000);
    sandbox.write("go", "");
    watch.says("ended");
    watch.catches_up(&sandbox, "in");
}
