//! Names the sources that a binary is built from, so that caches can tell two builds of one version apart.
//!
//! The name is the same on every platform and with every compiler, so that machines can share a Gradle build cache.

use std::path::Path;
use std::{env, fs, io};

use sha1_smol::Sha1;

/// Everything that shapes an output: the code and what it embeds, and the dependencies with their features.
const SOURCES: [&str; 4] = ["Cargo.lock", "Cargo.toml", "rules", "src"];

fn main() -> io::Result<()> {
    for source in present_in(Path::new(".")) {
        println!("cargo::rerun-if-changed={source}");
    }
    println!("cargo::rustc-env=CLASSWEAVE_SOURCES={}", digest(Path::new("."))?);
    enlarge_stack_on_windows();
    Ok(())
}

/// The limits on nesting count on the 8 MiB that the main thread has on Linux and macOS. Windows gives it one or two.
fn enlarge_stack_on_windows() {
    const BYTES: u32 = 8 << 20;
    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("-windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{BYTES}");
    } else if target.contains("-windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{BYTES}");
    }
}

/// A vendored copy of the crate may lack the lock file.
fn present_in(root: &Path) -> impl Iterator<Item = &str> {
    SOURCES.into_iter().filter(|source| root.join(source).exists())
}

/// Sixteen hexadecimal digits for the paths and contents of the sources under `root`.
pub fn digest(root: &Path) -> io::Result<String> {
    let mut hasher = Sha1::new();
    for source in present_in(root) {
        add(root, source, &mut hasher)?;
    }
    Ok(hasher.digest().to_string()[..16].to_owned())
}

/// Line ends count, since embedded files keep theirs, and `.gitattributes` makes them the same in every checkout.
fn add(root: &Path, relative: &str, hasher: &mut Sha1) -> io::Result<()> {
    let path = root.join(relative);
    if path.is_file() {
        let content = fs::read(path)?;
        hasher.update(format!("{relative}\0{}\0", content.len()).as_bytes());
        hasher.update(&content);
        return Ok(());
    }
    let mut names = Vec::new();
    for entry in path.read_dir()? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    // Editors and file managers leave hidden files behind.
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names.iter().try_for_each(|name| add(root, &format!("{relative}/{name}"), hasher))
}
