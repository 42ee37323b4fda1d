//! What a program finds around its woven copies, and what the cache keeps.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use super::*;

/// Prints the file that its argument names from its own jar's folder, and leaves a file there.
const HOME: &str = r#"package a; import java.nio.file.*; public class Home {
    public static void main(String[] args) throws Exception {
        Path jar = Path.of(Home.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        System.out.print(Files.readString(jar.resolveSibling(args[0])));
        Files.writeString(jar.resolveSibling("made.txt"), "the program's");
        System.in.read();
        System.out.print(new Late());
    }
    static class Late { public String toString() { return "."; } } }"#;

/// Prints the resources that its arguments name.
const READER: &str = "package a; public class Reader {
    public static void main(String[] args) throws Exception {
        for (String name : args) ClassLoader.getSystemResourceAsStream(name).transferTo(System.out); } }";

fn installed() -> Sandbox {
    let sandbox = Sandbox::with_java(&[HOME]);
    sandbox.jar("home/lib/app.jar", "in", Some("a.Home"));
    sandbox.write("home/conf/app.conf", "first");
    sandbox
}

#[test]
fn a_program_finds_the_neighbours_of_its_jar() {
    let sandbox = installed();
    symlink("home/lib/app.jar", sandbox.path("current.jar")).unwrap();
    let reads = |file: &str| exec(&sandbox, "--log a.**", "-jar current.jar").arg(file).succeeds().stdout;
    assert_eq!(reads("../conf/app.conf"), "first.");
    sandbox.write("home/conf/app.conf", "second");
    sandbox.write("home/lib/new.txt", "new");
    assert_eq!([reads("../conf/app.conf"), reads("new.txt")], ["second.", "new."]);
}

#[test]
fn a_neighbour_may_join_the_class_path_and_leave_it() {
    let sandbox = distribution("");
    sandbox.copy("dist/lib/greeter.jar", "elsewhere/real.jar");
    symlink("../elsewhere/real.jar", sandbox.path("dist/linked.jar")).unwrap();
    for class_path in ["linked.jar", "lib/greeter.jar", "../elsewhere/real.jar linked.jar", "linked.jar"] {
        write_main_jar(&sandbox, class_path);
        assert_probed(&exec(&sandbox, LOG, "-jar dist/app.jar").succeeds(), "hello");
    }
}

#[test]
fn a_directory_without_classes_and_a_linked_one_with_them_are_found() {
    let sandbox = Sandbox::with_java(&[READER]);
    sandbox.write("far/away/conf/app.conf", "x");
    sandbox.write("dist/lib/beside.conf", "y");
    symlink("../in", sandbox.path("dist/classes")).unwrap();
    let manifest = "Main-Class: a.Reader\nClass-Path: . ../classes/ ../../far/away/conf/\n";
    write_jar(sandbox.path("dist/lib/app.jar"), with_manifest(manifest, Entries::new()));
    let output = exec(&sandbox, "--log a.**", "-jar dist/lib/app.jar app.conf beside.conf").succeeds();
    assert_eq!(output.stderr_has("--> a.Reader::main").stdout, "xy");
}

#[test]
fn the_rest_of_a_working_directory_is_neither_copied_nor_judged() {
    let sandbox = Sandbox::with_java(&[READER]);
    sandbox.copy("in/a", "a");
    fs::remove_dir_all(sandbox.path("in")).unwrap();
    for name in ["top.txt", "a/beside.txt", "data/deep/big.bin", "broken.jar", ".git/HEAD"] {
        sandbox.write(name, "x");
    }
    symlink(".", sandbox.path("data/loop")).unwrap();
    for _ in 0..2 {
        let output =
            exec(&sandbox, "--strict --log a.**", "a.Reader top.txt a/beside.txt data/deep/big.bin").succeeds();
        assert_eq!(output.stderr_has("--> a.Reader::main").stdout, "xxx");
    }
    let copies = Process::new("find").arg(sandbox.path("the cache")).words("-type f").succeeds();
    assert!(!copies.stdout_has("Reader.class").stdout.contains("big.bin"));
}

#[test]
fn the_libraries_of_an_unpacked_boot_jar_are_woven_from_its_own_directory() {
    let sandbox = Sandbox::with_java(&[READER]);
    write_jar(sandbox.path("in/BOOT-INF/lib/greeter.jar"), part("lib/"));
    exec(&sandbox, "--strict --log lib.**", "a.Reader").current_dir(sandbox.path("in")).succeeds();
}

