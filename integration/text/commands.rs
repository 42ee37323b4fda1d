//! The three commands and `explain --diff`, as a user meets them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

fn changed_lines(diff: &str) -> Vec<&str> {
    diff.lines().filter(|line| !line.starts_with(' ')).collect()
}

#[test]
fn a_selector_picks_members_out_of_any_input() {
    let expected = "\
public class example.Person {
    public method getName(): String {
        max stack 1 locals 1
      L0:
        line 14
        aload_0  // this
        getfield example.Person::name: String
        areturn
      L1:
        local L0 to L1 this: example.Person slot 0
    }
}
";
    let sandbox = Sandbox::with_person();
    write_jar(sandbox.path("app.jar"), entries(sandbox.path("classes")));
    for words in ["classes example.*::get*", "app.jar **::getName()", "classes/example/Person.class **::*():String"] {
        assert_eq!(sandbox.classweave("dump").words(words).succeeds().stdout, expected);
    }
    let fields = sandbox.classweave("dump classes").arg("private !final example.Person::*").succeeds().stdout;
    assert_eq!(fields, "public class example.Person {\n    private field age: int\n}\n");
    sandbox.classweave("dump classes example.Nobody").exits_with(1).stderr_has("nothing matches `example.Nobody`");
}

#[test]
fn colour_is_only_added_to_the_text() {
    let sandbox = Sandbox::with_person();
    let plain = sandbox.classweave("dump classes").succeeds().stdout;
    let coloured = sandbox.classweave("dump classes").env("NO_COLOR", "").env("CLICOLOR_FORCE", "1").succeeds().stdout;
    assert!(coloured.contains("\u{1b}[36maload_0"));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn a_closed_pipe_ends_a_dump_quietly() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.classweave("dump").arg(corpus_jar("guava")).into_command();
    let mut dump = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(dump.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ended = dump.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &*ended.stderr), (Some(0), &b""[..]));
}

#[test]
fn a_damaged_class_is_named_and_the_others_are_listed() {
    let sandbox = Sandbox::with_person();
    sandbox.write("classes/Cut.class", &sandbox.read("classes/example/Main.class")[..100]);
    sandbox.classweave("dump classes").exits_with(1).stderr_has("Cut.class: ").stdout_has("class example.Person");
    sandbox.write("notes.txt", "hello");
    sandbox.classweave("dump notes.txt").exits_with(1).stderr_has("notes.txt: not a zip archive");
}

#[test]
fn an_archive_needs_no_extension() {
    let sandbox = Sandbox::with_person();
    write_jar(sandbox.path("app"), entries(sandbox.path("classes")));
    sandbox.classweave("dump app").succeeds().stdout_has("class example.Person");
    sandbox.classweave("diff app classes").succeeds();
}

#[test]
fn each_version_in_a_multi_release_jar_returns_to_its_place() {
    let sandbox = Sandbox::new();
    sandbox.write("two.cw", "class a.B {}\nfolder \"META-INF/versions/11\"\nclass a.B { version 55 }");
    sandbox.classweave("assemble two.cw -o first").succeeds();
    let written = entries(sandbox.path("first"));
    assert!(written.contains_key("a/B.class") && written.contains_key("META-INF/versions/11/a/B.class"));
    sandbox.write("again.cw", sandbox.classweave("dump first --exact").succeeds().stdout);
    sandbox.classweave("assemble again.cw -o second").succeeds();
    assert_eq!(entries(sandbox.path("second")), written);
}

#[test]
fn a_class_written_by_hand_runs() {
    let sandbox = Sandbox::new();
    sandbox.classweave("assemble -o out").arg(project_path("examples/fizz-buzz.cw")).succeeds();
    let printed = sandbox.java("-cp out FizzBuzz").succeeds().stdout.replace('\n', " ");
    assert_eq!(printed, "1 2 Fizz 4 Buzz Fizz 7 8 Fizz Buzz 11 Fizz 13 14 FizzBuzz ");
}

#[test]
fn what_the_jvm_would_refuse_is_shown_at_its_line_and_not_written() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.cw", "class Good {}\nclass Bad {\n static method m(): int {\n  fconst_0\n  ireturn\n }\n}");
    sandbox.classweave("assemble bad.cw -o out").exits_with(1).stderr_has("bad.cw:5:3").stderr_has("would refuse");
    assert!(!sandbox.path("out").exists());
    sandbox.classweave("assemble bad.cw -o out --no-verify").succeeds();
    sandbox.classweave("verify out").exits_with(1);
}

