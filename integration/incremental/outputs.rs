//! What a run may replace or delete, and what it may not.

use std::fs;

use super::assert_same;
use crate::support::greeter::*;
use crate::support::*;

#[test]
fn only_files_that_classweave_wrote_are_deleted() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "in");
    fs::create_dir_all(sandbox.path("in/logs/empty")).unwrap();
    sandbox.write("out/lib/Stray.class", "mine");
    sandbox.write("out/notes.txt", "mine");
    sandbox
        .weave("in", LOG_ALL)
        .succeeds()
        .stderr_has("Stray.class: this file is in the output directory, but classweave did not write it");
    assert!(sandbox.path("out/logs/empty").is_dir());

    fs::remove_dir_all(sandbox.path("in")).unwrap();
    fs::remove_dir_all(sandbox.path(".classweave")).unwrap();
    sandbox.write("in/app", "a file where a directory was");
    sandbox.write("outside.txt", "mine");
    sandbox.write(
        "out/.classweave-files",
        sandbox.text("out/.classweave-files").replace('\n', "\r\n") + "../outside.txt\n",
    );
    sandbox.weave("in", NO_RULES).succeeds();
    let left: Vec<_> = entries(sandbox.path("out")).into_keys().collect();
    assert_eq!(left, [".classweave-files", "app", "lib/Stray.class", "notes.txt"]);
    assert!(
        !sandbox.path("out/logs").exists() && !sandbox.path("out/dev").exists() && sandbox.path("outside.txt").exists()
    );
}

#[test]
fn a_file_that_classweave_did_not_write_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("out/lib/Spare.class", "mine");
    let before = entries(sandbox.path("out"));
    sandbox.weave(classes("hello"), LOG_ALL).exits_with(1).stderr_has("Spare.class: the output needs this path");
    assert_same(&entries(sandbox.path("out")), &before);
}

#[test]
fn a_lost_list_of_files_is_restored_from_the_cache() {
    let sandbox = Sandbox::new();
    sandbox.weave(classes("hello"), LOG_ALL).succeeds();
    let before = entries(sandbox.path("out"));
    fs::remove_file(sandbox.path("out/.classweave-files")).unwrap();
    sandbox.weave(classes("hello"), LOG_ALL).succeeds();
    assert_same(&entries(sandbox.path("out")), &before);

    sandbox.classweave("run out -o out.jar").succeeds();
    assert!(!entries(sandbox.path("out.jar")).contains_key(".classweave-files"));
}

#[test]
fn an_output_that_would_overwrite_an_input_is_refused() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("lib/app.jar"), part(""));
    sandbox.copy(classes("hello"), "tree");
    sandbox.rules(LOG_ALL).classweave("run lib -o first/lib").succeeds();
    sandbox.classweave("run first -o second").succeeds();
    let before = entries(sandbox.root());
    for line in [
        "lib/app.jar -o lib/app.jar",
        "lib/app.jar -o nowhere/../lib/app.jar",
        "lib/app.jar -o lib",
        "lib -o lib/app.jar",
        "tree -o tree/.",
        "tree -o tree/lib",
        "second/lib/app.jar -o second",
        "lib/app.jar -o out --report lib/app.jar",
        "lib/app.jar -o out --report classweave.toml",
    ] {
        let output = sandbox.classweave("run --no-cache").words(line).output();
        assert!(output.status != Some(0) && output.stderr.contains("input"), "{line}: {output:?}");
        assert_same(&entries(sandbox.root()), &before);
    }
}

#[test]
fn an_output_within_the_input_is_no_part_of_it() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), ".");
    sandbox.weave(".", LOG_ALL).succeeds();
    let first = entries(sandbox.path("out"));
    sandbox.weave(".", LOG_ALL).succeeds().stderr_has("out is up to date");
    assert_same(&entries(sandbox.path("out")), &first);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "in");
    sandbox.write("in/data.txt", "input");
    sandbox.weave("in", NO_RULES).succeeds();
    fs::write(sandbox.path("out/data.txt"), "scribbled").unwrap();
    assert_eq!(sandbox.text("in/data.txt"), "input");

    fs::rename(sandbox.path("out/lib"), sandbox.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", sandbox.path("out/lib")).unwrap();
    sandbox.weave("in", LOG_ALL).exits_with(1).stderr_has("lib: this is a symbolic link");
    assert_same(&entries(sandbox.path("elsewhere")), &entries(sandbox.path("in/lib")));
}

#[cfg(unix)]
#[test]
fn links_in_an_input_are_followed_and_a_loop_is_named() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello").join("app"), "in/app");
    symlink(classes("hello").join("lib"), sandbox.path("in/lib")).unwrap();
    symlink("nowhere", sandbox.path("in/broken")).unwrap();
    sandbox.weave("in", LOG_ALL).succeeds().stderr_has("in/broken: it is left out");
    assert_probed(&sandbox.java("-cp out app.Main").succeeds(), "hello");
    symlink("..", sandbox.path("in/app/up")).unwrap();
    sandbox
        .weave("in", LOG_ALL)
        .exits_with(1)
        .stderr_has("in/app/up: this symbolic link points to a directory that contains it");
}
