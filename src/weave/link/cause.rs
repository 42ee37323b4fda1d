//! Finds the change, and so the rule, behind a difference between the program before and after.

use std::sync::Arc;

use foldhash::HashSet;

use super::LinkCheck;
use crate::Result;
use crate::classfile::view::package_of;
use crate::jvm::{Classes, Header, NameAndType, Truth, is_subtype, supertypes};
use crate::source::{describe_class, describe_field, describe_method};
use crate::weave::{AddedSupertype, ClassFlags, MemberChange, Shape};

/// A supertype that a rule gives to a class.
pub(super) struct Addition {
    pub class: Box<[u8]>,
    pub supertype: AddedSupertype,
    pub is_superclass: bool,
}

impl Addition {
    /// The start of the reason for refusing it.
    pub fn cannot(&self) -> String {
        let verb = if self.is_superclass { "extend" } else { "implement" };
        format!("it cannot {verb} {}", describe_class(&self.supertype.name))
    }
}

pub(super) fn describe(owner: &[u8], member: NameAndType<'_>) -> String {
    if member.is_method() {
        describe_method(owner, member.name, member.descriptor)
    } else {
        describe_field(owner, member.name)
    }
}

impl LinkCheck<'_> {
    /// What `read` finds in the shape of a class. This class answers for itself, since another may have its name.
    pub(super) fn in_shape<T>(&self, class: &[u8], read: impl FnOnce(&Shape) -> Option<T>) -> Result<Option<T>> {
        if class == self.class.name {
            return Ok(read(self.shape).filter(|_| !self.shape.is_unchanged()));
        }
        Ok(self.program.shape(class)?.and_then(|shape| read(&shape)))
    }

    pub(super) fn class_flags(&self, class: &[u8]) -> Result<Option<ClassFlags>> {
        self.in_shape(class, |shape| shape.flags)
    }

    pub(super) fn member_change(&self, owner: &[u8], member: NameAndType<'_>) -> Result<Option<MemberChange>> {
        self.in_shape(owner, |shape| shape.member(member).cloned())
    }

    /// The first change to a member in a class or those above it, with the class that it is in.
    pub(super) fn nearest_change(
        &self,
        class: &[u8],
        member: NameAndType<'_>,
    ) -> Result<Option<(Box<[u8]>, MemberChange)>> {
        for header in self.changeable_lineage(class)? {
            if let Some(change) = self.member_change(&header.name, member)? {
                return Ok(Some((header.name.clone(), change)));
            }
        }
        Ok(None)
    }

    /// The rule that parts two classes of one package, or that brings them into one.
    pub(super) fn mover(&self, first: &[u8], second: &[u8]) -> Result<Option<usize>> {
        if !self.program.rules.renamings.is_any()
            || self.before.same_package(first, second)? == self.after.same_package(first, second)?
        {
            return Ok(None);
        }
        Ok(self.moved_by(first)?.or(self.moved_by(second)?))
    }

    /// The rule that moves a class to another package.
    pub(super) fn moved_by(&self, class: &[u8]) -> Result<Option<usize>> {
        Ok(self.program.renamed(class)?.filter(|new| package_of(&new.name) != package_of(class)).map(|new| new.rule))
    }

    /// The added supertype by which `class` comes to be a subtype of `ancestor`, if it was none before.
    pub(super) fn addition_of(&self, class: &[u8], ancestor: &[u8]) -> Result<Option<Addition>> {
        if is_subtype(&self.before, class, ancestor)? == Truth::Yes {
            return Ok(None);
        }
        for header in supertypes(&self.after, class)?.into_iter().flatten() {
            for addition in self.additions_to(&header.name)? {
                if is_subtype(&self.after, &addition.supertype.name, ancestor)? == Truth::Yes {
                    return Ok(Some(addition));
                }
            }
        }
        Ok(None)
    }

    /// A supertype that a rule gives to the class or to one above it.
    pub(super) fn any_addition(&self, class: &[u8]) -> Result<Option<Addition>> {
        for header in self.changeable_lineage(class)? {
            if let Some(addition) = self.additions_to(&header.name)?.pop() {
                return Ok(Some(addition));
            }
        }
        Ok(None)
    }

    pub(super) fn additions_to(&self, class: &[u8]) -> Result<Vec<Addition>> {
        let additions = self.in_shape(class, |shape| {
            let added =
                shape.superclass.iter().map(|it| (it, true)).chain(shape.interfaces.iter().map(|it| (it, false)));
            let addition = |(supertype, is_superclass): (&AddedSupertype, bool)| Addition {
                class: class.into(),
                supertype: supertype.clone(),
                is_superclass,
            };
            Some(added.map(addition).collect())
        })?;
        Ok(additions.unwrap_or_default())
    }

    /// The class and those of its supertypes that a change can bear on. Unless this class moves to another package,
    /// those are among the inputs, so the class path and the JDK are not read.
    pub(super) fn changeable_lineage(&self, class: &[u8]) -> Result<Vec<Arc<Header>>> {
        let is_moved = self.moved_by(self.class.name)?.is_some();
        let (mut waiting, mut seen, mut found) = (vec![Box::<[u8]>::from(class)], HashSet::default(), Vec::new());
        while let Some(name) = waiting.pop() {
            let is_changeable = || -> Result<bool> {
                let is_near_move = is_moved && !name.starts_with(b"java/");
                Ok(*name == *self.class.name || is_near_move || self.program.input_name(&name)?.is_some())
            };
            if seen.insert(name.clone())
                && is_changeable()?
                && let Some(header) = self.after.header(&name)?
            {
                waiting.extend(header.parents().map(Box::from));
                found.push(header);
            }
        }
        Ok(found)
    }
}
