//! Named modules, which see the runtime only if their descriptors say so.

use std::path::PathBuf;

use crate::support::greeter::*;
use crate::support::*;

/// A folder that holds the exploded modules `app` and `lib`.
fn modules() -> PathBuf {
    Compiler::java(Jdk::V17)
        .source("app/module-info.java", "module app { requires lib; }")
        .source(
            "app/app/Main.java",
            "package app; public class Main {
            public static void main(String[] args) { System.out.println(lib.Greeter.greet()); } }",
        )
        .source(
            "app/app/hooks/Say.java",
            "package app.hooks; public class Say { public static void hi() { System.out.println(\"hi\"); } }",
        )
        .source("lib/module-info.java", "module lib { exports lib; }")
        .source(
            "lib/lib/Greeter.java",
            "package lib; public class Greeter { public static String greet() { return \"hello\"; } }",
        )
        .options("--module-source-path .")
        .compile()
}

fn modular_jars() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.jar("mods/app.jar", modules().join("app"), Some("app.Main"));
    sandbox.jar("mods/lib.jar", modules().join("lib"), None);
    sandbox
}

#[test]
fn two_modular_jars_start_from_the_module_path() {
    let sandbox = modular_jars();
    sandbox.weave("mods", LOG_ALL).succeeds();
    assert_probed(&sandbox.java("-p out -m app").succeeds(), "hello");
    assert_probed(&sandbox.java("-cp out/* app.Main").succeeds(), "hello");

    sandbox.classweave("run mods -o supplied --runtime none").succeeds();
    let path = class_path(["supplied", "out/classweave-runtime.jar"]);
    assert_probed(&sandbox.java("-p").arg(path).words("-m app").succeeds(), "hello");
}

#[test]
fn one_modular_jar_gains_the_embedded_package() {
    let sandbox = modular_jars();
    sandbox.weave("mods/app.jar", LOG_ALL).succeeds();
    let path = class_path(["out/app.jar", "mods/lib.jar"]);
    sandbox.java("-p").arg(path).words("-m app").succeeds().stdout_has("hello").stderr_has("--> app.Main::main");
}

#[test]
fn exploded_modules_share_the_runtime() {
    let sandbox = Sandbox::new();
    sandbox.weave(modules(), LOG_ALL).succeeds();
    assert_probed(&sandbox.java("-p out -m app/app.Main").succeeds(), "hello");

    sandbox.weave(modules().join("lib"), LOG_ALL).succeeds();
    let path = class_path([sandbox.path("out"), modules().join("app")]);
    sandbox.java("-p").arg(path).words("-m app/app.Main").succeeds().stderr_has("--> lib.Greeter::greet");
}

#[test]
fn automatic_modules_find_the_runtime() {
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("mods/app.jar"), part("app/"));
    write_jar(sandbox.path("mods/lib.jar"), part("lib/"));
    sandbox.weave("mods", LOG_ALL).succeeds();
    assert_probed(&sandbox.java("-p out -m app/app.Main").succeeds(), "hello");
}

#[test]
fn merged_modules_are_no_module() {
    let sandbox = modular_jars();
    sandbox.rules(LOG_ALL).classweave("run mods -o all.jar").succeeds();
    assert!(!entries(sandbox.path("all.jar")).contains_key("module-info.class"));
    assert_probed(&sandbox.java("-jar all.jar").succeeds(), "hello");
}

#[test]
fn a_hook_in_a_module_that_is_not_read_works_with_the_options_that_the_manual_gives() {
    let sandbox = modular_jars();
    sandbox.weave("mods", "[[rule]]\nmethod = 'lib.Greeter::greet'\nbefore = 'app.hooks.Say::hi'").succeeds();
    sandbox.java("-cp out/* app.Main").succeeds().stdout_has("hi");
    sandbox.java("-p out -m app").exits_with(1).stderr_has("IllegalAccessError");
    sandbox.java("--add-reads lib=app --add-exports app/app.hooks=lib -p out -m app").succeeds().stdout_has("hi");
}
