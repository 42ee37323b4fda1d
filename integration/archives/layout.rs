//! What a rewritten archive keeps: order, methods, modes, prefix, versions.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::{holds_runtime, jar_bytes, names, patched};
use crate::support::greeter::*;
use crate::support::*;

#[test]
fn one_jar_embeds_the_runtime_and_keeps_its_entries_in_order() {
    let sandbox = Sandbox::new();
    sandbox.jar("app.jar", classes("hello"), Some("app.Main"));
    sandbox.rules(LOG_ALL).classweave("run app.jar -o traced.jar").succeeds();
    assert_probed(&sandbox.java("-jar traced.jar").succeeds(), "hello");
    assert!(names(&sandbox.read("traced.jar")).starts_with(&names(&sandbox.read("app.jar"))));
    // `jar` reads its standard input as a stream, by the local headers alone.
    let mut list = Jdk::V17.tool("jar").arg("--list").into_command();
    let listed = list.stdin(std::fs::File::open(sandbox.path("traced.jar")).unwrap()).output().unwrap();
    assert_eq!(
        String::from_utf8(listed.stdout).unwrap().lines().collect::<Vec<_>>(),
        names(&sandbox.read("traced.jar"))
    );
}

#[test]
fn several_jars_share_one_runtime_jar_through_their_manifests() {
    let sandbox = Sandbox::new();
    let manifest = "Manifest-Version: 1.0\nMain-Class: app.Main\nClass-Path: more/lib.jar\n";
    write_jar(sandbox.path("in/lib/app.jar"), with_manifest(manifest, part("app/")));
    let index = ("META-INF/INDEX.LIST".to_owned(), b"JarIndex-Version: 1.0\n\nlib.jar\nlib\n\n".to_vec());
    write_jar(sandbox.path("in/lib/more/lib.jar"), part("lib/").into_iter().chain([index]));
    write_jar(sandbox.path("in/lib/data.jar"), [("data.txt", "no classes")]);
    sandbox.weave("in", LOG_ALL).succeeds();
    assert_probed(&sandbox.java("-jar out/lib/app.jar").succeeds(), "hello");
    assert_eq!(sandbox.read("out/lib/data.jar"), sandbox.read("in/lib/data.jar"));
    assert!(holds_runtime(&entries(sandbox.path("out/lib/classweave-runtime.jar")), ""));

    sandbox.weave("in", "[[rule]]\nmethod = 'lib.Greeter::greet'\nlog = true").succeeds();
    let both = class_path(["in/lib/app.jar", "out/lib/more/lib.jar"]);
    std::fs::remove_file(sandbox.path("in/lib/more/lib.jar")).unwrap();
    sandbox.java("-cp").arg(both).arg("app.Main").succeeds().stderr_has("--> lib.Greeter::greet");
}

#[test]
fn a_probe_late_in_a_jar_still_reaches_the_manifest_at_its_start() {
    let sandbox = Sandbox::new();
    let filler = (0..2000).map(|number| (format!("b/{number}.txt"), Vec::new()));
    let jar = with_manifest(MAIN_MANIFEST, part("app/")).into_iter().chain(filler).chain(part("lib/"));
    write_jar(sandbox.path("app.jar"), jar);
    let rules = "[[rule]]\nclass = 'app.Main'\naccess = 'final'\n[[rule]]\nmethod = 'lib.Greeter::greet'\nlog = true";
    let plain = sandbox.read("app.jar");
    // What was written before the probe was met is read back, from past the launch script if there is one.
    for script in [&b""[..], b"#!/bin/sh\nexit 1\n"] {
        sandbox.write("app.jar", [script, &plain].concat());
        for command in ["check", "run"] {
            let line = format!("{command} app.jar -o out/app.jar --runtime jar --no-cache --report report.json");
            sandbox.rules(rules).classweave(&line).succeeds();
            assert_eq!(sandbox.report()["classes"]["changed"], 2);
        }
        sandbox.java("-jar out/app.jar").succeeds().stderr_has("--> lib.Greeter::greet");
        assert!(sandbox.read("out/app.jar").starts_with(script));
        assert_eq!(names(&sandbox.read("out/app.jar")), names(&plain));
    }
}