/// Replaces a file beside its jar, rotates a log, makes a folder, and waits for the end of its input.
const SAVER: &str = r#"package a; import java.nio.file.*; public class Saver {
    public static void main(String[] args) throws Exception {
        Path home = Path.of(Saver.class.getProtectionDomain().getCodeSource().getLocation().toURI()).getParent();
        Path draft = Files.writeString(home.resolve("draft"), Files.readString(home.resolve("state")) + "+");
        Files.move(draft, home.resolve("state"), StandardCopyOption.ATOMIC_MOVE);
        Files.move(home.resolve("log"), home.resolve("log.1"), StandardCopyOption.ATOMIC_MOVE);
        Files.writeString(home.resolve("log"), args[0]);
        Files.writeString(Files.createDirectories(home.resolve("z")).resolve(args[0]), "");
        System.out.print(ProcessHandle.current().children().count());
        System.in.read(); } }"#;

fn saver() -> Sandbox {
    let sandbox = Sandbox::with_java(&[SAVER]);
    sandbox.jar("home/app.jar", "in", Some("a.Saver"));
    sandbox.write("home/state", "old");
    sandbox.write("home/log", "first");
    sandbox
}

#[test]
fn what_a_program_saves_beside_its_jar_ends_up_beside_the_original() {
    let sandbox = saver();
    let jar = sandbox.read("home/app.jar");
    let saved = || ["state", "log", "log.1"].map(|name| sandbox.text(format!("home/{name}"))).join(" ");
    sandbox
        .classweave("exec --no-cache --log a.** --")
        .arg(Jdk::V17.home().join("bin/java"))
        .words("-jar home/app.jar second")
        .succeeds();
    assert_eq!(saved(), "old+ second first");

    for run in ["third", "fourth"] {
        assert_eq!(exec(&sandbox, "--log a.**", "-jar home/app.jar").arg(run).succeeds().stdout, "0");
    }
    assert_eq!(saved(), "old+++ fourth third");
    assert_eq!((entries(sandbox.path("home/z")).len(), sandbox.read("home/app.jar")), (3, jar));
}

#[test]
fn an_edit_to_a_resource_in_a_class_directory_is_kept() {
    let sandbox = Sandbox::with_java(&[r#"package a; import java.nio.file.*; public class Counter {
        public static void main(String[] args) throws Exception {
            Path count = Path.of(Counter.class.getResource("count.txt").toURI());
            System.out.print(Files.readString(Files.writeString(count, "+", StandardOpenOption.APPEND))); } }"#]);
    sandbox.write("in/a/count.txt", "");
    let class = sandbox.read("in/a/Counter.class");
    for expected in ["+", "++"] {
        assert_eq!(exec(&sandbox, "--time a.**", "-cp in a.Counter").succeeds().stdout, expected);
        assert_eq!(sandbox.text("in/a/count.txt"), expected);
    }
    assert_eq!(sandbox.read("in/a/Counter.class"), class);
}

#[test]
fn a_saved_file_does_not_replace_one_that_was_edited_later() {
    let sandbox = saver();
    let mut start = exec(&sandbox, "--log a.**", "-jar home/app.jar second").into_command();
    let mut running = start.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(running.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    // As when a backup is restored.
    let edited = fs::File::options().write(true).open(sandbox.write("home/state", "edited")).unwrap();
    edited.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    let warnings = String::from_utf8(running.wait_with_output().unwrap().stderr).unwrap();
    let kept = warnings.split_once("home/state: the program saved this file, but it is kept as ").unwrap().1;
    assert_eq!(fs::read_to_string(kept.split_once(" instead").unwrap().0).unwrap(), "old+");
    assert_eq!(sandbox.text("home/state"), "edited");
}

#[test]
fn old_copies_go_but_not_those_in_use_nor_what_a_program_made() {
    let sandbox = installed();
    let start = |rules: &str| exec(&sandbox, rules, "-cp in a.Home").arg(sandbox.path("home/conf/app.conf"));
    let mut waiting = start("-q --log a.Home.Late::toString").into_command();
    let mut waiting = waiting.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(waiting.stdout.as_mut().unwrap(), &mut [0; 5]).unwrap();
    start("--log a.**").succeeds();
    for number in 0..9 {
        start(&format!("--strict --log a.Absent{number}")).exits_with(1);
    }
    let found = |name: &str| {
        let find = Process::new("find").arg(sandbox.path("the cache")).args(["-name", name]);
        find.succeeds().stdout.lines().count()
    };
    assert_eq!(found("Home.class"), 1);
    assert_eq!(sandbox.text("made.txt"), "the program's");

    drop(waiting.stdin.take());
    let output = waiting.wait_with_output().unwrap();
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "[main] --> a.Home$Late::toString\n");
}
