//! Damaged archives and the limits: a message that names the file, and the earlier output whole.

use super::{jar_bytes, patched};
use crate::support::greeter::*;
use crate::support::*;

/// Asserts that `jar` fails the run with `message`, and leaves the output of a good run as it was.
#[track_caller]
fn assert_refused(jar: &[u8], message: &str) {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("in/app.jar"), part(""));
    sandbox.weave("in", LOG_ALL).succeeds();
    let before = entries(sandbox.path("out"));
    sandbox.write("in/app.jar", jar);
    sandbox.write("in/new.txt", "");
    sandbox.weave("in", LOG_ALL).exits_with(1).stderr_has("app.jar").stderr_has(message);
    assert_eq!(entries(sandbox.path("out")), before);
}

/// Sets a 32-bit field of every central record.
fn with_central_field(mut jar: Vec<u8>, offset: usize, value: u32) -> Vec<u8> {
    for at in (0..jar.len()).filter(|&at| jar[at..].starts_with(b"PK\x01\x02")).collect::<Vec<_>>() {
        jar[at + offset..][..4].copy_from_slice(&value.to_le_bytes());
    }
    jar
}

#[test]
fn a_damaged_jar_is_named() {
    let jar = jar_bytes(part(""));
    assert_refused(b"", "not a zip archive");
    assert_refused(&jar[..jar.len() / 2], "not a zip archive");
    assert_refused(&patched(jar.clone(), b"hello", b"jello"), "!lib/Greeter.class: the entry is damaged");
    assert_refused(&with_central_field(jar.clone(), 42, 0), "overlaps");
    assert_refused(&jar_bytes([("lib/inner.jar", &jar[..jar.len() / 2])]), "!lib/inner.jar: not a zip archive");

    let outer = jar_bytes([("first.txt", &b"text"[..]), ("lib/inner.jar", &jar)]);
    let directory = (0..outer.len()).rfind(|&at| outer[at..].starts_with(b"PK\x01\x02")).unwrap();
    assert_refused(&outer[..directory], "cut short");
}

#[test]
fn input_past_a_limit_is_refused() {
    let (method, size) = (10, 24);
    let claiming = |bytes| with_central_field(with_central_field(jar_bytes(part("")), method, 8), size, bytes);
    assert_refused(&claiming(65 << 20), "over the limit of 64 MiB");
    assert_refused(&claiming(1 << 30), "unpacks to more than the limit");
    let nest = |levels| (0..levels).fold(jar_bytes(part("")), |inner, _| jar_bytes([("inner.jar", inner)]));
    assert_refused(&nest(9), "nested more than 8 levels deep");

    let sandbox = Sandbox::new();
    sandbox.weave(sandbox.write("deep.jar", nest(8)), LOG_ALL).succeeds();
    assert_eq!(sandbox.report()["classes"]["changed"], 3);
}

#[test]
fn what_is_no_class_or_no_archive_is_copied_with_a_warning() {
    let sandbox = Sandbox::new();
    let fakes = [("notes.class", "plain text"), ("lib/notes.jar", "more text")];
    write_jar(
        sandbox.path("app.jar"),
        part("").into_iter().chain(fakes.map(|(name, text)| (name.into(), text.into()))),
    );
    let output = sandbox.weave("app.jar", LOG_ALL.replace("{app,lib}.", "").as_str()).succeeds();
    output
        .stderr_has("warning: app.jar!notes.class: not a class file")
        .stderr_has("warning: app.jar!lib/notes.jar: this is not a zip");
    let woven = entries(sandbox.path("out/app.jar"));
    assert!(fakes.iter().all(|(name, text)| woven[*name] == text.as_bytes()));
}

#[test]
fn a_resource_that_is_only_named_zip_is_copied() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "in");
    sandbox.write("in/sample.zip", "a placeholder");
    sandbox.weave("in", LOG_ALL).succeeds();
    assert_eq!(sandbox.text("out/sample.zip"), "a placeholder");
    sandbox.classweave("dump in").succeeds();
}

#[test]
fn a_damaged_class_fails_the_run_only_if_a_rule_that_must_apply_might_match_it() {
    let sandbox = Sandbox::new();
    let mut classes = part("");
    classes.get_mut("lib/Spare.class").unwrap().truncate(40);
    write_jar(sandbox.path("app.jar"), classes);
    sandbox
        .weave("app.jar", "[[rule]]\nclass = 'lib.*'\naccess = 'public'")
        .exits_with(1)
        .stderr_has("app.jar!lib/Spare.class");
    assert!(!sandbox.path("out").exists());
    sandbox.weave("app.jar", "[[rule]]\nclass = 'app.*'\naccess = 'public'").succeeds();
    sandbox.weave("app.jar", LOG_ALL).succeeds().stderr_has("warning: app.jar!lib/Spare.class");
}

#[test]
fn no_change_to_one_byte_of_a_jar_makes_a_run_crash() {
    let sandbox = Sandbox::new();
    let jar = sandbox.read(sandbox.jar("good.jar", classes("hello"), Some("app.Main")));
    let is_header = |at: usize| (at.saturating_sub(45)..=at).any(|start| jar[start..].starts_with(b"PK"));
    for at in (0..jar.len()).filter(|&at| is_header(at)).step_by(7) {
        let mut damaged = jar.clone();
        damaged[at] = !damaged[at];
        let output = sandbox.weave(sandbox.write("app.jar", damaged), LOG_ALL).output();
        assert!(
            output.status == Some(0) || output.status == Some(1) && output.stderr.contains("app.jar"),
            "{at}: {output:?}"
        );
    }
}
