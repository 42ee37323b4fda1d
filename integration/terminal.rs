//! No command prints a character from a class or rule file that could steer a terminal.

use crate::support::*;

/// As both a listing and TOML write them: an escape, a one-byte escape sequence, and three changes of direction.
const AWKWARD: &str = r"\u001b\u009b\u202e\u2066\u200f";

#[test]
fn control_characters_and_direction_overrides_are_escaped() {
    let sandbox = Sandbox::new();
    let class = format!(
        "class \"a/M{AWKWARD}\" {{\n static method \"m{AWKWARD}\" \"()V\" {{\n ldc \"{AWKWARD}\"\n pop\n return\n }}\n}}"
    );
    sandbox.write("class.cw", class);
    sandbox.rules(&format!("[[rule]]\nname = \"r{AWKWARD}\"\nmethod = 'a.**'\ntime = true\nlog = true"));
    sandbox.write("slip.toml", format!("[[rule]]\nname = \"r{AWKWARD}\"\nclass = 'a.Absent'\nremove = true"));
    sandbox.write("wrong.toml", "[[rule]]\nmethod = 'a.M\u{202e}\u{9b}::('\nlog = true");
    let method = format!(r#"{{"method": "a.M::m{AWKWARD}()", "calls": 1, "total_ns": 9, "self_ns": 9, "max_ns": 9}}"#);
    sandbox.write("profile.json", format!(r#"{{"version": 1, "methods": [{method}], "stacks": [[null, 0, 9, 9]]}}"#));
    for line in [
        "assemble class.cw -o in -v",
        "run in -o out -v --report /dev/stdout",
        "check in -r slip.toml",
        "check in -r wrong.toml",
        "describe -r wrong.toml",
        "explain in",
        "explain in --json",
        "explain in --why a.**::*",
        "explain in --why a.**::* --json",
        "explain in --diff",
        "dump in",
        "dump in --exact",
        "diff in out",
        "report profile.json --folded /dev/stdout --html /dev/stdout",
    ] {
        // As on a terminal, nothing is stripped on the way out.
        let output = sandbox.classweave(line).env("NO_COLOR", "").env("CLICOLOR_FORCE", "1").output();
        let printed = output.stdout + &output.stderr;
        let is_colour = |rest: &str| rest.strip_prefix('[').is_some_and(|it| it.starts_with(|c: char| c.is_numeric()));
        assert!(printed.split('\u{1b}').skip(1).all(is_colour), "{line}: {printed:?}");
        assert!(!printed.contains(['\u{9b}', '\u{202e}', '\u{2066}', '\u{200f}']), "{line}: {printed:?}");
        assert!(printed.contains("202e") || printed.contains("9b"), "{line}: {printed:?}");
    }
    let json = sandbox.classweave("explain in --json").succeeds().stdout;
    let listing: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(listing["rules"][0]["name"], "r\u{1b}\u{9b}\u{202e}\u{2066}\u{200f}");
    sandbox.write("again.cw", sandbox.classweave("dump in --exact").succeeds().stdout);
    sandbox.classweave("assemble again.cw -o again").succeeds();
    assert!(entries(sandbox.path("again")) == entries(sandbox.path("in")));
}
