//! Real libraries, patched with every action: they run, D8 takes them, and a rerun equals a clean run.

use std::path::{Path, PathBuf};

use super::{sources, text};
use crate::support::{Compiler, Jdk, Sandbox, class_path, entries, kotlin_library, maven_jar, write_jar};

struct Library {
    program: &'static str,
    jar: PathBuf,
    /// The program, its patches and its hooks.
    classes: PathBuf,
    others: Vec<PathBuf>,
    /// A class file of a patch, with a text in it and what an edit makes of that.
    edit: (&'static str, &'static str, &'static str),
}

impl Library {
    fn check(&self) {
        let (sandbox, name) = (Sandbox::new(), self.jar.file_name().unwrap());
        sandbox.copy(&self.jar, Path::new("in").join(name));
        // The patches are only on the class path, and do not ship.
        for (path, bytes) in entries(&self.classes) {
            let is_patch = path.starts_with("fix/") && path.contains("Patch");
            sandbox.write(Path::new(if is_patch { "patches" } else { "in" }).join(path), bytes);
        }
        sandbox.rules(&text(&format!("{}/classweave.toml", self.program)));
        let libraries = class_path(self.others.iter().chain([&sandbox.path("patches")]));
        let weave = |options: &str| {
            sandbox
                .classweave("run in --overlay overlay --verify --classpath")
                .arg(&libraries)
                .words(options)
                .succeeds()
        };
        let (out, jar) = (sandbox.path("out"), sandbox.path("out").join(name));
        let run = || {
            sandbox.java("-ea -cp").arg(class_path(self.others.iter().chain([&out, &jar]))).arg("app.Main").succeeds()
        };

        // The overlay puts one class back as it is, and adds a file beside it.
        let (path, class) = entries(&self.jar).into_iter().rfind(|(path, _)| path.ends_with(".class")).unwrap();
        sandbox.write(format!("overlay/{path}"), class);
        sandbox.write(format!("overlay/{path}.txt"), "note");
        weave("-o out").stderr_has("the overlay replaced 1 and added 1");
        assert_eq!(entries(&jar)[&format!("{path}.txt")], b"note");
        assert_eq!(run().stdout, text(&format!("{}/expected.txt", self.program)));
        self.dex(&sandbox, &jar);

        let (file, old, new) = self.edit;
        let mut patch = sandbox.read(format!("patches/{file}"));
        let at = patch.windows(old.len()).position(|text| text == old.as_bytes()).unwrap();
        patch[at..at + old.len()].copy_from_slice(new.as_bytes());
        sandbox.write(format!("patches/{file}"), patch);
        weave("-o out --report report.json");
        weave("-o clean --no-cache");
        assert!(entries(&out) == entries(sandbox.path("clean")));
        assert!(entries(&jar).values().any(|class| class.windows(new.len()).any(|text| text == new.as_bytes())));
        let classes = &sandbox.report()["classes"];
        assert!(classes["transformed"].as_u64().unwrap() * 10 < classes["seen"].as_u64().unwrap(), "{classes}");
    }

    /// Dexes the classes that changed for API 21, so that their lambdas and nests are taken apart too.
    fn dex(&self, sandbox: &Sandbox, patched: &Path) {
        let (before, mut changed) = (entries(&self.jar), entries(patched));
        changed.retain(|name, bytes| name.ends_with(".class") && before.get(name) != Some(bytes));
        assert!(changed.len() >= 5, "{:?}", changed.keys());
        write_jar(sandbox.path("changed.jar"), &changed);
        let d8 =
            sandbox.java("-cp").arg(maven_jar("com.android.tools.build:builder:9.1.0")).arg("com.android.tools.r8.D8");
        let (out, jar) = (sandbox.path("out"), patched.to_owned());
        let libraries =
            self.others.iter().chain([&out, &jar]).flat_map(|path| ["--classpath".as_ref(), path.as_os_str()]);
        let d8 = d8.words("--min-api 21 --output dex.zip --lib").arg(Jdk::V17.home()).args(libraries);
        let output = d8.arg("changed.jar").succeeds();
        assert_eq!(output.stdout + &output.stderr, "");
        assert!(entries(sandbox.path("dex.zip")).contains_key("classes.dex"));
    }
}

#[test]
fn a_library_that_javac_compiled() {
    let jar = maven_jar("org.apache.commons:commons-lang3:3.17.0");
    let classes = sources(Compiler::java(Jdk::V17), "javac").options("--release 8").libraries([&jar]).compile();
    Library { program: "javac", jar, classes, others: Vec::new(), edit: ("fix/IntPatch.class", "unlucky", "jinxed!") }
        .check();
}

pub fn kotlin_classes() -> PathBuf {
    sources(Compiler::kotlin(), "kotlinc").libraries([kotlin_library("kotlinx-coroutines-core-jvm")]).compile()
}

#[test]
fn a_library_that_kotlinc_compiled() {
    let (jar, others) = (kotlin_library("kotlinx-coroutines-core-jvm"), vec![kotlin_library("kotlin-stdlib")]);
    let edit = ("fix/DelayPatchKt.class", "skipped ", "hurried ");
    Library { program: "kotlinc", jar, classes: kotlin_classes(), others, edit }.check();
}
