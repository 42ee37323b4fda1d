//! Selectors as regions of source, for `in` and `except`: a class covers its nested classes, a method its lambdas.

use memchr::memmem;

use super::selector::Test;
use super::subtype::{Ancestry, certain, either};
use super::{Item, Role, Selector, Subject, kotlin, made};
use crate::Result;
use crate::classfile::{Constants, Cursor, Index};
use crate::jvm::Truth;

/// How many classes, or lambdas, may enclose one another. It also ends a cycle in a damaged class.
const MAX_NESTING: usize = 64;

/// A class's name, then those of the classes that it is nested in.
pub(crate) fn enclosing_names(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::once(name).chain(memchr::memrchr_iter(b'$', name).map(|at| &name[..at]))
}

/// Whether any of the regions covers the item.
pub(super) fn any_covers(regions: &[Selector], subject: &Subject<'_>, item: Item) -> Result<Truth> {
    regions.iter().try_fold(Truth::No, |truth, region| either(truth, || region.covers(subject, item)))
}

impl Selector {
    pub(super) fn covers(&self, subject: &Subject<'_>, item: Item) -> Result<Truth> {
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

    fn covers_within(&self, subject: &Subject<'_>, item: Item, depth: usize) -> Result<Truth> {
        let here = if self.fits_in_class(subject, item)? { self.covers_class(subject, item)? } else { Truth::No };
        // Modifiers and absent annotations describe one declaration, and are not handed down to the classes in it.
        let is_handed_down = |test: &Test, wanted| wanted && matches!(test, Test::Annotation(_));
        let reaches_inwards = self.member.is_some()
            || !self.conditions.is_empty() && self.conditions.iter().all(|it| is_handed_down(&it.test, it.wanted));
        if !reaches_inwards || depth == 0 {
            return Ok(here);
        }
        either(here, || {
            let Some(Enclosure { class, method }) = enclosure(subject)? else { return Ok(Truth::No) };
            let truth = subject.visit(class, |outer| {
                let method = method.and_then(|(name, descriptor)| outer.class.find_method(name, descriptor));
                self.covers_within(outer, method.map_or(Item::Class, Item::Method), depth - 1)
            });
            Ok(truth?.unwrap_or(Truth::No))
        })
    }

    /// Whether all but the type part matches the item, or the method in whose source the item stands.
    fn fits_in_class(&self, subject: &Subject<'_>, item: Item) -> Result<bool> {
        let fits =
            |item| Ok(self.member_miss(subject, item).is_none() && self.condition_miss(subject, item, true)?.is_none());
        match item {
            Item::Method(_) if self.conditions.is_empty() && fits(item)? => Ok(true),
            Item::Method(index) if !self.mentions_compiler_made() => fits(Item::Method(subject.host(index)?)),
            _ => fits(item),
        }
    }

    fn covers_class(&self, subject: &Subject<'_>, item: Item) -> Result<Truth> {
        let own = self.matches_owner(subject)?;
        if self.member.is_some() {
            return either(own, || {
                Ok(certain(matches!(item, Item::Method(it) if self.matches_jvm_static(subject, it))))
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

impl Subject<'_> {
    /// The method in whose source this one's code is written: itself, unless a compiler moved the code out.
    pub(crate) fn host(&self, mut method: usize) -> Result<usize> {
        for _ in 0..MAX_NESTING {
            method = made::host(self.class, self.class.methods[method].name).unwrap_or(method);
            if self.role(method) != Role::Lambda {
                break;
            }
            let is_maker = |maker: usize| self.class.methods[maker].name != b"$deserializeLambda$";
            let lambda = self.lambdas()?.iter().find(|lambda| lambda.body == Some(method) && is_maker(lambda.method));
            let Some(lambda) = lambda else { break };
            method = lambda.method;
        }
        let methods = &self.class.methods;
        let stub = &methods[method];
        let name = stub.name.strip_suffix(kotlin::DEFAULT_STUB).unwrap_or(kotlin::without_suspend_impl(stub.name));
        if name.len() == stub.name.len() {
            return Ok(method);
        }
        // The stub takes the function's parameters with others around them.
        let parameters =
            |index: usize| methods[index].descriptor.split(|byte| b"()".contains(byte)).nth(1).unwrap_or_default();
        let overloads = (0..methods.len()).filter(|&index| methods[index].name == name);
        let fitting = overloads.filter(|&index| memmem::find(stub.descriptor, parameters(index)).is_some());
        Ok(fitting.max_by_key(|&index| parameters(index).len()).unwrap_or(method))
    }
}

/// Where a nested class is declared.
pub(crate) struct Enclosure<'a> {
    pub class: &'a [u8],
    /// The name and descriptor of the method, for a local or anonymous class (JVMS 4.7.7).
    pub method: Option<(&'a [u8], &'a [u8])>,
}

pub(crate) fn enclosure<'a>(subject: &Subject<'a>) -> Result<Option<Enclosure<'a>>> {
    let pool = &subject.class.pool;
    let (outer, method) = match subject.class.attribute("EnclosingMethod").map(Cursor::new) {
        Some(mut cursor) => (Index::read(&mut cursor)?.some(), Index::read(&mut cursor)?.some()),
        None => (subject.class.own_inner_class()?.and_then(|row| row.outer), None),
    };
    let method = method.map(|index| pool.name_and_type(index)).transpose()?;
    outer.map(|outer| Ok(Enclosure { class: pool.class_name(outer)?, method })).transpose()
}
