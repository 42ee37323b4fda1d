//! Outputs that a JVM is running from. Unix replaces such a file, and Windows cannot.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::assert_same;
use super::watch::Watch;
use crate::support::greeter::*;
use crate::support::*;

/// It waits for the end of its input, or with an argument for a minute.
const SERVER: &str = r#"package app; public class Server { public static void main(String[] x) throws Exception {
    System.err.println("serving " + new String(Server.class.getResourceAsStream("/word.txt").readAllBytes()));
    if (x.length == 0) System.in.read(); else Thread.sleep(60_000); } }"#;

fn write_inputs(sandbox: &Sandbox, word: &str) {
    let mut server = entries(java(&[("Server.java", SERVER)]));
    server.insert("word.txt".to_owned(), word.into());
    sandbox.write("in/first.txt", word);
    write_jar(sandbox.path("in/server.jar"), server);
}

#[test]
fn a_run_replaces_all_of_the_output_or_none_of_it() {
    let sandbox = Sandbox::new();
    write_inputs(&sandbox, "hello");
    sandbox.weave("in", LOG_ALL).succeeds();
    let before = entries(sandbox.path("out"));
    let mut server = sandbox.java("-cp out/server.jar app.Server").into_command();
    let mut server = server.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(server.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line == "serving hello"));

    write_inputs(&sandbox, "howdy");
    if cfg!(windows) {
        sandbox.weave("in", LOG_ALL).exits_with(1).stderr_has("server.jar: another program has this file open");
        assert_same(&entries(sandbox.path("out")), &before);
        server.wait().unwrap();
    }
    sandbox.weave("in", LOG_ALL).succeeds();
    assert_eq!(entries(sandbox.path("out/server.jar"))["word.txt"], b"howdy");
    assert!(server.wait().unwrap().success());
}

#[test]
fn a_watch_restarts_a_program_that_runs_from_its_output() {
    let sandbox = Sandbox::new();
    write_inputs(sandbox.rules(NO_RULES), "hello");
    let java = Jdk::V17.home().join("bin").join("java");
    let command = format!("\"{}\" -XX:TieredStopAtLevel=1 -cp out/server.jar app.Server sleep", java.display());
    let watch = Watch::start(sandbox.classweave("watch in -o out --restart --exec").arg(command));
    watch.says("serving hello");
    write_inputs(&sandbox, "howdy");
    watch.says("serving howdy");
}
