//! A scratch folder in which a test runs classweave and Java as a user would.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

use super::files::write_file;
use super::{Compiler, Jdk, Output, Process, entries, read_json, runtime_jar};

pub const NO_RULES: &str = "rule = []";

/// Deleted when dropped, unless the test is failing. Paths are relative to it, or absolute.
pub struct Sandbox(TempDir);

impl Sandbox {
    #[expect(clippy::new_without_default, reason = "it makes a folder")]
    pub fn new() -> Self {
        // On macOS the way to that folder has a link in it, and programs would print another path than the test's.
        let folder = if cfg!(unix) { env::temp_dir().canonicalize().unwrap() } else { env::temp_dir() };
        Self(TempDir::with_prefix_in("classweave-test-", folder).unwrap())
    }

    /// A sandbox with the classes of `examples/person` in `classes`.
    pub fn with_person() -> Self {
        let sandbox = Self::new();
        sandbox.copy(super::person_classes(), "classes");
        sandbox
    }

    /// A sandbox with the classes of these Java sources in `in`. Each begins with its package and a public type.
    #[track_caller]
    pub fn with_java(sources: &[&str]) -> Self {
        let mut compiler = Compiler::java(Jdk::V17).libraries([runtime_jar()]);
        for source in sources {
            let words = Vec::from_iter(source.split([' ', ';', '\n', '(', '<']).filter(|word| !word.is_empty()));
            let keyword =
                words.iter().position(|word| word.ends_with("interface") || ["class", "enum", "record"].contains(word));
            let file = format!("{}/{}.java", words[1].replace('.', "/"), words[keyword.unwrap() + 1]);
            compiler = compiler.source(&file, source);
        }
        let sandbox = Self::new();
        sandbox.copy(compiler.compile(), "in");
        sandbox
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root().join(relative)
    }

    /// Writes a file and the folders above it.
    pub fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        write_file(&path, contents.as_ref());
        path
    }

    #[track_caller]
    pub fn read(&self, relative: impl AsRef<Path>) -> Vec<u8> {
        let path = self.path(relative);
        fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    #[track_caller]
    pub fn text(&self, relative: impl AsRef<Path>) -> String {
        String::from_utf8(self.read(relative)).unwrap()
    }

    /// Copies a file or a whole folder to the name `to`.
    pub fn copy(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> PathBuf {
        let (from, to) = (self.path(from), self.path(to));
        if from.is_dir() {
            entries(from).iter().for_each(|(name, bytes)| write_file(&to.join(name), bytes));
        } else {
            write_file(&to, &self.read(from));
        }
        to
    }

    /// Packs a folder with the JDK's `jar` tool.
    pub fn jar(&self, name: &str, classes: impl AsRef<Path>, main_class: Option<&str>) -> PathBuf {
        let jar = self.path(name);
        fs::create_dir_all(jar.parent().unwrap()).unwrap();
        let create = Jdk::V17.tool("jar").words("--create --file").arg(&jar);
        let main_class = main_class.map(|class| format!("--main-class={class}"));
        create.args(main_class).arg("-C").arg(self.path(classes)).arg(".").succeeds();
        jar
    }

    /// Writes `classweave.toml`.
    pub fn rules(&self, text: &str) -> &Self {
        self.write("classweave.toml", text);
        self
    }

    /// The binary, run in this folder with JDK 17 as `JAVA_HOME` and each word as an argument.
    pub fn classweave(&self, words: &str) -> Process {
        let binary = Process::new(env!("CARGO_BIN_EXE_classweave")).current_dir(self.root());
        binary.env("JAVA_HOME", Jdk::V17.home()).env("NO_COLOR", "1").words(words)
    }

    /// `classweave run INPUT -o out --report report.json` under these rules, ready for more options.
    pub fn weave(&self, input: impl AsRef<Path>, rules: &str) -> Process {
        self.rules(rules).classweave("run").arg(input.as_ref()).words("-o out --report report.json")
    }

    /// The report of the last [`Sandbox::weave`].
    #[track_caller]
    pub fn report(&self) -> serde_json::Value {
        read_json(self.path("report.json"))
    }

    /// JDK 17's `java`, verifying every class, run in this folder with each word as an argument.
    pub fn java(&self, words: &str) -> Process {
        self.java_on(Jdk::V17, words)
    }

    pub fn java_on(&self, jdk: Jdk, words: &str) -> Process {
        jdk.java().current_dir(self.root()).words(words)
    }

    /// Weaves `input`, runs a main class of the result, and returns what that printed.
    #[track_caller]
    pub fn weave_and_run(&self, input: impl AsRef<Path>, rules: &str, main_class: &str) -> Output {
        self.weave(input, rules).succeeds();
        let has_jars = self.path("out").read_dir().unwrap().any(|file| {
            let path = file.unwrap().path();
            path.extension().is_some_and(|extension| extension == "jar")
        });
        self.java("-cp").arg(if has_jars { "out/*" } else { "out" }).arg(main_class).succeeds()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the test's files are kept in {}", self.root().display());
            self.0.disable_cleanup(true);
        }
    }
}
