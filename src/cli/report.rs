//! `classweave report`: show timing profiles.

use std::path::{Path, PathBuf};

use super::escape::escaped;
use super::{Console, Status};
use crate::profile::{Column, Profile, View};
use crate::store::{has_extension, write_atomically};
use crate::{Error, ErrorKind, Result};

/// Other flame graph tools read the whole file into memory.
const MAX_FOLDED_MIB: usize = 128;

#[derive(clap::Args)]
pub struct Args {
    /// Profiles written by -Dclassweave.profile=FILE, or directories of them; several are added together
    #[arg(required = true, value_name = "PROFILE")]
    profiles: Vec<PathBuf>,

    /// Subtract this earlier profile of the same run (or directory of profiles), to show only what happened since
    #[arg(long, value_name = "OLD")]
    since: Option<PathBuf>,

    /// Write a self-contained HTML page with a flame graph and a table
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write folded stacks, for other flame graph tools
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,

    /// Sort the table by this column
    #[arg(long, value_name = "COLUMN", default_value = "self", ignore_case = true)]
    sort: Column,

    /// List only methods whose name contains this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// List only the first N methods; 0 lists all
    #[arg(long, value_name = "N", default_value_t = 30)]
    top: usize,
}

pub fn execute(args: Args, console: &Console) -> Result<Status> {
    let mut files = Vec::new();
    for path in &args.profiles {
        files.extend(profiles_at(path)?);
    }
    let read = |files: &[PathBuf]| {
        let mut profile = Profile::default();
        for file in files {
            refuse_overwriting(file, args.html.iter().chain(&args.folded))?;
            profile.add_file(file)?;
        }
        Ok::<_, Error>(profile)
    };
    let mut profile = read(&files)?;
    if let Some(old) = &args.since {
        profile = profile.since(&read(&profiles_at(old)?)?).map_err(|error| error.in_file(old.display()))?;
    }
    let write = |path: &Path, text: String| {
        write_atomically(path, escaped(&text).as_bytes())
            .map(|()| console.status(format_args!("Wrote {}", path.display())))
    };
    if let Some(path) = &args.html {
        write(path, profile.page(&title(&files)))?;
    }
    if let Some(path) = &args.folded {
        let (text, left_out) = profile.folded(MAX_FOLDED_MIB << 20);
        write(path, text)?;
        if left_out > 0 {
            console.warning(format_args!(
                "{left_out} stacks that took little time were merged into their callers, to keep {} within \
                 {MAX_FOLDED_MIB} MiB",
                path.display()
            ));
        }
    }
    let top = if args.top == 0 { usize::MAX } else { args.top };
    console.print(profile.table(View { sort: args.sort, filter: args.filter.as_deref().unwrap_or_default(), top }))?;
    Ok(Status::Done)
}

fn profiles_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let listing = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listing.map_err(|cause| Error::io(path, cause))?;
    files.retain(|file| has_extension(file.as_os_str().as_encoded_bytes(), "json"));
    files.sort();
    if files.is_empty() {
        return Err(Error::new(ErrorKind::Io, "the folder contains no .json file").in_file(path.display()));
    }
    Ok(files)
}

fn refuse_overwriting<'a>(profile: &Path, mut outputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let Ok(real) = profile.canonicalize() else { return Ok(()) };
    if outputs.any(|output| output.canonicalize().is_ok_and(|output| output == real)) {
        return Err(Error::usage("--html or --folded would overwrite this profile; choose another file name")
            .in_file(profile.display()));
    }
    Ok(())
}

fn title(files: &[PathBuf]) -> String {
    match files {
        [file] => file.file_name().unwrap_or_default().display().to_string(),
        _ => format!("{} profiles", files.len()),
    }
}
