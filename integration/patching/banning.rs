//! `forbid` with `uses`, reasons and source positions, and the packs that are built on it.

use std::path::PathBuf;

use super::libraries::kotlin_classes;
use super::{rules, sources};
use crate::support::{Compiler, Jdk, Sandbox, java, kotlin_library, project_path};

fn classes() -> PathBuf {
    sources(Compiler::java(Jdk::V17), "banning").compile()
}

/// The errors of the last run, without the rule that each begins with.
fn findings(sandbox: &Sandbox) -> Vec<String> {
    let errors = sandbox.report()["errors"].as_array().unwrap().clone();
    errors.iter().map(|error| error.as_str().unwrap().split_once("): ").unwrap().1.to_owned()).collect()
}

#[test]
fn uses_finds_every_mention() {
    let sandbox = Sandbox::new();
    sandbox.weave(classes(), &rules(&["uses = 'app.Uses.Old'; forbid = 'use New'"])).exits_with(1);
    insta::assert_snapshot!(findings(&sandbox).join("\n"));

    sandbox
        .weave(classes(), &rules(&["uses = 'app.Uses.Old+'; in = 'app.Uses::{heir,innocent}'; forbid = true"]))
        .exits_with(1);
    assert_eq!(findings(&sandbox), ["app.Uses::heir(): app/Uses.java:42: the use of app.Uses$Heir is forbidden"]);
    sandbox
        .classweave("explain")
        .arg(classes())
        .exits_with(1)
        .stdout_has("mention app.Uses$Heir in app.Uses::heir(), line 42");

    sandbox.weave(classes(), &rules(&["uses = 'java.util.Vector'; forbid = true"])).succeeds();
    let slip = sandbox.weave(classes(), &rules(&["uses = 'java.util.Vectr'; forbid = true"])).exits_with(1);
    slip.stderr_has("did you mean `java.util.Vector`?");
    let member = sandbox.weave(classes(), &rules(&["uses = 'java.util.Vector::add'; forbid = true"])).exits_with(2);
    member.stderr_has("a `uses` selector cannot name a member");
}

#[test]
fn annotations_select_what_is_banned_and_where_it_is_allowed() {
    let sandbox = Sandbox::with_java(&[
        "package app; public @interface Allowed { }",
        "package app; public class A { @Allowed java.util.Observable old(Thread t) { t.stop(); return null; }
            void careless(Thread t, java.util.Observer o) { t.stop(); t.start(); } }",
    ]);
    let rule =
        "call = '@java.lang.Deprecated java.**'; uses = '@Deprecated java.**'; except = '@app.Allowed'; forbid = true";
    sandbox.weave("in", &rules(&[rule])).exits_with(1);
    let found = findings(&sandbox).join("\n");
    assert_eq!(found.matches("app.A::careless(").count(), found.lines().count(), "{found}");
    assert!(
        found.lines().count() == 2 && found.contains("Thread::stop()") && found.contains("use of java.util.Observer")
    );
}

#[test]
fn a_position_is_in_the_file_that_has_the_code() {
    let (sandbox, rule) = (Sandbox::new(), "read = 'java.lang.System::err'; in = 'app.Main::inlines'; forbid = true");
    sandbox
        .weave(kotlin_classes(), &rules(&[rule]))
        .arg("--classpath")
        .arg(kotlin_library("kotlin-stdlib"))
        .exits_with(1);
    assert_eq!(
        findings(&sandbox),
        ["app.Main::inlines(): app/Main.kt:25: the read of java.lang.System::err is forbidden"]
    );

    let sandbox = Sandbox::with_java(&[
        "package lib; public class A { void f() { System.gc(); } }",
        "package fix; public class P {\n void f() { System.gc(); } }",
    ]);
    sandbox
        .weave(
            "in",
            &rules(&["class = 'lib.A'; mixin = 'fix.P'", "call = 'java.lang.System::gc'; in = 'lib.*'; forbid = true"]),
        )
        .exits_with(1);
    assert_eq!(findings(&sandbox), ["lib.A::f(): fix/P.java:2: the call of java.lang.System::gc() is forbidden"]);
}

const PACKS: [&str; 3] = ["forbid-platform-defaults", "forbid-system-out", "forbid-jdk-internals"];

#[test]
fn the_packs_find_careless_code_only() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes(), "in");
    sandbox.copy(java(&[("Deep.java", "class Deep { sun.misc.Unsafe unsafe; }")]), "in");
    sandbox.weave("in", &format!("import = {:?}", PACKS.map(|pack| format!("classweave:{pack}")))).exits_with(1);
    insta::assert_snapshot!(findings(&sandbox).join("\n"));
}

/// A pack's names are not checked when it is imported, so here it is read as a user's own file.
#[test]
fn every_name_in_the_pack_of_defaults_is_in_the_jdk() {
    let pack = std::fs::read_to_string(project_path("rules/forbid-platform-defaults.toml")).unwrap();
    let sandbox = Sandbox::with_java(&["package app; public class Empty { }"]);
    sandbox.weave("in", &pack.replace("optional = true", "")).arg("--strict").succeeds();
}
