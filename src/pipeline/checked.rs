//! The files of a cache. Each begins with the hash of the rest, so one that is damaged or half written counts as absent.

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::{Digest, PROGRAM, digest};

/// Differs each time that the machine starts.
pub(super) fn this_boot() -> &'static str {
    static BOOT_ID: LazyLock<String> = LazyLock::new(|| {
        if cfg!(target_os = "linux") {
            // Linux moves its time of boot along with the clock.
            fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default()
        } else if cfg!(unix) {
            format!("{:?}", sysinfo::System::boot_time().ok())
        } else {
            // No stamp is trusted here: every file is hashed.
            String::new()
        }
    });
    &BOOT_ID
}

/// What [`write_note`] wrote, if this program did so since the machine last started.
pub fn read_note<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let (boot, note): (String, T) = postcard::from_bytes(&read_checked(path)?.1).ok()?;
    (boot == this_boot()).then_some(note)
}

/// Keeps something that can be worked out again.
pub fn write_note(path: &Path, note: &impl Serialize) -> crate::Result<()> {
    encode(&(this_boot(), note))
        .and_then(|(_, bytes)| fs::write(path, bytes))
        .map_err(|cause| crate::Error::io(path, cause))
}

/// The hash is keyed with the program itself, so that no other version's files are taken for good.
fn checksum(bytes: &[u8]) -> Digest {
    digest(blake3::keyed_hash(&PROGRAM, bytes))
}

pub(super) fn encode(value: &impl Serialize) -> io::Result<(Digest, Vec<u8>)> {
    let mut bytes = postcard::to_extend(value, Digest::default().to_vec()).map_err(io::Error::other)?;
    let (head, body) = bytes.split_at_mut(size_of::<Digest>());
    let hash = checksum(body);
    head.copy_from_slice(&hash);
    Ok((hash, bytes))
}

/// The checksum of a file, and what follows it.
pub(super) fn read_checked(path: &Path) -> Option<(Digest, Vec<u8>)> {
    let mut bytes = fs::read(path).ok()?;
    let (&hash, _) = bytes.split_first_chunk().filter(|(hash, body)| **hash == checksum(body))?;
    bytes.drain(..hash.len());
    Some((hash, bytes))
}
