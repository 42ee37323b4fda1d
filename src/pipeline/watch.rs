//! Waiting for a change to what a run reads. An event says only that a run is due: the run finds out what changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::destination::{resolve, resolve_parent};
use super::{Options, written_paths};
use crate::store::is_own_file;
use crate::{Error, ErrorKind, Result};

/// A compiler writes its files in a burst, which has ended when nothing happens for this long.
const QUIET: Duration = Duration::from_millis(30);
const LONGEST_BURST: Duration = Duration::from_secs(2);

/// The files and directories whose changes matter, which need not exist.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Watched {
    read: BTreeSet<PathBuf>,
    written: Vec<PathBuf>,
}

impl Watched {
    pub fn of(options: &Options) -> Result<Self> {
        let class_paths = options.class_path.classpath.iter().chain(&options.class_path.boot_classpath);
        let paths = class_paths.flat_map(std::env::split_paths).filter(|path| !path.as_os_str().is_empty());
        let paths: Vec<PathBuf> =
            paths.map(|path| if path.ends_with("*") { path.with_file_name(".") } else { path }).collect();
        Self { read: BTreeSet::new(), written: written_paths(options)? }.with(options.inputs.iter().chain(&paths))
    }

    pub fn with<'p>(mut self, paths: impl Iterator<Item = &'p PathBuf>) -> Result<Self> {
        for path in paths {
            self.read.extend([resolve(path)?, resolve_parent(path)?]);
        }
        Ok(self)
    }

    /// `moves` says whether `path` came or went, as against being modified.
    fn is_affected_by(&self, path: &Path, moves: bool) -> bool {
        // Some systems report a directory as modified when something is written in it.
        if self.written.iter().any(|written| if moves { written == path } else { written.starts_with(path) }) {
            return false;
        }
        self.is_within(path) || moves && self.read.iter().any(|read| read.starts_with(path))
    }

    fn is_within(&self, path: &Path) -> bool {
        let is_ours = |rest: &Path| rest.iter().any(is_own_file);
        self.read.iter().any(|root| {
            let is_written = |written: &PathBuf| written.starts_with(root) && path.starts_with(written);
            path.strip_prefix(root).is_ok_and(|rest| !is_ours(rest)) && !self.written.iter().any(is_written)
        })
    }

    /// Each directory that is read, with all below it, and each directory above anything that is read.
    fn directories(&self) -> BTreeMap<PathBuf, RecursiveMode> {
        let trees: Vec<&PathBuf> = self.read.iter().filter(|path| path.is_dir() && !path.is_symlink()).collect();
        let mode = |path: &Path| match trees.iter().any(|tree| *tree == path) {
            true => RecursiveMode::Recursive,
            false => RecursiveMode::NonRecursive,
        };
        let is_covered = |path: &Path| trees.iter().any(|tree| *tree != path && path.starts_with(tree));
        let paths = self.read.iter().flat_map(|path| path.ancestors());
        paths
            .filter(|path| path.is_dir() && !path.is_symlink() && !is_covered(path))
            .map(|path| (path.to_owned(), mode(path)))
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    Changed,
    Stopped,
}

enum Message {
    Event(notify::Result<Event>),
    Stop,
}

pub struct Watcher {
    sender: Sender<Message>,
    receiver: Receiver<Message>,
    stopped: Arc<AtomicBool>,
    watched: Watched,
    directories: BTreeMap<PathBuf, RecursiveMode>,
    /// Held for the sake of its events.
    backend: Option<RecommendedWatcher>,
}

impl Watcher {
    pub fn new() -> Self {
        let (sender, receiver) = channel();
        let (stopped, watched, directories) = Default::default();
        Self { sender, receiver, stopped, watched, directories, backend: None }
    }

    /// A function that ends the waiting, from any thread, and says whether it had been called before.
    pub fn stopper(&self) -> impl Fn() -> bool + Send + use<> {
        let (sender, stopped) = (self.sender.clone(), Arc::clone(&self.stopped));
        move || {
            let was_stopped = stopped.swap(true, Ordering::Relaxed);
            let _ = sender.send(Message::Stop);
            was_stopped
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// Once this returns, any change to `watched` ends a [`Watcher::wait`].
    pub fn watch(&mut self, watched: &Watched) -> Result<()> {
        self.watched = watched.clone();
        // Directories may come and go while the watches are being set.
        while let directories = watched.directories()
            && directories != self.directories
        {
            let failure = |cause| Error::new(ErrorKind::Io, format!("cannot watch for changes: {cause}"));
            let sender = self.sender.clone();
            let forward = move |event| drop(sender.send(Message::Event(event)));
            let config = Config::default().with_event_kinds(EventKindMask::CORE);
            let mut backend = RecommendedWatcher::new(forward, config).map_err(failure)?;
            for (directory, &mode) in &directories {
                // What lies above an input may well be closed to us, and anything may have just been deleted.
                match backend.watch(directory, mode) {
                    Err(cause) if matches!(cause.kind, notify::ErrorKind::MaxFilesWatch) => return Err(failure(cause)),
                    _ => {}
                }
            }
            (self.backend, self.directories) = (Some(backend), directories);
        }
        Ok(())
    }

    /// Waits for a change and then for quiet. Gives `None` if nothing changed within `patience`.
    pub fn wait(&mut self, patience: Option<Duration>) -> Option<Wake> {
        if self.next(patience)? == Wake::Stopped {
            return Some(Wake::Stopped);
        }
        let first = Instant::now();
        while first.elapsed() < LONGEST_BURST && self.next(Some(QUIET)) == Some(Wake::Changed) {}
        Some(if self.is_stopped() { Wake::Stopped } else { Wake::Changed })
    }

    fn next(&mut self, patience: Option<Duration>) -> Option<Wake> {
        let started = Instant::now();
        while !self.is_stopped() {
            let left = patience.map_or(Duration::MAX, |patience| patience.saturating_sub(started.elapsed()));
            if let Message::Event(event) = self.receiver.recv_timeout(left).ok()?
                && self.matters(event)
            {
                return Some(Wake::Changed);
            }
        }
        Some(Wake::Stopped)
    }

    fn matters(&mut self, event: notify::Result<Event>) -> bool {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.directories.clear();
            return true;
        };
        let moves =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let matters = event.paths.iter().any(|path| self.watched.is_affected_by(path, moves));
        // A directory made anew under its old name has lost its watch.
        if moves && event.paths.iter().any(|path| self.directories.contains_key(path)) {
            self.directories.clear();
        }
        matters
    }
}
