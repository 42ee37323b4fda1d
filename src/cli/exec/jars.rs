//! The `Class-Path` of each jar. It is kept between starts, so that no jar is opened while its stamp stays the same.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::mirror::{Mirror, short_hash};
use crate::pipeline::{read_note, write_note};
use crate::runtime::is_runtime_class;
use crate::store::manifest::{MANIFEST, Manifest, is_signature};
use crate::store::{Archive, ArchiveWriter, Packing, Stamp, write_atomically};
use crate::{Error, Result};

const NOTE: &str = "jars";
const RELINKED: &str = "relinked";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Jar {
    stamp: Stamp,
    class_path: Vec<String>,
    holds_runtime: bool,
    /// The `Class-Path` of its copy, if it has one.
    relinked: Option<Vec<String>>,
}

pub struct Jars<'m> {
    mirror: &'m Mirror,
    /// By their paths.
    earlier: BTreeMap<Vec<u8>, Jar>,
    current: BTreeMap<Vec<u8>, Jar>,
}

impl<'m> Jars<'m> {
    pub fn open(mirror: &'m Mirror) -> Self {
        Self { mirror, earlier: read_note(&mirror.home.join(NOTE)).unwrap_or_default(), current: BTreeMap::new() }
    }

    /// The URLs, as they are written.
    pub fn class_path_of(&mut self, path: &Path) -> Result<Vec<String>> {
        Ok(self.jar(path)?.class_path.clone())
    }

    pub fn holds_runtime(&mut self, path: &Path) -> Result<bool> {
        Ok(self.jar(path)?.holds_runtime)
    }

    fn jar(&mut self, path: &Path) -> Result<&mut Jar> {
        let (key, stamp) = (path.as_os_str().as_encoded_bytes().to_vec(), Stamp::of(path)?);
        let jar = match self.current.remove(&key).or_else(|| self.earlier.get(&key).cloned()) {
            Some(known) if known.stamp == stamp => known,
            _ => {
                let archive = Archive::open(path)?;
                let urls = manifest(&archive)?.get("Class-Path").unwrap_or_default();
                let class_path = urls.split_ascii_whitespace().map(str::to_owned).collect();
                let holds_runtime = archive.entries().any(|entry| is_runtime_class(entry.name()));
                Jar { stamp, class_path, holds_runtime, relinked: None }
            }
        };
        Ok(self.current.entry(key).or_insert(jar))
    }

    /// A copy of the jar with this `Class-Path`. An absolute URL would otherwise lead to classes that are not woven.
    pub fn relinked(&mut self, path: &Path, urls: &[String]) -> Result<PathBuf> {
        let copy = self.mirror.home.join(RELINKED).join(short_hash(path.as_os_str().as_encoded_bytes()) + ".jar");
        let jar = self.jar(path)?;
        if jar.relinked.as_deref() != Some(urls) || !copy.is_file() {
            let bytes = with_class_path(&Archive::open(path)?, urls).map_err(|error| error.in_file(path.display()))?;
            write_atomically(&copy, &bytes)?;
            jar.relinked = Some(urls.to_vec());
        }
        Ok(copy)
    }

    pub fn save(&self) -> Result<()> {
        let mut settled = self.current.clone();
        settled.retain(|_, jar| jar.stamp.is_settled(self.mirror.opened));
        if settled == self.earlier { Ok(()) } else { write_note(&self.mirror.home.join(NOTE), &settled) }
    }
}

fn manifest(archive: &Archive) -> Result<Manifest> {
    let entry = archive.entries().find(|entry| entry.name().eq_ignore_ascii_case(MANIFEST.as_bytes()));
    Ok(entry.map(|entry| entry.read()).transpose()?.map(|bytes| Manifest::parse(&bytes)).unwrap_or_default())
}

fn with_class_path(archive: &Archive, urls: &[String]) -> Result<Vec<u8>> {
    if archive.entries().any(|entry| is_signature(entry.name())) {
        return Err(Error::refused(
            "this jar is signed and its manifest has an absolute `Class-Path`, which exec would have to rewrite; make \
             the `Class-Path` relative",
        ));
    }
    let mut manifest = manifest(archive)?;
    manifest.set("Class-Path", &urls.join(" "));
    let mut writer = ArchiveWriter::like(archive, Vec::new())?;
    for (index, entry) in archive.entries().enumerate() {
        if entry.name().eq_ignore_ascii_case(MANIFEST.as_bytes()) {
            writer.add(entry.name(), entry.record, &manifest.to_bytes(), Packing::FAST)?;
        } else {
            writer.copy(archive, index..index + 1)?;
        }
    }
    writer.finish()
}
