//! Whether a selector matches a class, field or method where it is defined, and if not, why not.

use super::selector::{Condition, Test};
use super::subtype::{Ancestry, OBJECT, certain};
use super::{Role, Selector, Subject, kotlin};
use crate::Result;
use crate::classfile::{Flags, Member};
use crate::jvm::{Resolved, Truth};

/// A class, or one of its members by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    /// The class itself.
    Class,
    /// One of its fields.
    Field(usize),
    /// One of its methods.
    Method(usize),
}

/// Why a selector passes over an item of a class that it matches.
#[derive(Clone, Copy, Debug)]
pub(super) enum Miss<'s> {
    Name,
    /// A wildcard name met `<init>` or `<clinit>`.
    Initializer,
    Signature,
    Condition(&'s Condition),
    Forwarder,
}

impl<'a> Subject<'a> {
    pub(super) fn member(&self, item: Item) -> Option<&'a Member<'a>> {
        match item {
            Item::Class => None,
            Item::Field(index) => Some(&self.class.fields[index]),
            Item::Method(index) => Some(&self.class.methods[index]),
        }
    }
}

impl Selector {
    /// Whether the type part matches the class.
    pub(super) fn matches_owner(&self, subject: &Subject<'_>) -> Result<Truth> {
        let is_named = self.owner.matches(subject.class.name);
        if is_named || !self.subtypes {
            return Ok(certain(is_named));
        }
        subject.ancestry()?.includes(&self.owner, subject.lookup)
    }

    /// Whether the method is a companion's `@JvmStatic` function, and the type part names the class it is static in.
    /// Kotlin callers never pass through the stub there.
    pub(super) fn matches_jvm_static(&self, subject: &Subject<'_>, method: usize) -> bool {
        !self.is_raw && subject.jvm_static_owner(method).is_some_and(|outer| self.owner.matches(outer))
    }

