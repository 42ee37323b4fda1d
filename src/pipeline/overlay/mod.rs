//! Files that take the place of others in the inputs, or are added to them, before any rule applies.
//!
//! They come from `--overlay`, and from the classes that are given beside a Spring Boot jar or a war. `replacing` and
//! `guests` decide where each belongs. A file that belongs in a directory changes the list of input files. One that
//! belongs in an archive is a patch, which `apply` puts into a copy of that archive. `check` judges the result.

mod apply;
mod check;
mod guests;
mod patch;
mod replacing;

use std::path::PathBuf;

use super::Options;
use crate::Result;
use crate::store::InputFile;
pub use patch::Overlay;

/// Changes `files`, and returns the changes to the archives among them. `excluded` is as for the inputs.
pub fn lay_over(files: &mut Vec<InputFile>, options: &Options, excluded: &[PathBuf]) -> Result<Overlay> {
    let mut overlay = Overlay::default();
    if let Some(output) = options.output.as_ref().filter(|_| options.places.is_empty() && !options.classes_only) {
        guests::move_into_application(files, output, &mut overlay)?;
    }
    replacing::add_overlays(files, &options.overlays, excluded, &mut overlay)?;
    files.sort_by_key(|file| file.input);
    Ok(overlay)
}
