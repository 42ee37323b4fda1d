//! Which signed archives lose their signature.
//!
//! A changed archive does. So does one that shares a package with it, because a class loader refuses a package whose
//! classes have different signers.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::placement::unversioned;
use crate::store::manifest::is_signature;
use crate::store::{Archive, FileKind, has_extension, split_path};

/// What there is to know of a signed archive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signed {
    packages: BTreeSet<String>,
    /// Whether the rules change the archive.
    pub changed: bool,
    /// Whether it was told to drop its signature for the sake of another archive.
    pub forced: bool,
}

impl Signed {
    pub fn of(archive: &Archive, changed: bool, forced: bool) -> Self {
        let mut packages = BTreeSet::new();
        for path in archive.entries().filter(|entry| entry.kind() == FileKind::Class).map(|entry| entry.path()) {
            let (directory, name) = split_path(&path);
            let version_end = directory.match_indices('/').nth(2).map(|(slash, _)| slash + 1);
            let version_end = version_end.filter(|&end| unversioned(&directory[..end]).is_empty());
            if name != "module-info.class" {
                packages.insert(directory[version_end.unwrap_or(0)..].to_owned());
            }
        }
        Self { packages, changed, forced }
    }
}

pub fn is_signed(archive: &Archive) -> bool {
    archive.entries().any(|entry| signs(entry.name()))
}

/// Without a signature file, a key or certificate in `META-INF` is an ordinary resource.
pub fn signs(path: &[u8]) -> bool {
    is_signature(path) && has_extension(path, "SF")
}

/// Of `archives`, the unchanged ones that must lose their signatures too.
pub fn dragged_along<K: Copy + Ord>(archives: &[(K, &Signed)]) -> BTreeSet<K> {
    let (mut unsigned, mut intact): (Vec<_>, Vec<_>) = archives.iter().copied().partition(|(_, signed)| signed.changed);
    let mut dragged = BTreeSet::new();
    while let Some((_, lost)) = unsigned.pop() {
        for archive in intact.extract_if(.., |(_, signed)| !signed.packages.is_disjoint(&lost.packages)) {
            dragged.insert(archive.0);
            unsigned.push(archive);
        }
    }
    dragged
}
