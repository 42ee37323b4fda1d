//! The message for each way to get these actions wrong.

use std::fmt::Write;

use crate::support::*;

/// What the binary says about each rule file. Every line of `files` is one, with the rules parted by ` && `.
fn transcript(files: &str) -> String {
    let (sandbox, mut transcript) = (Sandbox::new(), String::new());
    let sources = Compiler::java(Jdk::V17).project_sources("integration/programs/sites/mistakes");
    sandbox.jar("app.jar", sources.compile(), None);
    for file in files.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let rules = Vec::from_iter(file.split(" && ").map(|rule| format!("[[rule]]\n{}\n", rule.replace("; ", "\n"))));
        let output =
            sandbox.rules(&rules.concat()).classweave("run app.jar -o out.jar --no-cache --strict -q").output();
        assert!(matches!(output.status, Some(1 | 2)) && !sandbox.path("out.jar").exists(), "{file}\n{output:?}");
        writeln!(transcript, "# {file}\n{}exit {}\n", output.stderr, output.status.unwrap()).unwrap();
    }
    transcript
}

#[test]
fn redirect() {
    insta::assert_snapshot!(transcript(
        "method = 'app.Main::run'; redirect = 'other.To'
        call = 'app.Main::log'; redirect = 'other.*'
        call = 'app.Main::log'; redirect = 'other.To::'
        call = 'app.Main::log'; redirect = 'other.To::either(arg0)'
        call = 'app.Main::lgo'; redirect = 'other.To'
        call = 'app.Main::log'; redirect = 'other.Too'
        call = 'app.Main::log'; redirect = 'other.To::eithre'
        call = 'app.Main::log'; redirect = 'other.To::either'
        call = 'app.Main::log'; redirect = 'other.To.Secret'
        call = 'java.lang.System::nanoTime'; redirect = 'other.To::narrow'
        call = 'java.lang.System::nanoTime'; redirect = 'other.To::hidden'
        call = 'java.lang.System::nanoTime'; redirect = 'other.To::instance'
        call = 'java.lang.System::currentTimeMillis'; redirect = 'other.To::nanoTime'
        call = 'java.lang.System::nanoTime'; redirect = 'other.To' && call = 'java.lang.System::nano*'; redirect = 'other.To'
        call = 'app.Main.Base::work'; in = 'app.Main.Child'; redirect = 'other.To'; optional = true
        write = 'app.Main.Inner::this$0'; redirect = 'other.To::store'
        new = 'app.Main.Base'; in = 'app.Main::run'; redirect = 'app.Helper'
        new = 'app.Main.Base'; in = 'app.Main::run'; redirect = 'app.Main.Vague'
        new = 'app.Main.Base'; in = 'app.Main::run'; redirect = 'app.Main.Picky'
        new = 'app.Main.Base'; in = 'app.Main.Child'; redirect = 'app.Main.Last'
        new = 'app.Main.Base'; in = 'app.Main.Child'; redirect = 'app.Main.Rival'
        new = 'app.Main.Base'; in = 'app.Main.Child'; redirect = 'other.To::make'; optional = true"
    ));
}

#[test]
fn remove_and_forbid() {
    insta::assert_snapshot!(transcript(
        "new = 'app.Helper'; remove = true
        method = 'app.Main::log'; remove = true; returns = 0
        call = 'app.Main::log'; remove = true
        call = 'app.Main::log'; remove = true; returns = 'text'
        call = 'app.Main::log'; remove = true; returns = 1 && call = 'app.Main::l*'; remove = true; returns = 2
        call = 'java.lang.System::currentTimeMillis'; remove = true; returns = 0
        method = 'app.Main::log'; remove = true
        field = 'app.Main::count'; remove = true
        class = 'app.Helper'; remove = true
        method = 'app.Main.Only::work'; remove = true
        method = 'app.Main.Job+::work'; except = 'app.Main.Only'; remove = true
        class = 'app.Helper'; forbid = true
        call = 'java.lang.System::nanoTme'; forbid = true
        call = 'java.lang.System::{gc,exti}'; forbid = true
        call = 'java.lang.System::exit(long)'; forbid = true
        call = 'System::nanoTime'; forbid = true
        call = 'java.lang.System::gc'; in = 'app.Main::lgo'; forbid = true
        call = 'java.lang.System::nanoTime'; new = 'app.Helper'; read = 'app.Main::count'; write = 'app.Main::count'; forbid = true"
    ));
}

