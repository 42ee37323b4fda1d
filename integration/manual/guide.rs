//! Following a guide as a reader would, in a copy of its example.

use std::path::{Path, PathBuf};

use super::page::Page;
use crate::support::{Jdk, Process, Sandbox, entries, project_path, tool};

/// Makes the JDK's tools strict and quick to start, and shows both streams as a terminal does.
const SHELL_SETUP: &str = r#"
exec 2>&1
javac() { command javac -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror "$@"; }
jar() { command jar -J-XX:TieredStopAtLevel=1 "$@"; }
java() { exec java -XX:TieredStopAtLevel=1 -Xverify:all "$@"; }
"#;

/// A line of a `console` block that begins with `$`, and the lines that the page shows below it.
pub struct Step {
    pub command: String,
    pub output: String,
}

pub struct Guide {
    pub page: Page,
    pub checkout: Sandbox,
    working_folder: PathBuf,
}

impl Guide {
    /// Opens a page of `docs/guides`, and checks that all its code is taken from this folder of `examples`.
    #[track_caller]
    pub fn open(name: &str, example: &str) -> Self {
        let page = Page::read(&format!("docs/guides/{name}"));
        let example = format!("examples/{example}");
        let checkout = Sandbox::new();
        let mut sources = Vec::new();
        for (file, bytes) in entries(project_path(&example)) {
            // Someone who has followed the guide has left its results there.
            let is_result = file.split('/').any(|part| ["build", "target"].contains(&part) || part.starts_with('.'));
            if !is_result {
                sources.push(unindented(&String::from_utf8_lossy(&bytes)));
                checkout.write(format!("{example}/{file}"), bytes);
            }
        }
        for block in page.blocks(&["java", "kotlin", "toml", "xml"]) {
            let excerpt = unindented(&block);
            assert!(sources.iter().any(|source| source.contains(&excerpt)), "{example} does not have:\n{block}");
        }
        std::fs::create_dir(checkout.path("scripts")).unwrap();
        std::fs::copy(project_path("scripts/tool"), checkout.path("scripts/tool")).unwrap();
        Self { page, working_folder: checkout.root().to_owned(), checkout }
    }

    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        for line in self.page.blocks(&["console"]).concat().lines() {
            match line.strip_prefix("$ ") {
                Some(command) => steps.push(Step { command: command.to_owned(), output: String::new() }),
                None => steps.last_mut().unwrap().output += &format!("{line}\n"),
            }
        }
        assert!(!steps.is_empty(), "{} has no commands", self.page.path);
        steps
    }

    #[track_caller]
    pub fn follow(mut self) {
        for step in self.steps() {
            self.take(&step);
        }
    }

    /// Runs one command. If the page shows no output for it, it must succeed with no warning.
    #[track_caller]
    pub fn take(&mut self, step: &Step) {
        if let Some(folder) = step.command.strip_prefix("cd ") {
            self.working_folder.push(folder);
            return;
        }
        let shows_error = step.output.starts_with("error");
        let printed = self.shell(&step.command).exits_with(if shows_error { 1 } else { 0 }).stdout;
        if step.output.is_empty() {
            assert!(!printed.contains("warning"), "{}\n{printed}", step.command);
        } else {
            assert_same_but_for_times(&printed, &step.output);
        }
    }

    /// A shell with classweave and JDK 17 on its `PATH`, about to run this command.
    pub fn shell(&self, command: &str) -> Process {
        let binaries = Path::new(env!("CARGO_BIN_EXE_classweave")).parent().unwrap();
        let mut path = vec![binaries.to_owned(), Jdk::V17.home().join("bin")];
        path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        Process::new("bash")
            .args(["-c", &format!("{SHELL_SETUP}{command}")])
            .current_dir(&self.working_folder)
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("JAVA_HOME", Jdk::V17.home())
            .env("CLASSWEAVE_TOOLS", tool("cache"))
            .env("XDG_CACHE_HOME", self.checkout.path("cache"))
            .env("no_proxy", "127.0.0.1")
    }
}

fn unindented(code: &str) -> String {
    Vec::from_iter(code.lines().map(str::trim)).join("\n")
}

#[track_caller]
pub fn assert_same_but_for_times(printed: &str, shown: &str) {
    assert!(without_times(printed) == without_times(shown), "the page shows:\n{shown}but the output is:\n{printed}");
}

/// The lines, with no durations, percentages or padding. The rows of a table of timings are put in order of name.
fn without_times(output: &str) -> Vec<String> {
    let mut lines = Vec::from_iter(output.lines().map(line_without_times));
    if let Some(heading) = lines.iter().position(|line| line.starts_with("calls total self")) {
        lines[heading + 1..].sort();
    }
    lines
}

fn line_without_times(line: &str) -> String {
    let is_number = |letter: char| letter.is_ascii_digit() || letter == '.';
    let mut words: Vec<&str> = Vec::new();
    for word in line.split_whitespace() {
        let is_unit = ["ns", "us", "ms", "s"].contains(&word.trim_end_matches(')'));
        if is_unit && let Some(number) = words.pop() {
            words.extend([number.trim_end_matches(is_number), "TIME"]);
        } else if word.ends_with('%') {
            words.push("SHARE");
        } else {
            words.push(word);
        }
    }
    words.join(" ")
}
