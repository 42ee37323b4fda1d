//! The place in the cache for one program under one set of rules.
//!
//! Each woven copy lies there under its original's whole path, so the relative paths between jars hold as they did.

use std::io::Write;
use std::path::{Component, Path, PathBuf, Prefix};
use std::{fs, io};

use walkdir::WalkDir;

use super::users::{self, Usage};
use crate::store::{LEDGER, Moment, Output, STAGING, Staging};
use crate::{Error, Result};

pub const OUTPUT: &str = "woven";
/// Takes the place of a drive for the paths on Windows shares.
const SHARES: &str = "UNC";
/// Past this many, the mirrors that were used longest ago are removed.
const MOST_MIRRORS: usize = 8;

/// Locked while it lives.
pub struct Mirror {
    /// The directory of all mirrors.
    pub cache: PathBuf,
    pub home: PathBuf,
    /// The file system's time before any original was looked at.
    pub opened: Option<Moment>,
    /// By the other programs.
    pub usage: Usage,
    _lock: Staging,
}

impl Mirror {
    /// `key` holds all that makes two woven programs differ, but for the content of their files.
    pub fn home_of(cache_dir: &Path, key: &[u8]) -> Result<PathBuf> {
        let cache = create_cache(cache_dir).map_err(|cause| {
            Error::io(cache_dir, io::Error::other(format!("{cause}; name another cache with --cache-dir")))
        })?;
        Ok(cache.join(short_hash(key)))
    }

    /// The homes of the other mirrors in the same cache.
    pub fn others(home: &Path) -> Vec<PathBuf> {
        let mut homes = listing(home.parent().unwrap_or(home));
        homes.retain(|other| other != home);
        homes
    }

    pub fn open(home: PathBuf, on_wait: &dyn Fn()) -> Result<Self> {
        let cache = home.parent().unwrap_or(&home).to_owned();
        if !home.exists() {
            evict(&cache);
        }
        let lock = Staging::acquire(home.join(STAGING), on_wait)?;
        users::prepare(&home).map_err(|cause| Error::io(&home, cause))?;
        Ok(Self { cache, usage: Usage::of(&home), home, opened: lock.now(), _lock: lock })
    }

    pub fn output(&self) -> PathBuf {
        self.home.join(OUTPUT)
    }

    /// Where the copy of the absolute `original` lies within the output, written with `/`.
    pub fn place_of(original: &Path) -> Result<String> {
        let mut place = "root".to_owned();
        for part in original.components().filter(|part| *part != Component::RootDir) {
            let name = part.as_os_str().to_str();
            let name = name.ok_or_else(|| Error::refused("the name is not UTF-8").in_file(original.display()))?;
            place.push('/');
            match part {
                Component::Prefix(prefix)
                    if let Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) = prefix.kind() =>
                {
                    place += &format!("{SHARES}/{}/{}", server.display(), share.display());
                }
                Component::Prefix(_) => place.extend(name.chars().filter(|it| it.is_alphanumeric())),
                _ => place += name,
            }
        }
        Ok(place)
    }

    pub fn path_of(&self, original: &Path) -> Result<PathBuf> {
        let mut path = self.output();
        path.extend(Self::place_of(original)?.split('/'));
        Ok(path)
    }

    /// The reverse of [`path_of`](Self::path_of).
    pub fn original_of(output: &Path, copy: &Path) -> Option<PathBuf> {
        let mut parts = copy.strip_prefix(output.join("root")).ok()?.iter();
        let mut original = PathBuf::from("/");
        if cfg!(windows) {
            original = match parts.next()?.to_str()? {
                SHARES => format!(r"\\{}\{}\", parts.next()?.display(), parts.next()?.display()).into(),
                drive if drive.len() == 1 => format!(r"{drive}:\").into(),
                _ => return None,
            };
        }
        original.extend(parts);
        Some(original)
    }

    /// Writes an argument file. Only its owner may read it, since it may hold a password.
    pub fn save_arguments(&self, text: &[u8]) -> Result<PathBuf> {
        let path = self.home.join(format!("arguments-{}", short_hash(text)));
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.home)?;
            file.write_all(text)?;
            file.persist(&path).map_err(io::Error::from)
        };
        if !fs::read(&path).is_ok_and(|old| old == text) {
            write().map_err(|cause| Error::io(&path, cause))?;
        }
        Ok(path)
    }
}

pub fn short_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..16].to_owned()
}

fn create_cache(cache_dir: &Path) -> io::Result<PathBuf> {
    let cache = cache_dir.join("exec");
    if !cache.exists() {
        fs::create_dir_all(&cache)?;
        fs::write(cache.join(".gitignore"), "*\n")?;
    }
    // The JVM does not take the canonical paths of Windows.
    if cfg!(windows) { std::path::absolute(cache) } else { cache.canonicalize() }
}

pub fn listing(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Makes room for one more mirror. What cannot be removed only takes up space.
fn evict(cache: &Path) {
    let used = |home: PathBuf| Some((users::last_use(&home)?, home));
    let mut homes = Vec::from_iter(listing(cache).into_iter().filter_map(used));
    homes.sort_by(|one, other| other.cmp(one));
    for (_, home) in homes.iter().skip(MOST_MIRRORS - 1) {
        let Ok(lock) = Staging::acquire(home.join(STAGING), &|| {}) else { continue };
        if Usage::of(home) == Usage::Idle {
            clear(home);
        }
        drop(lock);
        let _ = fs::remove_dir(home);
    }
}

/// A file that the program made beside its jars is the user's, and stays.
fn clear(home: &Path) {
    let output = home.join(OUTPUT);
    let _ = Output::directory(&output, &|| {}).and_then(|written| written.commit(&[], &[]));
    let _ = fs::remove_file(output.join(LEDGER));
    for entry in WalkDir::new(&output).contents_first(true).into_iter().flatten() {
        let _ = if entry.path_is_symlink() { remove_link(entry.path()) } else { fs::remove_dir(entry.path()) };
    }
    for path in listing(home).iter().filter(|path| **path != output && !path.ends_with(STAGING)) {
        let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    }
}

/// On Windows, a link to a directory counts as a directory.
pub fn remove_link(link: &Path) -> io::Result<()> {
    fs::remove_file(link).or_else(|_| fs::remove_dir(link))
}
