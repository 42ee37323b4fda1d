//! No false alarms: what compilers write has no findings.

use crate::support::*;

#[test]
fn the_cases_and_a_few_libraries() {
    let cases = [Case::Java, Case::Java25, Case::Kotlin, Case::Awkward].map(Case::classes);
    let jars = ["kotlinx-coroutines-core-jvm", "groovy-json", "qdox"].map(corpus_jar);
    let sandbox = Sandbox::new();
    let verify = sandbox.classweave("verify").args(cases).args(jars).arg("--jdk").arg(Jdk::V25.home());
    verify.arg("--classpath").arg(corpus().join("*")).succeeds().stderr_has(" classes: no findings");
}

#[test]
#[ignore = "takes minutes"]
fn the_corpus() {
    Sandbox::new().classweave("verify").args(corpus_jars()).succeeds().stderr_has("57941 classes: no findings");
}

#[test]
#[ignore = "takes minutes"]
fn the_classes_of_jdk_25() {
    let (sandbox, home) = (Sandbox::new(), Jdk::V25.home());
    Jdk::V25
        .tool("jimage")
        .words("extract --dir")
        .arg(sandbox.path("modules"))
        .arg(home.join("lib/modules"))
        .succeeds();
    let verified = sandbox.classweave("verify modules --strict --jdk").arg(home).succeeds().stderr;
    println!("{verified}");
    assert!(verified.split(' ').nth(1).unwrap().parse::<u32>().unwrap() > 20_000);
}
