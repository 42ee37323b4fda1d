//! Whether woven code may name a type, once `access` rules are applied (JVMS 5.4.4).

use crate::classfile::FieldType;
use crate::jvm::{Classes, can_use_class};
use crate::source::describe_class;
use crate::weave::ClassPlan;
use crate::{Error, Result};

/// A class that cannot be found passes.
pub fn check_visible(plan: &ClassPlan<'_>, named: FieldType<'_>) -> Result<()> {
    let (user, element) =
        (plan.class.name, std::iter::successors(Some(named), |it| it.element()).last().unwrap_or(named));
    // Nothing outside the platform can mention one of its hidden classes, so the JDK need not be opened.
    let Some(class) = element.class_name().filter(|class| !class.starts_with(b"java/")) else { return Ok(()) };
    if plan.program.same_package(user, class)? {
        return Ok(());
    }
    match plan.program.header(class)? {
        Some(header) if !can_use_class(plan.program, user, &header)? => {
            Err(Error::refused(format!("{element} is not public, so {} cannot use it", describe_class(user))))
        }
        _ => Ok(()),
    }
}