#[test]
fn rename() {
    insta::assert_snapshot!(transcript(
        "class = 'app.Helper'; rename = 'app..New'
        class = 'app.Helper'; rename = 'java.util.Helper'
        class = 'app.H*'; rename = 'app.New'
        class = 'app.Helper+'; rename = 'moved.**'
        class = 'app.Helper'; strip-debug = true; rename-strings = true
        class = 'app.Helper'; rename = 'app.Bigger'
        class = 'app.Helper'; rename = 'app.New' && class = 'app.Bigger'; rename = 'app.New'
        class = 'app.Helper'; rename = 'app.New' && class = 'app.Helper'; rename = 'app.Newer'
        class = 'app.Helper'; rename = 'moved.Helper'
        class = 'app.Main.Lonely'; rename = 'app.Lonely'
        class = 'app.Main.Lonely'; rename = 'moved.*'"
    ));
}

#[test]
fn subclass_implements_and_strip_debug() {
    insta::assert_snapshot!(transcript(
        "class = 'app.*'; subclass = 'app.Sub'
        class = 'app.Helper'; subclass = 'app.Bigger'
        class = 'app.Helper'; subclass = 'moved.Sub'
        class = 'app.Main.Last'; subclass = 'app.Sub'
        class = 'app.Main.Job'; subclass = 'app.Sub'
        class = 'app.Main.Lonely'; subclass = 'app.Sub'
        class = 'app.Helper'; subclass = 'app.Sub' && class = 'app.Main'; subclass = 'app.Sub'
        class = 'app.Helper'; implements = []
        class = 'app.Helper'; implements = 'app.Missing'
        class = 'app.Helper'; implements = 'app.Main'
        class = 'app.Helper'; implements = 'other.To.Secret'
        class = 'app.Helper'; implements = 'app.Main.Closed'
        class = 'app.Helper'; implements = 'app.Main.Job'
        class = 'app.Main.Base'; implements = 'app.Main.Job'
        class = 'app.Main.Only'; implements = 'app.Main.Nap'
        field = 'app.Main::count'; strip-debug = true"
    ));
}

#[test]
fn a_string_that_an_unknown_attribute_may_use_stays_with_a_warning() {
    let source = "class Odd { static void log(String text) {} static void run() { log(\"held\"); log(\"gone\"); } }";
    let (sandbox, mut bytes) = (Sandbox::new(), entries(java(&[("Odd.java", source)])).remove("Odd.class").unwrap());
    sandbox.write("Odd.class", &bytes);
    let listing = Jdk::V17.tool("javap").arg("-v").arg(sandbox.path("Odd.class")).succeeds().stdout;
    let line = listing.lines().find(|line| line.contains("Utf8") && line.ends_with("held")).unwrap();
    let held: u16 = line.trim().trim_start_matches('#').split(' ').next().unwrap().parse().unwrap();
    // The file ends with the index in `SourceFile`, which becomes an attribute that nobody knows.
    let (name, end) = (memchr::memmem::find(&bytes, b"SourceFile").unwrap(), bytes.len());
    bytes[name] = b'Z';
    bytes[end - 2..].copy_from_slice(&held.to_be_bytes());
    sandbox.write("in/Odd.class", bytes);

    let output = sandbox.weave("in", "rule = [{ call = 'Odd::log', remove = true }]").succeeds();
    output.stderr_has("stay in the class file, because the unknown attribute \"ZourceFile\" may refer to them");
    let files = entries(sandbox.path("out"));
    assert_eq!([super::holding(&files, "held").len(), super::holding(&files, "gone").len()], [1, 0]);
}
