//! A second process that ends a command when classweave is killed outright, and so can run no handler.
//!
//! The guard reads from a pipe that only classweave holds open, and ends the command's processes when that closes.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System};

use super::{Status, process_tree};

const MARK: &str = "CLASSWEAVE_GUARDED_";
/// How long a JVM gets for its shutdown hooks.
const PATIENCE: Duration = Duration::from_secs(3);

/// Dropping it ends the guard and leaves the command alone.
pub struct Guard {
    /// An environment variable. A process that has it with the value 1 counts as the command's.
    pub mark: String,
    process: Child,
}

impl Guard {
    pub fn start() -> io::Result<Self> {
        Self::start_with(&[], Stdio::null())
    }

    /// This guard ends only the command's first process. It keeps `file` open, and writes nothing to it.
    pub fn start_for_one(file: Stdio) -> io::Result<Self> {
        Self::start_with(&["--first-only"], file)
    }

    fn start_with(options: &[&str], file: Stdio) -> io::Result<Self> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let mark = format!("{MARK}{}_{now}", std::process::id());
        Ok(Self { process: start_guard(&mark, options, file)?, mark })
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Names the command's first process, or says that it has ended.
    pub fn set_command(&mut self, first: Option<u32>) {
        let id = first.map(|id| id.to_string()).unwrap_or_default();
        if let Some(pipe) = &mut self.process.stdin {
            // If the guard has gone, the command is still stopped whenever classweave gets the chance.
            let _ = pipe.write_all(format!("{id}\n").as_bytes());
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn start_guard(mark: &str, options: &[&str], file: Stdio) -> io::Result<Child> {
    let mut guard = Command::new(std::env::current_exe()?);
    guard.args(["guard", mark]).args(options).stdin(Stdio::piped()).stdout(file).stderr(Stdio::null());
    // In a group of its own, it is spared the signals that the terminal sends to classweave.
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
pub struct Args {
    #[arg(value_parser = parse_mark, required_unless_present = "witness")]
    mark: Option<String>,

    #[arg(long)]
    first_only: bool,

    /// Be the witness of signals for `exec` instead
    #[arg(long)]
    witness: bool,
}

/// Any other variable could be one that unrelated processes have.
fn parse_mark(text: &str) -> Result<String, &'static str> {
    if text.starts_with(MARK) { Ok(text.to_owned()) } else { Err("this command is for classweave's own use") }
}

/// Each line of standard input is the id of the command's first process, or is empty once that has ended.
pub fn execute(args: &Args) -> Status {
    #[cfg(unix)]
    if args.witness {
        return super::exec::witness::serve().map_or(Status::Failed, |()| Status::Done);
    }
    let last = io::stdin().lines().map_while(io::Result::ok).last();
    let first = last.and_then(|line| line.parse::<u32>().ok());
    if args.first_only {
        first.into_iter().for_each(end_one);
    } else if let Some(mark) = &args.mark {
        process_tree::end(mark, first);
    }
    Status::Done
}

/// Asks the process to end, and kills it if it does not.
fn end_one(id: u32) {
    let Ok(mut system) = System::new() else { return };
    let (id, started) = (Pid::from_u32(id), Instant::now());
    let mut was_asked = false;
    // One that is not ours to kill is left behind.
    while started.elapsed() < 2 * PATIENCE {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, ProcessRefreshKind::nothing());
        let Some(process) = system.process(id).filter(|it| it.status() != ProcessStatus::Zombie) else { return };
        if !was_asked {
            // Windows has no way to ask.
            process.kill_with(Signal::Term).unwrap_or_else(|| process.kill());
            was_asked = true;
        } else if started.elapsed() > PATIENCE {
            process.kill();
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}
