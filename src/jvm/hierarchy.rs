//! Finding classes by name: lazy, and shared between threads.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::known_class::{KnownClass, Part, SharedClass, digest_in};
use super::recent::RecentClasses;
use super::release::unversioned;
use super::{Header, Members};
use crate::classfile::{ClassView, mutf8};
use crate::store::{Digest, Holder, Moment, digest_of, digest_of_bytes};
use crate::{Error, ErrorKind, Result};

/// A place where classes can be found: the inputs, a class path or a JDK.
pub trait ClassSource: Send + Sync {
    /// The bytes of the class with this internal name.
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>>;

    /// The name of the input that holds the class. Only the source of the inputs is asked.
    fn input_name(&self, _name: &[u8]) -> Result<Option<String>> {
        Ok(None)
    }

    /// The JDK's module that holds the class, unless that is `java.base`. Only the platform is asked.
    fn optional_module_of(&self, _name: &[u8]) -> Result<Option<String>> {
        Ok(None)
    }

    /// The names of all inputs.
    fn input_names(&self) -> Result<BTreeSet<String>> {
        Ok(BTreeSet::new())
    }

    /// The internal names of its classes, as far as they are known without reading one.
    fn class_names(&self) -> Result<Vec<Box<[u8]>>> {
        Ok(Vec::new())
    }

    /// Where the inputs' classes and resources lie. Only a run that writes the resources too knows of any.
    fn holders(&self) -> Result<Vec<Holder>> {
        Ok(Vec::new())
    }

    /// Equal for two sources only if they hold the same; `None` if that cannot be told of files written about `now`.
    fn fingerprint(&self, _now: Option<Moment>) -> Option<Digest> {
        None
    }
}

/// A part of the classes that a run can see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Inputs,
    Others,
}

/// All the classes that a run can see. Earlier sources win, and the first is that of the inputs.
pub struct Hierarchy<'s> {
    sources: Vec<Box<dyn ClassSource + 's>>,
    known: RwLock<HashSet<SharedClass>>,
    recent: RecentClasses,
    /// The first failure to read a file.
    io_failure: OnceLock<Error>,
    id: u64,
    /// How many of the sources have been asked. One is asked only after those before it.
    asked: AtomicUsize,
    reads_members_early: bool,
}

/// How much of a class a question depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Depth {
    Header,
    Members,
    Bytes,
    InputName,
    /// Something that the rules work out from the hierarchy, by their number for the question.
    Derived(u8),
}

/// One thing that the work on a class learned about another class. A cached result is good while all of its answers hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Answer {
    pub class: Box<[u8]>,
    pub depth: Depth,
    /// `None` if the class was not found.
    pub digest: Option<Digest>,
}

impl<'s> Hierarchy<'s> {
    pub(crate) fn new(sources: Vec<Box<dyn ClassSource + 's>>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let id = MADE.fetch_add(1, Ordering::Relaxed);
        let (known, recent, io_failure) = Default::default();
        Self { sources, known, recent, io_failure, id, asked: AtomicUsize::new(0), reads_members_early: false }
    }

    /// Reads a class's members along with its header. That is quicker if the members of most classes will be wanted.
    pub(crate) fn reading_members_early(self) -> Self {
        Self { reads_members_early: true, ..self }
    }

    /// Differs from that of every other hierarchy.
    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    /// These classes, and before them those of `source`.
    pub(crate) fn preceded_by(mut self, source: impl ClassSource + 's) -> Self {
        self.sources.insert(0, Box::new(source));
        Self::new(self.sources)
    }

    /// These classes, with the source of the inputs inside another.
    pub(crate) fn wrapping_inputs<S: ClassSource + 's>(
        mut self,
        wrap: impl FnOnce(Box<dyn ClassSource + 's>) -> S,
    ) -> Self {
        let inputs = self.sources.remove(0);
        self.preceded_by(wrap(inputs))
    }

    pub(crate) fn holders(&self) -> Result<Vec<Holder>> {
        self.sources.first().map_or(Ok(Vec::new()), |inputs| inputs.holders())
    }

    pub(crate) fn class_names(&self, among: Among) -> Result<Vec<Box<[u8]>>> {
        let (inputs, others) = self.sources.split_at(self.sources.len().min(1));
        let sources = if among == Among::Inputs { inputs } else { others };
        self.asked.fetch_max(inputs.len() + if among == Among::Others { others.len() } else { 0 }, Ordering::Relaxed);
        Ok(sources.iter().map(|source| source.class_names()).collect::<Result<Vec<_>>>()?.concat())
    }

    pub(super) fn optional_module_of(&self, name: &[u8]) -> Result<Option<String>> {
        self.sources.last().map_or(Ok(None), |platform| platform.optional_module_of(name))
    }

    pub(crate) fn input_names(&self) -> Result<BTreeSet<String>> {
        self.sources.first().map_or(Ok(BTreeSet::new()), |inputs| inputs.input_names())
    }

