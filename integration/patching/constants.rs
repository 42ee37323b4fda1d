//! `constant`, however javac encodes the value.

use super::{rules, sources, text};
use crate::support::{Compiler, Jdk, Sandbox};

#[test]
fn every_encoding_is_replaced_and_only_once() {
    for jdk in [Jdk::V8, Jdk::V17] {
        let (classes, rules) = (sources(Compiler::java(jdk), "constants").compile(), text("constants/classweave.toml"));
        let (sandbox, again) = (Sandbox::new(), Sandbox::new());
        sandbox.weave(classes, &rules).succeeds().stderr_has("app.Main::LIMIT: compilers copy such a value");
        assert_eq!(sandbox.java_on(jdk, "-cp out app.Main").succeeds().stdout, text("constants/expected.txt"));
        again.weave(sandbox.path("out"), &rules).succeeds();
        assert_eq!(again.report()["classes"]["changed"], 0);
    }
}

#[test]
fn mistakes() {
    let classes = sources(Compiler::java(Jdk::V17), "constants").compile();
    for (status, rule, message) in [
        (2, "method = '**'; constant = { from = 1, to = 2 }", "0 and 1 cannot be told from `false` and `true`"),
        (2, "method = '**'; constant = { from = 0, to = 2 }", "0 and 1 cannot be told from `false` and `true`"),
        (2, "method = '**'; constant = { from = 5, to = '5' }", "must both be numbers, or both strings"),
        (2, "method = '**'; constant = { from = 5, to = 0.5 }", "a whole number can only become a whole number"),
        (2, "method = '**'; constant = { from = 5, to = 5 }", "are the same"),
        (2, "method = '**'; constant = { from = true, to = 5 }", "expected a number or a string"),
        (1, "method = 'app.**'; constant = { from = 31, to = 5 }", "it matches nothing that holds 31"),
        (
            1,
            "method = 'app.Main::{numbers,texts}'; constant = { from = 30000, to = 5 }",
            "texts(String): it does not hold 30000",
        ),
        (1, "field = 'app.Main::HOST'; constant = { from = 'x', to = 'y' }", r#"HOST: it does not hold "x""#),
        (1, "method = 'app.Main::numbers'; constant = { from = 30000, to = 3000000000 }", "does not fit in one"),
        (1, "field = 'app.Main::small'; constant = { from = 300, to = 40000 }", "the value is a short here"),
        (1, "method = 'app.Main::small'; constant = { from = 2, to = 3 }", "has a case for the new value already"),
        (
            1,
            "method = 'app.**'; constant = { from = 0.5, to = 2 }; [[rule]]; method = 'app.**'; constant = { from = 0.5, to = 3 }",
            "`constant` conflicts with `constant`",
        ),
    ] {
        Sandbox::new().weave(&classes, &rules(&[rule])).exits_with(status).stderr_has(message);
    }
}
