//! Waiting for a change to what a run reads. It says only that a run is due: the run finds out what changed.
//!
//! The system's events are asked for in a few directories, and make a change known at once. Polling covers the rest:
//! each path that was named or linked to, which shows what happens above it too, and any trees past those few.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant, SystemTime};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::record::hash_of;
use super::watched::{Watched, is_canonical};
use crate::store::{Digest, Stamp};
use crate::{Error, ErrorKind, Result};

/// A compiler writes its files in a burst, which has ended when nothing happens for this long.
const QUIET: Duration = Duration::from_millis(30);
const LONGEST_BURST: Duration = Duration::from_secs(2);
/// On macOS, under the usual limit on open files, notify allows about 21.
const MOST_ROOTS: usize = 16;
/// The pause after a poll is this many times as long as the poll took.
const POLL_PAUSE: u32 = 20;

/// A directory whose events are asked for.
#[derive(PartialEq)]
struct Root {
    path: PathBuf,
    mode: RecursiveMode,
    identity: Option<Identity>,
}

/// Tells a directory from another that has taken its name.
type Identity = (Option<SystemTime>, u64);

fn identity(directory: &Path) -> Option<Identity> {
    let metadata = directory.metadata().ok()?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    Some((metadata.created().ok(), inode))
}

/// The trees, and then the directories of the other files, as far as there is room.
fn roots(watched: &Watched) -> Vec<Root> {
    let trees = watched.trees();
    let mut folders = Vec::from_iter(watched.paths().filter(|path| !path.is_dir()).filter_map(Path::parent));
    folders.sort();
    folders.dedup();
    folders.retain(|folder| is_canonical(folder) && !trees.iter().any(|tree| folder.starts_with(tree)));
    let root = |mode| move |path: &Path| Root { path: path.to_owned(), mode, identity: identity(path) };
    let folders = folders.into_iter().map(root(RecursiveMode::NonRecursive));
    trees.into_iter().map(root(RecursiveMode::Recursive)).chain(folders).take(MOST_ROOTS).collect()
}

pub struct Watcher {
    /// It has room for one message, so events do not pile up while nobody waits.
    sender: SyncSender<()>,
    receiver: Receiver<()>,
    watched: Watched,
    roots: Vec<Root>,
    /// Whether a root may have lost its watch.
    is_stale: Arc<AtomicBool>,
    /// Held for the sake of its events.
    backend: Option<RecommendedWatcher>,
    polled_trees: Vec<PathBuf>,
    polled: Digest,
    next_poll: Instant,
}

impl Watcher {
    pub fn new() -> Self {
        let (sender, receiver) = sync_channel(1);
        let (watched, roots, is_stale, polled_trees, polled) = Default::default();
        let next_poll = Instant::now();
        Self { sender, receiver, watched, roots, is_stale, backend: None, polled_trees, polled, next_poll }
    }

    /// Forgets earlier changes. Once this returns, any change to `watched` ends a [`Watcher::wait`].
    pub fn watch(&mut self, watched: &Watched) -> Result<()> {
        // Directories and links may come and go while the watches are being set.
        loop {
            let _ = self.receiver.try_recv();
            let watched = watched.with_links()?;
            let roots = roots(&watched);
            let is_stale = self.is_stale.swap(false, Ordering::Relaxed);
            if !is_stale && watched == self.watched && roots == self.roots {
                self.poll();
                return Ok(());
            }
            (self.watched, self.roots) = (watched, roots);
            self.ask_for_events()
                .map_err(|cause| Error::new(ErrorKind::Io, format!("cannot watch for changes: {cause}")))?;
        }
    }

    fn ask_for_events(&mut self) -> notify::Result<()> {
        // The old roots count against the limit for as long as they are held.
        self.backend = None;
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let mut backend = RecommendedWatcher::new(self.event_handler(), config)?;
        self.polled_trees = self.watched.trees().into_iter().map(Path::to_owned).collect();
        for root in &self.roots {
            match backend.watch(&root.path, root.mode) {
                Ok(()) => self.polled_trees.retain(|tree| *tree != root.path),
                Err(cause) if matches!(cause.kind, notify::ErrorKind::MaxFilesWatch) => return Err(cause),
                // A directory may be closed to us, or have just been deleted.
                Err(_) => {}
            }
        }
        self.backend = Some(backend);
        Ok(())
    }

    fn event_handler(&self) -> impl Fn(notify::Result<Event>) + Send + use<> {
        let (watched, sender, is_stale) = (self.watched.clone(), self.sender.clone(), Arc::clone(&self.is_stale));
        let roots = Vec::from_iter(self.roots.iter().map(|root| root.path.clone()));
        move |event| {
            let (loses_watch, matters) = match event {
                Ok(event) if !event.need_rescan() => {
                    let moves = matches!(
                        event.kind,
                        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
                    );
                    (
                        moves && event.paths.iter().any(|path| roots.contains(path)),
                        event.paths.iter().any(|path| watched.is_affected_by(path, moves)),
                    )
                }
                _ => (true, true),
            };
            is_stale.fetch_or(loses_watch, Ordering::Relaxed);
            if matters {
                let _ = sender.try_send(());
            }
        }
    }

    /// Waits for a change and then for quiet. Gives `false` if nothing changed within `patience`.
    pub fn wait(&mut self, patience: Duration) -> bool {
        if self.receiver.recv_timeout(patience).is_err() && (Instant::now() < self.next_poll || !self.poll()) {
            return false;
        }
        let first = Instant::now();
        self.poll();
        while first.elapsed() < LONGEST_BURST {
            let has_event = self.receiver.recv_timeout(QUIET).is_ok();
            if !self.poll() && !has_event {
                break;
            }
        }
        true
    }

    /// Whether anything differs from the last poll.
    fn poll(&mut self) -> bool {
        let started = Instant::now();
        let state = |path: &Path| {
            let name = path.as_os_str().as_encoded_bytes();
            // A directory's stamp moves whenever something is written in it, our own output included.
            if path.is_dir() { hash_of(&(name, identity(path))) } else { hash_of(&(name, Stamp::of(path).ok())) }
        };
        let walked = self.polled_trees.iter().flat_map(|tree| self.watched.walk(tree)).flatten();
        let mut states = Vec::from_iter(self.watched.paths().map(state).chain(walked.map(|entry| state(entry.path()))));
        states.sort_unstable();
        self.next_poll = Instant::now() + started.elapsed() * POLL_PAUSE;
        let earlier = std::mem::replace(&mut self.polled, hash_of(&states));
        earlier != self.polled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_few_and_none_lies_above_what_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let paths = Vec::from_iter((0..40).map(|number| folder.path().join(format!("{number}/a/b/classes"))));
        paths.iter().for_each(|path| std::fs::create_dir_all(path).unwrap());
        let roots_of = |paths: &[PathBuf]| roots(&Watched::default().with(paths.iter()).unwrap());
        assert_eq!(roots_of(&paths[..2]).len(), 2);
        assert_eq!(roots_of(&paths).len(), MOST_ROOTS);
    }
}
