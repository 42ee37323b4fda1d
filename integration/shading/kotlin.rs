//! The hashes in the names of functions that take value classes, judged by kotlinc.

use std::path::PathBuf;

use super::{METHODS, shade};
use crate::support::*;

fn kotlinc(folder: &str) -> Compiler {
    Compiler::kotlin()
        .options("-Xcontext-parameters")
        .project_sources(&format!("integration/programs/compilers/{folder}"))
}

fn libraries() -> [PathBuf; 2] {
    ["kotlin-stdlib", "kotlin-reflect"].map(kotlin_library)
}

#[test]
fn new_code_calls_and_overrides_functions_that_take_renamed_value_classes() {
    let sandbox = Sandbox::new();
    // Kotlin's own value classes are not on the class path.
    sandbox.weave(kotlinc("kotlin/lib").compile(), &shade(METHODS)).arg("--strict").succeeds();
    let user = kotlinc("kotlin/user").libraries([sandbox.path("out")]).compile();
    let java = sandbox.java("-cp").arg(class_path([user, sandbox.path("out")].into_iter().chain(libraries())));
    assert_eq!(
        java.arg("MainKt").succeeds().stdout,
        "[104, 8, 4, 3]\nAnn 1s Success(1)\n7\n6\n[1, 2, 3]\n[4, 3, 5]\n[101, 6]\n"
    );
}

#[test]
fn a_hash_follows_into_classes_that_do_not_name_the_value_class_unless_other_code_shares_it() {
    let sources = [
        ("Id.kt", "package lib; @JvmInline value class Id(val number: Int)"),
        ("Store.kt", "package app; open class Store { fun first() = lib.Id(1); open fun has(id: lib.Id) = false }"),
        ("Full.kt", "package app; class Full : Store() { override fun has(id: lib.Id) = true }"),
        ("Main.kt", "package app; fun main() { val store: Store = Full(); print(store.has(store.first())) }"),
    ];
    let classes = sources.iter().fold(Compiler::kotlin(), |all, (name, text)| all.source(name, text)).compile();
    let sandbox = Sandbox::new();
    let run = || {
        let path = class_path(["out".into(), "outside".into(), kotlin_library("kotlin-stdlib")]);
        assert_eq!(sandbox.java("-cp").arg(path).arg("app.MainKt").succeeds().stdout, "true");
    };
    sandbox.weave(sandbox.copy(classes, "in"), &shade(METHODS)).arg("--strict").succeeds();
    assert_ne!(sandbox.read("out/app/MainKt.class"), sandbox.read("in/app/MainKt.class"));
    run();

    for class in ["app/Store.class", "lib/Id.class"] {
        sandbox.write(format!("outside/{class}"), sandbox.read(format!("in/{class}")));
    }
    std::fs::remove_file(sandbox.path("in/app/Store.class")).unwrap();
    sandbox
        .weave("in", &shade(METHODS))
        .words("--classpath outside")
        .succeeds()
        .stderr_has("its name keeps the hash of a value class's old name");
    run();
    // The superclass is now not on the class path either.
    sandbox.weave("in", &shade(METHODS)).succeeds().stderr_has("its name keeps the hash");
    run();
}

#[test]
fn code_that_is_not_woven_finds_the_functions_unless_a_rule_asks_to_rename_them() {
    let sources = [
        ("Id.kt", "package lib; @JvmInline value class Id(val number: Int)"),
        ("Store.kt", "package api; open class Store { open fun has(id: lib.Id) = false; fun ask() = has(lib.Id(1)) }"),
        ("Plug.kt", "package plug; class Plug : api.Store() { override fun has(id: lib.Id) = true }"),
        ("Main.kt", "package plug; fun main() = print(Plug().ask())"),
    ];
    let classes = sources.iter().fold(Compiler::kotlin(), |all, (name, text)| all.source(name, text)).compile();
    let sandbox = Sandbox::new();
    for folder in ["in/lib", "in/api", "plugin/plug"] {
        sandbox.copy(classes.join(folder.split_once('/').unwrap().1), folder);
    }
    sandbox.weave("in", &shade("")).succeeds().stderr_has("add `rename-methods = true`");
    let path = class_path(["out".into(), "plugin".into(), kotlin_library("kotlin-stdlib")]);
    assert_eq!(sandbox.java("-cp").arg(path).arg("plug.MainKt").succeeds().stdout, "true");
    sandbox.weave("in", &shade("rename-methods = false")).arg("--strict").succeeds();
}