#[test]
fn stale_frames_are_found_and_can_be_recomputed() {
    let sandbox = Sandbox::new();
    let code = "iload_0\n ifeq end\n nop\n end:\n frame [float]\n return";
    sandbox.write("stale.cw", format!("class A {{ static method m(int) {{\n{code}\n}} }}"));
    sandbox.classweave("assemble stale.cw -o out").exits_with(1).stderr_has("--recompute-frames");
    sandbox.classweave("assemble stale.cw -o out --recompute-frames").succeeds();
    sandbox.classweave("dump out").succeeds().stdout_has("frame [int]");
}

#[test]
fn assembling_keeps_earlier_classes_and_replaces_only_its_own() {
    let sandbox = Sandbox::with_person();
    for name in ["A", "B", "A"] {
        sandbox.write("one.cw", format!("class {name} {{}}"));
        sandbox.classweave("assemble one.cw -o classes").succeeds();
    }
    assert_eq!(sandbox.text("classes/.classweave-files"), "A.class\nB.class\n");
    let before = entries(sandbox.path("classes"));
    sandbox.write("one.cw", "class example.Person {}");
    sandbox.classweave("assemble one.cw -o classes").exits_with(1).stderr_has("classweave did not write what is there");
    assert_eq!(entries(sandbox.path("classes")), before);
}

#[test]
fn diff_shows_an_edit_and_nothing_of_the_new_pool() {
    let sandbox = Sandbox::with_person();
    let listing = sandbox.classweave("dump classes").succeeds().stdout;
    sandbox.write("same.cw", &listing);
    sandbox.classweave("assemble same.cw -o same").succeeds();
    assert_ne!(sandbox.read("same/example/Main.class"), sandbox.read("classes/example/Main.class"));
    assert_eq!(sandbox.classweave("diff classes same").succeeds().stdout, "");

    let edited =
        listing.replace("\"Ann\"", "\"Bo\"").replace("private field age: int", "field age: int\nfield id: long");
    sandbox.write("edited.cw", edited + "interface example.Extra {}");
    sandbox.classweave("assemble edited.cw -o edited").succeeds();
    sandbox.java("-cp edited example.Main").succeeds().stdout_has("Bo is 30");
    write_jar(sandbox.path("old.jar"), entries(sandbox.path("classes")));
    let diff = sandbox.classweave("diff old.jar edited").exits_with(1).stdout.replace('\\', "/");
    let expected = [
        "--- (none)",
        "+++ edited/example/Extra.class",
        "@@ added example.Extra @@",
        "+interface example.Extra {",
        "+    version 52",
        "+}",
        "--- old.jar!example/Main.class",
        "+++ edited/example/Main.class",
        "@@ changed example.Main::main(String[]) @@",
        "-        ldc \"Ann\"",
        "+        ldc \"Bo\"",
        "--- old.jar!example/Person.class",
        "+++ edited/example/Person.class",
        "@@ changed example.Person::age @@",
        "-    private field age: int",
        "+    field age: int",
        "@@ added example.Person::id @@",
        "+    field id: long",
    ];
    assert_eq!(changed_lines(&diff), expected);
    sandbox.classweave("diff old.jar edited example.Person::get*").succeeds();
    sandbox.classweave("diff old.jar edited example.Nobody").exits_with(2);
    let one = sandbox.classweave("diff classes/example/Main.class edited").exits_with(1).stdout;
    assert!(one.contains("\"Bo\"") && !one.contains("Extra"), "{one}");
}

#[test]
fn explain_diff_shows_what_a_run_does_and_writes_nothing() {
    let sandbox = Sandbox::with_person();
    sandbox.rules("[[rule]]\nfield = 'example.Person::age'\naccess = 'public'\n[[rule]]\nmethod = 'example.None'\naccess = 'public'");
    let before = entries(sandbox.root());
    let explained = sandbox.classweave("explain classes --diff").exits_with(1).stderr_has("a run would fail");
    assert_eq!(entries(sandbox.root()), before);
    let hunk = ["@@ changed example.Person::age @@", "-    private field age: int", "+    public field age: int"];
    assert_eq!(changed_lines(&explained.stdout)[2..], hunk);
}
