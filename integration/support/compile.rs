//! Compiling Java, Kotlin, Scala and Groovy once: results are kept on disk under a hash of all that went in.

use super::{Entries, Jdk, Process, class_path, corpus_jar, entries, project_path, scala_jars, tool, write_jar};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::files::write_file;
use super::quick::only_jdk;

/// The folder that `make` fills, made only if no earlier run had this key. Callers must not change it.
pub fn cached(key: impl AsRef<[u8]>, make: impl FnOnce(&Path)) -> PathBuf {
    let root = tool("cache").join("compiled");
    let folder = root.join(&blake3::hash(key.as_ref()).to_hex()[..24]);
    fs::create_dir_all(&root).unwrap();
    let turn = File::create(folder.with_extension("lock")).unwrap();
    turn.lock().unwrap();
    if !folder.exists() {
        let partial = tempfile::tempdir_in(&root).unwrap();
        make(partial.path());
        fs::rename(partial.keep(), &folder).unwrap();
    }
    folder
}

/// The classes of Java 17 sources, given as file names and texts.
#[track_caller]
pub fn java(sources: &[(&str, &str)]) -> PathBuf {
    sources.iter().fold(Compiler::java(Jdk::V17), |compiler, (name, text)| compiler.source(name, text)).compile()
}

#[derive(Clone, Copy, Debug)]
enum Language {
    Java(Jdk),
    Kotlin,
    /// A compiler that is started from its jars, by its main class.
    Other(&'static str),
}

#[must_use]
pub struct Compiler {
    language: Language,
    sources: Entries,
    libraries: Vec<PathBuf>,
    options: Vec<String>,
}

impl Compiler {
    /// That JDK's `javac`, with debug information.
    pub fn java(jdk: Jdk) -> Self {
        Self::new(Language::Java(jdk))
    }

    /// `kotlinc`, which takes many seconds: put all that a test module needs in one call.
    pub fn kotlin() -> Self {
        Self::new(Language::Kotlin)
    }

    /// `scalac` 2.13, or with `is_scala_3` that of Scala 3.
    pub fn scala(is_scala_3: bool) -> Self {
        let main_class = if is_scala_3 { "dotty.tools.dotc.Main" } else { "scala.tools.nsc.Main" };
        Self::new(Language::Other(main_class)).libraries(scala_jars(is_scala_3))
    }

    /// `groovyc` 4. The option `-Dgroovy.target.indy=false` gives the call sites of earlier versions.
    pub fn groovy() -> Self {
        Self::new(Language::Other("org.codehaus.groovy.tools.FileSystemCompiler")).libraries([corpus_jar("groovy")])
    }

    fn new(language: Language) -> Self {
        Self { language, sources: Entries::new(), libraries: Vec::new(), options: Vec::new() }
    }

    pub fn source(mut self, name: &str, text: &str) -> Self {
        self.sources.insert(name.to_owned(), text.into());
        self
    }

    /// Adds a file of this repository, or the sources in a folder of it. Warnings then become errors.
    pub fn project_sources(mut self, relative: &str) -> Self {
        let path = project_path(relative);
        if path.is_dir() {
            let is_source = |name: &str| [".java", ".kt", ".scala", ".groovy"].iter().any(|end| name.ends_with(end));
            self.sources.extend(entries(path).into_iter().filter(|(name, _)| is_source(name)));
        } else {
            self.sources.insert(path.file_name().unwrap().display().to_string(), fs::read(path).unwrap());
        }
        match self.language {
            // Each release of javac has new warnings.
            Language::Java(_) if only_jdk().is_none() => self.options("-Xlint:all,-path -Werror"),
            _ => self,
        }
    }

    pub fn libraries(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.libraries.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds each word as an option. `-g:none` turns debug information off.
    pub fn options(mut self, words: &str) -> Self {
        self.options.extend(words.split_whitespace().map(str::to_owned));
        self
    }

    /// The folder of classes, which is shared: copy it before changing it.
    #[track_caller]
    pub fn compile(self) -> PathBuf {
        cached(self.key().as_bytes(), |classes| {
            let sources = tempfile::tempdir().unwrap();
            for (name, text) in &self.sources {
                write_file(&sources.path().join(name), text);
            }
            let options = self.options.iter().filter(|option| !option.starts_with("-D"));
            let mut compiler = self.program().current_dir(&sources).args(options).arg("-d").arg(classes);
            if !self.libraries.is_empty() {
                compiler = compiler.arg("-cp").arg(class_path(&self.libraries));
            }
            compiler.args(self.sources.keys()).succeeds();
        })
    }

    fn program(&self) -> Process {
        match self.language {
            Language::Java(jdk) => {
                let debug = !self.options.iter().any(|option| option.starts_with("-g"));
                let javac = jdk.tool("javac").words("-encoding UTF-8").args(debug.then_some("-g"));
                let may_be_later = only_jdk().is_some() && !self.options.iter().any(|option| option == "--release");
                if may_be_later { javac.words("-source 17 -target 17") } else { javac }
            }
            Language::Kotlin => Process::new(tool("kotlin-2.3.20").join("bin/kotlinc"))
                .env("JAVA_HOME", Jdk::V17.home())
                .env("JAVA_OPTS", "-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"),
            Language::Other(main_class) => Process::new(Jdk::V17.home().join("bin/java"))
                .words("-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp")
                .arg(class_path(&self.libraries))
                .args(self.options.iter().filter(|option| option.starts_with("-D")))
                .arg(main_class),
        }
    }

    fn key(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{:?} {:?}", self.program().into_command(), self.options).as_bytes());
        let library_files = self.libraries.iter().flat_map(|path| {
            if path.is_dir() { entries(path) } else { Entries::from([(String::new(), fs::read(path).unwrap())]) }
        });
        for (name, bytes) in self.sources.clone().into_iter().chain(library_files) {
            hasher.update(format!("{name:?} {}", bytes.len()).as_bytes()).update(&bytes);
        }
        hasher.finalize()
    }
}

/// The shared folder with the classes of `examples/person`.
pub fn person_classes() -> PathBuf {
    Compiler::java(Jdk::V17).project_sources("examples/person/src").compile()
}

/// The runtime as a jar, for hooks that take a `Call`.
pub fn runtime_jar() -> PathBuf {
    let classes =
        Entries::from_iter(classweave::runtime::CLASSES.iter().map(|&(name, bytes)| (name.into(), bytes.into())));
    let key = Vec::from_iter(classes.values().flatten().copied());
    cached(key, |folder| write_jar(folder.join("runtime.jar"), &classes)).join("runtime.jar")
}
