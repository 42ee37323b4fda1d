//! One rule's targets and filters, and the search of a class for what they match.

use globset::GlobSet;

use super::definition::Miss;
use super::filter::Filters;
use super::selector::{Condition, Test};
use super::{
    DefaultStubs, Feature, Item, Lambda, Selector, Site, Subject, Target, Targets, describe_class, describe_method,
    kotlin,
};
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::Truth;

/// What a rule aims at.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Any of these makes a match.
    pub targets: Vec<(Target, Selector)>,
    /// Regions of source to leave out.
    pub except: Vec<Selector>,
    /// The regions of source that use sites must lie in; none means anywhere.
    pub within: Vec<Selector>,
    /// The file names of the inputs to search.
    pub from: Option<GlobSet>,
    /// Only methods whose code calls one of these, if any are given.
    pub calls: Vec<Selector>,
    /// Only methods whose code has one of these, if any are given.
    pub has: Vec<Feature>,
    /// Whether to leave out getters, setters and empty methods.
    pub skips_trivial: bool,
    /// Whether a call of Kotlin's `f$default` is a call of `f`.
    pub default_stubs: DefaultStubs,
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
    /// A lambda or method reference that implements a selected method.
    Lambda(Lambda),
    /// Something that the query names, but that cannot be singled out.
    Skipped {
        /// What it is, as a selector.
        target: String,
        /// Why not.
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

impl From<Item> for Match {
    fn from(item: Item) -> Self {
        match item {
            Item::Class => Self::Class,
            Item::Field(index) => Self::Field(index),
            Item::Method(index) => Self::Method(index),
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

    /// Whether it takes members wholesale, rather than by their own name or annotation.
    pub fn is_sweeping(&self) -> bool {
        self.targets.iter().all(|(_, selector)| {
            let is_annotation =
                |condition: &Condition| condition.wanted && matches!(condition.test, Test::Annotation(_));
            selector.member.as_ref().is_none_or(|member| member.name.has_wildcard())
                && !selector.conditions.iter().any(is_annotation)
        })
    }

    /// Whether a target asks for the annotation with this internal name.
    pub(crate) fn asks_for_annotation(&self, name: &[u8]) -> bool {
        let mut conditions = self.targets.iter().flat_map(|(_, selector)| &selector.conditions);
        conditions.any(|it| it.wanted && matches!(&it.test, Test::Annotation(glob) if glob.matches(name)))
    }

    /// Whether the method itself has an annotation that a target asks for.
    pub(crate) fn asks_for_annotation_of(&self, subject: &Subject<'_>, method: usize) -> bool {
        self.annotations().next().is_some()
            && subject
                .is_annotated(&subject.class.methods[method], |name| self.asks_for_annotation(name))
                .is_ok_and(|it| it)
    }

    /// Whether a target writes out the names of both the method and its class.
    pub(crate) fn spells(&self, subject: &Subject<'_>, method: usize) -> bool {
        let (class, name) = (subject.class.name, subject.class.methods[method].name);
        self.targets.iter().any(|(_, selector)| selector.owner.spells(class) && selector.spells_member(name))
    }

    /// The annotations that the targets ask for, as they are written.
    pub(crate) fn annotations(&self) -> impl Iterator<Item = &str> {
        let conditions = self.targets.iter().flat_map(|(_, selector)| &selector.conditions);
        conditions.filter(|it| it.wanted && matches!(it.test, Test::Annotation(_))).map(|it| &*it.text)
    }

    /// The one class that it names, if it can match no other. Each dot of the selector gives a slash.
    pub(crate) fn only_class(&self) -> Option<Vec<u8>> {
        let [(_, selector)] = &self.targets[..] else { return None };
        let mut names = selector.owner.fixed_ends().filter(|_| !selector.subtypes && !selector.owner.has_wildcard());
        names.next().filter(|_| names.next().is_none()).map(|(name, _)| name)
    }

    /// Only the entries of access files go by the JVM's names alone.
    pub(crate) fn is_from_access_file(&self) -> bool {
        self.targets.iter().any(|(_, selector)| selector.is_raw)
    }

    /// Whether the `from` filter lets an input through.
    pub fn covers_input(&self, file_name: &str) -> bool {
        self.from.as_ref().is_none_or(|from| from.is_match(file_name))
    }

    /// Adds what matches in the class to `out`, each thing once.
    pub fn select(&self, subject: &Subject<'_>, out: &mut Vec<Match>) -> Result<()> {
        let class = subject.class;
        if !self.covers_input(subject.input) || class.access.has(Flags::MODULE) || super::made::is_made(class.name) {
            return Ok(());
        }
        let start = out.len();
        let mut search = Search { query: self, subject, filters: Filters::new(self, subject), out };
        for (target, selector) in &self.targets {
            match target {
                Target::Class => search.definitions(selector, std::iter::once(Item::Class))?,
                Target::Field => search.definitions(selector, (0..subject.class.fields.len()).map(Item::Field))?,
                Target::Method => search.methods(selector)?,
                _ => search.uses(*target, selector)?,
            }
        }
        if self.targets.len() > 1
            || self.targets.iter().any(|(target, selector)| selector.subtypes || target.is_use_site())
        {
            let found = each_once(out.split_off(start));
            out.extend(found);
        }
        Ok(())
    }
}

/// Drops repeats, and the body of a lambda that is matched as a lambda.
fn each_once(mut found: Vec<Match>) -> Vec<Match> {
    found.sort();
    found.dedup();
    let bodies = Vec::from_iter(found.iter().filter_map(|it| if let Match::Lambda(it) = it { it.body } else { None }));
    found.retain(|it| !matches!(it, Match::Method(method) if bodies.contains(method)));
    found
}

struct Search<'s> {
    query: &'s Query,
    subject: &'s Subject<'s>,
    filters: Filters<'s>,
    out: &'s mut Vec<Match>,
}

impl Search<'_> {
    /// Supertypes are looked up only once a member fits, so a class without one never needs them.
    fn definitions(&mut self, selector: &Selector, items: impl Iterator<Item = Item>) -> Result<()> {
        let subject = self.subject;
        let is_named = selector.owner.matches(subject.class.name);
        if !is_named && !selector.subtypes && kotlin::companion_owner(subject.class.name).is_none() {
            return Ok(());
        }
        for item in items {
            let item = match (selector.miss(subject, item)?, item) {
                (None, _) => item,
                (Some(Miss::Forwarder), Item::Method(bridge))
                    if let Some(method) = selector.behind_bridge(subject, bridge)? =>
                {
                    Item::Method(method)
                }
                _ => continue,
            };
            let truth = match item {
                _ if is_named => Truth::Yes,
                Item::Method(method) if selector.matches_jvm_static(subject, method) => Truth::Yes,
                _ => selector.matches_owner(subject)?,
            };
            self.offer(item.into(), truth, item, Some(item))?;
        }
        Ok(())
    }

    fn methods(&mut self, selector: &Selector) -> Result<()> {
        let subject = self.subject;
        self.definitions(selector, (0..subject.class.methods.len()).map(Item::Method))?;
        if !selector.subtypes {
            return Ok(());
        }
        for lambda in subject.lambdas()? {
            let truth = selector.matches_lambda(subject, lambda)?;
            self.offer(Match::Lambda(*lambda), truth, Item::Method(lambda.method), lambda.body.map(Item::Method))?;
        }
        for [owner, name, descriptor] in selector.inherited_implementations(subject)? {
            let covers = |(_, other): &(Target, Selector)| {
                other.owner.matches(&owner) && other.matches_member(&name, &descriptor)
            };
            if !self.query.targets.iter().any(covers) {
                let target = describe_method(subject.class.name, &name, &descriptor);
                let inherited = describe_method(&owner, &name, &descriptor);
                let reason = format!(
                    "it is inherited from a class outside `{selector}`; add `{inherited}` to the rule, or this class to `except`"
                );
                self.offer(Match::Skipped { target, reason }, Truth::Yes, Item::Class, None)?;
            }
        }
        Ok(())
    }

    fn uses(&mut self, target: Target, selector: &Selector) -> Result<()> {
        if !self.query.may_hold_uses(self.subject.class.name) {
            return Ok(());
        }
        for found in selector.uses(target, self.subject, self.query.default_stubs)? {
            let holder = Item::Method(found.site.method);
            self.offer(Match::Site(found.site), found.truth, holder, Some(holder))?;
        }
        Ok(())
    }

    /// Keeps a match that the filters let through. It lies at `place` in the source, and runs the code of `body`.
    #[inline]
    fn offer(&mut self, found: Match, truth: Truth, place: Item, body: Option<Item>) -> Result<()> {
        if truth == Truth::No {
            return Ok(());
        }
        match (truth, self.filters.judge(place, body, matches!(found, Match::Site(_)))?) {
            (_, Err(_)) => {}
            (Truth::Unknown(missing), _) | (_, Ok(Some(missing))) => {
                self.out
                    .push(Match::Unknown { target: self.subject.describe(place), missing: describe_class(&missing) });
            }
            _ => self.out.push(found),
        }
        Ok(())
    }
}
