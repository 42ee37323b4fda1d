//! The directory in which outputs are finished before they replace the old ones. Holding it is a run's turn.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use same_file::Handle;

use super::seal::{Moment, Stamp};
use crate::{Error, Result};

const LOCK: &str = "lock";
const TRIES: u32 = 50;
const PAUSE: Duration = Duration::from_millis(10);

/// Removed when dropped. What a killed run leaves is cleared by the next.
pub struct Staging {
    directory: PathBuf,
    lock: Handle,
    files: AtomicU64,
    // Dropped last. Some of Windows's file systems keep a deleted file in its directory until it is closed.
    _removal: Removal,
}

struct Removal(PathBuf);

impl Drop for Removal {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
    }
}

impl Staging {
    /// Calls `on_wait` and waits if another run holds `directory`.
    pub fn acquire(directory: PathBuf, on_wait: &dyn Fn()) -> Result<Self> {
        let acquire = || loop {
            if let Some(lock) = with_retries(|| take_lock(&directory, on_wait))? {
                return clear(&directory).map(|()| lock);
            }
        };
        let lock = acquire().map_err(|cause| Error::io(&directory, cause))?;
        Ok(Self { _removal: Removal(directory.clone()), directory, lock, files: AtomicU64::new(0) })
    }

    /// A path that nothing has used yet.
    pub fn fresh_path(&self) -> PathBuf {
        self.directory.join(self.files.fetch_add(1, Ordering::Relaxed).to_string())
    }

    pub fn ignores_case(&self) -> bool {
        self.directory.join(LOCK.to_uppercase()).exists()
    }

    /// The time by the file system's own clock, which lags the system's.
    pub fn now(&self) -> Option<Moment> {
        let mut file = self.lock.as_file();
        file.rewind().and_then(|()| file.write_all(b"\n")).ok()?;
        Stamp::from(&file.metadata().ok()?).changed
    }

    /// Like [`Staging::now`], but waits a clock tick for `stamp` to settle, which costs less than hashing its file.
    pub fn now_after(&self, stamp: &Stamp) -> Option<Moment> {
        for _ in 0..20 {
            let now = self.now()?;
            if stamp.is_settled(Some(now)) {
                return Some(now);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        self.now()
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // Whatever cannot be removed now is removed by the next run.
        let _ = clear(&self.directory);
        let _ = fs::remove_file(self.directory.join(LOCK));
    }
}

/// Waits out the errors that come while the run before removes the directory. An error that lasts is returned.
fn with_retries<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 1..TRIES {
        match attempt().map_err(|cause| (cause.kind(), cause)) {
            // `create_dir_all` found something there, and then no directory.
            Err((io::ErrorKind::AlreadyExists, _)) => {}
            // The lock is deleted but still open.
            Err((io::ErrorKind::PermissionDenied, _)) if cfg!(windows) => {}
            other => return other.map_err(|(_, cause)| cause),
        }
        std::thread::sleep(PAUSE);
    }
    attempt()
}

/// Gives `None` if the run before removed the lock meanwhile, so that holding it means nothing.
fn take_lock(directory: &Path, on_wait: &dyn Fn()) -> io::Result<Option<Handle>> {
    if directory.is_symlink() {
        return Err(io::Error::other(
            "there is a symbolic link where classweave needs its working directory; remove the link",
        ));
    }
    fs::create_dir_all(directory)?;
    let path = directory.join(LOCK);
    let file = match File::options().read(true).write(true).create(true).truncate(false).open(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound && !path.is_symlink() => return Ok(None),
        other => other?,
    };
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            on_wait();
            file.lock()?;
        }
        Err(TryLockError::Error(cause)) => return Err(cause),
    }
    let held = Handle::from_file(file)?;
    match Handle::from_path(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        // On Windows, a file that is deleted and still open cannot be opened again.
        Err(cause) if cfg!(windows) && cause.kind() == io::ErrorKind::PermissionDenied => Ok(None),
        named => Ok((named? == held).then_some(held)),
    }
}

fn clear(directory: &Path) -> io::Result<()> {
    for entry in directory.read_dir()? {
        let entry = entry?;
        if entry.file_name() != LOCK {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passing_error_is_waited_out_and_a_lasting_one_is_returned() {
        let clash = || Err::<(), _>(io::Error::from(io::ErrorKind::AlreadyExists));
        let mut results = [clash(), clash(), Ok(())].into_iter();
        with_retries(|| results.next().unwrap()).unwrap();
        assert_eq!(with_retries(clash).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
    }
}
