//! Whether a selector matches a class, field or method where it is defined, and if not, why not.

use std::sync::Arc;

use super::Selector;
use super::selector::{Condition, Test};
use super::subtype::{certain, named_classes};
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::{Declaration, Header, OBJECT, Resolved, Truth, resolve};
use crate::source::{Ancestry, Definition, Lambda, MethodRole, Subject, possible_source_owner};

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

impl Condition {
    /// Whether the item has the modifier or annotation. `inherits` says whether the class's annotations count.
    pub(super) fn is_on(&self, subject: &Subject<'_>, item: Definition, inherits: bool) -> Result<bool> {
        let pattern = match &self.test {
            Test::Modifier(modifier) => return modifier.holds(subject, item),
            Test::Annotation(pattern) => pattern,
        };
        for name in subject.annotation_names(item, inherits)? {
            if pattern.matches(name) || self.is_composed && subject.is_composed_of(name, |it| pattern.matches(it))? {
                return Ok(true);
            }
        }
        Ok(false)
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

    /// Whether the type part names the other class that the source counts the method to, as for a companion's
    /// `@JvmStatic` function. Callers in the same language never pass through the stub there.
    pub(super) fn matches_jvm_static(&self, subject: &Subject<'_>, method: usize) -> bool {
        !self.is_raw && subject.source_owner(method).is_some_and(|outer| self.owner.matches(outer))
    }

    /// Why the name or signature does not match, if it does not.
    pub(super) fn member_miss(&self, subject: &Subject<'_>, item: Definition) -> Option<Miss<'_>> {
        let pattern = self.member.as_ref()?;
        let Some(member) = subject.member(item) else { return Some(Miss::Name) };
        let name_matches = match item {
            _ if self.is_raw => pattern.name.matches(member.name),
            _ if pattern.matches_name(member.name) => true,
            Definition::Method(index) => {
                let source_name = subject.source_name(index);
                source_name.len() < member.name.len() && pattern.matches_name(source_name)
            }
            _ => false,
        };
        if !name_matches {
            return Some(if pattern.name.matches(member.name) { Miss::Initializer } else { Miss::Name });
        }
        let fits_in_source = || {
            matches!(item, Definition::Method(index)
                if subject.descriptor_without_receiver(index).is_some_and(|it| pattern.matches_type(&it)))
        };
        (!pattern.matches_type(member.descriptor) && !fits_in_source()).then_some(Miss::Signature)
    }

    /// The first annotation or modifier that does not hold. `inherits` says whether the class's annotations count.
    pub(super) fn condition_miss(
        &self,
        subject: &Subject<'_>,
        item: Definition,
        inherits: bool,
    ) -> Result<Option<Miss<'_>>> {
        for condition in &self.conditions {
            if condition.is_on(subject, item, inherits)? != condition.wanted {
                return Ok(Some(Miss::Condition(condition)));
            }
        }
        Ok(None)
    }

    /// Why anything but the type part does not match; `None` if all of it does.
    pub(super) fn miss(&self, subject: &Subject<'_>, item: Definition) -> Result<Option<Miss<'_>>> {
        if let Some(miss) = self.member_miss(subject, item) {
            return Ok(Some(miss));
        }
        let Definition::Method(index) = item else { return self.condition_miss(subject, item, true) };
        let role = subject.role(index);
        if role == MethodRole::Forwarder && !self.takes_forwarders() && !self.singles_out(subject, index) {
            return Ok(Some(Miss::Forwarder));
        }
        let inherits = role == MethodRole::Ordinary || self.spells_member(subject.class.methods[index].name);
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
                && subject.role(other) != MethodRole::Forwarder
                && self.member_miss(subject, Definition::Method(other)).is_none()
        };
        let leads_to_companion = subject.is_static_stub(forwarder);
        // The `main` that the JVM starts is there for a selector that the written one does not fit.
        if method.name == b"main" && method.is_static() {
            let wants_static = self.modifiers().any(|(modifier, wanted)| wanted && modifier.word() == "static");
            return (wants_static || !leads_to_companion) && !(0..class.methods.len()).any(is_namesake);
        }
        let is_named = method.name.contains(&b'$') || !self.subtypes && self.owner.spells(class.name);
        is_named && !leads_to_companion && !(0..class.methods.len()).any(is_namesake)
    }

    /// For a bridge that `Type+::method` matches, the method that implements the type's: the one that the bridge calls,
    /// or the bridge itself where that is inherited from a class that is no subtype.
    pub(super) fn behind_bridge(&self, subject: &Subject<'_>, bridge: usize) -> Result<Option<usize>> {
        let class = subject.class;
        let method = &class.methods[bridge];
        if self.subtypes
            && let Some(holder) = subject.mixed_in_from(bridge)
        {
            let is_reached = possible_source_owner(&holder).is_some_and(|it| self.owner.matches(it))
                || !self.is_outsider(subject, &holder)?;
            let fits = !is_reached && self.condition_miss(subject, Definition::Method(bridge), true)?.is_none();
            return Ok(fits.then_some(bridge));
        }
        let is_bridge = self.subtypes && method.access.has(Flags::BRIDGE);
        let Some(call) = is_bridge.then(|| subject.only_call(method)).flatten() else { return Ok(None) };
        let own = class.find_method(call.name, call.descriptor).filter(|_| call.owner == class.name);
        if own.is_none() && !self.is_outsider(subject, class.super_name.unwrap_or(OBJECT))? {
            return Ok(None);
        }
        let found = own.unwrap_or(bridge);
        Ok(self.condition_miss(subject, Definition::Method(found), true)?.is_none().then_some(found))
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
                    && let Resolved::Found(Declaration { owner, access }) =
                        resolve(lookup, parent, method.name_and_type())?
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

    /// Whether a lambda implements what a `Type+::method` names.
    pub(super) fn matches_lambda(&self, subject: &Subject<'_>, lambda: &Lambda) -> Result<Truth> {
        let pool = &subject.class.pool;
        let method = lambda.interface_method(pool)?;
        let conditions_hold = self.conditions.iter().all(|condition| {
            condition.wanted == matches!(condition.test, Test::Modifier(modifier) if modifier.holds_for_lambda())
        });
        let descriptors = [method.descriptor, lambda.instantiated_descriptor(pool)?];
        if !conditions_hold || !descriptors.iter().any(|descriptor| self.matches_member(method.name, descriptor)) {
            return Ok(Truth::No);
        }
        if self.owner.matches(method.owner) {
            return Ok(Truth::Yes);
        }
        // An interface extends no class but `Object`, even if it cannot be found.
        let is_plain_class = |class: &Arc<Header>| !class.is_interface() && *class.name != *OBJECT;
        if named_classes(&self.owner, subject.lookup)?.is_some_and(|named| named.iter().all(is_plain_class)) {
            return Ok(Truth::No);
        }
        Ancestry::of(method.owner, subject.lookup)?.includes(&self.owner, subject.lookup)
    }
}
