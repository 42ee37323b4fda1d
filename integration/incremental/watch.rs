//! `classweave watch` through a day's mishaps.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::assert_same;
use crate::support::greeter::*;
use crate::support::*;

/// Only a broken watch takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watch {
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(process: Process) -> Self {
        let mut child = process.into_command().stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    #[track_caller]
    fn says(&self, text: &str) {
        self.builds_until(|line| line.contains(text));
    }

    #[track_caller]
    fn builds_until(&self, is_awaited: impl Fn(&str) -> bool) {
        let (deadline, mut heard) = (Instant::now() + PATIENCE, Vec::<String>::new());
        while heard.last().is_none_or(|line| !is_awaited(line)) {
            let Ok(line) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
                panic!("the watch said only {heard:#?}");
            };
            heard.push(line);
        }
    }

    /// Waits until the output is what a clean run makes of `input`.
    #[track_caller]
    fn catches_up(&self, sandbox: &Sandbox, input: &str) {
        sandbox.classweave("run -o clean --no-cache").words(input).succeeds();
        let files = |folder: &str| {
            let names = fs::read_to_string(sandbox.path(folder).join(".classweave-files")).unwrap_or_default();
            names
                .lines()
                .map(|name| (name.to_owned(), fs::read(sandbox.path(folder).join(name)).ok()))
                .collect::<Vec<_>>()
        };
        self.builds_until(|_| files("out") == files("clean"));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn watching_outlives_mishaps_and_keeps_the_last_good_output() {
    let sandbox = Sandbox::new();
    sandbox.rules(LOG_ALL).copy(classes("hello"), "build/in");
    write_jar(sandbox.path("lib.jar"), part("lib/"));
    let input = "build/in lib.jar";
    let watch = Watch::start(sandbox.classweave("watch -o out").words(input));
    watch.catches_up(&sandbox, input);
    let keeps_output_despite = |mishap: &dyn Fn(), message: &str| {
        mishap();
        watch.says(message);
        watch.says("left as it was");
        let mut output = entries(sandbox.path("out"));
        output.retain(|name, _| !name.starts_with(".classweave-tmp/"));
        assert_same(&output, &entries(sandbox.path("clean")));
    };

    let jar = sandbox.read("lib.jar");
    keeps_output_despite(&|| drop(sandbox.write("lib.jar", &jar[..jar.len() / 2])), "lib.jar: not a zip archive");
    write_jar(sandbox.path("lib.jar"), part("lib/Spare"));
    watch.catches_up(&sandbox, input);

    keeps_output_despite(&|| drop(sandbox.write("build/in/lib/Greeter.class", [0xCA, 0xFE])), "half written");
    sandbox.copy(classes("howdy").join("lib/Greeter.class"), "build/in/lib/Greeter.class");
    watch.catches_up(&sandbox, input);

    keeps_output_despite(&|| fs::rename(sandbox.path("build"), sandbox.path("old")).unwrap(), "in: ");
    sandbox.copy(classes("hello"), "build/in");
    watch.catches_up(&sandbox, input);
    fs::remove_dir_all(sandbox.path("build")).unwrap();
    sandbox.copy(classes("howdy"), "build/in");
    watch.catches_up(&sandbox, input);
    sandbox.write("build/in/new/deep/notes.txt", "in a folder that is watched anew");
    watch.catches_up(&sandbox, input);

    keeps_output_despite(
        &|| drop(sandbox.write("classweave.toml", "[[rule]]\nmethod = 'app.**'\nlgo = true")),
        "classweave.toml:3",
    );
    keeps_output_despite(&|| drop(sandbox.write("classweave.toml", "import = ['conf/more.toml']")), "more.toml");
    for method in ["app.**", "lib.**"] {
        // Editors save by renaming a new file over the old.
        let draft = sandbox.write("conf/draft", format!("[[rule]]\nmethod = '{method}'\ntime = true"));
        fs::rename(draft, sandbox.path("conf/more.toml")).unwrap();
        watch.catches_up(&sandbox, input);
    }
}

#[test]
fn a_change_on_the_class_path_rebuilds() {
    let sandbox = Sandbox::new();
    let program = java(&[(
        "All.java",
        "interface Marked {} class Base implements Marked {} class Child extends Base { void work() {} }",
    )]);
    sandbox.rules("[[rule]]\nmethod = 'Marked+::work'\nlog = true").copy(program.join("Child.class"), "in/Child.class");
    let watch = Watch::start(sandbox.classweave("watch in -o out --classpath libs/*"));
    watch.says("changed 0 of 1 class");
    write_jar(sandbox.path("libs/base.jar"), entries(program));
    watch.says("changed 1 of 1 class");
}

#[cfg(unix)]
#[test]
fn the_command_follows_each_build_which_its_own_output_never_starts() {
    let (sandbox, outside) = (Sandbox::new(), Sandbox::new());
    sandbox.rules(LOG_ALL).copy(classes("hello"), ".");
    let process =
        sandbox.classweave("watch . -o out --report report.json --exec").arg("echo ran >> \"$LOG\"; echo done >&2");
    let mut watch = Watch::start(process.env("LOG", outside.path("log")));
    watch.says("done");
    let changed = outside.copy(classes("howdy").join("lib/Greeter.class"), "Greeter.class");
    fs::rename(changed, sandbox.path("lib/Greeter.class")).unwrap();
    watch.says("(1 transformed");
    watch.says("done");
    assert_eq!(watch.lines.recv_timeout(Duration::from_millis(500)).ok(), None);

    Process::new("sh").args(["-c", &format!("kill -INT {}", watch.child.id())]).succeeds();
    assert!(watch.child.wait().unwrap().success());
    assert_eq!(outside.text("log"), "ran\nran\n");
    assert!(!sandbox.path("out/.classweave-tmp").exists());
}

#[test]
fn a_wrong_command_line_ends_the_watch_at_once() {
    let sandbox = Sandbox::new();
    sandbox.rules(NO_RULES).copy(classes("hello"), "in");
    sandbox.classweave("watch in").exits_with(2).stderr_has("no output");
    sandbox.classweave("watch in -o in").exits_with(2).stderr_has("overwrite an input");
}
