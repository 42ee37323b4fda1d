//! Whether a selector matches a use that Groovy resolves by name, as the program runs. No action can change one.

use super::subtype::named_classes;
use super::{DefaultStubs, Query, Selector, Target};
use crate::Result;
use crate::classfile::{Flags, MemberRef};
use crate::jvm::{OBJECT, Truth};
use crate::source::{
    Candidate, DynamicKind, DynamicUse, MethodRole, Receiver, Subject, describe_field, describe_method,
    enclosing_names, groovy,
};

/// The member that a dynamic use leads to, as a selector.
enum Reached {
    Certainly(String),
    /// The receiver's class is not known, but the name fits.
    Possibly(String),
}

impl Query {
    /// The dynamic uses that the selector matches, each as the method that holds it and what to tell the user.
    pub(super) fn dynamic_uses(
        &self,
        target: Target,
        selector: &Selector,
        subject: &Subject<'_>,
    ) -> Result<Vec<(usize, String)>> {
        let mut found = Vec::new();
        // A rule on whole packages takes what it can get.
        if !self.forbids && selector.owner.has_wildcard() && self.is_sweeping() {
            return Ok(found);
        }
        for used in subject.dynamic_uses()? {
            let holder = &subject.class.methods[used.method];
            if !selector.may_name(target, used)
                || holder.access.has(Flags::SYNTHETIC) && subject.role(used.method) == MethodRole::Forwarder
            {
                continue;
            }
            let line = subject.class.source_line(holder, used.offset).map(|line| format!(" at line {line}"));
            let (line, verb) = (line.unwrap_or_default(), verb(target));
            let reason = match (selector.reached_by(target, used, subject)?, self.forbids) {
                (None, _) => continue,
                (Some(Reached::Certainly(member)), true) => format!("the dynamic {verb} {member}{line} is forbidden"),
                (Some(Reached::Possibly(member)), true) => format!(
                    "a dynamic use{line} may be a {verb} {member}, which is forbidden; declare the type of the object \
                     that it is used on, or leave it out with `except`"
                ),
                (Some(Reached::Certainly(member) | Reached::Possibly(member)), false) => format!(
                    "the use of {member}{line} is dynamic: Groovy looks it up by name at run time, so no rule can \
                     change it; mark the code @CompileStatic, or leave it out with `except`"
                ),
            };
            found.push((used.method, reason));
        }
        Ok(found)
    }
}

fn verb(target: Target) -> &'static str {
    match target {
        Target::Read => "read of",
        Target::Write => "write to",
        _ => "call of",
    }
}

impl Selector {
    /// The names of the members that the use may lead to and that this kind of target is about.
    fn names_for(target: Target, used: &DynamicUse) -> Vec<Vec<u8>> {
        let makes_object = *used.name == *b"<init>";
        match (target, used.kind) {
            (Target::New, _) if makes_object => used.method_names(),
            (Target::Call, _) if !makes_object => used.method_names(),
            (Target::Read, DynamicKind::Read) | (Target::Write, DynamicKind::Write) => vec![used.name.to_vec()],
            _ => Vec::new(),
        }
    }

    fn may_name(&self, target: Target, used: &DynamicUse) -> bool {
        let names = Self::names_for(target, used);
        names.iter().any(|name| self.member.as_ref().is_none_or(|member| member.matches_name(name)))
    }

    fn reached_by(&self, target: Target, used: &DynamicUse, subject: &Subject<'_>) -> Result<Option<Reached>> {
        let (receiver, lookup, names) = (used.receiver_class(), subject.lookup, Self::names_for(target, used));
        if let Some(member) = self.candidate_in(receiver, target, used, subject)? {
            return Ok(Some(Reached::Certainly(member)));
        } else if self.owner.matches(receiver) && lookup.header(receiver)?.is_none() {
            return Ok(Some(Reached::Certainly(describe_field(receiver, &names[0]))));
        }
        if self.owner.spells(groovy::DEFAULT_METHODS) {
            return self.default_method(target, used, subject);
        }
        // With no class to go by, only a name that the rule spells out is evidence enough.
        if matches!(used.receiver, Receiver::Class(_)) || !names.iter().any(|name| self.spells_member(name)) {
            return Ok(None);
        }
        let Some(named) = named_classes(&self.owner, lookup)? else {
            // One class that the program does not have is no receiver either.
            let may_exist = self.owner.has_wildcard() || self.owner.fixed_ends().count() > 1;
            let is_untyped = may_exist && receiver == OBJECT && self.conditions.is_empty();
            return Ok(is_untyped.then(|| Reached::Possibly(self.to_string())));
        };
        for class in named {
            if used.may_be_on(&class.name, lookup)?
                && let Some(member) = self.candidate_in(&class.name, target, used, subject)?
            {
                return Ok(Some(Reached::Possibly(member)));
            }
        }
        Ok(None)
    }

    /// A call with no receiver goes to one of Groovy's own methods if its class has none of that name.
    fn default_method(&self, target: Target, used: &DynamicUse, subject: &Subject<'_>) -> Result<Option<Reached>> {
        if !self.spells_member(&used.name) || target != Target::Call || !used.is_on_self {
            return Ok(None);
        }
        // A closure passes the call on to the class around it.
        for class in enclosing_names(subject.class.name) {
            if !used.candidates_in(class, subject.lookup)?.iter().all(|it| *it.owner == *groovy::SCRIPT) {
                return Ok(None);
            }
        }
        Ok(Some(Reached::Certainly(describe_field(groovy::DEFAULT_METHODS, &used.name))))
    }

    /// A member that matches, and that the use may lead to if its receiver is of this class.
    fn candidate_in(
        &self,
        class: &[u8],
        target: Target,
        used: &DynamicUse,
        subject: &Subject<'_>,
    ) -> Result<Option<String>> {
        for Candidate { owner, member } in used.candidates_in(class, subject.lookup)? {
            let (name, descriptor, is_method) =
                (&*member.name, &*member.descriptor, member.descriptor.starts_with(b"("));
            let reference = MemberRef { owner: class, name, descriptor, is_interface: false };
            if is_method == matches!(target, Target::Call | Target::New)
                && self.matches_reference(subject, reference, DefaultStubs::Distinct)? == Truth::Yes
            {
                return Ok(Some(if is_method {
                    describe_method(&owner, name, descriptor)
                } else {
                    describe_field(&owner, name)
                }));
            }
        }
        Ok(None)
    }
}
