//! The cache on disk: for each output, an index of its jobs and a table of classes for each archive.
//!
//! Outputs are not flushed, so a power failure can take a file's content and leave the stamp that the index has for
//! it. That cannot happen without a restart, so the first run after one does all jobs again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::checked::{encode, read_checked, this_boot};
use super::memo::ClassCache;
use super::record::{JobRecord, Summaries};
use super::surroundings::Surroundings;
use crate::store::{Digest, STAGING, Staging, digest};

const INDEX: &str = "index";
/// Names the boot in which the index was saved.
const BOOT: &str = "boot";
/// Past either limit, the outputs that were used longest ago are forgotten.
const MOST_OUTPUTS: usize = 256;
const MOST_BYTES: u64 = 256 << 20;

/// One output's directory within the cache.
pub struct CacheSlot {
    /// The whole cache.
    pub directory: PathBuf,
    path: PathBuf,
}

impl CacheSlot {
    pub fn new(directory: &Path, name: &impl Serialize) -> Self {
        // Every copy of the program must come to the same directory, or each upgrade would leave one behind.
        let hash = digest(blake3::hash(&postcard::to_stdvec(name).expect("the name is plain data")));
        Self { directory: directory.to_owned(), path: directory.join(file_name(&hash)) }
    }

    pub fn lock(&self, on_wait: &dyn Fn()) -> crate::Result<Staging> {
        self.create().map_err(|cause| crate::Error::io(&self.directory, cause))?;
        Staging::acquire(self.path.join(STAGING), on_wait)
    }

    fn create(&self) -> io::Result<()> {
        if self.path.join(".gitignore").exists() {
            return Ok(());
        }
        // A directory that holds other things may be the user's, and is not hidden from git as a whole.
        let is_ours = self.directory.read_dir().map_or(true, |mut entries| entries.next().is_none());
        fs::create_dir_all(&self.path)?;
        if is_ours {
            fs::write(self.directory.join(".gitignore"), "*\n")?;
        }
        fs::write(self.path.join(".gitignore"), "*\n")
    }
}

/// By the keys of their jobs.
type Records = HashMap<String, Arc<JobRecord>>;

pub struct Cache {
    pub slot: CacheSlot,
    rules: Digest,
    /// Whether the records were made under the same rules and options, and since the machine last started.
    pub is_current: bool,
    pub records: Records,
    /// Those in which the records were made.
    pub surroundings: Option<Surroundings>,
    index_hash: Option<Digest>,
}

impl Cache {
    /// `rules` covers all that decides what becomes of a class.
    pub fn open(slot: CacheSlot, rules: Digest) -> Self {
        let index = read_checked(&slot.path.join(INDEX)).and_then(|(hash, bytes)| Some((hash, decode_index(&bytes)?)));
        let index_hash = index.as_ref().map(|(hash, _)| *hash);
        let (_, (old_rules, surroundings, records)) = index.unwrap_or_default();
        sweep(&slot.path, records.values().map(Arc::as_ref));
        let is_same_boot = fs::read_to_string(slot.path.join(BOOT)).is_ok_and(|boot| boot == this_boot());
        Self { slot, rules, is_current: old_rules == rules && is_same_boot, records, surroundings, index_hash }
    }

    pub fn table(&self, name: &Digest) -> Option<ClassCache> {
        let (_, bytes) = read_checked(&self.slot.path.join(file_name(name)))?;
        postcard::from_bytes(&bytes).ok()
    }

    /// Gives the table's name. A failure only costs time, and [`Cache::save`] will report its cause.
    pub fn add_table(&self, table: &ClassCache) -> Option<Digest> {
        let (name, bytes) = encode(table).ok()?;
        self.write(&file_name(&name), &bytes).ok().map(|()| name)
    }

    pub fn save(&self, surroundings: Option<&Surroundings>, records: &[(&str, &JobRecord)]) -> io::Result<()> {
        let (hash, bytes) = encode(&(self.rules, surroundings, records))?;
        if self.is_current && self.index_hash == Some(hash) {
            return File::options().write(true).open(self.slot.path.join(INDEX))?.set_modified(SystemTime::now());
        }
        self.write(INDEX, &bytes)?;
        sweep(&self.slot.path, records.iter().map(|(_, record)| *record));
        if !self.is_current {
            self.write(BOOT, this_boot().as_bytes())?;
            self.evict();
        }
        Ok(())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.slot.create()?;
        // Overwriting a file makes ext4 flush it, which a cache has no need of.
        let _ = fs::remove_file(self.slot.path.join(name));
        fs::write(self.slot.path.join(name), bytes)
    }

    fn evict(&self) {
        let used =
            |slot: &Path| slot.join(INDEX).metadata().or(slot.join(".gitignore").metadata()).ok()?.modified().ok();
        let mut slots: Vec<_> =
            hashed_names(&self.slot.directory).filter_map(|slot| Some((used(&slot)?, slot))).collect();
        slots.sort_by(|one, other| other.cmp(one));
        let mut bytes = 0;
        for (position, (_, slot)) in slots.iter().enumerate() {
            let files = hashed_names(slot).chain([slot.join(INDEX)]);
            bytes += files.filter_map(|file| file.metadata().ok()).map(|found| found.len()).sum::<u64>();
            if *slot != self.slot.path && (position >= MOST_OUTPUTS || bytes > MOST_BYTES) {
                let files = hashed_names(slot).chain([INDEX, BOOT, ".gitignore"].map(|name| slot.join(name)));
                files.for_each(|file| drop(fs::remove_file(file)));
                let _ = fs::remove_dir(slot);
            }
        }
    }
}

/// Removes the tables that no record names.
fn sweep<'r>(slot: &Path, records: impl Iterator<Item = &'r JobRecord>) {
    let wanted: HashSet<PathBuf> =
        records.filter_map(|record| record.table).map(|name| slot.join(file_name(&name))).collect();
    hashed_names(slot).filter(|table| !wanted.contains(table)).for_each(|table| drop(fs::remove_file(table)));
}

fn hashed_names(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_hash = |name: &str| name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let entries = directory.read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(is_hash)).map(|entry| entry.path())
}

fn file_name(hash: &Digest) -> String {
    format!("{:032x}", u128::from_be_bytes(*hash))
}

/// Record by record, so that equal summaries are never in memory together.
fn decode_index(bytes: &[u8]) -> Option<(Digest, Option<Surroundings>, Records)> {
    let ((rules, surroundings, count), mut rest) = postcard::take_from_bytes::<(_, _, usize)>(bytes).ok()?;
    let (mut records, summaries) = (Records::default(), Summaries::default());
    records.reserve(count);
    for _ in 0..count {
        let ((key, mut record), after) = postcard::take_from_bytes::<(String, JobRecord)>(rest).ok()?;
        record.summary = summaries.share(record.summary);
        records.insert(key, Arc::new(record));
        rest = after;
    }
    Some((rules, surroundings, records))
}
