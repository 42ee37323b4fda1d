//! What the JVM's rules are applied to: a set of classes, as they are or as they will be.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Header, Members, NameAndType};
use crate::Result;
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Flags};

/// Classes by internal name.
pub trait Classes {
    fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>>;

    fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>>;

    /// The flags of a member, if the class itself declares it.
    fn member_flags(&self, class: &[u8], member: NameAndType<'_>) -> Result<Option<Flags>> {
        Ok(self.members(class)?.and_then(|members| Some(members.find(member)?.access)))
    }

    /// The names alone do not tell where classes are about to be renamed.
    fn same_package(&self, first: &[u8], second: &[u8]) -> Result<bool> {
        Ok(package_of(first) == package_of(second))
    }
}

/// Other classes, and one that stands in for its namesake among them. That one may be new, changed or a duplicate.
pub struct Overlay<'o> {
    others: &'o dyn Classes,
    class: &'o ClassView<'o>,
    header: OnceCell<Arc<Header>>,
    members: OnceCell<Arc<Members>>,
}

impl<'o> Overlay<'o> {
    pub fn new(others: &'o dyn Classes, class: &'o ClassView<'o>) -> Self {
        Self { others, class, header: OnceCell::new(), members: OnceCell::new() }
    }
}

impl Classes for Overlay<'_> {
    fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>> {
        if name != self.class.name {
            return self.others.header(name);
        }
        Ok(Some(Arc::clone(self.header.get_or_init(|| Arc::new(Header::of(self.class))))))
    }

    fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>> {
        if name != self.class.name {
            return self.others.members(name);
        }
        Ok(Some(Arc::clone(self.members.get_or_init(|| Arc::new(Members::of(self.class))))))
    }

    fn member_flags(&self, class: &[u8], member: NameAndType<'_>) -> Result<Option<Flags>> {
        // Up to this many members, searching them costs less than indexing them.
        const MOST_SEARCHED: usize = 100;
        let own = if member.is_method() { &self.class.methods } else { &self.class.fields };
        if class != self.class.name {
            self.others.member_flags(class, member)
        } else if own.len() <= MOST_SEARCHED {
            Ok(own.iter().find(|own| NameAndType::from(*own) == member).map(|own| own.access))
        } else {
            Ok(self.members(class)?.and_then(|members| Some(members.find(member)?.access)))
        }
    }

    fn same_package(&self, first: &[u8], second: &[u8]) -> Result<bool> {
        self.others.same_package(first, second)
    }
}
