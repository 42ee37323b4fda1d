//! The questions that the work on one class asks, recorded so that a cached result can be checked later.

use std::cell::RefCell;
use std::sync::Arc;

use super::release::{FIRST_RELEASE, release_of, versioned};
use super::resolver::{Depth, Digest};
use super::{Answer, Declared, Header, Hierarchy, Members};
use crate::Result;
use crate::classfile::{ClassView, Flags};

const OBJECT: &[u8] = b"java/lang/Object";

/// One class's window on the hierarchy.
pub struct Lookup<'h> {
    hierarchy: &'h Hierarchy<'h>,
    answers: RefCell<Vec<Answer>>,
    /// The Java release that the asking class is for, in a multi-release jar; otherwise 0.
    release: u8,
    /// Classes that stand in for those of the hierarchy.
    assumed: RefCell<Vec<(Arc<Header>, Arc<Members>)>>,
}

/// An answer that a missing class can leave open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    /// It is so.
    Yes,
    /// It is not so.
    No,
    /// It depends on the class with this internal name, which cannot be found.
    Unknown(Box<[u8]>),
}

/// Where a reference to a field or method leads.
#[derive(Clone, Debug)]
pub enum Resolved {
    Found {
        owner: Arc<Header>,
        access: Flags,
    },
    Absent,
    /// It depends on the class with this internal name, which cannot be found.
    Unknown(Box<[u8]>),
}

/// A supertype, or the name of one that cannot be found.
pub type Supertype = std::result::Result<Arc<Header>, Box<[u8]>>;

impl<'s> Hierarchy<'s> {
    /// Where questions are asked. Each thread takes its own, and all share what has been read.
    pub fn lookup(&self) -> Lookup<'_> {
        self.lookup_from("")
    }

    /// For the class at this path in its archive. One under `META-INF/versions/` sees the versions that it is loaded with.
    pub(crate) fn lookup_from(&self, entry_path: &str) -> Lookup<'_> {
        let release = release_of(entry_path.as_bytes()).map_or(0, |(release, _)| release);
        Lookup { hierarchy: self, answers: RefCell::default(), release, assumed: RefCell::default() }
    }
}

