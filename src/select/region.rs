//! Selectors as regions of source, for `in` and `except`: a class covers its nested classes, a method its lambdas.

use super::Selector;
use super::selector::Test;
use super::subtype::{certain, either};
use crate::Result;
use crate::jvm::Truth;
use crate::source::{Ancestry, Definition, Enclosing, MAX_NESTING, Subject, enclosing_names, enclosure};

/// Whether any of the regions covers the item.
pub(super) fn any_covers(regions: &[Selector], subject: &Subject<'_>, item: Definition) -> Result<Truth> {
    regions.iter().try_fold(Truth::No, |truth, region| either(truth, || region.covers(subject, item)))
}

impl Selector {
    pub(super) fn covers(&self, subject: &Subject<'_>, item: Definition) -> Result<Truth> {
        if self.may_cover(subject.class.name) { self.covers_within(subject, item, MAX_NESTING) } else { Ok(Truth::No) }
    }

    /// Whether anything in a class of this name can lie in the region.
    pub(super) fn may_cover(&self, class: &[u8]) -> bool {
        self.subtypes || enclosing_names(class).any(|name| self.owner.matches(name))
    }

    /// Whether everything in a class of this name lies in the region.
    pub(super) fn covers_all_of(&self, class: &[u8]) -> bool {
        self.member.is_none()
            && self.conditions.is_empty()
            && enclosing_names(class).any(|name| self.owner.matches(name))
    }

    fn covers_within(&self, subject: &Subject<'_>, item: Definition, depth: usize) -> Result<Truth> {
        let here = if self.fits_in_class(subject, item)? { self.covers_class(subject, item)? } else { Truth::No };
        // Modifiers and absent annotations describe one declaration, and are not handed down to the classes in it.
        let is_handed_down = |test: &Test, wanted| wanted && matches!(test, Test::Annotation(_));
        let reaches_inwards = self.member.is_some()
            || !self.conditions.is_empty() && self.conditions.iter().all(|it| is_handed_down(&it.test, it.wanted));
        if !reaches_inwards || depth == 0 {
            return Ok(here);
        }
        either(here, || {
            let Some(Enclosing { class, method }) = enclosure(subject)? else { return Ok(Truth::No) };
            let truth = subject.visit(class, |outer| {
                let method = method.and_then(|(name, descriptor)| outer.class.find_method(name, descriptor));
                self.covers_within(outer, method.map_or(Definition::Class, Definition::Method), depth - 1)
            });
            Ok(truth?.unwrap_or(Truth::No))
        })
    }

    /// Whether all but the type part matches the item, or the method in whose source the item stands.
    fn fits_in_class(&self, subject: &Subject<'_>, item: Definition) -> Result<bool> {
        let fits =
            |item| Ok(self.member_miss(subject, item).is_none() && self.condition_miss(subject, item, true)?.is_none());
        match item {
            Definition::Method(_) if self.conditions.is_empty() && fits(item)? => Ok(true),
            Definition::Method(index) if !self.mentions_compiler_made() => {
                fits(Definition::Method(subject.host(index)?))
            }
            _ => fits(item),
        }
    }

    fn covers_class(&self, subject: &Subject<'_>, item: Definition) -> Result<Truth> {
        let own = self.matches_owner(subject)?;
        if self.member.is_some() {
            return either(own, || {
                Ok(certain(matches!(item, Definition::Method(it) if self.matches_jvm_static(subject, it))))
            });
        }
        enclosing_names(subject.class.name).skip(1).try_fold(own, |truth, outer| {
            either(truth, || match self.owner.matches(outer) {
                false if self.subtypes && subject.lookup.header(outer)?.is_some() => {
                    Ancestry::of(outer, subject.lookup)?.includes(&self.owner, subject.lookup)
                }
                is_named => Ok(certain(is_named)),
            })
        })
    }
}
