//! The first run after the machine has lost what it had not flushed.

use super::{assert_same, modified, transformed};
use crate::support::greeter::*;
use crate::support::*;

/// The cache names the boot in which it was saved.
fn restart_machine(sandbox: &Sandbox) {
    let notes = Vec::from_iter(entries(sandbox.path(".classweave")).into_keys().filter(|name| name.ends_with("/boot")));
    assert_eq!(notes.len(), 1);
    sandbox.write(format!(".classweave/{}", notes[0]), "an earlier boot");
}

#[test]
fn after_a_restart_no_stamp_is_trusted_and_right_files_stay() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("in/lib.jar"), part("lib/"));
    sandbox.copy(classes("hello").join("app"), "in/app");
    let weaves = || sandbox.weave("in", LOG_ALL).succeeds();
    weaves();
    let written = modified(sandbox.path("out/lib.jar"));
    restart_machine(&sandbox);
    weaves().stderr_has("out is up to date");
    assert_eq!((transformed(&sandbox), modified(sandbox.path("out/lib.jar"))), (3, written));
    weaves();
    assert_eq!(transformed(&sandbox), 0);
}

/// A write to a mapped page that is dirty already moves no time stamp, just as a lost write does not.
#[cfg(target_os = "linux")]
#[test]
fn an_output_that_was_zeroed_under_its_old_stamp_is_mended() {
    let sandbox = Sandbox::with_java(&["package a; import java.nio.channels.FileChannel; public class Zero {
        public static void main(String[] args) throws Exception {
            var file = new java.io.RandomAccessFile(args[0], \"rw\");
            var page = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 64);
            page.put(0, page.get(0));
            new ProcessBuilder(java.util.List.of(args).subList(1, args.length)).inheritIO().start().waitFor();
            page.put(new byte[64]); } }"]);
    write_jar(sandbox.path("app.jar"), part(""));
    sandbox.rules(LOG_ALL).classweave("run app.jar -o out").succeeds();
    let right = entries(sandbox.path("out"));
    let zero = sandbox.java("-cp in a.Zero out/app.jar").env("JAVA_HOME", Jdk::V17.home());
    zero.arg(env!("CARGO_BIN_EXE_classweave")).words("run app.jar -o out").succeeds().stderr_has("up to date");
    restart_machine(&sandbox);
    sandbox.classweave("run app.jar -o out").succeeds().stderr_has("Wrote out");
    assert_same(&entries(sandbox.path("out")), &right);
}

#[test]
fn a_damaged_list_of_files_is_mended_without_the_cache() {
    let sandbox = Sandbox::new();
    sandbox.rules(LOG_ALL).write("out/notes.txt", "mine");
    sandbox.write("clean/notes.txt", "mine");
    let weave = |greeting, output| sandbox.classweave("run --no-cache -o").arg(output).arg(classes(greeting));
    weave("howdy", "clean").succeeds();
    let whole = sandbox.read("clean/.classweave-files");
    for damaged in [&[], &vec![0; whole.len()][..], &whole[..20]] {
        weave("hello", "out").succeeds();
        sandbox.write("out/.classweave-files", damaged);
        weave("howdy", "out").succeeds();
        assert_same(&entries(sandbox.path("out")), &entries(sandbox.path("clean")));
    }
}

#[test]
fn a_list_that_is_short_and_whole_still_protects_other_files() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("nothing")).unwrap();
    sandbox.weave("nothing", NO_RULES).succeeds();
    sandbox.write("out/lib/Spare.class", "mine");
    sandbox.weave(classes("hello"), LOG_ALL).exits_with(1).stderr_has("Spare.class: the output needs this path");
    sandbox.write("out/ours.txt", "");
    sandbox.write("out/.classweave-files", "ours.txt");
    sandbox.weave(classes("hello"), LOG_ALL).exits_with(1).stderr_has("Spare.class: the output needs this path");
}
