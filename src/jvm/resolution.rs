//! Where a reference to a field or method leads (JVMS 5.4.3).

use super::{Classes, Declared, Header, NameAndType, OBJECT, Truth, is_subtype, supertypes};
use std::sync::Arc;

use foldhash::HashSet;

use crate::Result;
use crate::classfile::Flags;

/// The class that declares a field or method, and the member's flags.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub owner: Arc<Header>,
    pub access: Flags,
}

#[derive(Clone, Debug)]
pub enum Resolved {
    Found(Declaration),
    Absent,
    /// It depends on the class with this internal name, which cannot be found.
    Unknown(Box<[u8]>),
}

impl Resolved {
    pub fn found(&self) -> Option<&Declaration> {
        match self {
            Self::Found(declaration) => Some(declaration),
            Self::Absent | Self::Unknown(_) => None,
        }
    }
}

/// The member as `owner` itself declares it.
pub fn declared_in(classes: &dyn Classes, owner: &Arc<Header>, member: NameAndType<'_>) -> Result<Option<Declaration>> {
    let access = classes.member_flags(&owner.name, member)?;
    Ok(access.map(|access| Declaration { owner: Arc::clone(owner), access }))
}

/// The field or method that a reference through the class `owner` leads to.
pub fn resolve(classes: &dyn Classes, owner: &[u8], member: NameAndType<'_>) -> Result<Resolved> {
    let owner = if owner.starts_with(b"[") { OBJECT } else { owner };
    let Some(header) = classes.header(owner)? else { return Ok(Resolved::Unknown(owner.into())) };
    // Most references name the declaring class, and then its supertypes need not be read.
    if let Some(found) = declared_in(classes, &header, member)? {
        Ok(Resolved::Found(found))
    } else if member.is_initializer() {
        Ok(Resolved::Absent)
    } else if !member.is_method() {
        inherited_field(classes, &header, member)
    } else if let Some(method) = signature_polymorphic(classes, owner, member.name)? {
        Ok(Resolved::Found(Declaration { owner: header, access: method.access }))
    } else {
        inherited_method(classes, &header, member)
    }
}

/// Whether the class may declare methods that are called with any descriptor (JVMS 2.9.3).
pub fn has_polymorphic_methods(class: &[u8]) -> bool {
    matches!(class, b"java/lang/invoke/MethodHandle" | b"java/lang/invoke/VarHandle")
}

/// The method of `owner` with this name, if it is such a one.
pub fn signature_polymorphic(classes: &dyn Classes, owner: &[u8], name: &[u8]) -> Result<Option<Declared>> {
    if !has_polymorphic_methods(owner) {
        return Ok(None);
    }
    let Some(members) = classes.members(owner)? else { return Ok(None) };
    let flags = Flags::VARARGS | Flags::NATIVE;
    let found = members.methods.iter().find(|method| {
        *method.name == *name
            && method.access.only(flags) == flags
            && method.descriptor.starts_with(b"([Ljava/lang/Object;)")
    });
    Ok(found.cloned())
}

/// Depth first, and a class's interfaces before its superclass (JVMS 5.4.3.2). An interface that is missing hardly ever
/// hides a superclass's field, so the search goes on past it.
fn inherited_field(classes: &dyn Classes, class: &Header, field: NameAndType<'_>) -> Result<Resolved> {
    let in_reverse =
        |class: &Header| Vec::from_iter(class.super_name.iter().chain(class.interfaces.iter().rev()).cloned());
    let (mut waiting, mut seen) = (in_reverse(class), HashSet::default());
    let mut missing = None;
    while let Some(name) = waiting.pop() {
        if *name == *OBJECT || !seen.insert(name.clone()) {
            continue;
        }
        let Some(header) = classes.header(&name)? else {
            missing.get_or_insert(name);
            continue;
        };
        if let Some(found) = declared_in(classes, &header, field)? {
            return Ok(Resolved::Found(found));
        }
        waiting.extend(in_reverse(&header));
    }
    Ok(missing.map_or(Resolved::Absent, Resolved::Unknown))
}

/// A superclass's method comes before an interface's (JVMS 5.4.3.3, 5.4.3.4).
fn inherited_method(classes: &dyn Classes, class: &Header, method: NameAndType<'_>) -> Result<Resolved> {
    for superclass in super::superclasses(classes, &class.name)?.into_iter().skip(1) {
        let superclass = match superclass {
            Ok(header) => header,
            Err(missing) => return Ok(Resolved::Unknown(missing)),
        };
        // An interface has only the public methods of `Object`.
        if let Some(found) = declared_in(classes, &superclass, method)?
            && (!class.is_interface() || found.access.has(Flags::PUBLIC))
        {
            return Ok(Resolved::Found(found));
        }
    }
    let InterfaceMethods { most_specific, missing } = interface_methods(classes, &class.name, method)?;
    let with_body = most_specific.iter().find(|found| !found.access.has(Flags::ABSTRACT));
    Ok(match (with_body.or(most_specific.first()), missing) {
        (Some(found), _) => Resolved::Found(found.clone()),
        (None, Some(missing)) => Resolved::Unknown(missing),
        (None, None) => Resolved::Absent,
    })
}

/// What a class's interfaces offer for one method.
pub(super) struct InterfaceMethods {
    /// The declarations that no other of the interfaces overrides.
    pub most_specific: Vec<Declaration>,
    /// A supertype that cannot be found, and may offer more.
    pub missing: Option<Box<[u8]>>,
}

pub(super) fn interface_methods(
    classes: &dyn Classes,
    class: &[u8],
    method: NameAndType<'_>,
) -> Result<InterfaceMethods> {
    let (mut all, mut missing) = (Vec::new(), None);
    for supertype in supertypes(classes, class)? {
        match supertype {
            Ok(header) if header.is_interface() => all.extend(declared_in(classes, &header, method)?),
            Ok(_) => {}
            Err(name) => _ = missing.get_or_insert(name),
        }
    }
    all.retain(|found| !found.access.has(Flags::PRIVATE | Flags::STATIC));
    let mut most_specific = Vec::new();
    for found in &all {
        let mut is_overridden = false;
        for other in all.iter().filter(|other| other.owner.name != found.owner.name) {
            is_overridden |= is_subtype(classes, &other.owner.name, &found.owner.name)? == Truth::Yes;
        }
        if !is_overridden {
            most_specific.push(found.clone());
        }
    }
    Ok(InterfaceMethods { most_specific, missing })
}
