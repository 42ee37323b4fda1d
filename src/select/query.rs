//! One rule's targets and filters, and the kinds of thing that they match.

use std::borrow::Cow;

use globset::GlobMatcher;

use super::selector::{Condition, MemberPattern, Test};
use super::subtype::named_classes;
use super::{ClassMention, DefaultStubs, Feature, Selector, Site, Target, Targets};
use crate::Result;
use crate::jvm::Lookup;
use crate::source::{Definition, Lambda, Subject};

/// What a rule aims at.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Any of these makes a match.
    pub targets: Vec<(Target, Selector)>,
    /// Regions of source to leave out.
    pub except: Vec<Selector>,
    /// The regions of source that use sites must lie in; none means anywhere.
    pub within: Vec<Selector>,
    /// The file names of the inputs to search; none means all.
    pub from: Vec<GlobMatcher>,
    /// Only methods whose code calls one of these, if any are given.
    pub calls: Vec<Selector>,
    /// Only methods whose code has one of these, if any are given.
    pub has: Vec<Feature>,
    /// Whether to leave out getters, setters and empty methods.
    pub skips_trivial: bool,
    /// Whether a call of Kotlin's `f$default` is a call of `f`.
    pub default_stubs: DefaultStubs,
    /// Whether its uses are to be reported, and not changed.
    pub forbids: bool,
    /// Whether other runs apply it to the classes that are no inputs of this one.
    pub has_other_runs: bool,
    /// Whether other modules have the rule too, so that other runs may apply it to those classes.
    pub is_shared: bool,
}

/// One thing that a query found in a class. Members are given by their position in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    /// The class itself.
    Class,
    /// A field.
    Field(usize),
    /// A method's declaration. [`Subject::implementation`] says where its code is.
    Method(usize),
    /// A use of a member.
    Site(Site),
    /// A mention of a class.
    Mention(ClassMention),
    /// A lambda or method reference that implements a selected method.
    Lambda(Lambda),
    /// Something that the query names, but that cannot be singled out.
    Skipped {
        /// What it is, as a selector.
        target: String,
        /// Why not.
        reason: String,
    },
    /// Something that the query names, and that escapes it unless another run applies it too.
    Doubtful {
        /// What it is, as a selector.
        target: String,
        /// What it depends on.
        reason: String,
    },
    /// Something that matches or not, depending on a class that cannot be found.
    Unknown {
        /// What it is, as a selector.
        target: String,
        /// The class.
        missing: String,
    },
}

impl From<Definition> for Match {
    fn from(item: Definition) -> Self {
        match item {
            Definition::Class => Self::Class,
            Definition::Field(index) => Self::Field(index),
            Definition::Method(index) => Self::Method(index),
        }
    }
}

impl Query {
    /// A query with one target and no filter.
    pub fn new(target: Target, selector: Selector) -> Self {
        Self { targets: vec![(target, selector)], ..Self::default() }
    }

    /// The kinds of target that it has.
    pub fn kinds(&self) -> Targets {
        self.targets.iter().map(|&(target, _)| Targets::from(target)).collect()
    }

    /// The internal names of the classes that it can match, if it is on classes and names them all.
    pub(crate) fn named_classes(&self, lookup: &Lookup<'_>) -> Result<Option<Vec<Vec<u8>>>> {
        let mut names = Vec::new();
        for (target, selector) in &self.targets {
            if *target != Target::Class || selector.subtypes {
                return Ok(None);
            }
            let Some(classes) = named_classes(&selector.owner, lookup)? else { return Ok(None) };
            names.extend(classes.iter().map(|class| class.name.to_vec()));
        }
        Ok(Some(names))
    }

    /// Whether its `in` filter writes out the name of this method.
    pub(crate) fn is_within_named(&self, subject: &Subject<'_>, method: usize) -> bool {
        let name = subject.source_name(method);
        self.within.iter().any(|region| region.owner.matches(subject.class.name) && region.spells_member(name))
    }

    /// Whether it takes members wholesale, rather than by their own name or annotation.
    pub fn is_sweeping(&self) -> bool {
        self.targets.iter().all(|(_, selector)| selector.is_sweeping())
    }

