//! The code of JDK 25's own tools, as jars.

use std::path::PathBuf;

use crate::support::{Jdk, Sandbox, cached, entries, write_jar};

/// A folder with a jar for each `jdk.*` module, without its descriptor. Only the JVM may define the `java.*` ones.
pub fn modules() -> PathBuf {
    let home = Jdk::V25.home();
    cached([b"modules of ".to_vec(), std::fs::read(home.join("release")).unwrap()].concat(), |folder| {
        let sandbox = Sandbox::new();
        let extract = Jdk::V25.tool("jimage").words(r"extract --include regex:/jdk\..* --dir").arg(sandbox.root());
        extract.arg(home.join("lib/modules")).succeeds();
        for module in sandbox.root().read_dir().unwrap().map(Result::unwrap) {
            let mut files = entries(module.path());
            files.remove("module-info.class");
            write_jar(folder.join(format!("{}.jar", module.file_name().display())), files);
        }
    })
}
