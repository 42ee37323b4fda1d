//! Whether woven code may name a type, once `access` rules are applied (JVMS 5.4.4).

use crate::actions::access;
use crate::actions::jvm::visibility::same_package;
use crate::classfile::{FieldType, Flags};
use crate::select::describe_class;
use crate::weave::ClassPlan;
use crate::{Error, Result};

/// A class that cannot be found passes.
pub fn check_visible(plan: &ClassPlan<'_>, named: FieldType<'_>) -> Result<()> {
    let (user, element) =
        (plan.class.name, std::iter::successors(Some(named), |it| it.element()).last().unwrap_or(named));
    // Nothing outside the platform can mention one of its hidden classes, so the JDK need not be opened.
    let is_foreign = |class: &&[u8]| !same_package(class, user) && !class.starts_with(b"java/");
    match element.class_name().filter(is_foreign).map(|class| plan.lookup.header(class)).transpose()?.flatten() {
        Some(header) if !access::class_flags(plan, &header)?.has(Flags::PUBLIC) => {
            Err(Error::refused(format!("{element} is not public, so {} cannot use it", describe_class(user))))
        }
        _ => Ok(()),
    }
}
