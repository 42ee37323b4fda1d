//! Streams, signals and the exit status pass through.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};

use super::*;

/// Says its process's id, and exits with the status that it then reads.
const SERVER: &str = "package a; public class Server { public static void main(String[] args) {
    System.out.println(ProcessHandle.current().pid());
    System.exit(new java.util.Scanner(System.in).nextInt()); } }";

/// With the id of the JVM.
fn start(sandbox: &Sandbox, options: &str) -> (Child, String) {
    let mut command = exec(sandbox, &format!("-q --time a.** {options}"), "-cp in a.Server").into_command();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0);
    let mut child = command.spawn().unwrap();
    let id = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (child, id)
}

#[test]
fn input_and_the_exit_status_pass_through() {
    let sandbox = Sandbox::with_java(&[SERVER]);
    for options in ["", "--html page.html"] {
        let (mut child, _) = start(&sandbox, options);
        child.stdin.take().unwrap().write_all(b"42\n").unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(42));
    }
}

#[test]
fn the_jvm_does_not_outlive_an_exec_that_is_killed() {
    let (sandbox, mut rest) = (Sandbox::with_java(&[SERVER]), String::new());
    let mut command = exec(&sandbox, "-q --time a.**", "-cp in a.Server").into_command();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (_open, mut output) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()));
    output.read_line(&mut rest).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(output.read_line(&mut rest).unwrap(), 0, "the pipe closes when the JVM has gone");
}

#[cfg(target_os = "linux")]
#[test]
fn the_jvm_ignores_the_signals_that_it_would_have_ignored() {
    let sandbox = Sandbox::with_java(&[r#"package a; import java.nio.file.*; public class Ignored {
        public static void main(String[] args) throws Exception {
            String mask = Files.readString(Path.of("/proc/self/status")).split("SigIgn:")[1].trim().substring(0, 16);
            System.out.print(Long.parseUnsignedLong(mask, 16) & 3); } }"#]);
    let exec = exec(&sandbox, "--log a.**", "-cp in a.Ignored").into_command();
    let shell = Process::new("sh").args(["-c", r#"trap '' HUP INT; exec "$@""#, "sh"]).current_dir(sandbox.root());
    assert_eq!(shell.arg(exec.get_program()).args(exec.get_args()).succeeds().stdout, "3");
}

#[test]
fn the_page_is_drawn_after_a_signal() {
    let sandbox = Sandbox::with_java(&[SERVER]);
    // Ctrl-C reaches the whole group.
    for (signal, group, status) in [("INT", "-", 130), ("TERM", "", 143)] {
        let (mut child, _) = start(&sandbox, &format!("--html {signal}.html"));
        let _open = child.stdin.take();
        Process::new("bash").args(["-c", &format!("kill -{signal} -- {group}{}", child.id())]).succeeds();
        assert_eq!(child.wait().unwrap().code(), Some(status));
        assert!(sandbox.text(format!("{signal}.html")).contains("a.Server::main"));
    }
    let (mut child, id) = start(&sandbox, "--html killed.html");
    Process::new("sh").args(["-c", &format!("kill -KILL {id}")]).succeeds();
    assert_eq!(child.wait().unwrap().signal(), Some(9));
}

/// `exec` lets go of its input once it has told its guard and installed its handlers. Only Linux shows that.
fn wait_until_forwarding(exec: &Child) {
    while std::fs::read_link(format!("/proc/{}/fd/0", exec.id())).is_ok_and(|it| it.as_os_str() != "/dev/null") {
        std::thread::yield_now();
    }
}

fn send(signal: &str, target: impl std::fmt::Display) {
    Process::new("bash").args(["-c", &format!("kill -{signal} -- {target}")]).succeeds();
}

/// Runs a shell script in place of the JVM, whose handlers run on threads of their own and so in no certain order.
fn start_script(sandbox: &Sandbox, script: &str) -> (Child, impl Iterator<Item = String> + use<>) {
    let java = sandbox.write("bin/java", format!("#!/usr/bin/env bash\n{script}"));
    Process::new("chmod").arg("+x").arg(&java).succeeds();
    let exec = sandbox.classweave("exec -q --time a.** --cache-dir cache --jdk").arg(Jdk::V17.home());
    let mut command = exec.arg("--").arg(java).words("-cp in a.Server").into_command();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    (child, lines)
}

#[test]
fn a_signal_arrives_once_whether_it_is_sent_to_the_group_or_to_exec() {
    let sandbox = Sandbox::with_java(&[SERVER]);
    let script = r#"for it in TERM ALRM WINCH; do trap "echo $it" $it; done
        echo ready; while read -t 0.05 || (($? > 128)); do :; done"#;
    let (mut child, mut lines) = start_script(&sandbox, script);
    let (id, mut next) = (child.id(), || lines.next().unwrap());
    assert_eq!(next(), "ready");
    wait_until_forwarding(&child);
    // While `exec` is stopped, a forwarded signal cannot merge with the direct one.
    send("STOP", id);
    send("TERM", format!("-{id}"));
    assert_eq!(next(), "TERM");
    send("CONT", id);
    for signal in ["WINCH", "ALRM", "TERM"] {
        send(signal, id);
        assert_eq!(next(), signal);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_reader_sees_the_end_when_the_program_closes_its_output() {
    let sandbox = Sandbox::with_java(&[SERVER]);
    let (mut child, lines) = start_script(&sandbox, "exec >&-; read -t 60");
    assert_eq!(lines.count(), 0);
    child.stdin.take().unwrap().write_all(b"\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_child_of_the_program_outlives_an_exec_that_is_killed() {
    let sandbox = Sandbox::with_java(&[SERVER]);
    let (mut child, mut lines) = start_script(&sandbox, "exec 3<&0; cat <&3 & echo $$; wait");
    let mut input = child.stdin.take().unwrap();
    lines.next().unwrap();
    wait_until_forwarding(&child);
    child.kill().and_then(|()| child.wait()).unwrap();
    // The guard holds this lock until its work is done.
    let user = Process::new("find").arg(sandbox.path("cache")).args(["-path", "*/users/*"]).succeeds().stdout;
    std::fs::File::open(user.trim()).unwrap().lock().unwrap();
    input.write_all(b"alive\n").unwrap();
    assert_eq!(lines.next().unwrap(), "alive");
}
