//! What the rules would do to each class, as a diff.

use super::Trial;
use super::listing::source;
use crate::Result;
use crate::classfile::ClassView;
use crate::store::{Origin, visit_classes};
use crate::text::{Listing, Style, compare};
use crate::weave::{Change, Note, Severity, Tally};

/// The hunks for one class file, or for one that would be generated beside it.
pub struct Difference {
    pub origin: String,
    pub is_new: bool,
    pub is_removed: bool,
    pub hunks: String,
}

impl Trial<'_> {
    /// The classes that would change, and what a run would have to say.
    pub fn changes(&self) -> Result<(Vec<Difference>, Vec<String>)> {
        let is_wanted = |origin: &Origin| self.weaver.may_change(source(origin));
        let (mut differences, mut total, mut remarks) = (Vec::new(), Tally::default(), Vec::new());
        for (origin, found, mut tally) in visit_classes(self.inputs, is_wanted, |at, bytes| self.change(at, bytes))? {
            remarks.extend(tally.notes.drain(..).filter_map(|note| self.remark(&origin, note)));
            differences.extend(found);
            total.merge(&tally);
        }
        remarks.extend(self.weaver.judge(&total).into_iter().filter_map(|note| self.remark("", note)));
        Ok((differences, remarks))
    }

    fn change(&self, origin: &Origin, bytes: &[u8]) -> Result<(String, Vec<Difference>, Tally)> {
        let outcome = self.weaver.weave(bytes, source(origin), &self.hierarchy.lookup_from(origin.entry()));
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
            Ok(Difference { origin: origin.to_string(), is_new: before.is_none(), is_removed: after.is_none(), hunks })
        });
        Ok((origin.to_string(), differences.collect::<Result<_>>()?, outcome.tally))
    }

    fn remark(&self, origin: &str, note: Note) -> Option<String> {
        let consequence = match note.severity {
            Severity::LeftOut => return None,
            Severity::Skipped | Severity::Warning => "",
            Severity::Error => "a run would fail",
        };
        let rule = note.rule.map(|rule| self.weaver.rules()[rule].to_string()).unwrap_or_default();
        let parts = [consequence, &rule, if note.target.is_empty() { origin } else { &note.target }, &note.reason];
        Some(Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(": "))
    }
}
