//! Gives a Kotlin class the metadata that fits its shape and those of the classes around it.

use super::editing::synthetic::add_invisible_annotation;
use super::{ClassPlan, Program, Shape};
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::NameAndType;
use crate::source::kotlin::{self, Changes, Fate};

pub(super) fn follow_shape(plan: &mut ClassPlan<'_>) -> Result<()> {
    let changes = Shapes { name: plan.class.name, shape: plan.shape, program: plan.program };
    let Some(reshaped) = kotlin::reshape_metadata(plan.subject, &changes, &mut plan.edit.pool)? else { return Ok(()) };
    let edit = &mut plan.edit;
    edit.attributes.set(&mut edit.pool, kotlin::ANNOTATIONS, reshaped.annotations);
    for field in reshaped.exposed_fields {
        add_invisible_annotation(&mut edit.fields[field].attributes, &mut edit.pool, b"Lkotlin/jvm/JvmField;")?;
    }
    plan.has_dropped_text = true;
    Ok(())
}

struct Shapes<'s> {
    name: &'s [u8],
    shape: &'s Shape,
    program: &'s Program<'s>,
}

/// A class whose shape cannot be worked out fails the run where it is woven itself.
impl Changes for Shapes<'_> {
    fn class_flags(&self) -> Option<(Flags, bool)> {
        self.shape.flags.map(|flags| (flags.in_source, flags.unseals))
    }

    fn member(&self, class: &[u8], member: NameAndType<'_>) -> Fate {
        let other = if class == self.name { None } else { self.program.shape(class).ok().flatten() };
        let shape = if class == self.name { Some(self.shape) } else { other.as_deref() };
        match shape.and_then(|shape| shape.member(member)) {
            Some(change) => change.new.map_or(Fate::Removed, |new| Fate::Changed { old: change.old, new }),
            None => Fate::Kept,
        }
    }

    fn is_removed(&self, class: &[u8]) -> bool {
        matches!(self.program.remover(class), Ok(Some(_)))
    }
}
