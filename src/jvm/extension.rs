//! Which class may extend or implement which (JVMS 5.3.5).

use super::{Classes, Header, can_use_class, supertypes};
use crate::Result;
use crate::classfile::Flags;

/// Why a class with a certain direct supertype does not load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtensionError {
    /// An interface is extended as a class, or a class implemented.
    WrongKind,
    Final,
    Hidden,
    Sealed,
    /// The supertype is sealed and in another package, which only a public subclass may be.
    PermittedButHidden,
    Circular,
}

/// Why `class` cannot have `parent` as its superclass, or else as an interface.
pub fn check_extension(
    classes: &dyn Classes,
    class: &Header,
    parent: &Header,
    is_superclass: bool,
) -> Result<Option<ExtensionError>> {
    let is_below = |header: &Header| header.parents().any(|name| *name == *class.name);
    Ok(Some(match &parent.permitted {
        _ if parent.is_interface() == is_superclass => ExtensionError::WrongKind,
        _ if parent.access.has(Flags::FINAL) => ExtensionError::Final,
        _ if !can_use_class(classes, &class.name, parent)? => ExtensionError::Hidden,
        Some(permitted) if !permitted.contains(&class.name) => ExtensionError::Sealed,
        Some(_) if !can_use_class(classes, &parent.name, class)? => ExtensionError::PermittedButHidden,
        _ if supertypes(classes, &parent.name)?.iter().flatten().any(|it| is_below(it)) => ExtensionError::Circular,
        _ => return Ok(None),
    }))
}
