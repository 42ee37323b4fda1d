//! What the rules would do to each class, as a diff.

use super::Trial;
use crate::Result;
use crate::classfile::ClassView;
use crate::store::{ClassFile, in_batches};
use crate::text::{Listing, Style, compare};
use crate::weave::Change;

/// The hunks for one class file, or for one that would be generated beside it.
pub struct Difference {
    pub file: String,
    pub is_new: bool,
    pub is_removed: bool,
    pub hunks: String,
}

impl Trial<'_> {
    /// Calls `show` with each class that would change, while it gives true.
    pub fn changes(&self, mut show: impl FnMut(Difference) -> Result<bool>) -> Result<()> {
        let files = self.files_that_may_change()?;
        for differences in in_batches(&files, |file| self.change(file).map_err(|error| error.in_file(file))) {
            for difference in differences? {
                if !show(difference)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn change(&self, file: &ClassFile) -> Result<Vec<Difference>> {
        let bytes = &file.read()?[..];
        let outcome = self.weave(file, bytes);
        let own = match &outcome.change {
            Change::Unchanged => None,
            Change::Rewritten(after) => Some([Some(bytes), Some(after)]),
            Change::Removed => Some([Some(bytes), None]),
        };
        let generated = outcome.generated.iter().map(|(_, bytes)| [None, Some(&bytes[..])]);
        let differences = own.into_iter().chain(generated).map(|sides| {
            let [before, after] = sides.map(|side| side.map(ClassView::parse).transpose());
            let classes = [before?, after?];
            let [before, after] = classes.each_ref().map(|it| it.as_ref().map(|it| Listing::of(it, Style::Compared)));
            let hunks = compare(before.as_ref(), after.as_ref());
            Ok(Difference { file: file.to_string(), is_new: before.is_none(), is_removed: after.is_none(), hunks })
        });
        differences.collect()
    }
}
