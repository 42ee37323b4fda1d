//! Checks that a class needs no class that is removed. Reflection and the verifier load more than the code uses.

use super::LinkCheck;
use crate::Result;
use crate::classfile::reach::Reach;
use crate::classfile::references::{Holder, Reference, Usage};
use crate::classfile::type_names::map_type_names;
use crate::classfile::{ClassView, Constant, Constants, Index};
use crate::source::{describe_class, describe_field, describe_method};

impl LinkCheck<'_> {
    pub(super) fn removed_classes(&mut self) -> Result<()> {
        let class = self.class;
        let references = Vec::from_iter(class.references()?.into_iter().filter(is_needed));
        for reference in &references {
            self.removed_in_text(reference.index, reference.usage, reference.holder)?;
        }
        let reach = Reach::of(class, references)?;
        for (index, mut constant) in class.pool.iter() {
            let Some(Reference { holder, .. }) = reach.constants[usize::from(index.0)] else { continue };
            constant.operands().try_for_each(|(operand, usage)| self.removed_in_text(*operand, usage, holder))?;
        }
        Ok(())
    }

    fn removed_in_text(&mut self, index: Index, usage: Usage, holder: Holder) -> Result<()> {
        let class = self.class;
        let Ok(Constant::Utf8(text)) = class.pool.get(index) else { return Ok(()) };
        let visit = |name: &[u8]| {
            if name != class.name
                && let Some(rule) = self.program.remover(name)?
            {
                self.refuse(
                    describe_class(name),
                    rule,
                    format!("it cannot be removed: {} uses it", user(class, holder)),
                );
            }
            Ok(None)
        };
        map_type_names(text, usage, visit).map(drop)
    }

    /// Other classes look at a removed member only if they have one of the rules' words, so all its users must.
    pub(super) fn users_can_be_found(&mut self) {
        for change in self.shape.members().iter().filter(|change| change.new.is_none()) {
            if !self.program.rules.reach.finds_users_of(self.original.class, change) {
                let reason = "this member only passes calls on to a removed member, and subclasses inherit it, so not \
                    all its users can be found; name it in the rule too";
                self.refuse(self.original.describe(change.definition), change.rule, reason);
            }
        }
    }
}

/// The JVM and reflection do without a missing annotation type or permitted subclass, and never read the other tables.
fn is_needed(reference: &Reference<'_>) -> bool {
    !matches!(reference.usage, Usage::AnnotationType | Usage::Possible)
        && !matches!(reference.attribute, b"PermittedSubclasses" | b"ScalaInlineInfo")
        && !reference.attribute.starts_with(b"LocalVariable")
        && !reference.attribute.starts_with(b"RuntimeInvisible")
}

fn user(class: &ClassView<'_>, holder: Holder) -> String {
    let ClassView { name, fields, methods, .. } = class;
    match holder {
        Holder::Class => describe_class(name),
        Holder::Field(field) => describe_field(name, fields[field].name),
        Holder::Method(method) => describe_method(name, methods[method].name, methods[method].descriptor),
    }
}