#[cfg(unix)]
#[test]
fn there_may_be_more_large_jars_than_files_may_be_open() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("small.jar"), part(""));
    let large = sandbox.write("in/0.jar", [vec![b'#'; 1 << 20], sandbox.read("small.jar")].concat());
    for number in 1..200 {
        std::fs::hard_link(&large, sandbox.path(format!("in/{number}.jar"))).unwrap();
    }
    let shell = Process::new("sh").current_dir(sandbox.root()).env("JAVA_HOME", Jdk::V17.home());
    let verify = shell.args(["-c", "ulimit -n 64; exec \"$0\" verify in -j 2", env!("CARGO_BIN_EXE_classweave")]);
    verify.succeeds().stderr_has("Verified 600 classes");
}

#[test]
fn no_runtime_is_added_unless_a_probe_needs_it() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("app.jar"), part(""));
    sandbox.weave("app.jar", "[[rule]]\nclass = 'app.Main'\naccess = 'final'").succeeds();
    assert_eq!(names(&sandbox.read("out/app.jar")), names(&sandbox.read("app.jar")));
    assert_ne!(sandbox.read("out/app.jar"), sandbox.read("app.jar"));
    sandbox.weave("app.jar", LOG_ALL).words("--runtime none").succeeds();
    assert_eq!(names(&sandbox.read("out/app.jar")), names(&sandbox.read("app.jar")));
    assert!(!sandbox.path("out/classweave-runtime.jar").exists());
}

#[test]
fn methods_modes_times_and_comments_are_kept() {
    let sandbox = Sandbox::new();
    let time = DateTime::from_date_and_time(2011, 11, 11, 11, 11, 10).unwrap();
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored).last_modified_time(time);
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    jar.set_comment("built on Tuesday").unwrap();
    jar.add_directory("bin/", options.unix_permissions(0o700)).unwrap();
    let others = [("bin/stärt", b"#!/bin/sh".to_vec()), ("../up.txt", vec![1]), ("big", vec![7; 7 << 20])];
    for (name, bytes) in part("").into_iter().chain(others.map(|(name, bytes)| (name.to_owned(), bytes))) {
        jar.start_file(name, options.unix_permissions(0o751).large_file(true)).unwrap();
        jar.write_all(&bytes).unwrap();
    }
    sandbox.write("in/app.jar", jar.finish().unwrap().into_inner());
    let describe = |path: &str, count: usize| {
        let jar = ZipArchive::new(Cursor::new(sandbox.read(path))).unwrap();
        let entry = |index| {
            jar.by_index_data(index)
                .map(|it| (it.name_raw().to_vec(), it.compression(), it.unix_mode(), it.last_modified()))
        };
        (jar.comment().to_vec(), (0..count).map(|index| entry(index).unwrap()).collect::<Vec<_>>())
    };
    sandbox.weave("in", LOG_ALL).succeeds();
    assert_eq!(describe("out/app.jar", 7), describe("in/app.jar", 7));
    assert_eq!(entries(sandbox.path("out/app.jar"))["big"], vec![7; 7 << 20]);
    assert!(!sandbox.path("up.txt").exists());

    sandbox.weave("in", LOG_ALL).words("--compression 9").succeeds();
    let deflated = describe("out/app.jar", 7).1.into_iter().filter(|entry| entry.1 != CompressionMethod::Stored);
    assert_eq!(
        deflated.map(|entry| entry.0).collect::<Vec<_>>(),
        [&b"app/Main.class"[..], b"lib/Greeter.class", b"lib/Spare.class"]
    );
    assert_probed(&sandbox.java("-cp out/app.jar app.Main").succeeds(), "hello");
}

