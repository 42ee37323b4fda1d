//! The command that follows each build, which never outlives the watch.

use std::process::{Child, Command};

use crate::cli::guard::Guard;
use crate::cli::{Console, process_tree};
use crate::{Error, ErrorKind, Result};

pub struct ShellCommand {
    line: String,
    /// With the console that is told how it ends.
    running: Option<(Child, Console)>,
    guard: Guard,
    adopts_orphans: bool,
}

impl ShellCommand {
    pub fn new(line: String) -> Result<Self> {
        let adopts_orphans = process_tree::adopt_orphans();
        let guard = Guard::start().map_err(|cause| {
            Error::new(
                ErrorKind::Io,
                format!("cannot start the process that stops `{line}` when classweave exits: {cause}"),
            )
        })?;
        Ok(Self { line, running: None, guard, adopts_orphans })
    }

    pub fn start(&mut self, console: Console) {
        match shell(&self.line).env(&self.guard.mark, "1").spawn() {
            Ok(child) => self.set_running(Some((child, console))),
            Err(cause) => console.error(format_args!("cannot run `{}`: {cause}", self.line)),
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Warns if the command has failed since the last call.
    pub fn notice_end(&mut self) {
        process_tree::reap(|id| self.is_adopted(id));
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
        process_tree::end(&self.guard.mark, self.first_process().into_iter().chain(self.orphans()));
        if let Some((child, _)) = &mut self.running {
            let _ = child.kill().and_then(|()| child.wait());
        }
        self.set_running(None);
    }

    fn first_process(&self) -> Option<u32> {
        self.running.as_ref().map(|(child, _)| child.id())
    }

    /// The command's processes that have lost their parents.
    fn orphans(&self) -> Vec<u32> {
        let mut children = if self.adopts_orphans { process_tree::own_children() } else { Vec::new() };
        children.retain(|&id| self.is_adopted(id));
        children
    }

    fn is_adopted(&self, child: u32) -> bool {
        self.adopts_orphans && child != self.guard.id() && Some(child) != self.first_process()
    }

    fn set_running(&mut self, running: Option<(Child, Console)>) {
        self.running = running;
        self.guard.set_command(self.first_process());
    }
}

impl Drop for ShellCommand {
    fn drop(&mut self) {
        self.stop();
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
