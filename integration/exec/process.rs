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
