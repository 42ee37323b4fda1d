//! Names the sources that a binary is built from, so that Gradle's caches can tell two builds of one version apart.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "rules"].into_iter().filter(|folder| Path::new(folder).exists()) {
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=CLASSWEAVE_SOURCES={:016x}", hasher.finish());
    Ok(())
}

/// Line ends and hidden files differ between platforms, so they are left out.
fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.split(|&byte| byte == b'\r').for_each(|part| hasher.write(part));
        return Ok(());
    }
    let mut names = path.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort();
    names.iter().try_for_each(|name| add(&path.join(name), hasher))
}
