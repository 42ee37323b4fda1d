//! The version that keys the caches, which `build.rs` works out.

use std::fs;

use crate::support::*;

#[path = "../build.rs"]
#[expect(dead_code, reason = "only Cargo calls its `main`")]
mod build_script;

/// What `sha1sum` gives for each path, length and content of [`sources`] in turn, with a zero after the first two.
const DIGEST: &str = "e1e8522a76ffa63a";

fn sources() -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, content) in [
        ("Cargo.lock", "lock"),
        ("Cargo.toml", "toml"),
        ("rules/a.toml", "rule"),
        ("src/a/A.class", "\r\n"),
        ("src/lib.rs", "code"),
        ("src/main.rs", ""),
    ] {
        sandbox.write(path, content);
    }
    sandbox
}

fn digest(sandbox: &Sandbox) -> String {
    build_script::digest(sandbox.root()).unwrap()
}

#[test]
fn the_same_sources_have_the_same_digest_everywhere() {
    let sandbox = sources();
    assert_eq!(digest(&sandbox), DIGEST);
    sandbox.write("src/.DS_Store", "hidden");
    sandbox.write("README.md", "no part of the binary");
    assert_eq!(digest(&sandbox), DIGEST);
}

#[test]
fn whatever_shapes_an_output_changes_the_digest() {
    let edits: [&[(&str, &str)]; 6] = [
        &[("Cargo.lock", "another dependency")],
        &[("Cargo.toml", "another feature")],
        &[("rules/a.toml", "another rule")],
        &[("src/a/A.class", "\n")],
        &[("src/empty.rs", "")],
        &[("src/lib.rs", "co"), ("src/main.rs", "de")],
    ];
    for edit in edits {
        let sandbox = sources();
        for (path, content) in edit {
            sandbox.write(path, content);
        }
        assert_ne!(digest(&sandbox), DIGEST, "{edit:?}");
    }
    let sandbox = sources();
    fs::rename(sandbox.path("src/a/A.class"), sandbox.path("src/a/B.class")).unwrap();
    assert_ne!(digest(&sandbox), DIGEST);
}

#[test]
fn the_binary_gives_the_digest_of_its_sources() {
    let digest = build_script::digest(&project_path("")).unwrap();
    let expected = format!("classweave {}+{digest}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(Sandbox::new().classweave("--version").succeeds().stdout, expected);
}
