//! The program as the rules leave it: which classes there are, with their names, flags, supertypes and members.
//!
//! It is lazy. A class's shape is worked out from its bytes when it is first asked for, by the code that weaves it, and
//! is then shared by all threads. Each answer is recorded in the asking class's lookup, so the cache stays right.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::facts::{Facts, Question};
use super::keys::class_name::ClassName;
use super::selection::{Scope, select, with_actions};
use super::shaping::shape_of;
use super::{Renamed, Reshaping, RuleBook, Shape, Tally};
use crate::classfile::ClassView;
use crate::classfile::view::package_of;
use crate::jvm::{Classes, Header, Lookup, Members};
use crate::source::{MAX_NESTING, Subject, describe_class};
use crate::{Error, Result};

/// One class's view of the program after the rules. Classes go by the names that they came with.
pub struct Program<'p> {
    pub rules: &'p RuleBook,
    /// The classes as they came, with their patches.
    pub before: &'p Lookup<'p>,
    pub(super) facts: Arc<Facts>,
    /// How many shapes wait for this view's answers.
    depth: usize,
    changed_members: RefCell<HashMap<Box<[u8]>, Arc<Members>>>,
    pub(super) new_names: RefCell<HashMap<Box<[u8]>, Option<Renamed>>>,
}

/// What the rules do to a class that they change or make.
#[derive(Hash)]
pub(super) struct Reshaped {
    shape: Arc<Shape>,
    /// The class as it is generated, before its shape is applied.
    generated: Option<(Arc<Header>, Arc<Members>)>,
}

impl<'p> Program<'p> {
    pub fn new(rules: &'p RuleBook, before: &'p Lookup<'p>) -> Self {
        let (changed_members, new_names) = Default::default();
        Self { rules, before, facts: rules.facts.about(before.hierarchy()), depth: 0, changed_members, new_names }
    }

    /// What the rules change of a class; `None` if nothing but perhaps its name.
    pub fn shape(&self, name: &[u8]) -> Result<Option<Arc<Shape>>> {
        Ok(self.reshaped(name)?.map(|it| Arc::clone(&it.shape)).filter(|shape| !shape.is_unchanged()))
    }

    /// The number of the rule that removes a class.
    pub fn remover(&self, name: &[u8]) -> Result<Option<usize>> {
        if !self.rules.reshaping.may_remove(name) {
            return Ok(None);
        }
        Ok(self.shape(name)?.and_then(|shape| shape.removed_by))
    }

    /// The class that a rule names for woven code to use.
    pub fn require(&self, name: &ClassName) -> Result<Arc<Header>> {
        if let Some(old) = name.find(self.before)?
            && let Some(rule) = self.remover(&old.name)?
        {
            return Err(Error::refused(format!("{name} is removed by {}", self.rules.rules[rule])));
        }
        name.require(self)
    }

    pub(super) fn reshaped(&self, name: &[u8]) -> Result<Option<Arc<Reshaped>>> {
        if !self.rules.reshaping.may_reshape(name, self.before)? {
            return Ok(None);
        }
        self.facts.shapes.ask(self.before, Question::Shape, name, || self.apart(name, |it| it.work_out(name)))
    }

    /// Runs `work` on a view whose answers are not recorded, for a fact about `name` that is recorded as a whole.
    pub(super) fn apart<T>(&self, name: &[u8], work: impl FnOnce(&Program<'_>) -> Result<T>) -> Result<T> {
        if self.depth > 2 * MAX_NESTING {
            return Err(Error::refused(format!(
                "the rules are circular: what they do to {} depends on their own result",
                describe_class(name)
            )));
        }
        let lookup = self.before.hierarchy().patched_lookup(self.rules.patches());
        work(&Program { depth: self.depth + 1, ..Program::new(self.rules, &lookup) })
    }

    fn work_out(&self, name: &[u8]) -> Result<Option<Reshaped>> {
        let Some(input) = self.input_name(name)? else { return Ok(None) };
        let generated = self.generate(name)?;
        let Some(bytes) = generated.clone().map_or_else(|| self.before.class(name), |it| Ok(Some(it)))? else {
            return Ok(None);
        };
        let class = ClassView::parse(&bytes)?;
        let subject = Subject::new(&class, &input, self.before);
        let matches = select(self.rules, &subject, Scope::Shape, &mut Tally::default());
        // What is refused is reported where the class itself is woven.
        let (shape, _) = shape_of(self, &subject, &with_actions(self.rules, class.name, &matches))?;
        let generated = generated.map(|_| (Arc::new(Header::of(&class)), Arc::new(Members::of(&class))));
        Ok((generated.is_some() || !shape.is_unchanged()).then(|| Reshaped { shape: Arc::new(shape), generated }))
    }

    /// The name of the input that holds a class, or that will if it is generated.
    pub fn input_name(&self, name: &[u8]) -> Result<Option<Arc<str>>> {
        match self.base_of(name)? {
            Some((_, base)) => self.before.input_name(&base.name),
            None => self.before.input_name(name),
        }
    }

    /// The rule that generates the class `name`, and the class that it is made from.
    fn base_of(&self, name: &[u8]) -> Result<Option<(usize, Arc<Header>)>> {
        let Some((rule, base)) = self.rules.reshaping.generator_of(name) else { return Ok(None) };
        Ok(base.find(self.before)?.map(|base| (rule, base)))
    }

    fn generate(&self, name: &[u8]) -> Result<Option<Arc<[u8]>>> {
        let Some((rule, base)) = self.base_of(name)? else { return Ok(None) };
        let Some(base) = self.before.class(&base.name)? else { return Ok(None) };
        let base = ClassView::parse(&base)?;
        let mut actions = self.rules.rules[rule].actions.iter();
        let generator = actions.find(|action| matches!(action.reshaping(), Some(Reshaping::NewClass(_))));
        // A failure is reported where the base is woven.
        Ok(generator.and_then(|action| action.generate(self, &base).ok().flatten()).map(Arc::from))
    }
}

impl Classes for Program<'_> {
    fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>> {
        let Some(reshaped) = self.reshaped(name)? else { return self.before.header(name) };
        let old = match &reshaped.generated {
            _ if reshaped.shape.removed_by.is_some() => None,
            Some((header, _)) => Some(Arc::clone(header)),
            None => self.before.header(name)?,
        };
        if !reshaped.shape.changes_header() {
            return Ok(old);
        }
        Ok(old.map(|old| Arc::new(reshaped.shape.applied_to_header(&old))))
    }

    fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>> {
        let Some(reshaped) = self.reshaped(name)? else { return self.before.members(name) };
        let old = match &reshaped.generated {
            _ if reshaped.shape.removed_by.is_some() => None,
            Some((_, members)) => Some(Arc::clone(members)),
            None => self.before.members(name)?,
        };
        if reshaped.shape.members().is_empty() {
            return Ok(old);
        }
        let mut known = self.changed_members.borrow_mut();
        let changed = |old: Arc<Members>| {
            Arc::clone(known.entry(name.into()).or_insert_with(|| Arc::new(reshaped.shape.applied_to_members(&old))))
        };
        Ok(old.map(changed))
    }

    fn same_package(&self, first: &[u8], second: &[u8]) -> Result<bool> {
        let (new_first, new_second) = (self.new_name(first)?, self.new_name(second)?);
        Ok(package_of(new_first.as_deref().unwrap_or(first)) == package_of(new_second.as_deref().unwrap_or(second)))
    }
}
