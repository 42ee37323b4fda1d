//! Takes out of a changed class the texts that it no longer uses.

use crate::Result;
use crate::classfile::{ClassView, mutf8};
use crate::edit::blank_unused;
use crate::weave::{ClassPlan, Severity, Stage};

pub fn blank_after_writing(plan: &mut ClassPlan<'_>) {
    plan.after_writing(Stage::Blank, blank);
}

fn blank(plan: &mut ClassPlan<'_>, written: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    if written.bytes == plan.class.bytes {
        return Ok(None);
    }
    let blanked = blank_unused(written)?;
    // What such an attribute held before is most likely its own.
    if !blanked.held_by.is_empty() && blanked.held_by.len() > blank_unused(plan.class)?.held_by.len() {
        for attribute in blanked.held_by {
            let name = mutf8::text(attribute);
            let reason =
                format!("some unused text stays in it, because the unknown attribute {name:?} may refer to that");
            plan.tally.note(Severity::Warning, plan.describe_class(), None, reason);
        }
    }
    Ok(Some(blanked.bytes))
}
