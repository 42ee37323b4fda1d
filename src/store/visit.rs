//! Reading every class of a set of inputs, in parallel.

use std::fmt;
use std::path::PathBuf;

use rayon::prelude::*;

use super::archive::Archive;
use super::discover::{InputFile, discover};
use super::entry::{Span, runs};
use super::kind::{Kind, split_path};
use crate::Result;

/// Where a class was found. Shown as a path, with `!` at each step into an archive.
#[derive(Clone, Debug)]
pub struct Origin {
    shown: String,
    within_input: String,
    entry: String,
    input_name: String,
}

impl Origin {
    /// The file name of the innermost archive, or else of the input: what a rule's `from` is matched against.
    pub fn input_name(&self) -> &str {
        &self.input_name
    }

    /// The path within the innermost archive or the input directory.
    pub fn entry(&self) -> &str {
        &self.entry
    }

    /// The path within the input, such as `lib/x.jar!a/B.class`, which is the same in an input and in its output.
    pub fn within_input(&self) -> &str {
        &self.within_input
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

/// Calls `visit` with the bytes of each file named `.class` that is `wanted`, in nested archives too.
///
/// The results are in the inputs' order. An error gains the origin as its place, and the first in that order wins.
pub fn visit_classes<T: Send>(
    inputs: &[PathBuf],
    wanted: impl Fn(&Origin) -> bool + Sync,
    visit: impl Fn(&Origin, &[u8]) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let visitor = Visitor { wanted: &wanted, visit: &visit };
    flatten(discover(inputs, &[])?.files.par_iter().map(|file| visitor.file(file)).collect())
}

type Visit<'a, T> = dyn Fn(&Origin, &[u8]) -> Result<T> + Sync + 'a;

struct Visitor<'a, T> {
    wanted: &'a (dyn Fn(&Origin) -> bool + Sync),
    visit: &'a Visit<'a, T>,
}

impl<T: Send> Visitor<'_, T> {
    fn file(&self, file: &InputFile) -> Result<Vec<T>> {
        match file.kind {
            Kind::Archive => {
                let within_input = if file.directory.is_some() { format!("{}!", file.relative) } else { String::new() };
                self.archive(&Archive::open(&file.path)?, file.input_name(), &within_input)
            }
            Kind::Class => {
                let (shown, input_name) = (file.path.display().to_string(), file.input_name().to_owned());
                let origin =
                    Origin { shown, within_input: file.relative.clone(), entry: file.relative.clone(), input_name };
                Ok(if (self.wanted)(&origin) { vec![self.class(&origin, &file.read()?)?] } else { Vec::new() })
            }
            Kind::Directory | Kind::Resource => Ok(Vec::new()),
        }
    }

    fn archive(&self, archive: &Archive, input_name: &str, within_input: &str) -> Result<Vec<T>> {
        let visit_run = |run: std::ops::Range<usize>| {
            let (mut found, mut span) = (Vec::new(), None);
            for entry in run.clone().map(|index| archive.entry(index)) {
                let path = entry.path();
                if entry.kind() == Kind::Archive
                    && let Some(nested) = archive.nested(entry, entry.to_string())?
                {
                    found.extend(self.archive(&nested, split_path(&path).1, &format!("{within_input}{path}!"))?);
                } else if entry.kind() == Kind::Class {
                    let (shown, within_input) = (entry.to_string(), format!("{within_input}{path}"));
                    let origin =
                        Origin { shown, within_input, entry: path.into_owned(), input_name: input_name.into() };
                    if (self.wanted)(&origin) {
                        let span = match &mut span {
                            Some(span) => span,
                            unread => unread.insert(Span::read(archive, run.clone())?),
                        };
                        found.push(self.class(&origin, span.packed(entry)?.content(&mut Vec::new())?)?);
                    }
                }
            }
            Ok(found)
        };
        flatten(runs(archive, |entry| entry.kind() == Kind::Archive).into_par_iter().map(visit_run).collect())
    }

    fn class(&self, origin: &Origin, bytes: &[u8]) -> Result<T> {
        (self.visit)(origin, bytes).map_err(|error| error.in_file(origin))
    }
}

fn flatten<T>(parts: Vec<Result<Vec<T>>>) -> Result<Vec<T>> {
    Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
