//! `constant`, however javac encodes the value.

use super::{rules, sources, text};
use crate::support::{Compiler, Jdk, Sandbox};

#[test]
fn every_encoding_is_replaced_and_only_once() {
    for jdk in [Jdk::V8, Jdk::V17] {
        let (classes, rules) = (sources(Compiler::java(jdk), "constants").compile(), text("constants/classweave.toml"));
        let (sandbox, again) = (Sandbox::new(), Sandbox::new());
        sandbox.weave(classes, &rules).succeeds();
        assert_eq!(sandbox.java_on(jdk, "-cp out app.Main").succeeds().stdout, text("constants/expected.txt"));
        again.weave(sandbox.path("out"), &rules).succeeds();
        assert_eq!(again.report()["classes"]["changed"], 0);
    }
}

#[test]
fn minus_one_is_not_in_a_decrement_or_a_complement_and_a_pattern_s_case_follows() {
    let source = r#"package app; public class Main {
        static long last(int[] all, int wanted, long mask) {
            for (int i = all.length - 1; i >= 0; i--) if (all[i] == wanted) return ~i + ~mask;
            return -1; }
        static String kind(String text, Integer number) {
            return switch (text) { case "old" -> "known "; case String other when other.isEmpty() -> ""; default -> "other "; }
                + switch (number) { case 300 -> "known"; case Integer other -> "other"; }; }
        public static void main(String[] x) {
            int[] all = {4, 5, 6};
            System.out.print(last(all, 5, 0) + " " + last(all, 9, 0) + " " + kind("new", 50)); } }"#;
    let (sandbox, classes) = (Sandbox::new(), Compiler::java(Jdk::V25).source("app/Main.java", source).compile());
    let changes = [("last", "-1, to = -7"), ("kind", "'old', to = 'new'"), ("kind", "300, to = 50")];
    let changes =
        changes.map(|(name, change)| format!("method = 'app.Main::{name}'; constant = {{ from = {change} }}"));
    sandbox.weave(classes, &rules(&changes.each_ref().map(String::as_str))).succeeds();
    assert_eq!(sandbox.java_on(Jdk::V25, "-cp out app.Main").succeeds().stdout, "-3 -7 known known");
}

#[test]
fn mistakes() {
    let classes = sources(Compiler::java(Jdk::V17), "constants").compile();
    for (status, rule, message) in [
        (2, "method = '**'; constant = { from = 1, to = 2 }", "0 and 1 cannot be replaced in a method"),
        (2, "method = '**'; constant = { from = 0, to = 2 }", "0 and 1 cannot be replaced in a method"),
        (2, "method = '**'; constant = { from = 5, to = '5' }", "must both be numbers, or both strings"),
        (
            2,
            "method = '**'; constant = { from = 5, to = 0.5 }",
            "a whole number can only be replaced by a whole number",
        ),
        (2, "method = '**'; constant = { from = 5, to = 5 }", "are the same"),
        (2, "method = '**'; constant = { from = true, to = 5 }", "expected a number or a string"),
        (1, "method = 'app.**'; constant = { from = 31, to = 5 }", "it matches nothing that contains 31"),
        (
            1,
            "method = 'app.Main::{numbers,texts}'; constant = { from = 30000, to = 5 }",
            "texts(String): the value 30000 does not occur in it",
        ),
        (
            1,
            "field = 'app.Main::HOST'; constant = { from = 'x', to = 'y' }",
            r#"HOST: the value "x" does not occur in it"#,
        ),
        (1, "method = 'app.Main::numbers'; constant = { from = 30000, to = 3000000000 }", "does not fit in one"),
        (1, "field = 'app.Main::LIMIT'; constant = { from = 30000, to = 5 }", "or set `keep-copies = true`"),
        (0, "field = 'app.Main::LIMIT'; constant = { from = 30000, to = 5 }; keep-copies = true", "changed 1 of"),
        (1, "field = 'app.Main::small'; constant = { from = 300, to = 40000 }", "the value is a short here"),
        (1, "method = 'app.Main::small'; constant = { from = 2, to = 3 }", "already has a case for the new value"),
        (
            1,
            "method = 'app.**'; constant = { from = 0.5, to = 2 }; [[rule]]; method = 'app.**'; constant = { from = 0.5, to = 3 }",
            "`constant` conflicts with `constant`",
        ),
    ] {
        Sandbox::new().weave(&classes, &rules(&[rule])).exits_with(status).stderr_has(message);
    }
}
