//! The message for each way to get a hook wrong.

use std::path::Path;

use super::{compile, kotlin_program};
use crate::support::{Case, Compiler, Jdk, Sandbox, class_path, kotlin_library};

/// Each rule, with `;` for its line ends, then what a run that ends with `status` prints for it.
fn messages(status: i32, input: &Path, rules: &[&str]) -> String {
    let libraries = class_path([compile(Compiler::java(Jdk::V17), "mistakes"), kotlin_library("kotlin-stdlib")]);
    let message = |rule: &&str| {
        let (sandbox, text) = (Sandbox::new(), format!("[[rule]]\n{}\n", rule.replace("; ", "\n")));
        let stderr = sandbox.weave(input, &text).arg("--classpath").arg(&libraries).exits_with(status).stderr;
        assert!(!sandbox.path("out").exists());
        format!("> {rule}\n{}", stderr.replace("out was not changed\n", ""))
    };
    Vec::from_iter(rules.iter().map(message)).join("\n")
}

/// For rules on `Shop::count`.
fn of_actions(status: i32, actions: &[&str]) -> String {
    let rules = Vec::from_iter(actions.iter().map(|action| format!("method = 'app.Shop::count'; {action}")));
    of_rules(status, &Vec::from_iter(rules.iter().map(String::as_str)))
}

fn of_rules(status: i32, rules: &[&str]) -> String {
    messages(status, &compile(Compiler::java(Jdk::V17), "mistakes"), rules)
}

#[test]
fn in_how_a_hook_is_written() {
    insta::assert_snapshot!(of_actions(
        2,
        &[
            "before = 'hook.H.begin()'",
            "before = 'hook.*::begin'",
            "before = 'hook.H::beg*'",
            "before = 'hook.H::any(this'",
            "before = 'hook.H::any(this) now'",
            "before = 'hook.H::any(\"text)'",
            "before = 'hook.H::any(\"\\d\")'",
            "before = 'hook.H::any(reslut)'",
            "before = 'hook.H::any(java.lang.Object)'",
            "before = 'hook.H::any(result)'",
            "after = 'hook.H::any(thrown)'",
            "after = 'hook.H::any(token)'",
            "skip-if = 'hook.H::any(call)'",
            "before = true",
            "guard = { catch = [] }",
            "guard = { cath = 'Error' }",
            "guard = true; returns = [1]",
            "guard = true; returns = { zero = false }",
            "map-result = 'hook.H::any(thrown)'",
        ]
    ));
}

#[test]
fn in_finding_a_hook() {
    insta::assert_snapshot!(of_actions(
        1,
        &[
            "before = 'hook.Missing::begin'",
            "before = 'hook.H::begn'",
            "before = 'hook.H::instance'",
            "before = 'hook.H::number'",
            "before = 'hook.H::local'",
            "before = 'hook.H::own'",
            "before = 'hook.H.Hidden::begin'",
            "guard = { catch = 'IOException' }; returns = 0",
            "guard = { catch = 'String' }; returns = 0",
        ]
    ));
}

#[test]
fn in_a_hook_s_types() {
    insta::assert_snapshot!(of_actions(
        1,
        &[
            "before = 'hook.H::number(arg0)'",
            "before = 'hook.H::number(3000000000)'",
            "before = 'hook.H::pair(arg0, site)'",
            "before = 'hook.H::any(arg1)'",
            "before = 'hook.H::any(caller)'",
            "before = 'hook.H::begin'; after = 'hook.H::any(token)'",
            "thrown = 'hook.H::io(thrown)'",
            "skip-if = 'hook.H::begin'; returns = 0",
            "skip-if = 'hook.H::shut'",
            "skip-if = 'hook.H::shut'; returns = 'null'",
            "guard = true; returns = 0.5",
            "around = 'hook.H::text'",
            "around = 'hook.H::begin()'",
        ]
    ));
}

#[test]
fn in_what_a_hook_is_put_on() {
    insta::assert_snapshot!(of_rules(
        1,
        &[
            "method = 'app.Shop::open'; before = 'hook.H::any(this)'",
            "call = 'java.lang.String::length'; before = 'hook.H::any(arg0)'",
            "method = 'app.Shop'; around = 'hook.H::pass'",
            "method = 'app.Shop::cuont'; before = 'hook.H::begin'",
            "method = 'app.Shop::count'; before = 'hook.H::any(annotation.value)'",
            "method = '@app.Shop.Timed app.**'; before = 'hook.H::any(annotation.valeu)'",
            "method = '@app.Shop.Timed app.**'; before = 'hook.H::any(annotation.nested)'",
            "method = '@app.Shop.* app.Shop'; before = 'hook.H::any(annotation.value)'",
            "method = '@Role app.**::enter'; before = 'hook.H::any(annotation.value)'",
            "method = '@Role'; before = 'hook.H::begin'",
            "method = 'app.Shop.Vault::{enter,seal}'; before = 'hook.H::begin'",
            "method = ['app.Shop::count', 'app.Shop::opne']; before = 'hook.H::begin'; [run]; strict = true",
            "method = ['app.Shop::count', 'hook.H::shut']; before = 'hook.H::begin'; [run]; strict = true",
            "method = 'app.Shop::count'; before = 'hook.H::begin'; [[rule]]; method = 'hook.H::begin'; access = 'private'",
            "call = 'app.Shop::count'; before = 'hook.H::begin'; [[rule]]; call = 'app.Shop::count'; \
         redirect = 'java.util.Objects::compare'",
        ]
    ));
}

#[test]
fn in_old_and_full_classes() {
    insta::assert_snapshot!(messages(
        1,
        &Case::Awkward.classes(),
        &[
            "method = 'awkward.Jsr46::*'; before = 'hook.H.Face::begin'",
            "method = 'awkward.FullPool::last'; around = 'hook.H::pass'",
        ]
    ));
}

#[test]
fn in_kotlin() {
    insta::assert_snapshot!(messages(
        1,
        &kotlin_program(),
        &[
            "method = 'app.Main::plain'; before = 'app.H::instance'",
            "method = 'app.Main::machine'; around = 'app.H::timed'",
            "method = 'app.Main::gated'; guard = true; returns = 'text'",
            "method = 'app.Main::inlined'; before = 'hook.H::begin'",
        ]
    ));
}
