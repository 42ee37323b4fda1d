//! The rule files and commands that the README and `docs/` show, apart from the guides' walk-throughs.

use super::page::Page;
use crate::support::*;

/// The text of each fenced block in one of these languages, README first.
fn blocks(languages: &[&str]) -> Vec<String> {
    Page::manual().iter().flat_map(|page| page.blocks(languages)).collect()
}

/// A sandbox with the README's rule file, and an `app.jar` that has the classes which the pages name.
fn reader_s_folder() -> Sandbox {
    let shop = r#"package com.example; public class Shop {
        int checkout(String user, int items) { return 2 * items; }
        public static void main(String[] args) { new Shop().checkout("ann", 3); } }"#;
    let repo = "package app; public class Repo { void save() {} }";
    let users = "package app.db; public class Users { int size() { return 0; } }";
    let sandbox = Sandbox::new();
    let classes = java(&[("Shop.java", shop), ("Repo.java", repo), ("Users.java", users)]);
    sandbox.jar("app.jar", classes, Some("com.example.Shop"));
    sandbox.rules(&blocks(&["toml"])[0]);
    sandbox
}

#[test]
fn every_rule_file_loads() {
    let sandbox = Sandbox::new();
    sandbox.write("team.toml", "");
    sandbox.write("mod.accesswidener", "accessWidener v2 named\n");
    sandbox.write("META-INF/accesstransformer.cfg", "");
    let mut rule_files = blocks(&["toml"]);
    rule_files.retain(|text| !text.starts_with("[dependencies]"));
    assert!(rule_files.len() > 20);
    for text in rule_files {
        sandbox.rules(&text).classweave("describe").succeeds();
    }
}

#[test]
fn the_first_example_prints_what_the_readme_shows() {
    let sandbox = reader_s_folder();
    let transcript = blocks(&["console"]).remove(0);
    let [weave, run, printed] = transcript.lines().collect::<Vec<_>>()[..] else { panic!("{transcript}") };
    sandbox.classweave(weave.strip_prefix("$ classweave ").unwrap()).succeeds();
    let output = sandbox.java(run.strip_prefix("$ java ").unwrap()).succeeds();
    assert_eq!(output.stderr.lines().next(), Some(printed));
    output.stderr_has("com.example.Shop::checkout(String, int)");
}

#[test]
fn every_command_runs() {
    let sandbox = reader_s_folder();
    sandbox.classweave("run app.jar -o traced.jar").succeeds();
    sandbox.java("-Dclassweave.profile=profile.json -jar traced.jar").succeeds();
    sandbox.write("empty.toml", "");
    for name in ["broken.jar", "till.jar", "lib/library.jar"] {
        sandbox.copy("app.jar", name);
    }
    sandbox.copy("profile.json", "before.json");
    let mut scripts = blocks(&["sh"]).concat();
    // The guides' transcripts are run in their own examples.
    for page in Page::manual().iter().filter(|page| !page.path.starts_with("docs/guides/")) {
        scripts += &page.blocks(&["console"]).concat();
    }
    let lines = scripts.lines().map(|line| line.trim_start_matches("$ "));
    let commands = Vec::from_iter(lines.filter_map(|line| line.strip_prefix("classweave ")));
    assert!(commands.len() > 10);
    for command in commands {
        // `watch` never ends, so only its options are read.
        let script = format!("\"$0\" {command} {}", if command.starts_with("watch") { "--help" } else { "" });
        let bash = Process::new("bash").args(["-c", &script]).arg(env!("CARGO_BIN_EXE_classweave"));
        bash.current_dir(sandbox.root()).env("JAVA_HOME", Jdk::V17.home()).succeeds();
    }
}
