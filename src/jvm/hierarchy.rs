//! Finding classes by name: lazy, and shared between threads.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::release::unversioned;
use super::{Header, Members};
use crate::classfile::{ClassView, mutf8};
use crate::store::{Digest, Holder, Moment, digest};
use crate::{Error, Result};

/// A place where classes can be found: the inputs, a class path or a JDK.
pub trait ClassSource: Send + Sync {
    /// The bytes of the class with this internal name.
    fn find(&self, name: &[u8]) -> Result<Option<Vec<u8>>>;

    /// The name of the input that holds the class. Only the source of the inputs is asked.
    fn input_name(&self, _name: &[u8]) -> Result<Option<String>> {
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
    known: RwLock<HashMap<Box<[u8]>, Arc<KnownClass>>>,
    id: u64,
    /// How many of the sources have been asked. One is asked only after those before it.
    asked: AtomicUsize,
}

/// What has been read of one class. Each part is read when it is first asked for.
#[derive(Default)]
pub(super) struct KnownClass {
    header: Lazy<Header>,
    members: Lazy<Members>,
    /// Only the digest is kept, so that memory does not follow the size of the input.
    bytes: Lazy<()>,
    input_name: Lazy<str>,
}

/// A part of a class and its digest; `None` if the class is nowhere.
type Lazy<T> = OnceLock<Result<Option<(Arc<T>, Digest)>>>;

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
        Self { sources, known: RwLock::default(), id: MADE.fetch_add(1, Ordering::Relaxed), asked: AtomicUsize::new(0) }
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

    /// Whether asking again would give the same answer.
    pub(crate) fn still_holds(&self, answer: &Answer) -> bool {
        let now = match answer.depth {
            Depth::Header => self.header(&answer.class).map(|found| found.map(|(_, digest)| digest)),
            Depth::Members => self.members(&answer.class).map(|found| found.map(|(_, digest)| digest)),
            Depth::Bytes => self.digest(&answer.class).map(|found| found.map(|(_, digest)| digest)),
            Depth::InputName => self.input_name(&answer.class).map(|found| found.map(|(_, digest)| digest)),
            Depth::Derived(_) => return false,
        };
        now.is_ok_and(|digest| digest == answer.digest)
    }

    pub(super) fn header(&self, name: &[u8]) -> Result<Option<(Arc<Header>, Digest)>> {
        self.part(
            name,
            |known| &known.header,
            |class| {
                let header = Header::of(class);
                (header.digest(), Arc::new(header))
            },
        )
    }

    pub(super) fn members(&self, name: &[u8]) -> Result<Option<(Arc<Members>, Digest)>> {
        self.part(
            name,
            |known| &known.members,
            |class| {
                let members = Members::of(class);
                (members.digest(), Arc::new(members))
            },
        )
    }

    pub(super) fn bytes(&self, name: &[u8]) -> Result<Option<(Arc<[u8]>, Digest)>> {
        self.read(name, |class| (blake3::hash(class.bytes), class.bytes.into()))
    }

    fn digest(&self, name: &[u8]) -> Result<Option<(Arc<()>, Digest)>> {
        self.part(name, |known| &known.bytes, |class| (blake3::hash(class.bytes), Arc::new(())))
    }

    pub(super) fn input_name(&self, name: &[u8]) -> Result<Option<(Arc<str>, Digest)>> {
        let read = || {
            let found = self.sources.first().map_or(Ok(None), |inputs| inputs.input_name(name))?;
            Ok(found.map(|input| (input.as_str().into(), digest(blake3::hash(input.as_bytes())))))
        };
        self.known(name).input_name.get_or_init(read).clone()
    }

    fn part<T: ?Sized>(
        &self,
        name: &[u8],
        select: impl Fn(&KnownClass) -> &Lazy<T>,
        extract: impl Fn(&ClassView<'_>) -> (blake3::Hash, Arc<T>),
    ) -> Result<Option<(Arc<T>, Digest)>> {
        select(&self.known(name)).get_or_init(|| self.read(name, extract)).clone()
    }

    fn read<T: ?Sized>(
        &self,
        name: &[u8],
        extract: impl Fn(&ClassView<'_>) -> (blake3::Hash, Arc<T>),
    ) -> Result<Option<(Arc<T>, Digest)>> {
        for (position, source) in self.sources.iter().enumerate() {
            self.asked.fetch_max(position + 1, Ordering::Relaxed);
            let Some(bytes) = source.find(name)? else { continue };
            let class = ClassView::parse(&bytes).map_err(|error| {
                Error::malformed(format!("the class {} cannot be read: {error}", mutf8::dotted(unversioned(name))))
            })?;
            // A file system that ignores case can give another class than the one asked for.
            if class.name == unversioned(name) {
                let (hash, part) = extract(&class);
                return Ok(Some((part, digest(hash))));
            }
        }
        Ok(None)
    }

    fn known(&self, name: &[u8]) -> Arc<KnownClass> {
        if let Some(known) = self.known.read().unwrap_or_else(PoisonError::into_inner).get(name) {
            return Arc::clone(known);
        }
        Arc::clone(self.known.write().unwrap_or_else(PoisonError::into_inner).entry(name.into()).or_default())
    }
}
