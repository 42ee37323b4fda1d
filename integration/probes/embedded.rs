//! The runtime's committed class files: where they come from and what they may use.

use classweave::runtime::CLASSES;

use super::runtime_classes;
use crate::support::*;

#[test]
fn the_embedded_classes_are_those_that_the_source_compiles_to() {
    let sandbox = Sandbox::new();
    Process::new("bash").arg(project_path("src/runtime/build.sh")).arg(Jdk::V25.home()).arg(sandbox.root()).succeeds();
    let mut compiled = entries(sandbox.root());
    compiled.remove("list.rs");
    let embedded: Entries =
        CLASSES.iter().map(|(path, bytes)| (path.rsplit('/').next().unwrap().to_owned(), bytes.to_vec())).collect();
    let stale: Vec<_> =
        compiled.keys().chain(embedded.keys()).filter(|name| compiled.get(*name) != embedded.get(*name)).collect();
    assert!(stale.is_empty(), "run src/runtime/build.sh: {stale:?}");
}

#[test]
fn no_class_has_a_static_initialiser_but_the_one_whose_failure_is_caught() {
    for (path, bytes) in CLASSES.iter().filter(|(path, _)| !path.ends_with("Muted$Table.class")) {
        assert!(!bytes.windows(8).any(|text| text == b"<clinit>"), "{path}");
    }
}

#[test]
fn only_java_base_is_linked_and_kotlin_only_by_the_continuation_links() {
    let listing = Jdk::V17.tool("jdeps").arg("-verbose:class").arg(runtime_classes()).succeeds().stdout;
    let uses: Vec<_> = listing.lines().filter(|line| line.starts_with(' ') && line.contains("->")).collect();
    assert!(uses.len() > 100, "{listing}");
    for line in uses {
        let is_link = line.trim().starts_with("dev.classweave.runtime.Continuations") && line.contains("-> kotlin.");
        assert!(line.ends_with(" java.base") || is_link, "{line}");
    }
}

#[test]
fn nothing_beyond_android_api_21_is_used() {
    let sniffer = maven_jars(&["org.codehaus.mojo:animal-sniffer:1.24"]);
    let checker =
        Compiler::java(Jdk::V17).project_sources("integration/tools/ApiCheck.java").libraries(&sniffer).compile();
    let signature = maven_jar("net.sf.androidscents.signature:android-api-level-21:5.0.1_r2@signature");
    let check = |classes| {
        let path = class_path(sniffer.iter().chain([&checker]));
        Jdk::V17.java().arg("-cp").arg(path).arg("ApiCheck").arg(&signature).arg(classes)
    };
    // These are loaded only by code that has futures, or under a class loader that can be collected.
    let is_later =
        |path: &str| ["Future.class", "Futures.class", "WeakHook.class"].iter().any(|end| path.ends_with(end));
    let sandbox = Sandbox::new();
    write_jar(sandbox.path("runtime.jar"), CLASSES.iter().copied().filter(|(path, _)| !is_later(path)));
    check(sandbox.path("runtime.jar")).succeeds();

    let newer = java(&[("Newer.java", "class Newer { long hash = Long.hashCode(1); }")]);
    check(newer).exits_with(1).stderr_has("Long.hashCode(long)");
}