    /// Those of its `matches` that it picks by their own name or by an annotation, and then the others.
    pub(crate) fn split_off_named<'m>(
        &self,
        subject: &Subject<'_>,
        matches: &'m [Match],
    ) -> Result<[Cow<'m, [Match]>; 2]> {
        let (all, none) = (Cow::Borrowed(matches), Cow::Borrowed(&[][..]));
        if self.targets.iter().all(|(_, selector)| !selector.is_sweeping()) {
            return Ok([all, none]);
        }
        let targets = Vec::from_iter(self.targets.iter().filter_map(|(target, it)| Some((*target, it.named_part()?))));
        if targets.is_empty() {
            return Ok([none, all]);
        }
        let (named_part, mut named) = (Self { targets, ..self.clone() }, Vec::new());
        named_part.select(subject, &mut named)?;
        named.sort();
        let (named, others) = matches.iter().cloned().partition(|it| named.binary_search(it).is_ok());
        Ok([Cow::Owned(named), Cow::Owned(others)])
    }

    /// Whether a target asks for the annotation with this internal name, and not only for one that is annotated with it.
    pub(crate) fn asks_for_annotation(&self, name: &[u8]) -> bool {
        self.wanted_annotations().any(|it| matches!(&it.test, Test::Annotation(glob) if glob.matches(name)))
    }

    /// Whether the method itself has an annotation that a target asks for.
    pub(crate) fn asks_for_annotation_of(&self, subject: &Subject<'_>, method: usize) -> bool {
        let has_it =
            |condition: &Condition| matches!(condition.is_on(subject, Definition::Method(method), false), Ok(true));
        self.wanted_annotations().any(has_it)
    }

    /// Whether a target asks for an annotation with `+`.
    pub(crate) fn follows_composed_annotations(&self) -> bool {
        self.wanted_annotations().any(|condition| condition.is_composed)
    }

    /// The query with `+` after each annotation that a target asks for; `None` if that is this one.
    pub(crate) fn with_composed_annotations(&self) -> Option<Self> {
        self.wanted_annotations().find(|condition| !condition.is_composed)?;
        let mut query = self.clone();
        for condition in query.targets.iter_mut().flat_map(|(_, selector)| &mut selector.conditions) {
            condition.is_composed |= condition.wanted;
        }
        Some(query)
    }

    /// The annotation by which a definition would match if the annotations in the targets had a `+`, with the one that
    /// it is annotated with, as written.
    pub(crate) fn composed_annotation_of(
        &self,
        subject: &Subject<'_>,
        definition: Definition,
    ) -> Option<(Vec<u8>, &str)> {
        self.wanted_annotations().find_map(|condition| {
            let Test::Annotation(pattern) = &condition.test else { return None };
            let names = subject.annotation_names(definition, true).ok()?;
            let composed = names
                .into_iter()
                .find(|name| matches!(subject.is_composed_of(name, |it| pattern.matches(it)), Ok(true)))?;
            Some((composed.to_vec(), &*condition.text))
        })
    }

    fn wanted_annotations(&self) -> impl Iterator<Item = &Condition> {
        let conditions = self.targets.iter().flat_map(|(_, selector)| &selector.conditions);
        conditions.filter(|it| it.wanted && matches!(it.test, Test::Annotation(_)))
    }

    /// Whether a target writes out the names of both the method and its class.
    pub(crate) fn spells(&self, subject: &Subject<'_>, method: usize) -> bool {
        self.spells_definition(subject, Definition::Method(method))
    }

    /// The same for a field or a method.
    pub(crate) fn spells_definition(&self, subject: &Subject<'_>, member: Definition) -> bool {
        let (class, name) = (subject.class.name, subject.member(member).map_or(&[][..], |member| member.name));
        self.targets.iter().any(|(_, selector)| selector.owner.spells(class) && selector.spells_member(name))
    }

    /// The annotations that the targets ask for, as they are written.
    pub(crate) fn annotations(&self) -> impl Iterator<Item = &str> {
        self.wanted_annotations().map(|it| &*it.text)
    }

    /// The one class that it names, if it can match no other. Each dot of the selector gives a slash.
    pub(crate) fn only_class(&self) -> Option<Vec<u8>> {
        let [(_, selector)] = &self.targets[..] else { return None };
        let mut names = selector.owner.fixed_ends().filter(|_| !selector.subtypes && !selector.owner.has_wildcard());
        names.next().filter(|_| names.next().is_none()).map(|(name, _)| name)
    }

    /// Whether any of its selectors asks for a modifier, or for the lack of one.
    pub(crate) fn tests_modifiers(&self) -> bool {
        let targets = self.targets.iter().map(|(_, selector)| selector);
        let mut selectors = targets.chain(&self.except).chain(&self.within).chain(&self.calls);
        selectors.any(|selector| selector.modifiers().next().is_some())
    }

    /// A query for the classes whose construction this one may match.
    pub(crate) fn constructed_classes(&self) -> Self {
        let constructions = self.targets.iter().filter(|(target, _)| *target == Target::New);
        Self {
            targets: constructions.map(|(_, selector)| (Target::Class, selector.clone())).collect(),
            ..Self::default()
        }
    }

    /// Only the entries of access files go by the JVM's names alone.
    pub(crate) fn is_from_access_file(&self) -> bool {
        self.targets.iter().any(|(_, selector)| selector.is_raw)
    }

    /// Whether the `from` filter lets an input through.
    pub fn covers_input(&self, file_name: &str) -> bool {
        self.from.is_empty() || self.from.iter().any(|glob| glob.is_match(file_name))
    }
}

impl Selector {
    /// The part of it that picks members by their own name or by an annotation.
    fn named_part(&self) -> Option<Self> {
        if !self.is_sweeping() {
            return Some(self.clone());
        }
        let member = self.member.as_ref()?;
        Some(Self {
            member: Some(MemberPattern { name: member.name.spelled_part()?, ..member.clone() }),
            ..self.clone()
        })
    }

    fn is_sweeping(&self) -> bool {
        let is_annotation = |condition: &Condition| condition.wanted && matches!(condition.test, Test::Annotation(_));
        self.member.as_ref().is_none_or(|member| member.name.has_wildcard())
            && !self.conditions.iter().any(is_annotation)
    }
}
