//! `classweave watch`: `run`, and again after every change.
//!
//! This file has the loop. `command` starts and stops what `--exec` names.

mod command;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Status;
use super::console::Console;
use super::run::{self, Purpose, Settings};
use crate::pipeline::{Watched, Watcher};
use crate::{Error, ErrorKind, Result, rules};
use command::ShellCommand;

/// How long trouble with a file goes unreported, in case the file is still being written.
const GRACE: Duration = Duration::from_millis(300);
const INTERRUPTED: i32 = 130;
/// How often signals, the command and polled files are looked at.
const TICK: Duration = Duration::from_millis(100);
const COMMAND_POLL: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
pub struct Args {
    /// Run this shell command after each successful build; the next build waits for it to end
    #[arg(long, value_name = "CMD")]
    exec: Option<String>,

    /// Do not wait for the --exec command; stop it and start it again after each successful build
    #[arg(long, requires = "exec")]
    restart: bool,

    #[command(flatten)]
    run: run::Args,
}

pub fn execute(args: Args, jobs: Option<NonZeroUsize>, console: &Console) -> Result<Status> {
    let stop =
        Stop::on_signals().map_err(|cause| Error::new(ErrorKind::Io, format!("cannot handle Ctrl-C: {cause}")))?;
    let command = args.exec.clone().map(ShellCommand::new).transpose()?;
    let (watcher, watched) = (Watcher::new(), Watched::default());
    Session { args, jobs, console, stop: &stop, command, watcher, watched, unreadable: None }.run()?;
    Ok(if stop.is_by_termination.load(Ordering::Relaxed) { Status::Signalled(SIGTERM) } else { Status::Done })
}

#[derive(Default)]
struct Stop {
    is_asked: Arc<AtomicBool>,
    is_by_termination: Arc<AtomicBool>,
}

impl Stop {
    /// The first signal lets a build finish. The second does not, which is as safe as any kill.
    fn on_signals() -> std::io::Result<Self> {
        let stop = Self::default();
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED, Arc::clone(&stop.is_asked))?;
        flag::register(SIGINT, Arc::clone(&stop.is_asked))?;
        flag::register_conditional_default(SIGTERM, Arc::clone(&stop.is_asked))?;
        flag::register(SIGTERM, Arc::clone(&stop.is_by_termination))?;
        flag::register(SIGTERM, Arc::clone(&stop.is_asked))?;
        Ok(stop)
    }

    fn is_asked(&self) -> bool {
        self.is_asked.load(Ordering::Relaxed)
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
    stop: &'a Stop,
    command: Option<ShellCommand>,
    watcher: Watcher,
    watched: Watched,
    /// How many classes the last good build could not read.
    unreadable: Option<u64>,
}

impl Session<'_> {
    fn run(mut self) -> Result<()> {
        let mut is_first = true;
        while !self.stop.is_asked() {
            match self.build() {
                Ok(()) => {}
                // A wrong command line will not mend, whereas a rule file can.
                Err(Trouble::Options(error)) if is_first => return Err(error),
                Err(Trouble::Watching(error)) => return Err(error),
                Err(Trouble::Options(error) | Trouble::Files(error)) => {
                    is_first = false;
                    if self.wait(GRACE) {
                        continue;
                    }
                    self.console.error(&error);
                    self.console.status("The output was not changed");
                }
            }
            is_first = false;
            self.wait(Duration::MAX);
        }
        Ok(())
    }

    /// Whether a change or a signal came within `patience`.
    fn wait(&mut self, patience: Duration) -> bool {
        let started = Instant::now();
        while started.elapsed() < patience {
            if self.stop.is_asked() || self.watcher.wait(TICK) {
                return true;
            }
            if let Some(command) = &mut self.command
                && !self.stop.is_asked()
            {
                command.notice_end();
            }
        }
        false
    }

    fn build(&mut self) -> Result<(), Trouble> {
        let started = Instant::now();
        let mut settings = self.settle()?;
        settings.options.most_unreadable = self.unreadable;
        let mut outcome = settings.run();
        // On Windows the running command keeps its jars from being replaced. That is the last check of a run, so
        // the build has passed all the others.
        if let Some(command) = self.command.as_mut().filter(|_| self.args.restart)
            && outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::InUse)
        {
            command.stop();
            outcome = settings.run();
        }
        let report = outcome.map_err(|error| match error.kind() {
            ErrorKind::Usage => Trouble::Options(error),
            _ => Trouble::Files(error),
        })?;
        if settings.tell(&report, started).map_err(Trouble::Files)? == Status::Done {
            self.unreadable = Some(report.unreadable);
            self.run_command(settings.console);
        }
        Ok(())
    }

    /// Reads the rules, and again if they name something that was not being watched, so that no change is missed.
    fn settle(&mut self) -> Result<Settings, Trouble> {
        let named = self.args.run.rules.files();
        loop {
            self.watcher.watch(&self.watched).map_err(Trouble::Watching)?;
            let (read, loaded) = match rules::load(&self.args.run.rule_files()) {
                Ok(set) => (set.files.clone(), self.settings(set).map_err(Trouble::Options)),
                Err(mistakes) => (mistakes.files.clone(), Err(Trouble::Files(mistakes.into()))),
            };
            let rule_files = named.iter().chain(&read);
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

    fn settings(&self, set: rules::RuleSet) -> Result<Settings> {
        let set = self.args.run.rules.add_probes(set)?;
        Settings::new(self.args.run.clone(), set, Purpose::Write, self.jobs, self.console)
    }

    fn run_command(&mut self, console: Console) {
        let Some(command) = &mut self.command else { return };
        if self.args.restart {
            command.stop();
        }
        if self.stop.is_asked() {
            return;
        }
        command.start(console);
        while !self.args.restart && command.is_running() && !self.stop.is_asked() {
            command.notice_end();
            std::thread::sleep(COMMAND_POLL);
        }
    }
}
