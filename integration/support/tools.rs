//! Finding JDKs, Kotlin and real jars, through `scripts/tool`.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Mutex;

use super::{Process, quick};

/// A path in this repository.
pub fn project_path(relative: &str) -> PathBuf {
    on_this_system(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// A path from the build lacks its drive if the tests were built on Linux for Windows.
fn on_this_system(path: &str) -> PathBuf {
    std::path::absolute(path).unwrap()
}

/// The paths that `scripts/tool` prints for a request.
fn locate(request: &str) -> Vec<PathBuf> {
    static KNOWN: Mutex<BTreeMap<String, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());
    match (request, quick::only_jdk()) {
        ("jdk-17", Some(home)) => return vec![home],
        ("cache", Some(_)) => return vec![on_this_system(env!("CARGO_TARGET_TMPDIR"))],
        ("jdk-17" | "cache", None) => {}
        _ => quick::check_may_use(request),
    }
    if let Some(paths) = KNOWN.lock().unwrap().get(request) {
        return paths.clone();
    }
    let printed = Process::tool_script().words(request).succeeds().stdout;
    let paths: Vec<_> = printed.lines().map(PathBuf::from).collect();
    KNOWN.lock().unwrap().insert(request.to_owned(), paths.clone());
    paths
}

/// The home of a tool that `scripts/tool` knows, such as `gradle-8.9`.
pub fn tool(name: &str) -> PathBuf {
    locate(name).remove(0)
}

/// One jar from Maven Central, by `group:artifact:version[:classifier]`.
pub fn maven_jar(coordinates: &str) -> PathBuf {
    tool(&format!("jar {coordinates}"))
}

/// Jars from Maven Central with their dependencies, all in one folder.
pub fn maven_jars(coordinates: &[&str]) -> Vec<PathBuf> {
    locate(&format!("jars {}", coordinates.join(" ")))
}

/// The folder that directly holds the 189 jars of Gradle 9.3.1. It has subfolders too, which are not the corpus.
pub fn corpus() -> PathBuf {
    tool("corpus")
}

/// The jars of the corpus, in order of name.
pub fn corpus_jars() -> Vec<PathBuf> {
    let mut files = Vec::from_iter(corpus().read_dir().unwrap().map(|file| file.unwrap().path()));
    files.retain(|path| path.extension().is_some_and(|extension| extension == "jar"));
    files.sort();
    files
}

/// The corpus jar of an artifact, such as `guava`, whatever its version.
#[track_caller]
pub fn corpus_jar(artifact: &str) -> PathBuf {
    let is_versioned = |name: &str| {
        let version = name.strip_prefix(artifact).and_then(|rest| rest.strip_prefix('-'));
        version.is_some_and(|version| version.starts_with(|first: char| first.is_ascii_digit()))
    };
    let mut files = corpus().read_dir().unwrap().map(Result::unwrap);
    let jar = files.find(|file| is_versioned(&file.file_name().to_string_lossy()));
    jar.unwrap_or_else(|| panic!("the corpus has no {artifact}")).path()
}

pub fn asm() -> [PathBuf; 3] {
    ["asm", "asm-tree", "asm-commons"].map(corpus_jar)
}

/// A jar of the Kotlin distribution, such as `kotlin-stdlib` or `kotlinx-coroutines-core-jvm`.
pub fn kotlin_library(name: &str) -> PathBuf {
    tool("kotlin-2.3.20").join("lib").join(format!("{name}.jar"))
}

/// The compiler of Scala 2.13 or of Scala 3, with its library.
pub fn scala_jars(is_scala_3: bool) -> Vec<PathBuf> {
    maven_jars(&[if is_scala_3 {
        "org.scala-lang:scala3-compiler_3:3.3.9"
    } else {
        "org.scala-lang:scala-compiler:2.13.14"
    }])
}

/// Joins paths as `java -cp` wants them.
pub fn class_path(paths: impl IntoIterator<Item: AsRef<OsStr>>) -> OsString {
    std::env::join_paths(paths).unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jdk {
    V8 = 8,
    V17 = 17,
    V25 = 25,
}

impl Jdk {
    pub fn home(self) -> PathBuf {
        tool(&format!("jdk-{}", self as u8))
    }

    /// A JVM that verifies every class and prints UTF-8, tuned for short runs.
    pub fn java(self) -> Process {
        let quick = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";
        let utf8 = "-Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8";
        Process::new(self.home().join("bin/java")).arg("-Xverify:all").words(quick).words(utf8)
    }

    /// Another program of the JDK, such as `javap`, `jar` or `jarsigner`.
    pub fn tool(self, name: &str) -> Process {
        Process::new(self.home().join("bin").join(name)).words("-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC")
    }
}