    /// How many sources all answers so far have come from.
    pub(crate) fn sources_asked(&self) -> usize {
        self.asked.load(Ordering::Relaxed)
    }

    /// The fingerprints of the first `count` sources, but for that of the inputs. They count as asked.
    pub(crate) fn fingerprints(&self, count: usize, now: Option<Moment>) -> Option<Vec<Digest>> {
        self.asked.fetch_max(count, Ordering::Relaxed);
        self.sources.iter().take(count).skip(1).map(|source| source.fingerprint(now)).collect()
    }

    /// Fails if a file could not be read. Whoever asked may have gone on without the answer, as a probe does, and the
    /// result would then depend on a trouble that may pass.
    pub(crate) fn check_reads(&self) -> Result<()> {
        self.io_failure.get().cloned().map_or(Ok(()), Err)
    }

    fn note_failure(&self, error: &Error) {
        if error.kind() == ErrorKind::Io {
            self.io_failure.get_or_init(|| error.clone());
        }
    }

    /// Whether asking again would give the same answer.
    pub(crate) fn still_holds(&self, answer: &Answer) -> bool {
        let class = self.known(&answer.class);
        let now = match answer.depth {
            Depth::Header => self.header(&class).map(digest_in),
            Depth::Members => self.members(&class).map(digest_in),
            Depth::Bytes => self.digest(&class).map(digest_in),
            Depth::InputName => self.input_name(&class).map(digest_in),
            Depth::Derived(_) => return false,
        };
        now.is_ok_and(|digest| digest == answer.digest)
    }

    pub(super) fn header<'k>(&self, class: &'k KnownClass) -> Result<&'k Part<Header>> {
        if self.reads_members_early && class.header.get().is_none() {
            self.members(class)?;
        }
        borrowed(class.header.get_or_init(|| self.read(&class.name, header_of)))
    }

    pub(super) fn members<'k>(&self, class: &'k KnownClass) -> Result<&'k Part<Members>> {
        let extract = |view: &ClassView<'_>| {
            // Whoever wants the members wants the header too, which would otherwise take another reading.
            class.header.get_or_init(|| Ok(Some(header_of(view))));
            with_digest(Members::of(view))
        };
        borrowed(class.members.get_or_init(|| self.read(&class.name, extract)))
    }

    pub(super) fn bytes(&self, name: &[u8]) -> Result<Part<[u8]>> {
        self.recent.get_or_read(name, || self.read(name, |view| (view.bytes.into(), digest_of_bytes(view.bytes))))
    }

    fn digest<'k>(&self, class: &'k KnownClass) -> Result<&'k Part<()>> {
        borrowed(class.bytes.get_or_init(|| self.read(&class.name, |view| (Arc::new(()), digest_of_bytes(view.bytes)))))
    }

    pub(super) fn input_name<'k>(&self, class: &'k KnownClass) -> Result<&'k Part<str>> {
        let read = || {
            let found = self.sources.first().map_or(Ok(None), |inputs| inputs.input_name(&class.name));
            let found = found.inspect_err(|error| self.note_failure(error))?;
            Ok(found.map(|input| (input.as_str().into(), digest_of_bytes(input.as_bytes()))))
        };
        borrowed(class.input_name.get_or_init(read))
    }

    fn read<T>(&self, name: &[u8], extract: impl Fn(&ClassView<'_>) -> T) -> Result<Option<T>> {
        for (position, source) in self.sources.iter().enumerate() {
            self.asked.fetch_max(position + 1, Ordering::Relaxed);
            let Some(bytes) = source.find(name).inspect_err(|error| self.note_failure(error))? else { continue };
            let class = ClassView::parse(&bytes).map_err(|error| {
                Error::malformed(format!("the class {} cannot be read: {error}", mutf8::dotted(unversioned(name))))
            })?;
            // A file system that ignores case can give another class than the one asked for.
            if class.name == unversioned(name) {
                return Ok(Some(extract(&class)));
            }
        }
        Ok(None)
    }

    pub(super) fn known(&self, name: &[u8]) -> SharedClass {
        if let Some(known) = self.known.read().unwrap_or_else(PoisonError::into_inner).get(name) {
            return known.clone();
        }
        let mut all = self.known.write().unwrap_or_else(PoisonError::into_inner);
        let known = all.get(name).cloned().unwrap_or_else(|| SharedClass::new(name));
        all.insert(known.clone());
        known
    }
}

fn header_of(class: &ClassView<'_>) -> (Arc<Header>, Digest) {
    with_digest(Header::of(class))
}

fn with_digest<T: Hash>(part: T) -> (Arc<T>, Digest) {
    let digest = digest_of(&part);
    (Arc::new(part), digest)
}

fn borrowed<T>(result: &Result<T>) -> Result<&T> {
    result.as_ref().map_err(Clone::clone)
}
