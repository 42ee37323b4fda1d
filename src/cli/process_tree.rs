//! Ending all the processes that a command began.
//!
//! A process group would cut the command off from the terminal's input, and any process can leave it. So the members
//! are known by their descent, and by an environment variable that they keep when their parent has gone. On Linux
//! a process can also adopt its orphaned descendants, which finds those that have cleared their environment.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind};

/// How long the processes get to end by themselves, which a JVM needs for its shutdown hooks.
const PATIENCE: Duration = Duration::from_secs(3);
/// One that is not ours to kill is left behind after this.
const LONGEST_WAIT: Duration = Duration::from_secs(6);
const POLL: Duration = Duration::from_millis(20);

/// Makes this process the parent of any descendant that loses its own, and says whether it did. It does not if it has
/// children already, as a shell's `exec` leaves them, since their orphans could not be told from a command's.
pub fn adopt_orphans() -> bool {
    #[cfg(target_os = "linux")]
    return std::process::id() != 1 && own_children().is_empty() && nix::sys::prctl::set_child_subreaper(true).is_ok();
    #[cfg(not(target_os = "linux"))]
    false
}

pub fn own_children() -> Vec<u32> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing().without_tasks());
    let children = system.processes().values().filter(|it| it.parent() == Some(Pid::from_u32(std::process::id())));
    children.map(|child| child.pid().as_u32()).collect()
}

/// Lets the system forget the adopted processes that have ended. The others are waited for elsewhere.
#[cfg(target_os = "linux")]
pub fn reap(is_adopted: impl Fn(u32) -> bool) {
    use nix::sys::wait::{Id, WaitPidFlag, waitid, waitpid};

    let peek = || waitid(Id::All, WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT).ok()?.pid();
    while let Some(ended) = peek()
        && is_adopted(ended.as_raw().cast_unsigned())
        && waitpid(ended, None).is_ok()
    {}
}

#[cfg(not(target_os = "linux"))]
pub fn reap(_is_adopted: impl Fn(u32) -> bool) {}

/// Asks `roots`, the processes that have the variable `mark` and all their descendants to end, kills those that do
/// not, and waits until they have gone.
pub fn end(mark: &str, roots: impl IntoIterator<Item = u32>) {
    let Ok(mut system) = System::new() else { return };
    let mut tree = Tree { variable: format!("{mark}=1"), known: roots.into_iter().map(Pid::from_u32).collect() };
    for process in tree.members(&mut system) {
        // Windows has no way to ask.
        process.kill_with(Signal::Term).unwrap_or_else(|| process.kill());
    }
    let asked = Instant::now();
    while !tree.known.is_empty() && asked.elapsed() < LONGEST_WAIT {
        std::thread::sleep(POLL);
        for process in tree.members(&mut system) {
            if asked.elapsed() > PATIENCE {
                process.kill();
            }
        }
    }
}

struct Tree {
    variable: String,
    /// The members at the last look.
    known: BTreeSet<Pid>,
}

impl Tree {
    /// The living ones. Parents come first, so that a shell does not see its child end and go on to its next command.
    fn members<'s>(&mut self, system: &'s mut System) -> Vec<&'s Process> {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::OnlyIfNotSet);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let system = &*system;
        let lineage = |process: &'s Process| {
            // Windows keeps the id of a parent that has gone, and may give it to a younger process.
            let parent = |child: &&Process| {
                system.process(child.parent()?).filter(|parent| parent.start_time() <= child.start_time())
            };
            std::iter::successors(Some(process), parent).take(system.processes().len())
        };
        let is_known = |process: &Process| {
            self.known.contains(&process.pid()) || process.environ().iter().any(|it| *it == *self.variable)
        };
        let mut members = Vec::from_iter(system.processes().values());
        members.retain(|process| process.status() != ProcessStatus::Zombie && lineage(process).any(is_known));
        members.sort_by_key(|process| lineage(process).count());
        self.known = members.iter().map(|process| process.pid()).collect();
        members
    }
}
