//! Whole programs, woven together with the libraries that they run on.

use super::PROGRAMS;
use super::subject::{Results, Subject, listed_results};
use crate::support::*;

#[test]
#[ignore = "takes a minute"]
fn kotlinx_coroutines_gives_the_same_outcomes() {
    let libraries = ["kotlin-stdlib", "kotlinx-coroutines-core-jvm"].map(kotlin_library);
    let classes = Compiler::kotlin().project_sources(&format!("{PROGRAMS}/coroutines")).libraries(&libraries[1..]);
    let folder = Sandbox::new();
    write_jar(folder.path("scenarios.jar"), entries(classes.compile()));
    let subject = Subject {
        name: "kotlinx.coroutines",
        jdk: Jdk::V17,
        jars: libraries.into_iter().chain([folder.path("scenarios.jar")]).collect(),
        libraries: Vec::new(),
        loses_frames: true,
        launch: &|_, java, path| java.arg("-cp").arg(path).arg("scenarios.Scenarios"),
        results: listed_results,
    };
    let plain = subject.prove();
    assert_eq!((plain.len(), &*plain["async tree"]), (36, "144"));
    assert!(!plain.values().any(|outcome| outcome.starts_with("failed")), "{plain:#?}");
}

#[test]
#[ignore = "takes minutes"]
fn spring_boot_gives_the_same_answers() {
    let libraries = maven_jars(&["org.springframework.boot:spring-boot-starter-web:3.5.16"]);
    let subject = Subject {
        name: "Spring Boot",
        jdk: Jdk::V17,
        jars: vec![boot_jar(&format!("{PROGRAMS}/web"), &libraries)],
        libraries: Vec::new(),
        loses_frames: false,
        // As `-jar` would, but with room for the hooks on the class path.
        launch: &|_, java, path| java.arg("-cp").arg(path).arg("org.springframework.boot.loader.launch.JarLauncher"),
        results: listed_results,
    };
    let plain = subject.prove();
    assert_eq!(plain.len(), 20);
    assert_eq!(plain["8 GET /items/tea"], r#"200 [application/json] {"name":"tea","cents":350,"tags":["hot"]}"#);
    assert!(plain["12 GET /quote/3"].ends_with("quote 1: 400 each"), "{plain:#?}");
}

fn compiled_classes(sandbox: &Sandbox) -> Results {
    let classes = entries(sandbox.path("classes")).into_iter();
    classes.map(|(name, bytes)| (name, blake3::hash(&bytes).to_string())).collect()
}

#[test]
#[ignore = "takes minutes"]
fn javac_writes_the_same_bytes() {
    let mut sources = entries(maven_jar("org.apache.commons:commons-lang3:3.17.0:sources"));
    sources.retain(|name, _| name.ends_with(".java"));
    let subject = Subject {
        name: "javac",
        jdk: Jdk::V25,
        jars: vec![super::jdk::modules().join("jdk.compiler.jar")],
        libraries: Vec::new(),
        loses_frames: true,
        launch: &|sandbox, java, path| {
            let files = sources.iter().map(|(name, text)| sandbox.write(format!("sources/{name}"), text));
            let java = java.arg("--patch-module").arg(format!("jdk.compiler={}", path.display()));
            java.words("-m jdk.compiler/com.sun.tools.javac.Main -g -encoding UTF-8 -d classes").args(files)
        },
        results: compiled_classes,
    };
    assert!(subject.prove().len() > 350);
}
