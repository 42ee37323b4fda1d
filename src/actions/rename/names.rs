//! The new name of each class: a function of the rules and of which classes the inputs hold.

use serde::Deserialize;

use super::Rename;
use crate::Result;
use crate::actions::keys::class_name::ClassName;
use crate::actions::subclass::generated_from;
use crate::jvm::Lookup;
use crate::select::{Query, Selector, enclosing_names};
use crate::weave::RuleBook;

/// The value of `rename`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct NewName {
    pub name: ClassName,
    /// Whether it ends in a wildcard. With a selector that does, it is a package either way.
    pub is_package: bool,
}

impl TryFrom<String> for NewName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim().replace('/', ".");
        let package = text.strip_suffix(".**").or(text.strip_suffix(".*"));
        Ok(Self { name: package.unwrap_or(&text).to_owned().try_into()?, is_package: package.is_some() })
    }
}

impl NewName {
    /// Each start of an old name that the rule replaces, with the selector that it is of, and what replaces it.
    fn moves<'q>(&self, query: &'q Query) -> impl Iterator<Item = (&'q Selector, Vec<u8>, Vec<u8>)> {
        let only = query.only_class().filter(|_| !self.is_package);
        query.targets.iter().map(move |(_, selector)| match &only {
            Some(class) => (selector, class.clone(), self.name.0.clone()),
            None => (selector, selector.base_package(), [&self.name.0[..], b"/"].concat()),
        })
    }

    /// What a rule with this query makes of a class that it matches; `None` if only a nested class would move.
    pub fn for_class(&self, query: &Query, old: &[u8]) -> Option<Vec<u8>> {
        let (_, from, mut to) = self.moves(query).find(|(selector, ..)| selector.matches_class_name(old))?;
        if !to.ends_with(b"/") {
            // `Outer.Other` is nested where `Outer.Inner` is.
            let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
            to[..shared].copy_from_slice(&old[..shared]);
            return Some(to);
        }
        // Packages may move into one of their own, whose classes then stay.
        if to.starts_with(&from) && old.starts_with(&to) {
            return Some(old.to_vec());
        }
        Some([&to[..], old.strip_prefix(&from[..])?].concat())
    }
}

pub struct Renamed {
    pub name: Vec<u8>,
    pub rule: usize,
    /// The rule's `rename-strings`.
    pub strings: Option<bool>,
}

pub struct Names<'n> {
    rules: &'n RuleBook,
    lookup: &'n Lookup<'n>,
}

impl<'n> Names<'n> {
    pub fn new(rules: &'n RuleBook, lookup: &'n Lookup<'n>) -> Self {
        Self { rules, lookup }
    }

    pub fn new_name(&self, old: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.renamed(old)?.map(|renamed| renamed.name))
    }

    /// A nested class follows the outermost class that is renamed. Otherwise the first rule decides.
    pub fn renamed(&self, old: &[u8]) -> Result<Option<Renamed>> {
        let mut outermost = None;
        for outer in enclosing_names(old) {
            for (rule, found, Rename { to, strings }) in self.rules.with_action::<Rename>() {
                if found.query.may_match_class(outer)
                    && let Some(new) = to.for_class(&found.query, outer).filter(|new| new != outer)
                    && self.is_among_inputs(outer, &found.query)?
                {
                    outermost =
                        Some(Renamed { name: [&new[..], &old[outer.len()..]].concat(), rule, strings: *strings });
                    break;
                }
            }
        }
        Ok(outermost)
    }

    fn is_among_inputs(&self, class: &[u8], query: &Query) -> Result<bool> {
        let base = generated_from(self.rules, self.lookup, class)?;
        let input = self.lookup.input_name(base.as_ref().map_or(class, |base| &base.name))?;
        Ok(input.is_some_and(|input| query.covers_input(&input)))
    }

    /// Another class than `old` that gets the name `new`, and the rule that gives it.
    pub fn rival(&self, old: &[u8], new: &[u8]) -> Result<Option<(Vec<u8>, usize)>> {
        for (_, rule, rename) in self.rules.with_action::<Rename>() {
            for (_, from, to) in rename.to.moves(&rule.query) {
                if let Some(other) = new.strip_prefix(&to[..]).map(|rest| [&from[..], rest].concat())
                    && other != old
                    && let Some(renamed) = self.renamed(&other)?.filter(|renamed| renamed.name == new)
                    && self.lookup.input_name(&other)?.is_some()
                {
                    return Ok(Some((other, renamed.rule)));
                }
            }
        }
        Ok(None)
    }
}
