//! Starting the JVM so that it meets its streams, its signals and its caller as if classweave were not there.

use std::fs::File;
use std::io;
use std::process::Command;

use crate::cli::Status;
use crate::cli::guard::Guard;

/// How the JVM ended.
pub struct Ended {
    pub process: u32,
    pub status: Status,
}

/// Runs the JVM to its end, passing signals on to it. If this process is killed, `lock` lasts until the JVM has ended.
#[cfg(unix)]
pub fn run(java: &mut Command, lock: &File, needs_stdout: bool) -> io::Result<Ended> {
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::{Pid, dup2_stdin, dup2_stdout, getpgid, getpgrp};
    use signal_hook::consts::SIGCHLD;
    use signal_hook::iterator::Signals;

    use super::witness::{self, Witness};

    let mut signals = Signals::new([SIGCHLD])?;
    let mut guard = Guard::start_for_one(lock.try_clone()?.into())?;
    let mut witness = Witness::start()?;
    let mut child = java.spawn()?;
    guard.set_command(Some(child.id()));
    // Only now, so that the JVM inherits which of them are ignored, as some are under `nohup` or after a script's `&`.
    for signal in witness::forwarded() {
        signals.add_signal(signal as i32)?;
    }
    // The other end of a pipe must notice when the program closes its own.
    if let Ok(null) = File::options().read(true).write(true).open("/dev/null") {
        let _ = dup2_stdin(&null);
        if !needs_stdout {
            let _ = dup2_stdout(&null);
        }
    }
    let jvm = Pid::from_raw(child.id().cast_signed());
    loop {
        if let Some(status) = child.try_wait()? {
            let status = match status.signal() {
                // To end by the same signal would write a second core file over the JVM's.
                Some(signal) if status.core_dumped() => Status::Exited(128 + signal),
                Some(signal) => Status::Signalled(signal),
                None => Status::Exited(status.code().unwrap_or(1)),
            };
            return Ok(Ended { process: child.id(), status });
        }
        for number in signals.wait().filter(|number| *number != SIGCHLD) {
            let signal = Signal::try_from(number)?;
            let has_reached_jvm = witness.has_seen(signal) && getpgid(Some(jvm)) == Ok(getpgrp());
            if !has_reached_jvm {
                kill(jvm, signal)?;
            }
        }
    }
}

/// Runs the JVM to its end. The console sends it Ctrl-C too.
#[cfg(not(unix))]
pub fn run(java: &mut Command, _lock: &File, _needs_stdout: bool) -> io::Result<Ended> {
    signal_hook::flag::register(
        signal_hook::consts::SIGINT,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    )?;
    let mut guard = Guard::start_for_one(std::process::Stdio::null())?;
    let mut child = java.spawn()?;
    guard.set_command(Some(child.id()));
    Ok(Ended { process: child.id(), status: Status::Exited(child.wait()?.code().unwrap_or(1)) })
}
