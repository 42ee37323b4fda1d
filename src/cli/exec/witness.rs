//! Telling a signal for the whole process group, which the JVM has had already, from one for `exec` alone.
//!
//! A signal does not say how it was addressed. So an idle process in the same group notes the signals that reach it.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// Not classweave's own name, or `pkill classweave` would pass for a signal to the group.
const NAME: &std::ffi::CStr = c"signal-witness";

/// All but those that cannot be caught, that serve job control, or that tell a process about itself.
pub fn forwarded() -> impl Iterator<Item = Signal> {
    use Signal::{SIGBUS, SIGCHLD, SIGCONT, SIGFPE, SIGILL, SIGKILL, SIGPIPE, SIGSEGV};
    use Signal::{SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU};
    let others =
        [SIGKILL, SIGSTOP, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGCHLD, SIGPIPE, SIGBUS, SIGFPE, SIGILL, SIGSEGV];
    Signal::iterator().filter(move |signal| !others.contains(signal))
}

/// Dropping it ends the process.
pub struct Witness(Child);

impl Witness {
    /// Returns once it is noting signals.
    pub fn start() -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg0(&*NAME.to_string_lossy()).args(["guard", "--witness"]);
        let mut witness = Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        witness.ask(0);
        Ok(witness)
    }

    /// Whether the signal has reached it since the last such question. If the witness has gone, the answer is no.
    pub fn has_seen(&mut self, signal: Signal) -> bool {
        // It may have been stopped with the group, and only `exec` continued.
        let _ = kill(Pid::from_raw(self.0.id().cast_signed()), Signal::SIGCONT);
        self.ask(signal as u8) == Some(1)
    }

    fn ask(&mut self, number: u8) -> Option<u8> {
        let mut answer = [0];
        self.0.stdin.as_mut()?.write_all(&[number]).ok()?;
        self.0.stdout.as_mut()?.read_exact(&mut answer).ok()?;
        Some(answer[0])
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The witness's own work. It has one thread, so a pending signal is noted before the next question is read.
pub fn serve() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_name(NAME);
    let flags = Vec::from_iter(forwarded().map(|signal| (signal, Arc::<AtomicBool>::default())));
    for (signal, flag) in &flags {
        signal_hook::flag::register(*signal as i32, Arc::clone(flag))?;
    }
    for number in io::stdin().lock().bytes() {
        let number = number?;
        let asked = flags.iter().find(|(signal, _)| *signal as u8 == number);
        let was_seen = asked.is_some_and(|(_, flag)| flag.swap(false, Ordering::SeqCst));
        io::stdout().write_all(&[u8::from(was_seen)])?;
        io::stdout().flush()?;
    }
    Ok(())
}
