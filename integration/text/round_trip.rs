//! Real classes to text and back.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::support::*;

fn class_entries(input: impl AsRef<Path>) -> Entries {
    entries(input).into_iter().filter(|(name, _)| name.ends_with(".class")).collect()
}

/// The folder of classes that `input` becomes by way of its listing.
fn through_text(sandbox: &Sandbox, input: &Path, dump_options: &str, libraries: &[PathBuf]) -> PathBuf {
    let mut dump = sandbox.classweave("dump").arg(input).words(dump_options).into_command();
    assert!(dump.stdout(File::create(sandbox.path("listing.cw")).unwrap()).status().unwrap().success());
    let assemble = sandbox.classweave("assemble listing.cw -o assembled");
    assemble.args(libraries.iter().flat_map(|library| [Path::new("--classpath"), library])).succeeds();
    sandbox.path("assembled")
}

/// Returns the number of classes.
fn assert_exact(input: &Path) -> usize {
    let sandbox = Sandbox::new();
    let (before, after) = (class_entries(input), class_entries(through_text(&sandbox, input, "--exact", &[])));
    let differing = Vec::from_iter(before.keys().filter(|name| before.get(*name) != after.get(*name)));
    assert!(differing.is_empty() && before.len() == after.len(), "{differing:?} of {}", input.display());
    before.len()
}

/// Returns the number of classes that link.
fn assert_readable_form_links(jars: &[PathBuf]) -> usize {
    let sandbox = Sandbox::new();
    for jar in jars {
        let (name, scratch) = (Path::new(jar.file_name().unwrap()), Sandbox::new());
        let assembled = through_text(&scratch, jar, "", &[]);
        scratch.classweave("diff").arg(jar).arg(&assembled).succeeds();
        sandbox.copy(jar, Path::new("before").join(name));
        write_jar(sandbox.path("after").join(name), class_entries(assembled));
    }
    link_check(sandbox.path("before"), sandbox.path("after"), &[])
}

fn corpus_jars_with_classes() -> Vec<PathBuf> {
    corpus_jars().into_iter().filter(|jar| !class_entries(jar).is_empty()).collect()
}

#[test]
fn exact_listings_of_the_cases_and_of_libraries_give_the_same_bytes() {
    let cases = [Case::Java, Case::Java25, Case::Kotlin, Case::Awkward].map(Case::classes);
    let inputs = cases.into_iter().chain(["slf4j-api", "commons-io"].map(corpus_jar));
    assert!(inputs.map(|input| assert_exact(&input)).sum::<usize>() > 300);
}

#[test]
fn readable_listings_of_the_cases_run_as_before() {
    for case in [Case::Java, Case::Java25, Case::Kotlin, Case::Awkward] {
        let sandbox = Sandbox::new();
        case.check(through_text(&sandbox, &case.classes(), "", &case.libraries()));
    }
}

#[test]
fn readable_listings_of_libraries_link() {
    assert!(assert_readable_form_links(&["slf4j-api", "commons-io"].map(corpus_jar)) > 200);
}

#[test]
fn a_listing_without_its_frames_and_sizes_runs_as_before() {
    let sandbox = Sandbox::new();
    let listing = sandbox.classweave("dump").arg(Case::Java.classes()).succeeds().stdout;
    let is_computed = |line: &str| line.trim_start().starts_with("frame ") || line.trim_start().starts_with("max ");
    assert!(listing.lines().filter(|line| is_computed(line)).count() > 100);
    sandbox.write("bare.cw", Vec::from_iter(listing.lines().filter(|line| !is_computed(line))).join("\n"));
    sandbox.classweave("assemble bare.cw -o out").succeeds();
    Case::Java.check(sandbox.path("out"));
}

#[test]
#[ignore = "the whole corpus takes minutes"]
fn exact_listings_of_the_corpus_give_the_same_bytes() {
    let count: usize = corpus_jars_with_classes().iter().map(|jar| assert_exact(jar)).sum();
    println!("{count} classes");
    assert!(count > 57_000);
}

#[test]
#[ignore = "the whole module takes a while"]
fn exact_listings_of_java_base_give_the_same_bytes() {
    let sandbox = Sandbox::new();
    let extract = Jdk::V25.tool("jimage").words("extract --include regex:/java.base/.* --dir").arg(sandbox.root());
    extract.arg(Jdk::V25.home().join("lib/modules")).succeeds();
    let count = assert_exact(&sandbox.path("java.base"));
    println!("{count} classes");
    assert!(count > 7_000);
}

#[test]
#[ignore = "the whole corpus takes minutes"]
fn readable_listings_of_the_corpus_link() {
    let count = assert_readable_form_links(&corpus_jars_with_classes());
    println!("{count} classes link");
    assert!(count > 50_000);
}
