//! The questions that the work on one class asks, recorded so that a cached result can be checked later.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;

use super::hierarchy::Depth;
use super::known_class::{KnownClass, Part, SharedClass, digest_in};
use super::release::{FIRST_RELEASE, release_of, versioned};
use super::{Answer, Classes, Header, Hierarchy, Members, NameAndType, Truth, is_subtype};
use crate::Result;
use crate::classfile::Flags;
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
    record: RefCell<Record>,
    /// The Java release that the asking class is for, in a multi-release jar; otherwise 0.
    release: u8,
    patches: Option<&'h dyn Patches>,
}

/// What a lookup has been asked.
#[derive(Default)]
struct Record {
    /// This also spares most questions the hierarchy's own table, which all threads contend for.
    classes: HashMap<SharedClass, PartsAsked>,
    /// The answers that the hierarchy does not keep. Sorted.
    others: Vec<Answer>,
}

#[derive(Default)]
struct PartsAsked {
    header: Cell<bool>,
    members: Cell<bool>,
    input_name: Cell<bool>,
}

impl<'s> Hierarchy<'s> {
    /// Where questions are asked. Each thread takes its own, and all share what has been read.
    pub fn lookup(&self) -> Lookup<'_> {
        self.lookup_from("")
    }

    /// For the class at this path in its archive. One under `META-INF/versions/` sees the versions that it is loaded with.
    pub(crate) fn lookup_from(&self, entry_path: &str) -> Lookup<'_> {
        let mut lookup = Lookup { hierarchy: self, record: RefCell::default(), release: 0, patches: None };
        lookup.move_to(entry_path);
        lookup
    }

    /// A lookup that gives classes as these patches leave them.
    pub(crate) fn patched_lookup<'l>(&'l self, patches: Option<&'l dyn Patches>) -> Lookup<'l> {
        Lookup { patches, ..self.lookup() }
    }
}

