//! What `access` rules do to the classes that one class refers to, each worked out once.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::Access;
use super::planned::Planned;
use crate::Result;
use crate::classfile::ClassView;
use crate::jvm::{Header, Lookup};
use crate::weave::{RuleBook, Selection};

type ByName<T> = HashMap<Box<[u8]>, T>;

pub struct Others<'a> {
    rules: &'a RuleBook,
    pub lookup: &'a Lookup<'a>,
    known: RefCell<ByName<Option<Rc<Planned>>>>,
}

impl<'a> Others<'a> {
    pub fn new(rules: &'a RuleBook, lookup: &'a Lookup<'a>, own: &Rc<Planned>) -> Self {
        Self { rules, lookup, known: RefCell::new(HashMap::from_iter([(own.name.clone(), Some(Rc::clone(own)))])) }
    }

    pub fn planned(&self, name: &[u8]) -> Result<Option<Rc<Planned>>> {
        if let Some(known) = self.known.borrow().get(name) {
            return Ok(known.clone());
        }
        let plan =
            |class: &ClassView<'_>, selections: &[Selection<'_, Access>]| Planned::of(class, selections, self.rules);
        let planned = self.rules.select_in(self.lookup, name, plan)?.map(Rc::new);
        self.known.borrow_mut().insert(name.into(), planned.clone());
        Ok(planned)
    }

    /// The plans for these classes and their supertypes.
    pub fn planned_from<'n>(&self, classes: impl Iterator<Item = &'n [u8]>) -> Result<Vec<Rc<Planned>>> {
        self.input_supertypes(classes)?.iter().filter_map(|header| self.planned(&header.name).transpose()).collect()
    }

    /// These classes and their supertypes, as far as they are among the inputs: no other class can change.
    pub fn input_supertypes<'n>(&self, classes: impl Iterator<Item = &'n [u8]>) -> Result<Vec<Arc<Header>>> {
        let mut waiting: Vec<Box<[u8]>> = classes.map(Box::from).collect();
        let mut found: Vec<Arc<Header>> = Vec::new();
        while let Some(name) = waiting.pop() {
            if found.iter().all(|header| header.name != name)
                && self.lookup.input_name(&name)?.is_some()
                && let Some(header) = self.lookup.header(&name)?
            {
                waiting.extend(header.parents().map(Box::from));
                found.push(header);
            }
        }
        Ok(found)
    }
}
