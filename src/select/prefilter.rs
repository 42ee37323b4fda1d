//! What can be told about a query's matches without reading a class.

use super::glob::Glob;
use super::selector::Test;
use super::{Query, Selector, Target};
use crate::source::{HOLDER_SUFFIXES, groovy, possible_source_owner, scala};

/// Text that a class must show for a selector to match in it. Empty text rules nothing out: every class shows it.
pub(super) enum IndexKey {
    NameStart(Vec<u8>),
    NameEnd(Vec<u8>),
    /// The start of a text in its constant pool.
    PoolText(Vec<u8>),
    /// A superclass and an interface, so that it may implement a method with no mention of its name.
    InheritedImplementation,
}

impl Query {
    /// Whether anything can match in a class of this internal name. It errs towards yes.
    pub fn may_match_class(&self, name: &[u8]) -> bool {
        let may_match = |(target, selector): &(Target, Selector)| match target {
            _ if target.is_use_site() => self.may_hold_uses(name),
            _ if selector.subtypes || selector.owner.matches(name) => true,
            Target::Method | Target::Field => {
                possible_source_owner(name).is_some_and(|outer| selector.owner.matches(outer))
            }
            _ => false,
        };
        self.targets.iter().any(may_match) && !self.except.iter().any(|region| region.covers_all_of(name))
    }

    pub(super) fn may_hold_uses(&self, class: &[u8]) -> bool {
        self.within.is_empty() || self.within.iter().any(|region| region.may_cover(class))
    }

    /// A class in which the query matches shows at least one of these.
    pub(super) fn index_keys(&self) -> Vec<IndexKey> {
        let keys = |(target, selector): &(Target, Selector)| {
            let found = if target.is_use_site() { self.use_keys(*target, selector) } else { definition_keys(selector) };
            found.unwrap_or_else(|| vec![IndexKey::NameStart(Vec::new())])
        };
        self.targets.iter().flat_map(keys).collect()
    }

    fn use_keys(&self, target: Target, selector: &Selector) -> Option<Vec<IndexKey>> {
        let regions: Option<Vec<_>> = self.within.iter().map(|region| starts(named_owner(region)?)).collect();
        let by_region = regions.filter(|regions| !regions.is_empty());
        let by_region = || Some(by_region?.into_iter().flatten().map(IndexKey::NameStart).collect());
        // A class that is only mentioned may be in the middle of a descriptor, and its selector has no member.
        let text =
            if target == Target::New { named_owner(selector) } else { selector.member.as_ref().map(|it| &it.name) };
        // Groovy calls a getter by the name of its property, and Scala may put a class's name before a method's.
        let marks = if target == Target::Call { &[groovy::RUNTIME_PACKAGE, scala::MARK][..] } else { &[] };
        let renaming = marks.iter().map(|mark| IndexKey::PoolText(mark.to_vec()));
        text.and_then(pool_texts).map(|keys| keys.into_iter().chain(renaming).collect()).or_else(by_region)
    }
}

fn definition_keys(selector: &Selector) -> Option<Vec<IndexKey>> {
    let by_member = || {
        let mut keys = pool_texts(&selector.member.as_ref()?.name)?;
        keys.push(IndexKey::PoolText(scala::MARK.to_vec()));
        Some(keys)
    };
    let Some(owner) = named_owner(selector) else {
        return Some(by_member()?.into_iter().chain([IndexKey::InheritedImplementation]).collect());
    };
    let by_name = || {
        let mut keys = Vec::new();
        for (start, end) in owner.fixed_ends() {
            if start.len() >= end.len() {
                keys.push(IndexKey::NameStart(start));
            } else {
                keys.extend(HOLDER_SUFFIXES.map(|suffix| IndexKey::NameEnd([&end, suffix].concat())));
                keys.extend([end, scala::SPECIALIZED_SUFFIX.to_vec()].map(IndexKey::NameEnd));
            }
        }
        Some(keys)
    };
    let by_annotation = || {
        selector.conditions.iter().filter(|condition| condition.wanted && !condition.is_composed).find_map(
            |condition| {
                let Test::Annotation(name) = &condition.test else { return None };
                Some(starts(name)?.iter().map(|start| IndexKey::PoolText([b"L", &start[..]].concat())).collect())
            },
        )
    };
    if starts(owner).is_some() { by_name() } else { by_member().or_else(by_annotation).or_else(by_name) }
}

fn named_owner(selector: &Selector) -> Option<&Glob> {
    (!selector.subtypes).then_some(&selector.owner)
}

/// The fixed start of each alternative, if each has one.
fn starts(pattern: &Glob) -> Option<Vec<Vec<u8>>> {
    pattern.fixed_ends().map(|(start, _)| (!start.is_empty()).then_some(start)).collect()
}

fn pool_texts(pattern: &Glob) -> Option<Vec<IndexKey>> {
    Some(starts(pattern)?.into_iter().map(IndexKey::PoolText).collect())
}

impl Selector {
    /// Texts of which the name of each class that it matches has one; `None` if it may match any. A dot gives `/`.
    pub(crate) fn class_words(&self) -> Option<Vec<Vec<u8>>> {
        let longer = |(start, end): (Vec<u8>, Vec<u8>)| if start.len() >= end.len() { start } else { end };
        named_owner(self)?.fixed_ends().map(longer).map(|word| (!word.is_empty()).then_some(word)).collect()
    }

    /// Texts of which the name of each member that it matches has one; `None` if it may match any.
    pub(crate) fn member_words(&self) -> Option<Vec<Vec<u8>>> {
        starts(&self.member.as_ref()?.name)
    }
}
