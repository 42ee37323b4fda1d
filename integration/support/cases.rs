//! The programs under `integration/cases`, whose output no probe may change.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Compiler, Jdk, Output, asm, cached, class_path, kotlin_library, project_path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// Constructors, control flow, locks, lambdas, initialisers, serialisation and threads.
    Java,
    /// Counts the application code that a probe runs. It shares the classes of `Java`.
    Purity,
    Java25,
    Kotlin,
    /// Valid classes that javac never writes.
    Awkward,
}

impl Case {
    pub const ALL: [Case; 5] = [Case::Java, Case::Purity, Case::Java25, Case::Kotlin, Case::Awkward];

    pub fn main_class(self) -> &'static str {
        match self {
            Case::Java => "cases.Main",
            Case::Purity => "cases.Purity",
            Case::Java25 => "cases25.Main",
            Case::Kotlin => "caseskt.Main",
            Case::Awkward => "awkward.Main",
        }
    }

    pub fn jdk(self) -> Jdk {
        if self == Case::Java25 { Jdk::V25 } else { Jdk::V17 }
    }

    /// The folder of classes, which is shared: copy it before changing it.
    pub fn classes(self) -> PathBuf {
        let javac = Compiler::java(self.jdk());
        match self {
            Case::Java | Case::Purity => javac.project_sources("integration/cases/java").compile(),
            Case::Java25 => javac.project_sources("integration/cases/java25").compile(),
            Case::Kotlin => Compiler::kotlin().project_sources("integration/cases/kotlin").compile(),
            Case::Awkward => {
                let generator = javac.project_sources("integration/cases/gen").libraries(asm()).compile();
                cached(generator.as_os_str().as_encoded_bytes(), |classes| {
                    let path = class_path(asm().iter().chain([&generator]));
                    Jdk::V17.java().arg("-cp").arg(path).arg("Awkward").arg(classes).succeeds();
                })
            }
        }
    }

    /// What the program needs beside its own classes.
    pub fn libraries(self) -> Vec<PathBuf> {
        if self == Case::Kotlin { vec![kotlin_library("kotlin-stdlib")] } else { Vec::new() }
    }

    pub fn expected_stdout(self) -> String {
        let file = project_path(&format!("integration/cases/expected/{}.txt", self.main_class()));
        fs::read_to_string(file).unwrap().replace("\r\n", "\n")
    }

    /// Runs the program from a folder or jar, and asserts that its stdout is as ever. Probes write to stderr.
    #[track_caller]
    pub fn check(self, classes: impl AsRef<Path>) -> Output {
        self.check_with(classes, &[])
    }

    /// [`Case::check`] with options for the JVM.
    #[track_caller]
    pub fn check_with(self, classes: impl AsRef<Path>, options: &[&str]) -> Output {
        let path = class_path([classes.as_ref().to_owned()].into_iter().chain(self.libraries()));
        let output = self.jdk().java().args(options).arg("-cp").arg(path).arg(self.main_class()).succeeds();
        assert_eq!(output.stdout, self.expected_stdout(), "the output of {}", self.main_class());
        output
    }
}
