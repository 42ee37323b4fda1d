//! Selectors as regions of source, for `in` and `except`: a class covers its nested classes, a method its lambdas.

use std::cell::OnceCell;

use super::Selector;
use super::selector::Test;
use super::subtype::{certain, either};
use crate::Result;
use crate::jvm::Truth;
use crate::source::{Ancestry, Definition, Enclosing, MAX_NESTING, Subject, enclosing_names, enclosure};

/// A selector as a region, while the items of one class are held against it.
pub(super) struct Region<'r> {
    pub selector: &'r Selector,
    subject: &'r Subject<'r>,
    /// Whether it covers the place where the class is declared, which takes reading the enclosing classes.
    covers_declaration: OnceCell<Result<Truth>>,
}

impl<'r> Region<'r> {
    /// Those of the selectors that may cover anything in the class.
    pub fn all_in(selectors: &'r [Selector], subject: &'r Subject<'r>) -> Vec<Self> {
        let selectors = selectors.iter().filter(|selector| selector.may_cover(subject.class.name));
        selectors.map(|selector| Self { selector, subject, covers_declaration: OnceCell::new() }).collect()
    }

    pub fn covers(&self, item: Definition) -> Result<Truth> {
        let Self { selector, subject, covers_declaration } = self;
        either(selector.covers_directly(subject, item)?, || {
            covers_declaration.get_or_init(|| selector.covers_declaration(subject, MAX_NESTING)).clone()
        })
    }
}

/// Whether any of the regions covers the item.
pub(super) fn any_covers(regions: &[Region<'_>], item: Definition) -> Result<Truth> {
    regions.iter().try_fold(Truth::No, |truth, region| either(truth, || region.covers(item)))
}

impl Selector {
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

    fn covers_directly(&self, subject: &Subject<'_>, item: Definition) -> Result<Truth> {
        if self.fits_in_class(subject, item)? { self.covers_class(subject, item) } else { Ok(Truth::No) }
    }

    /// Whether the class is declared in the region, looking outwards through at most `depth` classes.
    fn covers_declaration(&self, subject: &Subject<'_>, depth: usize) -> Result<Truth> {
        // Modifiers and absent annotations describe one declaration, and are not handed down to the classes in it.
        let is_handed_down = |test: &Test, wanted| wanted && matches!(test, Test::Annotation(_));
        let reaches_inwards = self.member.is_some()
            || !self.conditions.is_empty() && self.conditions.iter().all(|it| is_handed_down(&it.test, it.wanted));
        if !reaches_inwards || depth == 0 {
            return Ok(Truth::No);
        }
        let Some(Enclosing { class, method }) = enclosure(subject)? else { return Ok(Truth::No) };
        let truth = subject.visit(class, |outer| {
            let method = method.and_then(|(name, descriptor)| outer.class.find_method(name, descriptor));
            let here = self.covers_directly(outer, method.map_or(Definition::Class, Definition::Method))?;
            either(here, || self.covers_declaration(outer, depth - 1))
        });
        Ok(truth?.unwrap_or(Truth::No))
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
