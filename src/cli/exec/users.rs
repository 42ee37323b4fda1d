//! Knowing whether programs are running from a mirror, and whether one has ended and left its saved files there.
//!
//! Each start makes a file and holds a lock on it. The system releases the lock however the process ends, and unlike a
//! process id it means the same after a restart and in another container. A cache cleaner may delete that file, so
//! each start also shares a lock on the mirror's directory, which lasts as long as anything is in it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const USERS: &str = "users";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Idle,
    /// At least one program is running.
    Running,
    /// None is running, but the files of the last ones have not been moved.
    Abandoned,
}

impl Usage {
    /// The mirror must be locked, since two who ask at once would take each other for a program.
    pub fn of(home: &Path) -> Self {
        let is_shared = File::open(home).is_ok_and(|folder| matches!(folder.try_lock(), Err(TryLockError::WouldBlock)));
        if is_shared { Self::Running } else { Self::by_files(home) }
    }

    /// Needs no lock, but overlooks a program whose file was deleted.
    pub fn by_files(home: &Path) -> Self {
        let is_held = |user: &PathBuf| {
            File::open(user).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
        };
        match all(home) {
            users if users.is_empty() => Self::Idle,
            users if users.iter().any(is_held) => Self::Running,
            _ => Self::Abandoned,
        }
    }
}

/// One running program. Dropping it leaves the mirror abandoned.
pub struct User {
    pub lock: File,
    path: PathBuf,
    /// Not every system can lock a directory.
    folder: Option<File>,
}

impl User {
    /// The mirror must be locked.
    pub fn join(home: &Path) -> io::Result<Self> {
        let (lock, path) = tempfile::NamedTempFile::new_in(home.join(USERS))?.keep()?;
        lock.lock()?;
        let folder = File::open(home).ok().filter(|folder| folder.try_lock_shared().is_ok());
        Ok(Self { lock, path, folder })
    }

    /// Gives the usage from now on. The mirror must be locked.
    pub fn leave(self, home: &Path) -> Usage {
        drop((self.lock, self.folder));
        if Usage::of(home) != Usage::Running {
            return Usage::Abandoned;
        }
        let _ = fs::remove_file(self.path);
        Usage::Running
    }
}

pub fn prepare(home: &Path) -> io::Result<()> {
    fs::create_dir_all(home.join(USERS))
}

/// For when the saved files have been moved.
pub fn forget_all(home: &Path) {
    for user in all(home) {
        let _ = fs::remove_file(user);
    }
}

/// When a program last came or went.
pub fn last_use(home: &Path) -> Option<SystemTime> {
    home.join(USERS).metadata().ok()?.modified().ok()
}

fn all(home: &Path) -> Vec<PathBuf> {
    super::mirror::listing(&home.join(USERS))
}
