//! A second process that moves a program's saved files once it ends, for when `exec` has become the JVM and cannot.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::signal::kill;
use nix::unistd::Pid;

use super::saved;
use crate::cli::Status;
use crate::{Error, Result};

const POLL: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
pub struct Args {
    /// The mirror's directory.
    home: PathBuf,
    /// The JVM's process id.
    user: u32,
    /// Start another process for the work, and end.
    #[arg(long)]
    detach: bool,
}

/// The process that this returns ends at once. So the JVM has no child that it did not start.
pub fn start(home: &Path) -> io::Result<Child> {
    command(home, std::process::id())?.arg("--detach").spawn()
}

fn command(home: &Path, user: u32) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("tidy").arg(home).arg(user.to_string());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, it is spared the Ctrl-C that ends the program.
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Ok(command)
}

/// What cannot be moved is reported at the next start.
pub fn execute(Args { home, user, detach }: &Args) -> Result<Status> {
    if *detach {
        command(home, *user).and_then(|mut it| it.spawn()).map_err(|cause| Error::io(home, cause))?;
        return Ok(Status::Done);
    }
    while kill(Pid::from_raw(user.cast_signed()), None).is_ok() && home.is_dir() {
        std::thread::sleep(POLL);
    }
    saved::return_after(home, *user)?;
    Ok(Status::Done)
}
