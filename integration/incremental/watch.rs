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
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Watch {
    pub child: Child,
    lines: Receiver<String>,
}

impl Watch {
    pub fn start(process: Process) -> Self {
        let mut child = process.into_command().stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    #[track_caller]
    pub fn says(&self, text: &str) {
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

    /// Sends it a signal, and waits for it to end.
    #[cfg(unix)]
    pub fn signal(&mut self, name: &str) -> std::process::ExitStatus {
        Process::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]).succeeds();
        self.child.wait().unwrap()
    }

    /// Waits until the output is what a clean run makes of `input`.
    #[track_caller]
    pub fn catches_up(&self, sandbox: &Sandbox, input: &str) {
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
        watch.says("was not changed");
        let mut output = entries(sandbox.path("out"));
        output.retain(|name, _| !name.starts_with(".classweave-tmp/"));
        assert_same(&output, &entries(sandbox.path("clean")));
    };

    let jar = sandbox.read("lib.jar");
    keeps_output_despite(&|| drop(sandbox.write("lib.jar", &jar[..jar.len() / 2])), "lib.jar: not a zip archive");
    write_jar(sandbox.path("lib.jar"), part("lib/Spare"));
    watch.catches_up(&sandbox, input);

    keeps_output_despite(&|| drop(sandbox.write("build/in/lib/Greeter.class", [0xCA, 0xFE])), "still being written");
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

    assert!(watch.signal("INT").success());
    assert_eq!(outside.text("log"), "ran\nran\n");
    assert!(!sandbox.path("out/.classweave-tmp").exists());
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_wherever_they_come_to_lead() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::new();
    let jar = |name: &str, greeting| write_jar(sandbox.path(name), entries(classes(greeting)));
    jar("v1/app.jar", "hello");
    jar("v2/app.jar", "hello");
    sandbox.rules(LOG_ALL).write("notes/first.txt", "");
    fs::create_dir(sandbox.path("in")).unwrap();
    for (target, link) in [("v1", "current"), ("../current/app.jar", "in/app.jar"), ("../notes", "in/notes")] {
        symlink(target, sandbox.path(link)).unwrap();
    }
    let watch = Watch::start(sandbox.classweave("watch in -o out"));
    watch.catches_up(&sandbox, "in");
    jar("v1/app.jar", "howdy");
    watch.catches_up(&sandbox, "in");
    symlink("v2", sandbox.path("next")).unwrap();
    fs::rename(sandbox.path("next"), sandbox.path("current")).unwrap();
    watch.catches_up(&sandbox, "in");
    sandbox.write("notes/second.txt", "");
    watch.catches_up(&sandbox, "in");
    symlink("../later.txt", sandbox.path("in/later.txt")).unwrap();
    watch.says("later.txt: it is left out");
    sandbox.write("later.txt", "now it is there");
    watch.catches_up(&sandbox, "in");
}

#[test]
fn each_of_many_inputs_is_watched() {
    let sandbox = Sandbox::new();
    let inputs = Vec::from_iter((10..40).map(|number| format!("modules/{number}/classes")));
    inputs.iter().for_each(|input| drop(sandbox.write(format!("{input}/same.txt"), "")));
    let watch = Watch::start(sandbox.rules(NO_RULES).classweave("watch -o out").args(&inputs));
    watch.says("Wrote out");
    for number in [10, 39] {
        sandbox.write(format!("modules/{number}/classes/deep/{number}.txt"), "new");
        watch.catches_up(&sandbox, &inputs.join(" "));
    }
}

#[test]
fn selectors_on_the_command_line_need_no_rule_file() {
    let sandbox = Sandbox::new();
    sandbox.copy(classes("hello"), "in");
    let watch = Watch::start(sandbox.classweave("watch in -o out --log app.**"));
    watch.catches_up(&sandbox, "in --log app.**");
}

#[test]
fn a_wrong_command_line_ends_the_watch_at_once() {
    let sandbox = Sandbox::new();
    sandbox.rules(NO_RULES).copy(classes("hello"), "in");
    sandbox.classweave("watch in").exits_with(2).stderr_has("no output");
    sandbox.classweave("watch in -o in").exits_with(2).stderr_has("overwrite an input");
}
