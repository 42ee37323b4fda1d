//! What the rules change of one class that other classes can see. Names are the original ones throughout.

use std::collections::BTreeMap;

use crate::classfile::Flags;
use crate::jvm::{Declared, Header, Members, NameAndType};
use crate::source::Definition;

/// The changes to one class, each with the number of the rule that is its cause.
#[derive(Debug, Default, Hash)]
pub struct Shape {
    pub removed_by: Option<usize>,
    pub flags: Option<ClassFlags>,
    pub superclass: Option<AddedSupertype>,
    pub interfaces: Vec<AddedSupertype>,
    /// In order of name and descriptor.
    pub(super) members: Vec<MemberChange>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct ClassFlags {
    pub rule: usize,
    pub new: Flags,
    /// The flags for its rows of `InnerClasses`, where it can also be private or protected.
    pub in_source: Flags,
    pub unseals: bool,
}

#[derive(Clone, Debug, Hash)]
pub struct AddedSupertype {
    pub rule: usize,
    pub name: Box<[u8]>,
}

#[derive(Clone, Debug, Hash)]
pub struct MemberChange {
    pub rule: usize,
    pub definition: Definition,
    pub name: Box<[u8]>,
    pub descriptor: Box<[u8]>,
    pub old: Flags,
    /// `None` if the member is removed.
    pub new: Option<Flags>,
}

impl MemberChange {
    pub fn name_and_type(&self) -> NameAndType<'_> {
        NameAndType { name: &self.name, descriptor: &self.descriptor }
    }
}

impl Shape {
    pub fn is_unchanged(&self) -> bool {
        self.removed_by.is_none() && !self.changes_header() && self.members.is_empty()
    }

    pub fn members(&self) -> &[MemberChange] {
        &self.members
    }

    pub fn member(&self, member: NameAndType<'_>) -> Option<&MemberChange> {
        let found = self.members.binary_search_by(|change| change.name_and_type().cmp(&member));
        found.ok().map(|at| &self.members[at])
    }

    /// The flags that a member with the flags `old` comes to have; `None` if it is removed.
    pub fn flags_of(&self, member: NameAndType<'_>, old: Flags) -> Option<Flags> {
        self.member(member).map_or(Some(old), |change| change.new)
    }

    pub fn added_supertypes(&self) -> impl Iterator<Item = &AddedSupertype> {
        self.superclass.iter().chain(&self.interfaces)
    }

    pub(super) fn set_members(&mut self, changes: BTreeMap<Definition, MemberChange>) {
        self.members = changes.into_values().collect();
        self.members.sort_by(|first, second| first.name_and_type().cmp(&second.name_and_type()));
    }

    pub(super) fn changes_header(&self) -> bool {
        self.flags.is_some() || self.added_supertypes().next().is_some()
    }

    pub(super) fn applied_to_header(&self, old: &Header) -> Header {
        let mut header = old.clone();
        if let Some(flags) = self.flags {
            header.access = flags.new;
            if flags.unseals {
                header.permitted = None;
            }
        }
        if let Some(superclass) = &self.superclass {
            header.super_name = Some(superclass.name.clone());
        }
        header.interfaces.extend(self.interfaces.iter().map(|added| added.name.clone()));
        header
    }

    pub(super) fn applied_to_members(&self, old: &Members) -> Members {
        let changed = |member: &Declared| {
            Some(Declared { access: self.flags_of(member.name_and_type(), member.access)?, ..member.clone() })
        };
        Members::new(old.fields.iter().filter_map(changed).collect(), old.methods.iter().filter_map(changed).collect())
    }
}
