//! Real jars under `--frames all`: every class that linked before must link after.

use std::path::PathBuf;

use crate::support::*;

const TIME: &str = "[[rule]]\nmethod = '**'\ntime = true\n";
const OPTIONS: &str = "--frames all --no-cache --compression 0";

/// Weaves each group of jars by itself, with no class path, and links all the results together.
/// Returns how many classes were checked.
fn link_after_weaving<'j>(groups: impl IntoIterator<Item = &'j [PathBuf]>, rules: &str) -> usize {
    let sandbox = Sandbox::new();
    for jars in groups {
        let scratch = Sandbox::new();
        scratch.rules(rules).classweave("run -o out --report report.json").args(jars).words(OPTIONS).succeeds();
        let skipped = scratch.report()["skipped"].to_string();
        assert!(!skipped.contains("frames"), "{skipped}");
        jars.iter().for_each(|jar| _ = sandbox.copy(jar, sandbox.path("before").join(jar.file_name().unwrap())));
        sandbox.copy(scratch.path("out"), "after");
    }
    let count = link_check(sandbox.path("before"), sandbox.path("after"), &[]);
    println!("{count} classes link");
    count
}

/// Each needs classes of the next or of the last.
#[test]
fn a_few_jars_link_when_woven_alone() {
    let jars = ["asm-commons", "asm-tree", "asm", "httpclient", "jcl-over-slf4j", "httpcore"].map(corpus_jar);
    assert!(link_after_weaving(jars.chunks(1), TIME) > 700);
}

#[test]
#[ignore = "takes minutes"]
fn the_corpus_links_when_woven_whole() {
    for rules in ["", TIME] {
        assert!(link_after_weaving([&corpus_jars()[..]], rules) > 57_000);
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_corpus_links_when_each_jar_is_woven_alone() {
    for rules in ["", TIME] {
        assert!(link_after_weaving(corpus_jars().chunks(1), rules) > 57_000);
    }
}

#[test]
fn guava_without_its_frames_is_rejected_and_then_repaired() {
    let sandbox = Sandbox::new();
    let peer = Compiler::java(Jdk::V17).project_sources("benches/peers/jars").project_sources("benches/peers/asm");
    let peer = peer.libraries(asm()).compile();
    let probe = Compiler::java(Jdk::V17).project_sources("benches/peers/Probe.java").compile();
    write_jar(sandbox.path("probe.jar"), entries(probe));
    let libraries = [corpus_jar("failureaccess"), sandbox.path("probe.jar")];
    sandbox.copy(corpus_jar("guava"), "sound/guava.jar");
    let drop_frames = sandbox.java("-cp").arg(class_path(asm().into_iter().chain([peer])));
    drop_frames.words("AsmPeer sound dropped --frames drop --level 0").succeeds();

    let verify =
        |jars: &str| sandbox.classweave("verify --strict").arg(jars).arg("--classpath").arg(class_path(&libraries));
    let rejected = verify("dropped").exits_with(1);
    assert!(rejected.stdout.lines().filter(|line| line.contains("has no frame")).count() > 10_000);

    sandbox.weave("dropped", "").words(OPTIONS).arg("--classpath").arg(class_path(&libraries)).succeeds();
    println!("{}{}", rejected.stderr, verify("out").succeeds().stderr_has("no findings").stderr);
    assert!(link_check(sandbox.path("sound"), sandbox.path("out"), &libraries) > 1_900);
}
