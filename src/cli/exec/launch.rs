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
pub fn run(java: &mut Command, lock: &File) -> io::Result<Ended> {
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;

    let mut signals = SignalsInfo::<WithOrigin>::new([SIGCHLD])?;
    let mut guard = Guard::start_holding(lock.try_clone()?.into())?;
    let mut child = java.spawn()?;
    guard.set_command(Some(child.id()));
    // Only now, so that the JVM inherits which of them are ignored, as some are under `nohup` or after a script's `&`.
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2] {
        signals.add_signal(signal)?;
    }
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
        for origin in signals.wait() {
            // The terminal has sent these to the JVM too.
            let is_from_keyboard = matches!(origin.signal, SIGINT | SIGQUIT) && origin.process.is_none();
            if origin.signal != SIGCHLD && !is_from_keyboard {
                kill(Pid::from_raw(child.id().cast_signed()), Signal::try_from(origin.signal)?)?;
            }
        }
    }
}

/// Runs the JVM to its end. The console sends it Ctrl-C too.
#[cfg(not(unix))]
pub fn run(java: &mut Command, _lock: &File) -> io::Result<Ended> {
    signal_hook::flag::register(
        signal_hook::consts::SIGINT,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    )?;
    let mut guard = Guard::start()?;
    let mut child = java.spawn()?;
    guard.set_command(Some(child.id()));
    Ok(Ended { process: child.id(), status: Status::Exited(child.wait()?.code().unwrap_or(1)) })
}
