//! The cookbook's recipes do what its page says, with the rules and the code that it shows.

use crate::support::{Process, Sandbox, entries, project_path};

fn check(recipe: &str) {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    let files = entries(project_path(&format!("examples/cookbook/{recipe}")));
    let (sandbox, run) = (Sandbox::new(), Process::new(project_path("examples/cookbook/run")).arg(recipe));
    let output = run.env("CLASSWEAVE", env!("CARGO_BIN_EXE_classweave")).env("BUILD", sandbox.root()).succeeds();

    let page = text(&std::fs::read(project_path("docs/guides/cookbook.md")).unwrap());
    let section = page.split("\n## ").find(|section| section.contains(&format!("cookbook/{recipe})"))).unwrap();
    let block =
        |language: &str| section.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(block("toml"), text(&files["classweave.toml"]));
    assert_eq!(block("text"), output.stdout);
    let unindented = |code: &str| Vec::from_iter(code.lines().map(str::trim)).join("\n");
    assert!(files.values().any(|source| unindented(&text(source)).contains(&unindented(block("java")))));
}

macro_rules! recipes {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            check(&stringify!($name).replace('_', "-"));
        })*
    };
}

recipes!(transaction, role_check, click_analytics, cache, crash_guard, privacy_redirect, private_member, subclass);
