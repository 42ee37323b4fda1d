//! A tiny program in two packages, for tests of archives and outputs.

use std::path::PathBuf;

use super::{Entries, Output, entries, java};

pub const LOG_ALL: &str = "[[rule]]\nmethod = '{app,lib}.**::*'\nlog = true\n";
pub const MAIN_MANIFEST: &str = "Manifest-Version: 1.0\r\nMain-Class: app.Main\r\n\r\n";

/// `app.Main`, which prints what `lib.Greeter` gives it, and the unused `lib.Spare`.
pub fn classes(greeting: &str) -> PathBuf {
    let main = "package app; public class Main {
        public static void main(String[] args) { System.out.println(lib.Greeter.greet()); } }";
    let greeter =
        format!("package lib; public class Greeter {{ public static String greet() {{ return {greeting:?}; }} }}");
    let spare = "package lib; public class Spare { void rest() {} }";
    java(&[("Main.java", main), ("Greeter.java", &greeter), ("Spare.java", spare)])
}

/// The class files whose paths begin with `prefix`, of the program that says "hello".
pub fn part(prefix: &str) -> Entries {
    entries(classes("hello")).into_iter().filter(|(name, _)| name.starts_with(prefix)).collect()
}

/// A manifest, and then `entries`.
pub fn with_manifest(manifest: &str, entries: Entries) -> Vec<(String, Vec<u8>)> {
    [("META-INF/MANIFEST.MF".to_owned(), manifest.into())].into_iter().chain(entries).collect()
}

/// Asserts that the program said `greeting`, and that each of the two probes of [`LOG_ALL`] fired once.
#[track_caller]
pub fn assert_probed(output: &Output, greeting: &str) {
    assert_eq!(output.stdout, format!("{greeting}\n"));
    assert_eq!(output.stderr, "[main] --> app.Main::main\n[main] --> lib.Greeter::greet\n");
}
