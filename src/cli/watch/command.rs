//! The command that follows each build, which never outlives the watch.
//!
//! No handler runs when a process is killed outright. So a second process, the guard, reads from a pipe that only the
//! watch holds open, and ends the command's processes when that closes.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::time::SystemTime;

use super::process_tree;
use crate::cli::{Console, Status};
use crate::{Error, ErrorKind, Result};

pub struct ShellCommand {
    line: String,
    /// The environment variable by which its processes are known.
    mark: String,
    /// With the console that is told how it ends.
    running: Option<(Child, Console)>,
    guard: Child,
}

impl ShellCommand {
    pub fn new(line: String) -> Result<Self> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let mark = format!("CLASSWEAVE_WATCH_{}_{now}", std::process::id());
        let guard = start_guard(&mark)
            .map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start a guard for `{line}`: {cause}")))?;
        Ok(Self { line, mark, running: None, guard })
    }

    pub fn start(&mut self, console: Console) {
        match shell(&self.line).env(&self.mark, "1").spawn() {
            Ok(child) => self.set_running(Some((child, console))),
            Err(cause) => console.error(format_args!("cannot run `{}`: {cause}", self.line)),
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Warns if the command has failed since the last call.
    pub fn notice_end(&mut self) {
        let Some((child, console)) = &mut self.running else { return };
        match child.try_wait() {
            Ok(None) => return,
            Ok(Some(status)) if status.success() => {}
            Ok(Some(status)) => console.warning(format_args!("`{}` ended with {status}", self.line)),
            Err(cause) => console.error(format_args!("cannot wait for `{}`: {cause}", self.line)),
        }
        self.set_running(None);
    }

    /// Ends the command, and whatever it has left running.
    pub fn stop(&mut self) {
        process_tree::end(&self.mark, self.running.as_ref().map(|(child, _)| child.id()));
        if let Some((child, _)) = &mut self.running {
            let _ = child.kill().and_then(|()| child.wait());
        }
        self.set_running(None);
    }

    fn set_running(&mut self, running: Option<(Child, Console)>) {
        let id = running.as_ref().map(|(child, _)| child.id().to_string()).unwrap_or_default();
        if let Some(pipe) = &mut self.guard.stdin {
            // If the guard has gone, the command is still stopped whenever the watch gets the chance.
            let _ = pipe.write_all(format!("{id}\n").as_bytes());
        }
        self.running = running;
    }
}

impl Drop for ShellCommand {
    fn drop(&mut self) {
        self.stop();
        let _ = self.guard.kill().and_then(|()| self.guard.wait());
    }
}

fn start_guard(mark: &str) -> io::Result<Child> {
    let mut guard = Command::new(std::env::current_exe()?);
    guard.args(["guard", mark]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, it is spared the signals that the terminal sends to the watch.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut guard, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(&mut guard, CREATE_NEW_PROCESS_GROUP);
    }
    guard.spawn()
}

#[derive(clap::Args)]
pub struct GuardArgs {
    #[arg(value_parser = parse_mark)]
    mark: String,
}

/// Any other variable could be one that unrelated processes have.
fn parse_mark(text: &str) -> Result<String, &'static str> {
    if text.starts_with("CLASSWEAVE_WATCH_") { Ok(text.to_owned()) } else { Err("only `watch` starts a guard") }
}

/// Each line of standard input is the id of the command's first process, or is empty once that has ended.
pub fn guard(args: &GuardArgs) -> Status {
    let last = io::stdin().lines().map_while(io::Result::ok).last();
    process_tree::end(&args.mark, last.and_then(|line| line.parse().ok()));
    Status::Done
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
