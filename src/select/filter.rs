//! A query's filters, applied to one thing that its targets match.

use super::reference::MatchedUse;
use super::region::{Region, any_covers};
use super::{DefaultStubs, Query, Selector, SiteForm, Target, body};
use crate::Result;
use crate::jvm::Truth;
use crate::source::{Definition, Subject};

/// The filter that leaves something out.
#[derive(Clone, Copy, Debug)]
pub(super) enum Exclusion<'q> {
    Except(&'q Selector),
    In,
    Calls,
    Has,
    Trivial,
}

/// Left out; or let through, unless a class that cannot be found would say otherwise.
pub(super) type Filtered<'q> = std::result::Result<Option<Box<[u8]>>, Exclusion<'q>>;

pub(super) struct Filters<'s> {
    query: &'s Query,
    subject: &'s Subject<'s>,
    except: Vec<Region<'s>>,
    within: Vec<Region<'s>>,
    /// The class's uses of what `calls` names, once they are needed.
    calls: Option<Vec<MatchedUse>>,
}

impl<'s> Filters<'s> {
    pub fn new(query: &'s Query, subject: &'s Subject<'s>) -> Self {
        let (except, within) = (Region::all_in(&query.except, subject), Region::all_in(&query.within, subject));
        Self { query, subject, except, within, calls: None }
    }

    /// Judges what lies at `place` in the source and runs the code of `body`.
    pub fn judge(&mut self, place: Definition, body: Option<Definition>, is_use: bool) -> Result<Filtered<'s>> {
        let Query { within, calls, has, skips_trivial, .. } = self.query;
        let (subject, class) = (self.subject, self.subject.class);
        let mut missing = None;
        let mut is_settled_as = |truth: Truth, answer: Truth| match truth {
            Truth::Unknown(class) => {
                missing = Some(class);
                false
            }
            _ => truth == answer,
        };
        for region in &self.except {
            if is_settled_as(region.covers(place)?, Truth::Yes) {
                return Ok(Err(Exclusion::Except(region.selector)));
            }
        }
        if is_use && !within.is_empty() && is_settled_as(any_covers(&self.within, place)?, Truth::No) {
            return Ok(Err(Exclusion::In));
        }
        if !skips_trivial && has.is_empty() && calls.is_empty() {
            return Ok(Ok(missing));
        }
        let code = if let Some(Definition::Method(method)) = body { subject.implementation(method) } else { None };
        let method = code.map(|index| &class.methods[index]);
        Ok(if *skips_trivial && method.map_or(Ok(false), |method| body::is_trivial(class, method))? {
            Err(Exclusion::Trivial)
        } else if !has.is_empty() && !method.map_or(Ok(false), |method| body::has_any(has, class, method))? {
            Err(Exclusion::Has)
        } else if !calls.is_empty() && is_settled_as(self.makes_call(code)?, Truth::No) {
            Err(Exclusion::Calls)
        } else {
            Ok(missing)
        })
    }

    fn makes_call(&mut self, method: Option<usize>) -> Result<Truth> {
        if self.calls.is_none() {
            let mut calls = Vec::new();
            for selector in &self.query.calls {
                for target in [Target::Call, Target::New] {
                    calls.extend(selector.uses(target, self.subject, DefaultStubs::Same)?);
                }
            }
            calls.retain(|call| call.site.form != SiteForm::SuperConstructor);
            self.calls = Some(calls);
        }
        let truths =
            self.calls.iter().flatten().filter(|call| Some(call.site.method) == method).map(|call| &call.truth);
        Ok(truths.max_by_key(|truth| **truth == Truth::Yes).cloned().unwrap_or(Truth::No))
    }
}
