//! Links from a mirror to the originals' neighbours. Many programs find their home by the path of their own jar.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use foldhash::HashSet;
use walkdir::WalkDir;

use super::mirror::{Mirror, remove_link, short_hash};
use super::program::Program;
use crate::pipeline::{read_note, write_note};
use crate::store::{is_own_file, write_atomically};
use crate::{Error, Result};

const NOTE: &str = "links";
/// Lists the links with their targets. Unlike the note, it outlasts a restart and an upgrade.
const LINKED: &str = "linked.json";
/// Holds a hard link to each link. Its count of names tells a link that was moved away from one that was deleted.
const SECOND_NAMES: &str = "second-names";
/// From `home/lib/app.jar`, this reaches `home`.
const LEVELS: usize = 2;

pub struct Links {
    home: PathBuf,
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
        let copies: HashSet<&Path> = sources().chain(program.aliases.keys().map(PathBuf::as_path)).collect();
        let above: HashSet<&Path> = copies.iter().flat_map(|path| path.ancestors().skip(1)).collect();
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
            wanted.insert(mirror.path_of(path)?, marked(path));
        }
        for (alias, first) in &program.aliases {
            wanted.insert(mirror.path_of(alias)?, mirror.path_of(first)?);
        }
        let (note, digest) = (mirror.home.join(NOTE), short_hash(format!("{wanted:?}").as_bytes()));
        // Without a link that a cache cleaner took, the program would start a new file in place of the real one.
        let is_done = read_note(&note).as_ref() == Some(&digest) && wanted.keys().all(|link| link.is_symlink());
        let digest = (!is_done).then_some(digest);
        Ok(Self { home: mirror.home.clone(), output: mirror.output(), note, wanted, digest })
    }

    /// A file that the program saved over a link, and that could not be moved back, would hide the original.
    pub fn check_intact(&self) -> Result<()> {
        if self.digest.is_none() {
            return Ok(());
        }
        let is_replaced = |link: &Path| link.symlink_metadata().is_ok_and(|found| found.is_file());
        let Some((link, original)) = self.wanted.iter().find(|(link, _)| is_replaced(link)) else { return Ok(()) };
        let cause = format!(
            "the program ran from an instrumented copy and saved this file there, as {}; move that file here to keep \
             it, or delete it",
            link.display()
        );
        Err(Error::refused(cause).in_file(unmarked(original).display()))
    }

    /// Before the copies are written, since an old link may be in their way.
    pub fn remove_stale(&self) -> Result<()> {
        if self.digest.is_none() {
            return Ok(());
        }
        let _ = fs::remove_file(&self.note);
        let made = made(&self.home);
        for link in WalkDir::new(&self.output).into_iter().flatten().filter(walkdir::DirEntry::path_is_symlink) {
            let link = link.path();
            let Ok(target) = fs::read_link(link) else { continue };
            // The others belong to a program that is still running.
            let is_ours = made.contains_key(link) || Mirror::original_of(&self.output, link).as_ref() == Some(&target);
            if is_ours && self.wanted.get(link).is_none_or(|wanted| wanted.as_os_str() != target.as_os_str()) {
                remove_link(link).map_err(|cause| Error::io(link, cause))?;
                // An empty directory would pass for one that the program made.
                let mut folders = link.ancestors().skip(1).take_while(|folder| *folder != self.output);
                let _ = folders.try_for_each(fs::remove_dir);
            }
        }
        Ok(())
    }

    pub fn create(&self) -> Result<()> {
        let Some(digest) = &self.digest else { return Ok(()) };
        let second_names = self.home.join(SECOND_NAMES);
        let _ = fs::remove_dir_all(&second_names);
        fs::create_dir_all(&second_names).map_err(|cause| Error::io(&second_names, cause))?;
        let mut made = BTreeMap::new();
        let created = self.wanted.iter().try_for_each(|(link, target)| {
            if link.symlink_metadata().is_err() {
                let created = link.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| symlink(target, link));
                created.map_err(|cause| Error::io(link, cause))?;
            }
            // A program that is still running may have something else there.
            if fs::read_link(link).is_ok_and(|found| found == *target || cfg!(windows)) {
                made.insert(link, target);
                if cfg!(unix) {
                    let _ = fs::hard_link(link, second_name(&self.home, link));
                }
            }
            Ok(())
        });
        // Even after a failure, since on Windows the program then starts all the same.
        write_atomically(&self.home.join(LINKED), &serde_json::to_vec(&made).unwrap_or_default())?;
        created.and_then(|()| write_note(&self.note, digest))
    }
}

/// The target of each link that was made, by the link's path.
pub fn made(home: &Path) -> BTreeMap<PathBuf, PathBuf> {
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

pub fn is_in_a_mirror(link: &Path) -> bool {
    link.ancestors().any(|folder| folder.join(LINKED).is_file() && folder.join(SECOND_NAMES).is_dir())
}

/// `/home/./file` for `/home/file`. By that a link is known as classweave's wherever the program has moved it.
fn marked(original: &Path) -> PathBuf {
    match original.parent().zip(original.file_name()) {
        Some((folder, name)) if cfg!(unix) => folder.join(".").join(name),
        _ => original.to_owned(),
    }
}

pub fn unmarked(target: &Path) -> PathBuf {
    target.components().collect()
}

/// Windows drops the mark, so there any target passes.
pub fn is_marked(target: &Path) -> bool {
    target.is_absolute() && (cfg!(windows) || marked(&unmarked(target)).as_os_str() == target.as_os_str())
}

fn second_name(home: &Path, link: &Path) -> PathBuf {
    home.join(SECOND_NAMES).join(short_hash(link.as_os_str().as_encoded_bytes()))
}

/// Undoes the move of a link, unless something else has taken its place.
pub fn put_back(home: &Path, link: &Path) {
    let _ = fs::hard_link(second_name(home, link), link);
}

/// Whether the link that has gone from `link` still exists somewhere on the same file system.
#[cfg(unix)]
pub fn has_other_name(home: &Path, link: &Path) -> bool {
    second_name(home, link).symlink_metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) > 1)
}

#[cfg(not(unix))]
pub fn has_other_name(_home: &Path, _link: &Path) -> bool {
    false
}

#[cfg(unix)]
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if link.with_file_name(target).is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }?;
    // Wine reports success and makes no link, which would later look like one that the program had deleted.
    link.symlink_metadata().map(drop)
}