impl Lookup<'_> {
    /// From now on it answers for the class at this path in its archive.
    pub(crate) fn move_to(&mut self, entry_path: &str) {
        self.release = release_of(entry_path.as_bytes()).map_or(0, |(release, _)| release);
    }

    /// The flags and supertypes of the class with this internal name, if it can be found.
    pub fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>> {
        if let Some(patched) = self.patched(name)? {
            return Ok(Some(Arc::clone(&patched.header)));
        }
        self.newest(name, |class, asked| Ok(give(self.hierarchy.header(class)?, &asked.header).cloned()))
    }

    /// The fields and methods that the class with this internal name declares, if it can be found.
    pub fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>> {
        self.in_members(name, Arc::clone)
    }

    fn in_members<T>(&self, name: &[u8], look: impl Fn(&Arc<Members>) -> T) -> Result<Option<T>> {
        if let Some(patched) = self.patched(name)? {
            return Ok(Some(look(&patched.members)));
        }
        self.newest(name, |class, asked| Ok(give(self.hierarchy.members(class)?, &asked.members).map(&look)))
    }

    /// What `find` gives for the newest version of the class that the asking class's release can see.
    fn newest<T>(
        &self,
        name: &[u8],
        find: impl Fn(&KnownClass, &PartsAsked) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for release in (FIRST_RELEASE..=self.release).rev() {
            if let Some(found) = self.ask(&versioned(release, name), &find)? {
                return Ok(Some(found));
            }
        }
        self.ask(name, find)
    }

    fn ask<T>(&self, name: &[u8], question: impl Fn(&KnownClass, &PartsAsked) -> T) -> T {
        let classes = &mut self.record.borrow_mut().classes;
        if let Some((class, asked)) = classes.get_key_value(name) {
            return question(class, asked);
        }
        if classes.is_empty() {
            classes.reserve(28);
        }
        let (class, asked) = (self.hierarchy.known(name), PartsAsked::default());
        let answer = question(&class, &asked);
        classes.insert(class, asked);
        answer
    }

    /// The whole class file. Any change to it makes the asking class stale, so prefer `header` and `members`.
    pub fn class(&self, name: &[u8]) -> Result<Option<Arc<[u8]>>> {
        if let Some(patched) = self.patched(name)? {
            return Ok(Some(Arc::clone(&patched.bytes)));
        }
        let found = self.hierarchy.bytes(name)?;
        self.depend_on(name, Depth::Bytes, digest_in(&found));
        Ok(found.map(|(bytes, _)| bytes))
    }

    /// The name of the input that holds the class; `None` if it is not among the inputs. It opens no JDK.
    pub(crate) fn input_name(&self, name: &[u8]) -> Result<Option<Arc<str>>> {
        let question = |class: &KnownClass, asked: &PartsAsked| {
            self.hierarchy.input_name(class).map(|found| give(found, &asked.input_name).cloned())
        };
        match self.ask(name, question)? {
            None => Ok(self.patched(name)?.map(|patched| Arc::clone(&patched.input_name))),
            found => Ok(found),
        }
    }

    /// The JDK's module that another module must require in order to use this class.
    pub(crate) fn jdk_module_of(&self, name: &[u8]) -> Result<Option<String>> {
        if self.input_name(name)?.is_some() || self.header(name)?.is_none() {
            return Ok(None);
        }
        self.hierarchy.optional_module_of(name)
    }

    fn patched(&self, name: &[u8]) -> Result<Option<Arc<PatchedClass>>> {
        self.patches.map_or(Ok(None), |patches| patches.patched(name, self))
    }

    /// Gives `work` the classes with these patches, or with none. What it asks is recorded here.
    pub(crate) fn with_patches<T>(&self, patches: Option<&dyn Patches>, work: impl FnOnce(&Lookup<'_>) -> T) -> T {
        let view =
            Lookup { hierarchy: self.hierarchy, record: self.record.take().into(), release: self.release, patches };
        let result = work(&view);
        let meanwhile = self.record.replace(view.record.into_inner()).into_answers();
        meanwhile.iter().for_each(|answer| self.depend_on(&answer.class, answer.depth, answer.digest));
        result
    }

    /// Every distinct answer given, in a fixed order.
    pub(crate) fn into_answers(self) -> Vec<Answer> {
        self.record.into_inner().into_answers()
    }

    /// The hierarchy that it asks.
    pub(crate) fn hierarchy(&self) -> &Hierarchy<'_> {
        self.hierarchy
    }

    /// Records an answer that the rules work out from the hierarchy.
    pub(crate) fn depend_on(&self, name: &[u8], depth: Depth, digest: Option<Digest>) {
        let answers = &mut self.record.borrow_mut().others;
        if let Err(at) = answers.binary_search_by(|answer| (&*answer.class, answer.depth).cmp(&(name, depth))) {
            answers.insert(at, Answer { class: name.into(), depth, digest });
        }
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

    fn member_flags(&self, class: &[u8], member: NameAndType<'_>) -> Result<Option<Flags>> {
        Ok(self.in_members(class, |members| Some(members.find(member)?.access))?.flatten())
    }
}

/// Notes that a part of a class has been given out.
fn give<'p, T: ?Sized>(part: &'p Part<T>, is_asked: &Cell<bool>) -> Option<&'p Arc<T>> {
    is_asked.set(true);
    part.as_ref().map(|(part, _)| part)
}

impl Record {
    fn into_answers(self) -> Vec<Answer> {
        fn digest<T: ?Sized>(part: Option<&Result<Part<T>>>) -> Option<Digest> {
            digest_in(part?.as_ref().ok()?)
        }
        let mut answers = self.others;
        for (class, asked) in &self.classes {
            for (depth, is_asked, digest) in [
                (Depth::Header, &asked.header, digest(class.header.get())),
                (Depth::Members, &asked.members, digest(class.members.get())),
                (Depth::InputName, &asked.input_name, digest(class.input_name.get())),
            ] {
                if is_asked.get() {
                    answers.push(Answer { class: class.name.clone(), depth, digest });
                }
            }
        }
        answers.sort_unstable();
        answers.dedup();
        answers
    }
}