impl Lookup<'_> {
    /// The flags and supertypes of the class with this internal name, if it can be found.
    pub fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>> {
        match self.assumed.borrow().iter().find(|(header, _)| *header.name == *name) {
            Some((header, _)) => Ok(Some(Arc::clone(header))),
            None => self.newest(name, |key| Ok(self.record(key, Depth::Header, self.hierarchy.header(key)?))),
        }
    }

    /// The fields and methods that the class with this internal name declares, if it can be found.
    pub fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>> {
        match self.assumed.borrow().iter().find(|(header, _)| *header.name == *name) {
            Some((_, members)) => Ok(Some(Arc::clone(members))),
            None => self.newest(name, |key| Ok(self.record(key, Depth::Members, self.hierarchy.members(key)?))),
        }
    }

    /// Runs `work` with the headers and members of `classes` in place of those that the hierarchy has.
    pub(crate) fn assuming<T>(&self, classes: &[ClassView<'_>], work: impl FnOnce() -> T) -> T {
        let outlines = classes.iter().map(|class| (Arc::new(Header::of(class)), Arc::new(Members::of(class))));
        let before = self.assumed.replace(outlines.collect());
        let result = work();
        self.assumed.replace(before);
        result
    }

    /// What `find` gives for the newest version of the class that the asking class's release can see.
    fn newest<T>(&self, name: &[u8], find: impl Fn(&[u8]) -> Result<Option<T>>) -> Result<Option<T>> {
        for release in (FIRST_RELEASE..=self.release).rev() {
            if let Some(found) = find(&versioned(release, name))? {
                return Ok(Some(found));
            }
        }
        find(name)
    }

    /// The whole class file. Any change to it makes the asking class stale, so prefer `header` and `members`.
    pub fn class(&self, name: &[u8]) -> Result<Option<Arc<[u8]>>> {
        Ok(self.record(name, Depth::Bytes, self.hierarchy.bytes(name)?))
    }

    /// The name of the input that holds the class; `None` if it is not among the inputs. It opens no JDK.
    pub(crate) fn input_name(&self, name: &[u8]) -> Result<Option<Arc<str>>> {
        Ok(self.record(name, Depth::InputName, self.hierarchy.input_name(name)?))
    }

    /// Every distinct answer given, in a fixed order.
    pub(crate) fn into_answers(self) -> Vec<Answer> {
        self.answers.into_inner()
    }

    fn record<T: ?Sized>(&self, name: &[u8], depth: Depth, found: Option<(Arc<T>, Digest)>) -> Option<Arc<T>> {
        let mut answers = self.answers.borrow_mut();
        if let Err(at) = answers.binary_search_by(|answer| (&*answer.class, answer.depth).cmp(&(name, depth))) {
            answers.insert(at, Answer { class: name.into(), depth, digest: found.as_ref().map(|(_, digest)| *digest) });
        }
        found.map(|(part, _)| part)
    }

    /// The class and all its supertypes, each once: first the superclasses from the nearest, then the interfaces.
    pub(crate) fn supertypes(&self, name: &[u8]) -> Result<Vec<Supertype>> {
        let mut found: Vec<Supertype> = Vec::new();
        let add = |found: &mut Vec<Supertype>, name: &[u8]| -> Result<bool> {
            let is_new =
                found.iter().all(|seen| name != &**seen.as_ref().map_or_else(|missing| missing, |header| &header.name));
            if is_new {
                found.push(self.header(name)?.ok_or_else(|| name.into()));
            }
            Ok(is_new)
        };
        add(&mut found, name)?;
        while let Some(Ok(header)) = found.last().cloned()
            && let Some(parent) = &header.super_name
            && add(&mut found, parent)?
        {}
        let mut next = 0;
        while let Some(supertype) = found.get(next).cloned() {
            for interface in supertype.iter().flat_map(|header| &header.interfaces) {
                add(&mut found, interface)?;
            }
            next += 1;
        }
        Ok(found)
    }

    /// Whether the class `name` is `ancestor`, extends it or implements it.
    pub fn is_subtype(&self, name: &[u8], ancestor: &[u8]) -> Result<Truth> {
        if name == ancestor || ancestor == OBJECT {
            return Ok(Truth::Yes);
        }
        let mut truth = Truth::No;
        for supertype in self.supertypes(name)? {
            match supertype {
                Ok(header) if *header.name == *ancestor => return Ok(Truth::Yes),
                Err(missing) if *missing == *ancestor => return Ok(Truth::Yes),
                Err(missing) if truth == Truth::No && *missing != *OBJECT => truth = Truth::Unknown(missing),
                _ => {}
            }
        }
        Ok(truth)
    }

    /// The method that a reference leads to (JVMS 5.4.3.3): a superclass's before an interface's.
    pub(crate) fn resolve_method(&self, owner: &[u8], name: &[u8], descriptor: &[u8]) -> Result<Resolved> {
        let owner = if owner.starts_with(b"[") { OBJECT } else { owner };
        self.resolve(owner, |header, members| {
            let is_inherited =
                |method: &&Declared| !header.is_interface() || !method.access.has(Flags::STATIC | Flags::PRIVATE);
            let method = find(&members.methods, name, descriptor);
            method.filter(|method| *header.name == *owner || is_inherited(method)).map(|method| method.access)
        })
    }

    /// The field that a reference leads to (JVMS 5.4.3.2).
    pub(crate) fn resolve_field(&self, owner: &[u8], name: &[u8], descriptor: &[u8]) -> Result<Resolved> {
        self.resolve(owner, |_, members| find(&members.fields, name, descriptor).map(|field| field.access))
    }

    fn resolve(&self, owner: &[u8], declared: impl Fn(&Header, &Members) -> Option<Flags>) -> Result<Resolved> {
        let declared_in = |header: Arc<Header>| -> Result<Option<Resolved>> {
            let access = self.members(&header.name)?.and_then(|members| declared(&header, &members));
            Ok(access.map(|access| Resolved::Found { owner: header, access }))
        };
        // Most references name the declaring class, and then its supertypes need not be read.
        if let Some(found) = self.header(owner)?.map(declared_in).transpose()?.flatten() {
            return Ok(found);
        }
        for supertype in self.supertypes(owner)? {
            match supertype.map(declared_in) {
                Ok(found) => {
                    if let Some(found) = found? {
                        return Ok(found);
                    }
                }
                Err(missing) => return Ok(Resolved::Unknown(missing)),
            }
        }
        Ok(Resolved::Absent)
    }
}

fn find<'m>(members: &'m [Declared], name: &[u8], descriptor: &[u8]) -> Option<&'m Declared> {
    members.iter().find(|member| *member.name == *name && *member.descriptor == *descriptor)
}
