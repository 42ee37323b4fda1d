//! Checks that new flags leave a class able to extend its supertypes, with each method overriding what it did before.

use std::sync::Arc;

use super::others::Others;
use super::planned::{Break, MemberChange, Planned};
use crate::Result;
use crate::actions::jvm::visibility::{Visibility, can_use_class, overrides};
use crate::classfile::Flags;
use crate::jvm::Header;
use crate::select::{Item, Subject, describe_class, describe_method};

pub fn check(subject: &Subject<'_>, own: &Planned, others: &Others<'_>) -> Result<Vec<Break>> {
    let class = subject.class;
    let mut check = Check { subject, own, others, breaks: Vec::new() };
    for parent in others.planned_from(class.super_name.into_iter().chain(class.interface_names()))? {
        check.extension(&parent);
        for inherited in virtual_changes(&parent) {
            check.inherited_change(&parent, inherited)?;
        }
    }
    for change in virtual_changes(own) {
        check.own_change(change)?;
    }
    Ok(check.breaks)
}

/// The changes that can bear on overriding.
fn virtual_changes(planned: &Planned) -> impl Iterator<Item = &MemberChange> {
    planned.members.iter().filter(|change| {
        let counted = Flags::VISIBILITY | Flags::FINAL;
        matches!(change.item, Item::Method(_))
            && *change.name != *b"<init>"
            && !change.old.has(Flags::STATIC)
            && change.old.only(counted) != change.new.only(counted)
    })
}

struct Check<'c, 'a> {
    subject: &'c Subject<'a>,
    own: &'c Planned,
    others: &'c Others<'c>,
    breaks: Vec<Break>,
}

impl Check<'_, '_> {
    fn extension(&mut self, parent: &Planned) {
        let class = self.subject.class;
        let is_direct = class.super_name.into_iter().chain(class.interface_names()).any(|name| *name == *parent.name);
        let Some(change) = parent.class.as_ref().filter(|_| is_direct) else { return };
        let problem = match change.new {
            new if new.has(Flags::FINAL) => "be final",
            new if !can_use_class(class.name, &parent.name, new) => "be hidden",
            _ => return,
        };
        let reason = format!("it cannot {problem}: {} extends it", describe_class(class.name));
        self.breaks.push(Break { target: describe_class(&parent.name), rule: change.rule, reason });
    }

    fn inherited_change(&mut self, parent: &Planned, change: &MemberChange) -> Result<()> {
        let class = self.subject.class;
        let reason = match class.find_method(&change.name, &change.descriptor) {
            Some(method) => {
                let old = class.methods[method].access;
                let new = self.own.member(&change.name, &change.descriptor).map_or(old, |own| own.new);
                let method = self.subject.describe(Item::Method(method));
                match [(old, change.old), (new, change.new)]
                    .map(|(own, its)| overrides(class.name, own, &parent.name, its))
                {
                    [_, true] if change.new.has(Flags::FINAL) => {
                        Some(format!("it would be final, and {method} would override it"))
                    }
                    [false, true] => Some(format!("{method} would come to override it")),
                    [true, false] => Some(format!("{method} would no longer override it")),
                    _ => None,
                }
            }
            None if parent.is_interface || class.interfaces.is_empty() => None,
            None => self.inherited_implementation(change)?,
        };
        self.breaks.extend(reason.map(|reason| parent.broken_by(change, reason)));
        Ok(())
    }

    /// A class may implement an interface with a method that it only inherits, or with a default that one would hide.
    fn inherited_implementation(&self, change: &MemberChange) -> Result<Option<String>> {
        let class = self.subject.class;
        let effect = match [change.old, change.new].map(Visibility::of) {
            [old, new] if old == new => return Ok(None),
            [Visibility::Public, _] => "implements",
            [Visibility::Private, _] => "would come to implement",
            _ => return Ok(None),
        };
        for interface in class.interface_names() {
            for header in
                self.others.lookup.supertypes(interface)?.into_iter().flatten().filter(|header| header.is_interface())
            {
                if self.declared(&header, change)?.is_some_and(|access| !access.has(Flags::PRIVATE | Flags::STATIC)) {
                    let method = describe_method(&header.name, &change.name, &change.descriptor);
                    return Ok(Some(format!("in {} it {effect} {method}", describe_class(class.name))));
                }
            }
        }
        Ok(None)
    }

    /// Narrowing can end an override. Opening a private method starts one only where a compiler would have refused the
    /// two methods, so only supertypes among the inputs are searched for that.
    fn own_change(&mut self, change: &MemberChange) -> Result<()> {
        let class = self.subject.class;
        let narrows = Visibility::of(change.new) < Visibility::of(change.old);
        if !narrows && !change.old.has(Flags::PRIVATE) {
            return Ok(());
        }
        let parents = class.super_name.into_iter().chain(class.interface_names());
        let supertypes =
            if narrows { self.all_supertypes(parents, change)? } else { self.others.input_supertypes(parents)? };
        for header in supertypes {
            let Some(inherited) = self.declared(&header, change)? else { continue };
            let method = describe_method(&header.name, &change.name, &change.descriptor);
            let reason =
                match [change.old, change.new].map(|access| overrides(class.name, access, &header.name, inherited)) {
                    [false, true] => format!("it would come to override {method}"),
                    [true, false] => format!("it would no longer override {method}"),
                    [true, true] if header.is_interface() && narrows => {
                        format!("it must stay public to implement {method}")
                    }
                    _ => continue,
                };
            self.breaks.push(self.own.broken_by(change, reason));
            break;
        }
        Ok(())
    }

    fn all_supertypes<'n>(
        &mut self,
        parents: impl Iterator<Item = &'n [u8]>,
        change: &MemberChange,
    ) -> Result<Vec<Arc<Header>>> {
        let mut headers = Vec::new();
        for parent in parents {
            for supertype in self.others.lookup.supertypes(parent)? {
                match supertype {
                    Ok(header) => headers.push(header),
                    Err(missing) => {
                        let missing = describe_class(&missing);
                        let reason = format!("it may override a method of {missing}, which is not on the class path");
                        self.breaks.push(self.own.broken_by(change, reason));
                    }
                }
            }
        }
        Ok(headers)
    }

    /// The flags, before any change, of the method of `class` that has the changed one's name and descriptor.
    fn declared(&self, class: &Header, change: &MemberChange) -> Result<Option<Flags>> {
        let Some(members) = self.others.lookup.members(&class.name)? else { return Ok(None) };
        let same =
            members.methods.iter().find(|method| method.name == change.name && method.descriptor == change.descriptor);
        Ok(same.map(|method| method.access))
    }
}
