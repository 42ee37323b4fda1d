//! Running a program and insisting on how it ends.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use super::{launcher, project_path, quick};

/// A command line under construction.
#[must_use]
pub struct Process(Command);

/// What a program printed, with line ends as `\n`.
#[derive(Debug)]
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    #[track_caller]
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let program = Path::new(&program);
        let is_on_path = program.components().count() == 1 && program != "sh";
        // The repository's scripts get their own tools.
        if is_on_path || program.starts_with(project_path("examples")) {
            quick::check_may_use(&program.to_string_lossy());
        }
        Self(launcher::command(program))
    }

    /// `scripts/tool`.
    pub(super) fn tool_script() -> Self {
        Self(launcher::command(&project_path("scripts/tool")))
    }

    /// Adds one argument as it is.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.0.arg(argument);
        self
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.0.args(arguments);
        self
    }

    /// Adds each word of `line` as an argument.
    pub fn words(self, line: &str) -> Self {
        self.args(line.split_whitespace())
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.0.current_dir(folder);
        self
    }

    /// For a test that spawns the program and talks to it.
    pub fn into_command(self) -> Command {
        self.0
    }

    /// Runs the program, however it ends.
    #[track_caller]
    pub fn output(&mut self) -> Output {
        let output = self.0.output().unwrap_or_else(|error| panic!("cannot start {:?}: {error}", self.0));
        let text = |bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        Output { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Output {
        self.exits_with(0)
    }

    #[track_caller]
    pub fn exits_with(mut self, expected: i32) -> Output {
        let output = self.output();
        let Output { status, stdout, stderr } = &output;
        assert_eq!(*status, Some(expected), "{:?}\n--- stdout\n{stdout}--- stderr\n{stderr}", self.0);
        output
    }
}

impl Output {
    #[track_caller]
    pub fn stdout_has(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "stdout lacks {text:?}:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn stderr_has(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "stderr lacks {text:?}:\n{}", self.stderr);
        self
    }
}
