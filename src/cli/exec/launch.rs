//! Starting the JVM so that it meets its streams, its signals and its caller as if classweave were not there.

use std::io;
use std::process::Command;

use crate::cli::Status;
use crate::cli::guard::Guard;

/// How the JVM ended.
pub struct Ended {
    pub process: u32,
    pub status: Status,
}

/// Becomes the JVM, and so returns only a failure to start it.
#[cfg(unix)]
pub fn hand_over(java: &mut Command) -> io::Result<Ended> {
    Err(std::os::unix::process::CommandExt::exec(java))
}

#[cfg(not(unix))]
pub fn hand_over(java: &mut Command) -> io::Result<Ended> {
    outlive(java)
}

/// Runs the JVM to its end, passing signals on to it.
#[cfg(unix)]
pub fn outlive(java: &mut Command) -> io::Result<Ended> {
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;

    let mut signals = SignalsInfo::<WithOrigin>::new([SIGCHLD, SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2])?;
    let mut guard = Guard::start()?;
    let mut child = java.spawn()?;
    guard.set_command(Some(child.id()));
    // Only now, so that under `nohup` the JVM has inherited that it is ignored.
    signals.add_signal(SIGHUP)?;
    loop {
        if let Some(status) = child.try_wait()? {
            let status = status.signal().map_or(Status::Exited(status.code().unwrap_or(1)), Status::Signalled);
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
pub fn outlive(java: &mut Command) -> io::Result<Ended> {
    signal_hook::flag::register(
        signal_hook::consts::SIGINT,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    )?;
    let mut guard = Guard::start()?;
    let mut child = java.spawn()?;
    guard.set_command(Some(child.id()));
    Ok(Ended { process: child.id(), status: Status::Exited(child.wait()?.code().unwrap_or(1)) })
}
