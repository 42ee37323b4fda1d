//! The questions that the work on one class asks, recorded so that a cached result can be checked later.

use std::cell::RefCell;
use std::sync::Arc;

use super::hierarchy::Depth;
use super::release::{FIRST_RELEASE, release_of, versioned};
use super::{Answer, Classes, Header, Hierarchy, Members, Truth, is_subtype};
use crate::Result;
use crate::store::Digest;

/// Gives the classes that patches change or bring along.
pub trait Patches: Sync {
    /// `None` if the class is as it came. The answer is recorded in `asking`.
    fn patched(&self, name: &[u8], asking: &Lookup<'_>) -> Result<Option<Arc<PatchedClass>>>;
}

/// A class with its patches applied.
#[derive(Hash)]
pub struct PatchedClass {
    pub bytes: Arc<[u8]>,
    pub header: Arc<Header>,
    pub members: Arc<Members>,
    /// The name of the input that holds it, or the class that it comes along with.
    pub input_name: Arc<str>,
}

/// One class's window on the hierarchy.
pub struct Lookup<'h> {
    hierarchy: &'h Hierarchy<'h>,
    answers: RefCell<Vec<Answer>>,
    /// The Java release that the asking class is for, in a multi-release jar; otherwise 0.
    release: u8,
    patches: Option<&'h dyn Patches>,
}

impl<'s> Hierarchy<'s> {
    /// Where questions are asked. Each thread takes its own, and all share what has been read.
    pub fn lookup(&self) -> Lookup<'_> {
        self.lookup_from("")
    }

    /// For the class at this path in its archive. One under `META-INF/versions/` sees the versions that it is loaded with.
    pub(crate) fn lookup_from(&self, entry_path: &str) -> Lookup<'_> {
        let release = release_of(entry_path.as_bytes()).map_or(0, |(release, _)| release);
        Lookup { hierarchy: self, answers: RefCell::default(), release, patches: None }
    }

    /// A lookup that gives classes as these patches leave them.
    pub(crate) fn patched_lookup<'l>(&'l self, patches: Option<&'l dyn Patches>) -> Lookup<'l> {
        Lookup { patches, ..self.lookup() }
    }
}

impl Lookup<'_> {
    /// The flags and supertypes of the class with this internal name, if it can be found.
    pub fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>> {
        if let Some(patched) = self.patched(name)? {
            return Ok(Some(Arc::clone(&patched.header)));
        }
        self.newest(name, |key| Ok(self.record(key, Depth::Header, self.hierarchy.header(key)?)))
    }

    /// The fields and methods that the class with this internal name declares, if it can be found.
    pub fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>> {
        if let Some(patched) = self.patched(name)? {
            return Ok(Some(Arc::clone(&patched.members)));
        }
        self.newest(name, |key| Ok(self.record(key, Depth::Members, self.hierarchy.members(key)?)))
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
        if let Some(patched) = self.patched(name)? {
            return Ok(Some(Arc::clone(&patched.bytes)));
        }
        Ok(self.record(name, Depth::Bytes, self.hierarchy.bytes(name)?))
    }

    /// The name of the input that holds the class; `None` if it is not among the inputs. It opens no JDK.
    pub(crate) fn input_name(&self, name: &[u8]) -> Result<Option<Arc<str>>> {
        match self.record(name, Depth::InputName, self.hierarchy.input_name(name)?) {
            None => Ok(self.patched(name)?.map(|patched| Arc::clone(&patched.input_name))),
            found => Ok(found),
        }
    }

    fn patched(&self, name: &[u8]) -> Result<Option<Arc<PatchedClass>>> {
        self.patches.map_or(Ok(None), |patches| patches.patched(name, self))
    }

    /// Gives `work` the classes with these patches, or with none. What it asks is recorded here.
    pub(crate) fn with_patches<T>(&self, patches: Option<&dyn Patches>, work: impl FnOnce(&Lookup<'_>) -> T) -> T {
        let view =
            Lookup { hierarchy: self.hierarchy, answers: self.answers.take().into(), release: self.release, patches };
        let result = work(&view);
        let meanwhile = self.answers.replace(view.into_answers());
        meanwhile.iter().for_each(|answer| self.depend_on(&answer.class, answer.depth, answer.digest));
        result
    }

    /// Every distinct answer given, in a fixed order.
    pub(crate) fn into_answers(self) -> Vec<Answer> {
        self.answers.into_inner()
    }

    /// The hierarchy that it asks.
    pub(crate) fn hierarchy(&self) -> &Hierarchy<'_> {
        self.hierarchy
    }

    /// Records an answer that the rules work out from the hierarchy.
    pub(crate) fn depend_on(&self, name: &[u8], depth: Depth, digest: Option<Digest>) {
        let mut answers = self.answers.borrow_mut();
        if let Err(at) = answers.binary_search_by(|answer| (&*answer.class, answer.depth).cmp(&(name, depth))) {
            answers.insert(at, Answer { class: name.into(), depth, digest });
        }
    }

    fn record<T: ?Sized>(&self, name: &[u8], depth: Depth, found: Option<(Arc<T>, Digest)>) -> Option<Arc<T>> {
        self.depend_on(name, depth, found.as_ref().map(|(_, digest)| *digest));
        found.map(|(part, _)| part)
    }

    /// Whether the class `name` is `ancestor`, extends it or implements it.
    pub fn is_subtype(&self, name: &[u8], ancestor: &[u8]) -> Result<Truth> {
        is_subtype(self, name, ancestor)
    }
}

impl Classes for Lookup<'_> {
    fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>> {
        Lookup::header(self, name)
    }

    fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>> {
        Lookup::members(self, name)
    }
}