    /// Why the name or signature does not match, if it does not.
    pub(super) fn member_miss(&self, subject: &Subject<'_>, item: Item) -> Option<Miss<'_>> {
        let pattern = self.member.as_ref()?;
        let Some(member) = subject.member(item) else { return Some(Miss::Name) };
        let name_matches = match item {
            _ if self.is_raw => pattern.name.matches(member.name),
            _ if pattern.matches_name(member.name) => true,
            Item::Method(index) => {
                let source_name = subject.source_name(index);
                source_name.len() < member.name.len() && pattern.matches_name(source_name)
            }
            _ => false,
        };
        if !name_matches {
            return Some(if pattern.name.matches(member.name) { Miss::Initializer } else { Miss::Name });
        }
        (!pattern.matches_type(member.descriptor)).then_some(Miss::Signature)
    }

    /// The first annotation or modifier that does not hold. `inherits` says whether the class's annotations count.
    pub(super) fn condition_miss(&self, subject: &Subject<'_>, item: Item, inherits: bool) -> Result<Option<Miss<'_>>> {
        for condition in &self.conditions {
            let holds = match &condition.test {
                Test::Modifier(modifier) => modifier.holds(subject, item)?,
                Test::Annotation(pattern) => {
                    let is_wanted = |name: &[u8]| pattern.matches(name);
                    subject.member(item).map_or(Ok(false), |member| subject.is_annotated(member, is_wanted))?
                        || inherits && subject.class_is_annotated(is_wanted)?
                }
            };
            if holds != condition.wanted {
                return Ok(Some(Miss::Condition(condition)));
            }
        }
        Ok(None)
    }

    /// Why anything but the type part does not match; `None` if all of it does.
    pub(super) fn miss(&self, subject: &Subject<'_>, item: Item) -> Result<Option<Miss<'_>>> {
        if let Some(miss) = self.member_miss(subject, item) {
            return Ok(Some(miss));
        }
        let Item::Method(index) = item else { return self.condition_miss(subject, item, true) };
        let role = subject.role(index);
        if role == Role::Forwarder && !self.takes_forwarders() && !self.singles_out(subject, index) {
            return Ok(Some(Miss::Forwarder));
        }
        let inherits = role == Role::Ordinary || self.spells_member(subject.class.methods[index].name);
        self.condition_miss(subject, item, inherits)
    }

    /// Whether a forwarder is named outright, by a selector that does not also reach the method it forwards to.
    fn singles_out(&self, subject: &Subject<'_>, forwarder: usize) -> bool {
        let class = subject.class;
        let method = &class.methods[forwarder];
        if !self.spells_member(method.name) {
            return false;
        }
        let is_namesake = |other: usize| {
            subject.source_name(other) == subject.source_name(forwarder)
                && subject.role(other) != Role::Forwarder
                && self.member_miss(subject, Item::Method(other)).is_none()
        };
        let leads_to_companion = method.is_static()
            && subject.only_call(method).is_some_and(|call| kotlin::companion_owner(call.owner) == Some(class.name));
        let is_named = method.name.contains(&b'$') || !self.subtypes && self.owner.spells(class.name);
        is_named && !leads_to_companion && !(0..class.methods.len()).any(is_namesake)
    }

    /// For a bridge that `Type+::method` matches, the method that implements the type's: the one that the bridge calls,
    /// or the bridge itself where that is inherited from a class that is no subtype.
    pub(super) fn behind_bridge(&self, subject: &Subject<'_>, bridge: usize) -> Result<Option<usize>> {
        let class = subject.class;
        let method = &class.methods[bridge];
        let is_bridge = self.subtypes && method.access.has(Flags::BRIDGE);
        let Some(call) = is_bridge.then(|| subject.only_call(method)).flatten() else { return Ok(None) };
        let own = class.find_method(call.name, call.descriptor).filter(|_| call.owner == class.name);
        if own.is_none() && !self.is_outsider(subject, class.super_name.unwrap_or(OBJECT))? {
            return Ok(None);
        }
        let found = own.unwrap_or(bridge);
        Ok(self.condition_miss(subject, Item::Method(found), true)?.is_none().then_some(found))
    }

    /// The methods of `Type+::method` that the class implements by inheriting from a class that is no subtype, as
    /// owner, name and descriptor. They run for other objects too, so the selector cannot have them.
    pub(super) fn inherited_implementations(&self, subject: &Subject<'_>) -> Result<Vec<[Box<[u8]>; 3]>> {
        let (class, lookup) = (subject.class, subject.lookup);
        let mut inherited = Vec::new();
        let Some(parent) = class.super_name.filter(|&parent| parent != OBJECT) else { return Ok(inherited) };
        if !self.subtypes || !self.conditions.is_empty() || class.interfaces.is_empty() {
            return Ok(inherited);
        }
        for named in subject.ancestry()?.found.iter().filter(|header| self.owner.spells(&header.name)) {
            for method in lookup.members(&named.name)?.iter().flat_map(|members| &members.methods) {
                if method.access.has(Flags::ABSTRACT)
                    && self.spells_member(&method.name)
                    && self.matches_member(&method.name, &method.descriptor)
                    && class.find_method(&method.name, &method.descriptor).is_none()
                    && self.is_outsider(subject, parent)?
                    && let Resolved::Found { owner, access } =
                        lookup.resolve_method(parent, &method.name, &method.descriptor)?
                    && !access.has(Flags::ABSTRACT)
                    && *owner.name != *OBJECT
                {
                    inherited.push([owner.name.clone(), method.name.clone(), method.descriptor.clone()]);
                }
            }
        }
        Ok(inherited)
    }

    fn is_outsider(&self, subject: &Subject<'_>, class: &[u8]) -> Result<bool> {
        Ok(Ancestry::of(class, subject.lookup)?.includes(&self.owner, subject.lookup)? == Truth::No)
    }
}
