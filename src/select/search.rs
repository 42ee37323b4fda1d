//! The search of one class for what a query matches.

use super::definition::Miss;
use super::filter::Filters;
use super::{DefaultStubs, Match, Query, Selector, Target};
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::Truth;
use crate::source::{Definition, Subject, describe_class, describe_method, made, possible_source_owner};

impl Query {
    /// Adds what matches in the class to `out`, each thing once.
    pub fn select(&self, subject: &Subject<'_>, out: &mut Vec<Match>) -> Result<()> {
        let class = subject.class;
        if !self.covers_input(subject.input) || class.access.has(Flags::MODULE) || made::is_made(class.name) {
            return Ok(());
        }
        let start = out.len();
        let mut search = ClassSearch { query: self, subject, filters: Filters::new(self, subject), out };
        for (target, selector) in &self.targets {
            match target {
                Target::Class => search.definitions(selector, std::iter::once(Definition::Class))?,
                Target::Field => {
                    search.definitions(selector, (0..subject.class.fields.len()).map(Definition::Field))?
                }
                Target::Method => search.methods(selector)?,
                Target::Uses => search.mentions(selector)?,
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

struct ClassSearch<'s> {
    query: &'s Query,
    subject: &'s Subject<'s>,
    filters: Filters<'s>,
    out: &'s mut Vec<Match>,
}

impl ClassSearch<'_> {
    /// Supertypes are looked up only once a member fits, so a class without one never needs them.
    fn definitions(&mut self, selector: &Selector, items: impl Iterator<Item = Definition>) -> Result<()> {
        let subject = self.subject;
        let is_named = selector.owner.matches(subject.class.name);
        if !is_named && !selector.subtypes && possible_source_owner(subject.class.name).is_none() {
            return Ok(());
        }
        for item in items {
            let item = match (selector.miss(subject, item)?, item) {
                (None, _) => item,
                (Some(Miss::Forwarder), Definition::Method(bridge))
                    if let Some(method) = selector.behind_bridge(subject, bridge)? =>
                {
                    Definition::Method(method)
                }
                // What is removed from a companion or an `object` takes its static stub along.
                (Some(Miss::Forwarder), Definition::Method(stub))
                    if self.query.default_stubs == DefaultStubs::Same
                        && subject.is_static_stub(stub)
                        && selector.condition_miss(subject, item, true)?.is_none() =>
                {
                    item
                }
                _ => continue,
            };
            let truth = match item {
                _ if is_named => Truth::Yes,
                Definition::Method(method) if selector.matches_jvm_static(subject, method) => Truth::Yes,
                _ => selector.matches_owner(subject)?,
            };
            self.offer(item.into(), truth, item, Some(item))?;
        }
        Ok(())
    }

    fn methods(&mut self, selector: &Selector) -> Result<()> {
        let subject = self.subject;
        self.definitions(selector, (0..subject.class.methods.len()).map(Definition::Method))?;
        if !selector.subtypes {
            return Ok(());
        }
        for lambda in subject.lambdas()? {
            let truth = selector.matches_lambda(subject, lambda)?;
            self.offer(
                Match::Lambda(*lambda),
                truth,
                Definition::Method(lambda.method),
                lambda.body.map(Definition::Method),
            )?;
        }
        for [owner, name, descriptor] in selector.inherited_implementations(subject)? {
            let covers = |(_, other): &(Target, Selector)| {
                other.owner.matches(&owner) && other.matches_member(&name, &descriptor)
            };
            if !self.query.targets.iter().any(covers) {
                let target = describe_method(subject.class.name, &name, &descriptor);
                let inherited = describe_method(&owner, &name, &descriptor);
                let reason = format!(
                    "this method is inherited from a class that `{selector}` does not match, so the rule would miss \
                     it; add `{inherited}` to the rule, or this class to `except`"
                );
                self.offer(Match::Skipped { target, reason }, Truth::Yes, Definition::Class, None)?;
            }
        }
        Ok(())
    }

    fn uses(&mut self, target: Target, selector: &Selector) -> Result<()> {
        if !self.query.may_hold_uses(self.subject.class.name) {
            return Ok(());
        }
        for found in selector.uses(target, self.subject, self.query.default_stubs)? {
            let holder = Definition::Method(found.site.method);
            self.offer(Match::Site(found.site), found.truth, holder, Some(holder))?;
        }
        let dynamic = self.query.dynamic_uses(target, selector, self.subject)?;
        let skipped = dynamic.into_iter().map(|(method, reason)| {
            (method, Match::Skipped { target: self.subject.describe(Definition::Method(method)), reason })
        });
        for (method, missed) in skipped.chain(self.query.missed_calls(target, selector, self.subject)?) {
            let holder = Definition::Method(method);
            if self.filters.judge(holder, Some(holder), true)?.is_ok() {
                self.out.push(missed);
            }
        }
        Ok(())
    }

    fn mentions(&mut self, selector: &Selector) -> Result<()> {
        if !self.query.may_hold_uses(self.subject.class.name) {
            return Ok(());
        }
        for (mention, truth) in selector.mentions(self.subject)? {
            let holder = mention.holder;
            self.offer(Match::Mention(mention), truth, holder, Some(holder))?;
        }
        Ok(())
    }

    /// Keeps a match that the filters let through. It lies at `place` in the source, and runs the code of `body`.
    #[inline]
    fn offer(&mut self, found: Match, truth: Truth, place: Definition, body: Option<Definition>) -> Result<()> {
        if truth == Truth::No {
            return Ok(());
        }
        match (truth, self.filters.judge(place, body, found.is_use())?) {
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
