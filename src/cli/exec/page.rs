//! `--html`: having the program write a profile, and drawing that once it has ended.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

use super::java_command::JavaCommand;
use crate::cli::Console;
use crate::cli::escape::escaped;
use crate::profile::Profile;
use crate::store::{FileKind, Stamp, has_extension, write_atomically};
use crate::{Error, Result};

pub struct Page {
    path: PathBuf,
    /// The value of `-Dclassweave.profile`.
    profile: String,
    /// The files beside the profile before the start, which this run has not written while they stay so.
    earlier: Vec<(PathBuf, Option<Stamp>)>,
    /// Holds the profile, unless the command names a file for it.
    scratch: Option<TempDir>,
}

impl Page {
    /// Fails now if it could not be written later, when a long run would be lost.
    pub fn prepare(path: PathBuf, java: &mut JavaCommand) -> Result<Self> {
        let name = path.as_os_str().as_encoded_bytes();
        let is_profile = java.profile.as_ref().is_some_and(|profile| path == Path::new(profile));
        if FileKind::of(name) != FileKind::Resource || has_extension(name, "toml") || path.is_dir() || is_profile {
            let cause = "`--html` needs a file of its own, such as profile.html";
            return Err(Error::usage(cause).in_file(path.display()));
        }
        if path.is_file() || !path.exists() {
            let folder = folder_of(&path);
            let trial = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
            trial.map_err(|cause| Error::io(&path, cause))?;
        }
        let (profile, scratch) = match java.profile.as_deref().map(str::trim) {
            Some("") => {
                return Err(Error::usage(
                    "`-Dclassweave.profile` must name a file for `--html` to draw; give it a file name, or remove it",
                ));
            }
            Some(named) => (named.to_owned(), None),
            None => {
                let scratch = TempDir::with_prefix("classweave-").map_err(|cause| Error::io(env::temp_dir(), cause))?;
                let profile = scratch.path().join("profile.json").display().to_string();
                java.add_option(format!("-Dclassweave.profile={profile}"));
                (profile, Some(scratch))
            }
        };
        let earlier = stamped_files(&folder_of(Path::new(&profile)));
        Ok(Self { path, profile, earlier, scratch })
    }

    /// Trouble is only reported, because the exit status is the program's.
    pub fn draw(mut self, process: u32, console: &Console) {
        let files = self.profiles(process);
        if files.is_empty() {
            let cause = "no timed method was called, or the JVM was killed before it could write its profile";
            return console.error(format_args!("{} was not written: {cause}", self.path.display()));
        }
        let mut profile = Profile::default();
        let title = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let read = files.iter().try_for_each(|file| profile.add_file(file));
        match read.and_then(|()| write_atomically(&self.path, escaped(&profile.page(&title)).as_bytes())) {
            Ok(()) => console.status(format_args!("Wrote {}", self.path.display())),
            Err(error) => {
                self.scratch.iter_mut().for_each(|scratch| scratch.disable_cleanup(true));
                console.error(format_args!("{error}; the profile is in {}", files[0].display()));
            }
        }
    }

    /// Copies of the runtime in other class loaders write `profile-2.json` and so on.
    fn profiles(&self, process: u32) -> Vec<PathBuf> {
        let first = PathBuf::from(self.profile.replace("{pid}", &process.to_string()));
        let name = first.file_name().unwrap_or_default().to_string_lossy();
        let (stem, extension) = name.split_at(name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len()));
        let is_copy = |other: &str| {
            let number = other.strip_prefix(stem).and_then(|rest| rest.strip_prefix('-')?.strip_suffix(extension));
            other == name || number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let mut files = stamped_files(&folder_of(&first));
        files.retain(|(file, _)| is_copy(&file.file_name().unwrap_or_default().to_string_lossy()));
        files.into_iter().filter(|file| !self.earlier.contains(file)).map(|(file, _)| file).collect()
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned()
}

fn stamped_files(folder: &Path) -> Vec<(PathBuf, Option<Stamp>)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| (entry.path(), Stamp::of(&entry.path()).ok())).collect()
}
