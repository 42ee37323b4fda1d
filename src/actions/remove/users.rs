//! Checks that a class, as it is written, needs nothing that is removed.

use std::sync::Arc;

use super::doomed::Removed;
use crate::Result;
use crate::actions::editing::use_site::describe_member;
use crate::classfile::reach::Reach;
use crate::classfile::references::{Holder, Reference, Usage};
use crate::classfile::type_names::map_type_names;
use crate::classfile::{ClassView, Constant, Constants, Flags, Index, MemberRef};
use crate::jvm::{Header, Lookup, Supertype};
use crate::select::{describe_class, describe_field, describe_method};
use crate::weave::{ClassPlan, Severity};

pub fn check(plan: &mut ClassPlan<'_>, class: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    let removed = Removed::new(plan.rules, plan.lookup);
    let mut check = Check { class, lookup: plan.lookup, removed, breaks: Vec::new() };
    let references = Vec::from_iter(class.references()?.into_iter().filter(is_needed));
    for reference in &references {
        check.text(reference.index, reference.usage, reference.holder)?;
    }
    let reach = Reach::of(class, references)?;
    for (index, mut constant) in class.pool.iter() {
        let Some(Reference { holder, .. }) = reach.constants[usize::from(index.0)] else { continue };
        constant.operands().try_for_each(|(operand, usage)| check.text(*operand, usage, holder))?;
        if let Constant::Field { .. } | Constant::Method { .. } | Constant::InterfaceMethod { .. } = constant {
            check.member(class.pool.member(index)?, holder)?;
        }
    }
    if !class.access.has(Flags::ABSTRACT | Flags::MODULE) {
        check.implementations()?;
    }
    for (target, rule, why) in check.breaks {
        plan.tally.note(Severity::Error, target, Some(rule), format!("it cannot be removed: {why}"));
    }
    Ok(None)
}

/// The JVM and reflection do without a missing annotation type or permitted subclass, and never read the other tables.
fn is_needed(reference: &Reference<'_>) -> bool {
    !matches!(reference.usage, Usage::AnnotationType | Usage::Possible)
        && reference.attribute != b"PermittedSubclasses"
        && !reference.attribute.starts_with(b"LocalVariable")
        && !reference.attribute.starts_with(b"RuntimeInvisible")
}

struct Check<'c> {
    class: &'c ClassView<'c>,
    lookup: &'c Lookup<'c>,
    removed: Removed<'c>,
    /// Each with what is removed, by which rule, and who needs it.
    breaks: Vec<(String, usize, String)>,
}

/// What a search for a member meets, from the nearest class outwards.
#[derive(Default)]
struct Search {
    /// The nearest declaration's class, flags and rule, if it is removed.
    lost: Option<(Arc<Header>, Flags, usize)>,
    /// The flags of the declarations that stay: the nearest of a class, or else all those of interfaces.
    left: Vec<Flags>,
}

impl Check<'_> {
    fn used_by(&self, holder: Holder) -> String {
        let ClassView { name, fields, methods, .. } = self.class;
        let user = match holder {
            Holder::Class => describe_class(name),
            Holder::Field(field) => describe_field(name, fields[field].name),
            Holder::Method(method) => describe_method(name, methods[method].name, methods[method].descriptor),
        };
        format!("{user} uses it")
    }

    fn text(&mut self, index: Index, usage: Usage, holder: Holder) -> Result<()> {
        let Ok(Constant::Utf8(text)) = self.class.pool.get(index) else { return Ok(()) };
        let visit = |name: &[u8]| {
            if let Some(rule) = self.removed.class(name)? {
                self.breaks.push((describe_class(name), rule, self.used_by(holder)));
            }
            Ok(None)
        };
        map_type_names(text, usage, visit).map(drop)
    }

    /// A call of a removed override is fine if it comes to an inherited method that is as visible.
    fn member(&mut self, member: MemberRef<'_>, holder: Holder) -> Result<()> {
        if self.lookup.input_name(member.owner)?.is_none() {
            return Ok(());
        }
        let Search { lost: Some((owner, lost, rule)), left } = self.search(member)? else { return Ok(()) };
        let stands_in = |left: &Flags| {
            !lost.has(Flags::STATIC | Flags::PRIVATE)
                && (left.has(Flags::PUBLIC) || left.only(Flags::VISIBILITY) == lost.only(Flags::VISIBILITY))
                && (lost.has(Flags::ABSTRACT) || !left.has(Flags::ABSTRACT))
        };
        if member.name == b"<init>" || !member.descriptor.starts_with(b"(") || !left.iter().any(stands_in) {
            self.breaks.push((describe_member(MemberRef { owner: &owner.name, ..member }), rule, self.used_by(holder)));
        }
        Ok(())
    }

    /// A concrete class must keep a body for each method that it still has.
    fn implementations(&mut self) -> Result<()> {
        for header in self.lookup.supertypes(self.class.name)?.into_iter().flatten() {
            for (name, descriptor, _) in self.removed.loss(&header.name)?.iter().flat_map(|loss| &loss.members) {
                let member = MemberRef { owner: self.class.name, name, descriptor, is_interface: false };
                if let Search { lost: Some((owner, lost, rule)), left } = self.search(member)?
                    && !lost.has(Flags::STATIC | Flags::PRIVATE)
                    && !left.is_empty()
                    && left.iter().all(|left| left.has(Flags::ABSTRACT))
                {
                    let why = format!("{} would be left with an abstract method", describe_class(self.class.name));
                    self.breaks.push((describe_method(&owner.name, name, descriptor), rule, why));
                }
            }
        }
        Ok(())
    }

    fn search(&self, member: MemberRef<'_>) -> Result<Search> {
        let (mut search, supertypes) = (Search::default(), self.lookup.supertypes(member.owner)?);
        if !self.any_loses(&supertypes, member)? {
            return Ok(search);
        }
        for supertype in supertypes {
            let Ok(header) = supertype else {
                // A class that cannot be found may declare the method abstract.
                search.left.push(Flags::ABSTRACT);
                continue;
            };
            let Some(members) = self.lookup.members(&header.name)? else { continue };
            let mut declared = members.fields.iter().chain(&members.methods);
            let Some(found) = declared.find(|it| *it.name == *member.name && *it.descriptor == *member.descriptor)
            else {
                continue;
            };
            match self.remover(&header, member)? {
                Some(rule) => _ = search.lost.get_or_insert((header, found.access, rule)),
                None if search.lost.is_none() => break,
                None if found.access.has(Flags::STATIC | Flags::PRIVATE) || member.name == b"<init>" => {}
                None if header.is_interface() => search.left.push(found.access),
                None => return Ok(Search { left: vec![found.access], ..search }),
            }
        }
        Ok(search)
    }

    fn any_loses(&self, supertypes: &[Supertype], member: MemberRef<'_>) -> Result<bool> {
        supertypes.iter().flatten().try_fold(false, |any, header| Ok(any || self.remover(header, member)?.is_some()))
    }

    fn remover(&self, class: &Header, member: MemberRef<'_>) -> Result<Option<usize>> {
        Ok(self.removed.loss(&class.name)?.and_then(|loss| loss.member(member.name, member.descriptor)))
    }
}
