//! Why a query passes over a definition or a use, in words.

use super::definition::Miss;
use super::filter::{Exclusion, Filters};
use super::{ClassMention, Match, Query, Selector, Site, Target, Targets};
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::Truth;
use crate::source::{Definition, Subject, describe_class};

/// How far a selector got, and what stopped it. The selector that got furthest gives the reason.
type Stop = (u8, String);

impl Match {
    /// Whether it is a use of something, and not its definition.
    pub fn is_use(&self) -> bool {
        matches!(self, Self::Site(_) | Self::Mention(_))
    }

    /// The target that finds such a match, and the definition that it is or lies in.
    pub fn place(&self) -> Option<(Target, Definition)> {
        Some(match *self {
            Self::Class => (Target::Class, Definition::Class),
            Self::Field(field) => (Target::Field, Definition::Field(field)),
            Self::Method(method) => (Target::Method, Definition::Method(method)),
            Self::Site(ref site) => (site.kind.target(), Definition::Method(site.method)),
            Self::Mention(ref mention) => (Target::Uses, mention.holder),
            Self::Lambda(lambda) => (Target::Method, Definition::Method(lambda.method)),
            Self::Skipped { .. } | Self::Doubtful { .. } | Self::Unknown { .. } => return None,
        })
    }
}

impl Selector {
    /// Every definition and use of these kinds in the class that the selector names, forwarders included.
    pub fn everything_named(&self, targets: Targets, subject: &Subject<'_>) -> Result<Vec<Match>> {
        let class = subject.class;
        let uses = targets.intersection(Targets::ANY_USE).each().map(|target| (target, self.clone()));
        let mut found = Vec::new();
        Query { targets: uses.collect(), ..Query::default() }.select(subject, &mut found)?;
        found.retain(Match::is_use);
        if self.matches_owner(subject)? == Truth::Yes {
            let members =
                (0..class.fields.len()).map(Definition::Field).chain((0..class.methods.len()).map(Definition::Method));
            for item in std::iter::once(Definition::Class).chain(members) {
                let is_wanted = self.has_member()
                    || Match::from(item).place().is_some_and(|(target, _)| targets.contains(target.into()));
                if is_wanted
                    && self.member_miss(subject, item).is_none()
                    && self.condition_miss(subject, item, true)?.is_none()
                {
                    found.push(item.into());
                }
            }
        }
        found.sort();
        Ok(found)
    }

    fn stop_at_definition(&self, subject: &Subject<'_>, item: Definition) -> Result<Option<Stop>> {
        let is_jvm_static = matches!(item, Definition::Method(method) if self.matches_jvm_static(subject, method));
        if !is_jvm_static && let Some(stop) = self.stop_at_owner(self.matches_owner(subject)?, subject.class.name) {
            return Ok(Some(stop));
        }
        Ok(self.miss(subject, item)?.map(|miss| match miss {
            Miss::Name => (2, format!("its name does not match `{self}`")),
            Miss::Initializer => (3, format!("the wildcard in `{self}` leaves out `<init>` and `<clinit>`")),
            Miss::Signature => (3, format!("its signature does not match `{self}`")),
            Miss::Condition(condition) => {
                (4, format!("it does not meet the selector's condition `{}`", condition.text))
            }
            Miss::Forwarder => {
                let is_synthetic = subject.member(item).is_some_and(|member| member.access.has(Flags::SYNTHETIC));
                let help = if is_synthetic { "; to select such methods, add the modifier `synthetic`" } else { "" };
                (
                    5,
                    format!(
                        "the compiler generated it only to pass calls on to another method, so matching it would count \
                         each call twice{help}"
                    ),
                )
            }
        }))
    }

    fn stop_at_use(&self, subject: &Subject<'_>, site: &Site, query: &Query) -> Result<Option<Stop>> {
        let member = site.member(&subject.class.pool)?;
        let uses = self.uses(site.kind.target(), subject, query.default_stubs)?;
        if uses.iter().any(|found| found.site == *site && found.truth == Truth::Yes) {
            return Ok(None);
        }
        let stop = self.stop_at_owner(self.matches_referred_owner(subject.lookup, member)?, member.owner);
        Ok(stop.or_else(|| Some((2, format!("the member does not match `{self}`")))))
    }

    fn stop_at_owner(&self, truth: Truth, class: &[u8]) -> Option<Stop> {
        let (class, pattern) = (describe_class(class), &self.text[self.owner_span.clone()]);
        match truth {
            Truth::Yes => None,
            Truth::No if self.subtypes => Some((0, format!("{class} is not a subtype of `{pattern}`"))),
            Truth::No => Some((0, format!("{class} does not match `{pattern}`"))),
            Truth::Unknown(missing) => Some((1, unknown(&missing))),
        }
    }
}

impl Query {
    /// Why the query does not match this definition or use; `None` if it does.
    pub fn why_not(&self, subject: &Subject<'_>, candidate: &Match) -> Result<Option<String>> {
        let Some((target, place)) = candidate.place() else { return Ok(None) };
        let mut stops = Vec::new();
        for (_, selector) in self.targets.iter().filter(|(kind, _)| *kind == target) {
            stops.push(match candidate {
                Match::Site(site) => selector.stop_at_use(subject, site, self)?,
                Match::Mention(ClassMention { class, .. }) => {
                    selector.stop_at_owner(selector.matches_mentioned(subject, class)?, class)
                }
                _ => selector.stop_at_definition(subject, place)?,
            });
        }
        if let Some(stops) = stops.into_iter().rev().collect::<Option<Vec<_>>>() {
            let furthest = stops.into_iter().max_by_key(|stop| stop.0).map(|stop| stop.1);
            return Ok(furthest.or_else(|| Some(format!("the rule has no `{}` target", target.key()))));
        }
        if !self.covers_input(subject.input) {
            return Ok(Some(format!("`from` does not match its input, {}", subject.input)));
        }
        Ok(match Filters::new(self, subject).judge(place, Some(place), target.is_use_site())? {
            Ok(missing) => missing.as_deref().map(unknown),
            Err(Exclusion::Except(region)) => Some(format!("`{region}` in `except` leaves it out")),
            Err(Exclusion::In) => Some("it is not inside the code that `in` selects".to_owned()),
            Err(Exclusion::Calls) => Some("it calls none of the methods listed in `calls`".to_owned()),
            Err(Exclusion::Has) => Some("its code has none of the features listed in `has`".to_owned()),
            Err(Exclusion::Trivial) => {
                Some("it is trivial, like a getter or a setter, and the rule says `trivial = false`".to_owned())
            }
        })
    }
}

fn unknown(missing: &[u8]) -> String {
    format!(
        "whether it matches depends on {}, which is not among the inputs or on the class path",
        describe_class(missing)
    )
}
