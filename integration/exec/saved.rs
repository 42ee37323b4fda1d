//! What a program does to the files around its woven copies is carried over, or else kept and reported.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use super::*;

const TOOL: &str = r#"package a; import java.nio.file.*; public class Tool {
    public static void main(String[] args) throws Exception {
        Path own = Path.of(Tool.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path file = (Files.isDirectory(own) ? own : own.getParent()).resolve(args[1]);
        switch (args[0]) {
            case "count" -> {
                Files.createDirectories(file.getParent());
                Files.writeString(file, "+", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                System.out.print(Files.readString(file));
            }
            case "delete" -> Files.delete(file);
            case "copy" -> Files.copy(own, file);
            case "update" -> { Files.move(own, file); Files.writeString(own, "version 2"); }
        }
        System.in.read(); } }"#;

/// With `--html`, the files have been moved when the command returns.
fn tool(sandbox: &Sandbox, arguments: &str) -> Process {
    exec(sandbox, "--time a.** --html page.html", arguments)
}

fn installed() -> Sandbox {
    let sandbox = Sandbox::with_java(&[TOOL]);
    sandbox.jar("home/lib/app.jar", "in", Some("a.Tool"));
    sandbox
}

#[test]
fn a_directory_that_the_program_made_has_its_files_at_the_next_start() {
    let sandbox = installed();
    for expected in ["+", "++"] {
        assert_eq!(tool(&sandbox, "-jar home/lib/app.jar count data/deep/n").succeeds().stdout, expected);
        assert_eq!(sandbox.text("home/lib/data/deep/n"), expected);
    }
}

#[test]
fn a_deleted_neighbour_stays_and_is_reported() {
    let sandbox = installed();
    sandbox.write("home/lib/job", "+");
    tool(&sandbox, "-jar home/lib/app.jar delete job").succeeds().stderr_has("home/lib/job: the link or copy");
    assert_eq!(tool(&sandbox, "-jar home/lib/app.jar count job").succeeds().stdout, "++");
}

#[test]
fn no_woven_jar_reaches_the_originals_and_an_update_is_kept() {
    let sandbox = installed();
    let jar = sandbox.read("home/lib/app.jar");
    tool(&sandbox, "-jar home/lib/app.jar copy backup").succeeds().stderr_has("home/lib/backup: the program saved");
    let output = tool(&sandbox, "-jar home/lib/app.jar update app.bak").succeeds();
    let kept = output.stderr.split_once("lib/app.jar: the program saved this file, but it is kept as ").unwrap().1;
    tool(&sandbox, "-jar home/lib/app.jar count ../n").succeeds();
    assert_eq!(fs::read_to_string(kept.split_once(" instead").unwrap().0).unwrap(), "version 2");
    assert_eq!((entries(sandbox.path("home/lib")).len(), sandbox.read("home/lib/app.jar")), (1, jar));
}

#[test]
fn an_edited_resource_keeps_its_links() {
    let sandbox = installed();
    let shared = sandbox.write("shared", "+");
    std::os::unix::fs::symlink(&shared, sandbox.path("in/soft")).unwrap();
    fs::hard_link(&shared, sandbox.path("in/hard")).unwrap();
    for (name, expected) in [("soft", "++"), ("hard", "+++")] {
        tool(&sandbox, "-cp in a.Tool count").arg(name).succeeds();
        assert_eq!(sandbox.text("shared"), expected);
    }
}

#[test]
fn a_second_start_leaves_the_edits_of_a_running_program() {
    let sandbox = installed();
    sandbox.write("in/n", "+");
    sandbox.write("in/other", "old");
    let count = || tool(&sandbox, "-cp in a.Tool count n");
    let mut running = count().into_command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    running.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
    assert_eq!(count().succeeds().stdout, "+++");
    sandbox.write("in/other", "new");
    count().exits_with(1).stderr_has("still running").stderr_has("in/other has changed");
    assert!(running.wait().unwrap().success());
    assert_eq!(sandbox.text("in/n"), "+++");
}
