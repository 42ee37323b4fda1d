//! The uses in a class's code that would not link. The JVM finds these only when it runs them, after verifying.

use super::Finding;
use crate::classfile::{ClassView, mutf8};
use crate::jvm::{
    Link, LinkError, Lookup, OBJECT, Overlay, Use, User, Visibility, each_distinct_use, each_use, link, supertypes,
};
use crate::{Error, Result};

/// At most one finding for each method and kind.
#[derive(Default)]
pub struct BrokenLinks {
    /// Uses of classes in the user's own input, which are built and shipped with it.
    pub within_input: Vec<Finding>,
    /// Uses of other classes, of which the program may get another version when it runs.
    pub to_others: Vec<Finding>,
}

/// `class` must pass verification.
pub fn broken_links(class: &ClassView<'_>, lookup: &Lookup<'_>) -> Result<BrokenLinks> {
    let (classes, mut links) = (Overlay::new(lookup, class), BrokenLinks::default());
    let mut has_any = false;
    each_distinct_use(class, |place, used| {
        let (outcome, _) = link(&classes, User { class, method: &class.methods[place.method] }, used)?;
        has_any |= matches!(outcome, Link::Broken(error) if error.is_certain());
        Ok(())
    })?;
    if !has_any {
        return Ok(links);
    }
    // A class for a later release, as a multi-release jar has them, may use what this JDK does not have yet.
    let jdk_version = lookup.class(OBJECT)?.map(|object| ClassView::parse(&object).map(|it| it.version)).transpose()?;
    let is_for_later_jdk = jdk_version.is_some_and(|version| class.version > version);
    each_use(class, |place, used| {
        let (outcome, found) = link(&classes, User { class, method: &class.methods[place.method] }, used)?;
        let Link::Broken(error) = outcome else { return Ok(()) };
        if !error.is_certain() {
            return Ok(());
        }
        let (named, shown) = match used {
            Use::Class { name, .. } => (name, mutf8::dotted(name)),
            Use::Member { member, .. } => {
                (member.owner, format!("{}::{}", mutf8::dotted(member.owner), mutf8::text(member.name)))
            }
        };
        let problem = match (error, &found) {
            (LinkError::HiddenClass, _) => "is neither public nor in this package".to_owned(),
            (LinkError::AbstractClass, _) => "is abstract".to_owned(),
            (LinkError::WrongKind, _) => {
                "is referred to as a member of a class but belongs to an interface, or the reverse".to_owned()
            }
            (LinkError::StaticMismatch, _) => "is static but used as an instance member, or the reverse".to_owned(),
            (LinkError::FinalField, _) => "is final, and cannot be assigned here".to_owned(),
            (_, Some(found)) => format!("is {}, and cannot be used here", Visibility::of(found.access)),
            (_, None) => "does not exist with this descriptor".to_owned(),
        };
        // A member that is absent may be one that a supertype from elsewhere has in another version.
        let decided_by = match (&found, used) {
            (Some(found), _) => vec![found.owner.name.clone()],
            (None, Use::Class { .. }) => vec![named.into()],
            (None, Use::Member { member, .. }) => possible_owners(lookup, named, member.name)?,
        };
        let own_input = lookup.input_name(class.name)?;
        let mut is_within = own_input.is_some();
        for owner in decided_by {
            is_within &= *owner == *class.name || lookup.input_name(&owner)? == own_input;
        }
        if is_for_later_jdk && !is_within {
            return Ok(());
        }
        let findings = if is_within { &mut links.within_input } else { &mut links.to_others };
        if findings.last().is_none_or(|last| last.method != Some(place.method)) {
            let cause = Error::malformed(format!("{shown} {problem}")).at_offset(place.offset as u16);
            findings.push(Finding::of_method(class, place.method, &cause));
        }
        Ok(())
    })?;
    Ok(links)
}

/// The classes that could declare a member which is used through `named`, but for `Object`, which never changes.
fn possible_owners(lookup: &Lookup<'_>, named: &[u8], member: &[u8]) -> Result<Vec<Box<[u8]>>> {
    if member == b"<init>" {
        return Ok(vec![named.into()]);
    }
    let all = supertypes(lookup, named)?.into_iter().flatten();
    Ok(all.filter(|header| header.super_name.is_some()).map(|header| header.name.clone()).collect())
}
