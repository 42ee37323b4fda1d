//! `classweave watch`: `run`, and again after every change.

use std::num::NonZeroUsize;
use std::process::Command;
use std::time::{Duration, Instant};

use super::Status;
use super::console::Console;
use super::run::{self, Purpose, Settings};
use crate::pipeline::{Wake, Watched, Watcher};
use crate::{Error, ErrorKind, Result, rules};

/// How long trouble with a file goes unreported, in case the file is still being written.
const GRACE: Duration = Duration::from_millis(300);
const INTERRUPTED: i32 = 130;
const COMMAND_POLL: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
pub struct Args {
    /// A shell command to run after each good build; the next build waits for it to end
    #[arg(long, value_name = "CMD")]
    exec: Option<String>,

    #[command(flatten)]
    run: run::Args,
}

pub fn execute(args: Args, jobs: Option<NonZeroUsize>, console: &Console) -> Result<Status> {
    let watcher = Watcher::new();
    let stop = watcher.stopper();
    // The first Ctrl-C lets a build finish. The second does not, which is as safe as any kill.
    let on_interrupt = move || {
        if stop() {
            std::process::exit(INTERRUPTED);
        }
    };
    ctrlc::set_handler(on_interrupt)
        .map_err(|cause| Error::new(ErrorKind::Io, format!("cannot handle Ctrl-C: {cause}")))?;
    let mut session = Session { args, jobs, console, watcher, watched: Watched::default(), unreadable: None };
    let mut is_first = true;
    loop {
        let wake = match session.build() {
            Ok(()) => session.watcher.wait(None),
            // A wrong command line will not mend, whereas a rule file can.
            Err(Trouble::Options(error)) if is_first => return Err(error),
            Err(Trouble::Watching(error)) => return Err(error),
            Err(Trouble::Options(error) | Trouble::Files(error)) => session.watcher.wait(Some(GRACE)).or_else(|| {
                console.error(&error);
                console.status("The output is left as it was");
                session.watcher.wait(None)
            }),
        };
        if wake != Some(Wake::Changed) {
            return Ok(Status::Done);
        }
        is_first = false;
    }
}

enum Trouble {
    Options(Error),
    Files(Error),
    Watching(Error),
}

struct Session<'a> {
    args: Args,
    jobs: Option<NonZeroUsize>,
    console: &'a Console,
    watcher: Watcher,
    watched: Watched,
    /// How many classes the last good build could not read.
    unreadable: Option<u64>,
}

impl Session<'_> {
    fn build(&mut self) -> Result<(), Trouble> {
        let started = Instant::now();
        let mut settings = self.settle()?;
        settings.options.most_unreadable = self.unreadable;
        let report = settings.run().map_err(|error| match error.kind() {
            ErrorKind::Usage => Trouble::Options(error),
            _ => Trouble::Files(error),
        })?;
        if settings.tell(&report, started).map_err(Trouble::Files)? == Status::Done {
            self.unreadable = Some(report.unreadable);
            self.args.exec.iter().for_each(|line| self.exec(line, &settings.console));
        }
        Ok(())
    }

    /// Reads the rules, and again if they name something that was not being watched, so that no change is missed.
    fn settle(&mut self) -> Result<Settings, Trouble> {
        loop {
            self.watcher.watch(&self.watched).map_err(Trouble::Watching)?;
            let (rule_files, loaded) = match rules::load(&self.args.run.rules.rules) {
                Ok(set) => (
                    set.files.clone(),
                    Settings::new(self.args.run.clone(), set, Purpose::Write, self.jobs, self.console)
                        .map_err(Trouble::Options),
                ),
                Err(mistakes) => (mistakes.files.clone(), Err(Trouble::Files(mistakes.into()))),
            };
            let rule_files = self.args.run.rules.rules.iter().chain(&rule_files);
            let watched = match &loaded {
                Ok(settings) => Watched::of(&settings.options).and_then(|watched| watched.with(rule_files)),
                Err(_) => self.watched.clone().with(rule_files),
            };
            let watched = watched.map_err(Trouble::Watching)?;
            if watched == self.watched {
                return loaded;
            }
            self.watched = watched;
        }
    }

    fn exec(&self, line: &str, console: &Console) {
        let run = || {
            let mut child = shell(line).spawn()?;
            while !self.watcher.is_stopped() {
                if let Some(status) = child.try_wait()? {
                    return Ok(Some(status));
                }
                std::thread::sleep(COMMAND_POLL);
            }
            child.kill().and_then(|()| child.wait()).map(|_| None)
        };
        match run() {
            Ok(Some(status)) if !status.success() => console.warning(format_args!("`{line}` ended with {status}")),
            Ok(_) => {}
            Err(cause) => console.error(format_args!("cannot run `{line}`: {cause}")),
        }
    }
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    // `cmd` takes off the first quote and the last, which must not be the line's own.
    std::os::windows::process::CommandExt::raw_arg(command.args(["/S", "/C"]), format!("\"{line}\""));
    command
}
