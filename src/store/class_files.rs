//! The class files of a set of inputs, nested archives included. They are listed first, and read when they are needed.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use rayon::prelude::*;

use super::archive::Archive;
use super::discover::{InputFile, discover};
use super::kind::{FileKind, split_path};
use crate::{Error, ErrorKind, Result};

/// How many classes are worked on between two prints, so that a listing starts at once and stops with its reader.
const BATCH: usize = 256;

/// A file named `.class`. It shows as its path, with `!` at each step into an archive.
pub struct ClassFile {
    holder: Arc<Container>,
    /// Its position, if it is in an archive.
    entry: usize,
}

enum Container {
    File(InputFile),
    Archive {
        archive: Archive,
        name: String,
        /// The archive's path within the input, with its closing `!`.
        within_input: String,
    },
}

impl ClassFile {
    /// The file name of the innermost archive, or else of the input: what a rule's `from` is matched against.
    pub fn input_name(&self) -> &str {
        match &*self.holder {
            Container::File(file) => file.input_name(),
            Container::Archive { name, .. } => name,
        }
    }

    /// The path within the innermost archive or the input directory.
    pub fn entry(&self) -> Cow<'_, str> {
        match &*self.holder {
            Container::File(file) => file.relative.as_str().into(),
            Container::Archive { archive, .. } => archive.entry(self.entry).path(),
        }
    }

    /// The path within the input, such as `lib/x.jar!a/B.class`, which is the same in an input and in its output.
    pub fn within_input(&self) -> String {
        match &*self.holder {
            Container::File(file) => file.relative.clone(),
            Container::Archive { within_input, .. } => format!("{within_input}{}", self.entry()),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match &*self.holder {
            Container::File(file) => file.read(),
            Container::Archive { archive, .. } => archive.entry(self.entry).read(),
        }
    }
}

impl fmt::Display for ClassFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.holder {
            Container::File(file) => file.path.display().fmt(f),
            Container::Archive { archive, .. } => archive.entry(self.entry).fmt(f),
        }
    }
}

/// In the inputs' order.
pub fn class_files(inputs: &[PathBuf]) -> Result<Vec<ClassFile>> {
    class_files_outside(inputs, &[])
}

/// The same, without what lies at the `excluded` paths.
pub fn class_files_outside(inputs: &[PathBuf], excluded: &[PathBuf]) -> Result<Vec<ClassFile>> {
    let mut files = Vec::new();
    for (file, archive) in with_archives(discover(inputs, excluded)?.files)? {
        if let Some(archive) = archive {
            let within_input = if file.directory.is_some() { format!("{}!", file.relative) } else { String::new() };
            add_archive(archive, file.input_name().to_owned(), within_input, &mut files)?;
        } else if file.kind == FileKind::Class {
            files.push(ClassFile { holder: Arc::new(Container::File(file)), entry: 0 });
        }
    }
    Ok(files)
}

/// Opens those of the files that are archives, in parallel.
///
/// The caller may hold a lock that the other threads of its pool wait for. So the work goes to a pool of its own, and
/// the caller waits as a plain thread, which takes up no other work meanwhile.
pub(super) fn with_archives(files: Vec<InputFile>) -> Result<Vec<(InputFile, Option<Archive>)>> {
    let open = |file: InputFile| {
        let archive = (file.kind == FileKind::Archive).then(|| Archive::open_sparingly(&file.path)).transpose()?;
        Ok((file, archive))
    };
    let threads = files.iter().filter(|file| file.kind == FileKind::Archive).count().min(rayon::current_num_threads());
    if threads <= 1 {
        return files.into_iter().map(open).collect();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start threads: {cause}")))?;
    let (sender, receiver) = mpsc::channel();
    pool.spawn(move || _ = sender.send(files.into_par_iter().with_max_len(1).map(open).collect::<Vec<_>>()));
    receiver.into_iter().flatten().collect()
}

fn add_archive(archive: Archive, name: String, within_input: String, files: &mut Vec<ClassFile>) -> Result<()> {
    let holder = Arc::new(Container::Archive { archive, name, within_input });
    let Container::Archive { archive, within_input, .. } = &*holder else { return Ok(()) };
    for (position, entry) in archive.entries().enumerate() {
        if entry.kind() == FileKind::Class {
            files.push(ClassFile { holder: Arc::clone(&holder), entry: position });
        } else if entry.kind() == FileKind::Archive
            && let Some(nested) = archive.nested(entry, entry.to_string())?
        {
            let path = entry.path();
            add_archive(nested, split_path(&path).1.to_owned(), format!("{within_input}{path}!"), files)?;
        }
    }
    Ok(())
}

/// Calls `visit` in parallel with the bytes of each class file that is `wanted`.
///
/// The results are in the inputs' order. An error gains the file as its place, and the first in that order wins.
pub fn visit_classes<T: Send>(
    inputs: &[PathBuf],
    wanted: impl Fn(&ClassFile) -> bool + Sync,
    visit: impl Fn(&ClassFile, &[u8]) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let files = class_files(inputs)?;
    let read_and_visit = |file: &ClassFile| visit(file, &file.read()?).map_err(|error| error.in_file(file));
    let results: Vec<_> = files.par_iter().filter(|file| wanted(file)).map(read_and_visit).collect();
    results.into_iter().collect()
}

/// The results of `work` on each item, in order. Only a few are worked out ahead, in parallel, so they take little memory.
pub fn in_batches<'i, I: Sync, T: Send>(items: &'i [I], work: impl Fn(&'i I) -> T + Sync) -> impl Iterator<Item = T> {
    items.chunks(BATCH).flat_map(move |batch| batch.par_iter().map(&work).collect::<Vec<_>>())
}
