//! The files that hold classes: an archive, put through whole runs, and a JDK's image.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use super::world;
use crate::classfile::mutf8;
use crate::jvm::ClassPath;
use crate::pipeline::{self, Options};
use crate::store::{Archive, FileKind, Jdk};
use crate::weave::Weaver;

const RULES: [&str; 2] = [
    "rule = [{ method = '**', log = true, optional = true }]",
    "rule = [{ class = 'lib.**', rename = 'moved.lib', optional = true }]",
];

static WEAVERS: LazyLock<[Weaver; 2]> = LazyLock::new(|| RULES.map(world::weaver));

/// The first run rewrites the archive, and the second merges it with a folder.
pub fn fuzz_archive(file: &Path) {
    if Archive::open(file).is_err() {
        return;
    }
    super::copy_input(file, "app.jar");
    fs::create_dir_all("more").and_then(|()| fs::write("more/LICENSE", "more")).unwrap();
    for (weaver, inputs) in WEAVERS.iter().zip([&["app.jar"][..], &["app.jar", "more"]]) {
        let options = Options {
            inputs: inputs.iter().map(Into::into).collect(),
            output: Some("woven.jar".into()),
            // Opening a JDK for each run would take most of the time.
            class_path: ClassPath {
                boot_classpath: env::var_os("FUZZ_CLASSES").into_iter().collect(),
                ..ClassPath::default()
            },
            threads: Some(NonZeroUsize::MIN),
            ..Options::default()
        };
        if pipeline::run(&options, weaver, &|_| {}).is_ok_and(|report| report.succeeded) && read_all(file).is_ok() {
            read_all(Path::new("woven.jar")).expect("a sound archive gives a sound archive");
        }
    }
}

fn read_all(archive: &Path) -> crate::Result<()> {
    let archive = Archive::open(archive)?;
    archive.entries().filter(|entry| entry.kind() != FileKind::Directory).try_for_each(|entry| entry.read().map(drop))
}

pub fn fuzz_image(file: &Path) {
    fs::create_dir_all("jdk/lib").unwrap();
    super::copy_input(file, "jdk/lib/modules");
    let Ok(jdk) = Jdk::open(Some(Path::new("jdk"))) else { return };
    drop(jdk.find("no/such/Class"));
    for name in jdk.class_names().unwrap_or_default() {
        drop(jdk.find(&mutf8::text(&name)));
    }
}
