//! The new name of each class: a function of the rules and of which classes the inputs hold.

use foldhash::HashMap;

use crate::Result;
use crate::select::{Query, Selector};
use crate::source::{Enclosing, Subject, describe_class, enclosing_names, enclosure};
use crate::weave::reshaping::RuleSubset;
use crate::weave::{Program, Reshaping, Rule};

/// What one rule calls the classes that it matches.
pub struct Renaming {
    /// The internal name of a class or package.
    pub name: Vec<u8>,
    /// Whether it was written with a wildcard. With a selector that has one, it is a package either way.
    pub is_package: bool,
    /// The rule's `rename-strings`.
    pub strings: Option<bool>,
    /// The rule's `rename-methods`.
    pub methods: Option<bool>,
    /// The rule's `rename-native`.
    pub takes_native_methods: bool,
}

/// The start of a name, and what replaces it.
type Move = (Vec<u8>, Vec<u8>);

impl Renaming {
    /// One for each of the query's targets.
    pub fn moves(&self, query: &Query) -> impl Iterator<Item = Move> {
        let only = query.only_class().filter(|_| !self.is_package);
        query.targets.iter().map(move |(_, selector)| match &only {
            Some(class) => (class.clone(), self.name.clone()),
            None => (selector.base_package(), [&self.name[..], b"/"].concat()),
        })
    }

    /// What a rule with this query makes of a class that it matches; `None` if only a nested class would move.
    pub fn for_class(&self, query: &Query, old: &[u8]) -> Option<Vec<u8>> {
        let matches = |selector: &Selector| selector.matches_class_name(old);
        let (_, (from, mut to)) = query.targets.iter().zip(self.moves(query)).find(|((_, it), _)| matches(it))?;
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

impl Rule {
    pub(in crate::weave) fn renaming(&self) -> Option<&Renaming> {
        self.reshapings().find_map(|it| if let Reshaping::Name(renaming) = it { Some(renaming) } else { None })
    }
}

/// The rules that rename, indexed by the old names and by the new.
pub(in crate::weave) struct Renamings {
    by_old_name: RuleSubset,
    /// The starts of old names, by what replaces them.
    by_new_start: HashMap<Vec<u8>, Vec<Vec<u8>>>,
    /// Whether any of them says `rename-methods = true`.
    pub(super) takes_methods: bool,
}

impl Renamings {
    pub fn new(rules: &[Rule]) -> Self {
        let mut by_new_start = HashMap::<_, Vec<_>>::default();
        for rule in rules {
            for (from, to) in rule.renaming().into_iter().flat_map(|renaming| renaming.moves(&rule.query)) {
                by_new_start.entry(to).or_default().push(from);
            }
        }
        let by_old_name = RuleSubset::new(rules, |it| matches!(it, Reshaping::Name(_)));
        let takes_methods = rules.iter().filter_map(Rule::renaming).any(|renaming| renaming.methods == Some(true));
        Self { by_old_name, by_new_start, takes_methods }
    }

    /// The numbers of the rules that may rename a class of this name, not counting its outer class.
    pub(super) fn candidates(&self, class: &[u8]) -> Vec<usize> {
        self.by_old_name.candidates(class)
    }

    pub fn is_any(&self) -> bool {
        !self.by_old_name.is_empty()
    }
}

pub(super) fn swap(text: &[u8], from: u8, to: u8) -> Vec<u8> {
    text.iter().map(|&byte| if byte == from { to } else { byte }).collect()
}

#[derive(Clone)]
pub struct Renamed {
    pub name: Vec<u8>,
    pub rule: usize,
    /// The rule's `rename-strings`.
    pub strings: Option<bool>,
    /// The rule's `rename-methods`.
    pub methods: Option<bool>,
}

impl Program<'_> {
    pub fn new_name(&self, old: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.renamed(old)?.map(|renamed| renamed.name))
    }

    pub fn renamed(&self, old: &[u8]) -> Result<Option<Renamed>> {
        if !self.rules.renamings.is_any() {
            return Ok(None);
        } else if let Some(known) = self.new_names.borrow().get(old) {
            return Ok(known.clone());
        }
        let renamed = self.work_out_name(old)?;
        self.new_names.borrow_mut().insert(old.into(), renamed.clone());
        Ok(renamed)
    }

    /// The new form of a name with dots.
    pub(crate) fn new_binary_name(&self, text: &[u8]) -> Result<Option<Vec<u8>>> {
        let new = if text.contains(&b'/') { None } else { self.new_name(&swap(text, b'.', b'/'))? };
        Ok(new.map(|new| swap(&new, b'/', b'.')))
    }

    /// A nested class follows the outermost class that is renamed. Otherwise the first rule decides.
    pub(super) fn work_out_name(&self, old: &[u8]) -> Result<Option<Renamed>> {
        let mut outermost = None;
        for outer in enclosing_names(old) {
            for rule in self.rules.renamings.by_old_name.candidates(outer) {
                let query = &self.rules.rules[rule].query;
                if let Some(renaming) = self.rules.rules[rule].renaming()
                    && let Some(new) = renaming.for_class(query, outer).filter(|new| new != outer)
                    && self.input_name(outer)?.is_some_and(|input| query.covers_input(&input))
                {
                    let name = [&new[..], &old[outer.len()..]].concat();
                    outermost = Some(Renamed { name, rule, strings: renaming.strings, methods: renaming.methods });
                    break;
                }
            }
        }
        Ok(outermost)
    }

    /// Why the class cannot have the name `new`.
    pub(super) fn objection(&self, subject: &Subject<'_>, new: &[u8]) -> Result<Option<String>> {
        let (old, shown) = (subject.class.name, describe_class(new));
        let is_there = self.before.header(new)?.is_some() || self.rules.generator_of(new).is_some();
        if is_there && self.renamed(new)?.is_none() {
            return Ok(Some(format!("there is already a class {shown}")));
        }
        if let Some((other, rule)) = self.rival(old, new)? {
            return Ok(Some(format!(
                "{} would also be renamed to {shown}, by {}",
                describe_class(&other),
                self.rules.rules[rule]
            )));
        }
        // Java 8 takes a nested class's simple name from what follows the name of its outer class.
        let is_within = |name: &[u8], outer: &[u8]| matches!(name.strip_prefix(outer), Some([b'$', ..]));
        if let Some(Enclosing { class: outer, .. }) = enclosure(subject)?
            && is_within(old, outer)
            && let outer = self.new_name(outer)?.unwrap_or(outer.to_vec())
            && !is_within(new, &outer)
        {
            return Ok(Some(format!(
                "a nested class must stay in its outer class; name it `{}$NAME`",
                describe_class(&outer)
            )));
        }
        Ok(None)
    }

    /// Another class than `old` that gets the name `new`, and the rule that gives it.
    fn rival(&self, old: &[u8], new: &[u8]) -> Result<Option<(Vec<u8>, usize)>> {
        let packages = memchr::memchr_iter(b'/', new).map(|slash| &new[..=slash]);
        for start in packages.chain(enclosing_names(new)) {
            for from in self.rules.renamings.by_new_start.get(start).into_iter().flatten() {
                let other = [&from[..], &new[start.len()..]].concat();
                if other != old
                    && let Some(renamed) = self.renamed(&other)?.filter(|renamed| renamed.name == new)
                    && self.input_name(&other)?.is_some()
                {
                    return Ok(Some((other, renamed.rule)));
                }
            }
        }
        Ok(None)
    }
}