#[cfg(unix)]
#[test]
fn a_self_executing_jar_still_executes() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let script = b"#!/bin/sh\nexec \"$JAVA\" -Xverify:all -jar \"$0\"\n";
    let jar = sandbox.jar("app.jar", classes("hello"), Some("app.Main"));
    let program = sandbox.write("greet", [&script[..], &sandbox.read(jar)].concat());
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.weave("greet", LOG_ALL).succeeds();
    assert!(sandbox.read("out/greet").starts_with(script));
    assert_probed(
        &Process::new(sandbox.path("out/greet")).env("JAVA", Jdk::V17.home().join("bin/java")).succeeds(),
        "hello",
    );
}

#[test]
fn every_version_in_a_multi_release_jar_is_woven() {
    let sandbox = Sandbox::new();
    let newer =
        ("META-INF/versions/21/lib/Greeter.class".to_owned(), sandbox.read(classes("howdy").join("lib/Greeter.class")));
    let manifest = "Manifest-Version: 1.0\nMain-Class: app.Main\nMulti-Release: true\n";
    write_jar(sandbox.path("app.jar"), with_manifest(manifest, part("")).into_iter().chain([newer]));
    sandbox.weave("app.jar", "[[rule]]\nmethod = ['app.Main::main', 'lib.Greeter::greet']\nlog = true").succeeds();
    assert_probed(&sandbox.java("-jar out/app.jar").succeeds(), "hello");
    assert_probed(&sandbox.java_on(Jdk::V25, "-jar out/app.jar").succeeds(), "howdy");
    assert!(!holds_runtime(&entries(sandbox.path("out/app.jar")), "META-INF/versions/21/"));
}

#[test]
fn a_jar_with_more_than_65535_entries_stays_whole() {
    let sandbox = Sandbox::new();
    let filler = (0..66_000).map(|number| (format!("f/{number}"), Vec::new()));
    write_jar(sandbox.path("app.jar"), filler.chain(with_manifest(MAIN_MANIFEST, part(""))));
    sandbox.weave("app.jar", LOG_ALL).succeeds();
    assert_probed(&sandbox.java("-jar out/app.jar").succeeds(), "hello");
    assert!(names(&sandbox.read("out/app.jar")).starts_with(&names(&sandbox.read("app.jar"))));
}

#[test]
fn of_two_entries_with_one_name_the_one_that_the_jvm_loads_is_kept() {
    let sandbox = Sandbox::new();
    let second = ("lib/Greeter.clasz".to_owned(), sandbox.read(classes("howdy").join("lib/Greeter.class")));
    let jar = jar_bytes(with_manifest(MAIN_MANIFEST, part("")).into_iter().chain([second]));
    sandbox.write("app.jar", patched(jar, b"Greeter.clasz", b"Greeter.class"));
    let before = sandbox.java("-jar app.jar").succeeds();
    sandbox
        .weave("app.jar", LOG_ALL)
        .succeeds()
        .stderr_has("app.jar!lib/Greeter.class: the archive has several entries of this name");
    assert_probed(&sandbox.java("-jar out/app.jar").succeeds(), before.stdout.trim());
}

#[test]
fn running_on_an_output_stacks_no_probes() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("jars/app.jar"), with_manifest(MAIN_MANIFEST, part("app/")));
    write_jar(sandbox.path("jars/lib.jar"), part("lib/"));
    write_jar(sandbox.path("jar/all.jar"), part(""));
    sandbox.copy(classes("hello"), "tree");
    for (input, suffix) in [("jars", "/*"), ("jar", "/*"), ("tree", "")] {
        sandbox.rules(LOG_ALL).classweave(&format!("run {input} -o {input}1")).succeeds();
        sandbox.classweave(&format!("run {input}1 -o {input}2")).succeeds();
        assert_eq!(entries(sandbox.path(format!("{input}2"))), entries(sandbox.path(format!("{input}1"))));
        sandbox.rules(&format!("{LOG_ALL}time = true")).classweave(&format!("run {input}2 -o {input}3")).succeeds();
        let output =
            sandbox.java(&format!("-Dclassweave.profile=profile.json -cp {input}3{suffix} app.Main")).succeeds();
        assert_eq!(output.stderr.matches("-->").count(), 2, "{}", output.stderr);
        assert_eq!(Profile::read(sandbox.path("profile.json")).method("lib.Greeter::greet").calls, 1);
    }
}
