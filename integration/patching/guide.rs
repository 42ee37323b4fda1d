//! The guide's example does what its page says, with the rules and the code that it shows.

use crate::support::{Process, Sandbox, project_path};

#[test]
fn the_example_runs() {
    let text = |path| std::fs::read_to_string(project_path(path)).unwrap().replace("\r\n", "\n");
    let (sandbox, run) = (Sandbox::new(), Process::new(project_path("examples/patching/run")));
    let output = run.env("CLASSWEAVE", env!("CARGO_BIN_EXE_classweave")).env("BUILD", sandbox.root()).succeeds();

    let page = text("docs/guides/patching.md");
    let block = |language: &str| page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(block("toml"), text("examples/patching/classweave.toml"));
    assert_eq!(block("text"), output.stdout);
    assert!(text("examples/patching/patch/fix/ClientPatch.java").ends_with(block("java")));
}
