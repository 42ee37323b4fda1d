//! A class's supertypes, with the names of those that cannot be found.

use std::sync::Arc;

use crate::Result;
use crate::classfile::ClassView;
use crate::jvm::{Header, Lookup, supertypes};

/// A class and all its supertypes.
pub struct Ancestry {
    pub found: Vec<Arc<Header>>,
    pub missing: Vec<Box<[u8]>>,
}

impl Ancestry {
    /// Starts from the class at hand, which in a multi-release jar need not be the one that its name leads to.
    pub fn of_class(class: &ClassView<'_>, lookup: &Lookup<'_>) -> Result<Self> {
        let header = Arc::new(Header::of(class));
        let mut ancestry = Self { found: vec![Arc::clone(&header)], missing: Vec::new() };
        header.parents().try_for_each(|parent| ancestry.add(parent, lookup))?;
        Ok(ancestry)
    }

    pub fn of(name: &[u8], lookup: &Lookup<'_>) -> Result<Self> {
        let mut ancestry = Self { found: Vec::new(), missing: Vec::new() };
        ancestry.add(name, lookup)?;
        Ok(ancestry)
    }

    fn add(&mut self, name: &[u8], lookup: &Lookup<'_>) -> Result<()> {
        for supertype in supertypes(lookup, name)? {
            match supertype {
                Ok(header) => self.found.push(header),
                Err(name) => self.missing.push(name),
            }
        }
        Ok(())
    }

    /// The names of all of them, found or not.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.found.iter().map(|header| &*header.name).chain(self.missing.iter().map(|name| &**name))
    }
}
