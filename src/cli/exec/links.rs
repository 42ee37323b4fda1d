//! Links from a mirror to the originals' neighbours. Many programs find their home by the path of their own jar.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::mirror::{Mirror, remove_link, short_hash};
use super::program::Program;
use crate::pipeline::{read_note, write_note};
use crate::store::{is_own_file, write_atomically};
use crate::{Error, Result};

const NOTE: &str = "links";
/// Lists the originals that have links. Unlike the note, it outlasts a restart and an upgrade.
const LINKED: &str = "linked.json";
/// From `home/lib/app.jar`, this reaches `home`.
const LEVELS: usize = 2;

pub struct Links {
    output: PathBuf,
    note: PathBuf,
    /// Each link's target, by the link's path.
    wanted: BTreeMap<PathBuf, PathBuf>,
    /// Of `wanted`, unless the mirror is known to have just those.
    digest: Option<String>,
}

impl Links {
    pub fn plan(mirror: &Mirror, program: &Program<'_>, left_in_place: &[PathBuf]) -> Result<Self> {
        let sources = || program.sources.iter().map(|source| source.path.as_path());
        let copies: BTreeSet<&Path> = sources().chain(program.aliases.keys().map(PathBuf::as_path)).collect();
        let above: BTreeSet<&Path> = copies.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let is_in_copy = |path: &Path| path.ancestors().any(|it| copies.contains(it));
        let homes = copies.iter().filter_map(|path| path.ancestors().take(1 + LEVELS).last());
        let named = homes.chain(program.resources.iter().map(PathBuf::as_path)).filter(|path| !is_in_copy(path));
        let mut waiting = Vec::from_iter(named.map(Path::to_owned).chain(left_in_place.iter().cloned()));

        let (mut originals, mut opened) = (BTreeSet::new(), BTreeSet::new());
        while let Some(path) = waiting.pop() {
            // A run may put its own runtime jar there, and a link to the cache would make a loop.
            let is_ours = path.file_name().is_some_and(|name| is_own_file(name) || name == "classweave-runtime.jar");
            if copies.contains(&*path) || is_ours {
                continue;
            }
            if !above.contains(&*path) {
                originals.extend((!mirror.cache.starts_with(&path) && path.to_str().is_some()).then_some(path));
            } else if opened.insert(path.clone()) {
                waiting.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
            }
        }
        let mut wanted = BTreeMap::new();
        for path in originals.iter().filter(|path| !path.ancestors().skip(1).any(|it| originals.contains(it))) {
            wanted.insert(mirror.path_of(path)?, path.clone());
        }
        for (alias, first) in &program.aliases {
            wanted.insert(mirror.path_of(alias)?, mirror.path_of(first)?);
        }
        let (note, digest) = (mirror.home.join(NOTE), short_hash(format!("{wanted:?}").as_bytes()));
        let is_done = mirror.output().is_dir() && read_note(&note).as_ref() == Some(&digest);
        Ok(Self { output: mirror.output(), note, wanted, digest: (!is_done).then_some(digest) })
    }

    /// A file that the program saved over a link, and that could not be moved back, would hide the original.
    pub fn check_intact(&self) -> Result<()> {
        let is_replaced = |link: &Path| link.symlink_metadata().is_ok_and(|found| found.is_file());
        let Some((link, original)) = self.wanted.iter().find(|(link, _)| is_replaced(link)) else { return Ok(()) };
        let cause = format!(
            "the program ran from an instrumented copy and saved this file there, as {}; move that file here to keep \
             it, or delete it",
            link.display()
        );
        Err(Error::refused(cause).in_file(original.display()))
    }

    /// Before the copies are written, since an old link may be in their way.
    pub fn remove_stale(&self) -> Result<()> {
        if self.digest.is_none() {
            return Ok(());
        }
        let _ = fs::remove_file(&self.note);
        for link in WalkDir::new(&self.output).into_iter().flatten().filter(walkdir::DirEntry::path_is_symlink) {
            if fs::read_link(link.path()).ok().as_ref() != self.wanted.get(link.path()) {
                remove_link(link.path()).map_err(|cause| Error::io(link.path(), cause))?;
            }
        }
        Ok(())
    }

    pub fn create(&self) -> Result<()> {
        let Some(digest) = &self.digest else { return Ok(()) };
        for (link, target) in self.wanted.iter().filter(|(link, _)| link.symlink_metadata().is_err()) {
            let made = link.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| symlink(target, link));
            made.map_err(|cause| Error::io(link, cause))?;
        }
        // The other links lead to woven copies.
        let originals = Vec::from_iter(self.wanted.values().filter(|target| !target.starts_with(&self.output)));
        let linked = serde_json::to_vec(&originals).unwrap_or_default();
        write_atomically(&self.note.with_file_name(LINKED), &linked)?;
        write_note(&self.note, digest)
    }
}

pub fn linked_originals(home: &Path) -> BTreeSet<PathBuf> {
    fs::read(home.join(LINKED)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// Whether every link was created, and classweave has removed none since.
pub fn are_complete(home: &Path) -> bool {
    home.join(NOTE).is_file()
}

/// Has the next start put back the links that are missing.
pub fn plan_again(home: &Path) {
    let _ = fs::remove_file(home.join(NOTE));
}

#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(windows)]
fn symlink(target: &Path, link: &Path) -> std::io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if target.is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }?;
    // Wine reports success and makes no link, which would later look like one that the program had deleted.
    link.symlink_metadata().map(drop)
}
