//! Which method overrides which (JVMS 5.4.5), and which one a virtual call runs (JVMS 5.4.6).

use super::resolution::{InterfaceMethods, interface_methods};
use super::{Classes, Declaration, NameAndType, Resolved, Visibility, declared_in, superclasses};
use crate::Result;
use crate::classfile::Flags;

/// Whether a method with these flags takes part in overriding, if it is no constructor.
pub fn is_virtual(access: Flags) -> bool {
    !access.has(Flags::PRIVATE | Flags::STATIC)
}

/// Whether a virtual method of the class `subclass` would override `inherited`, leaving aside the classes between.
pub fn can_override(classes: &dyn Classes, subclass: &[u8], inherited: &Declaration) -> Result<bool> {
    let is_exported = Visibility::of(inherited.access) > Visibility::Package;
    Ok(is_virtual(inherited.access) && (is_exported || classes.same_package(subclass, &inherited.owner.name)?))
}

/// Whether `own` overrides `inherited`, which a supertype declares. Both are declarations of `method`.
pub fn overrides(
    classes: &dyn Classes,
    own: &Declaration,
    inherited: &Declaration,
    method: NameAndType<'_>,
) -> Result<bool> {
    if !is_virtual(own.access) || !is_virtual(inherited.access) {
        return Ok(false);
    } else if can_override(classes, &own.owner.name, inherited)? {
        return Ok(true);
    }
    // A package-private method is also overridden through a class of its package that widens it.
    for between in superclasses(classes, &own.owner.name)?.iter().skip(1).flatten() {
        if between.name == inherited.owner.name {
            break;
        }
        if let Some(widened) = declared_in(classes, between, method)?
            && !widened.access.has(Flags::STATIC)
            && Visibility::of(widened.access) > Visibility::Package
            && can_override(classes, &between.name, inherited)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The final method of a superclass that `class` would override by declaring a virtual `method` (JVMS 4.10.1.5).
pub fn overridden_final(classes: &dyn Classes, class: &[u8], method: NameAndType<'_>) -> Result<Resolved> {
    for superclass in superclasses(classes, class)?.into_iter().skip(1) {
        let superclass = match superclass {
            Ok(header) => header,
            Err(missing) => return Ok(Resolved::Unknown(missing)),
        };
        // HotSpot does not ask whether the final method is static.
        if let Some(found) = declared_in(classes, &superclass, method)?
            && found.access.has(Flags::FINAL)
            && can_override(
                classes,
                class,
                &Declaration { access: found.access.without(Flags::STATIC), ..found.clone() },
            )?
        {
            return Ok(Resolved::Found(found));
        }
    }
    Ok(Resolved::Absent)
}

/// What a virtual call runs.
#[derive(Clone, Debug)]
pub enum Selected {
    Method(Declaration),
    /// The method is abstract, and the call fails.
    Abstract,
    /// Two interfaces offer default methods, and the call fails.
    Conflict,
    /// The call is through an interface and this method is not public, so it fails.
    NotPublic(Declaration),
    /// It depends on the class with this internal name, which cannot be found.
    Unknown(Box<[u8]>),
}

/// What a call of `method` that resolves to the virtual method `resolved` runs on an object of `class`.
pub fn select_method(
    classes: &dyn Classes,
    class: &[u8],
    resolved: &Declaration,
    method: NameAndType<'_>,
) -> Result<Selected> {
    for superclass in superclasses(classes, class)? {
        let superclass = match superclass {
            Ok(header) => header,
            Err(missing) => return Ok(Selected::Unknown(missing)),
        };
        let Some(found) = declared_in(classes, &superclass, method)? else { continue };
        if superclass.name == resolved.owner.name || overrides(classes, &found, resolved, method)? {
            return Ok(match found.access {
                access if resolved.owner.is_interface() && !access.has(Flags::PUBLIC) => Selected::NotPublic(found),
                access if access.has(Flags::ABSTRACT) => Selected::Abstract,
                _ => Selected::Method(found),
            });
        }
    }
    let InterfaceMethods { mut most_specific, missing } = interface_methods(classes, class, method)?;
    most_specific.retain(|found| !found.access.has(Flags::ABSTRACT));
    Ok(match (most_specific.pop(), missing) {
        (Some(_), _) if !most_specific.is_empty() => Selected::Conflict,
        (Some(found), _) => Selected::Method(found),
        (None, Some(missing)) => Selected::Unknown(missing),
        (None, None) => Selected::Abstract,
    })
}
