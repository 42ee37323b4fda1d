//! What a class extends and implements. Every walk ends, even if damaged classes extend each other.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Classes, Header};
use crate::Result;

pub const OBJECT: &[u8] = b"java/lang/Object";

/// An answer that a missing class can leave open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    /// It is so.
    Yes,
    /// It is not so.
    No,
    /// It depends on the class with this internal name, which cannot be found.
    Unknown(Box<[u8]>),
}

/// A supertype, or the name of one that cannot be found.
pub type Supertype = std::result::Result<Arc<Header>, Box<[u8]>>;

/// The class and its superclasses, from the nearest. Only the last can be missing.
pub fn superclasses(classes: &dyn Classes, name: &[u8]) -> Result<Vec<Supertype>> {
    let mut walk = SupertypeWalk::new(classes);
    walk.add_superclasses(name)?;
    Ok(walk.found)
}

/// The class and all its supertypes, each once: first the superclasses from the nearest, then the interfaces.
pub fn supertypes(classes: &dyn Classes, name: &[u8]) -> Result<Vec<Supertype>> {
    let mut walk = SupertypeWalk::new(classes);
    walk.add_superclasses(name)?;
    let mut next = 0;
    while let Some(supertype) = walk.found.get(next).cloned() {
        for interface in supertype.iter().flat_map(|header| &header.interfaces) {
            walk.add(interface)?;
        }
        next += 1;
    }
    Ok(walk.found)
}

/// Whether the class `name` is `ancestor`, extends it or implements it.
pub fn is_subtype(classes: &dyn Classes, name: &[u8], ancestor: &[u8]) -> Result<Truth> {
    if name == ancestor || ancestor == OBJECT {
        return Ok(Truth::Yes);
    }
    let mut truth = Truth::No;
    for supertype in supertypes(classes, name)? {
        match supertype {
            Ok(header) if *header.name == *ancestor => return Ok(Truth::Yes),
            Err(missing) if *missing == *ancestor => return Ok(Truth::Yes),
            Err(missing) if truth == Truth::No && *missing != *OBJECT => truth = Truth::Unknown(missing),
            _ => {}
        }
    }
    Ok(truth)
}

struct SupertypeWalk<'w> {
    classes: &'w dyn Classes,
    found: Vec<Supertype>,
    /// The names in `found`, once it is too long to search.
    seen: HashSet<Box<[u8]>>,
}

impl<'w> SupertypeWalk<'w> {
    const SHORT: usize = 32;

    fn new(classes: &'w dyn Classes) -> Self {
        Self { classes, found: Vec::new(), seen: HashSet::default() }
    }

    fn add_superclasses(&mut self, name: &[u8]) -> Result<()> {
        self.add(name)?;
        while let Some(Ok(header)) = self.found.last().cloned()
            && let Some(parent) = &header.super_name
            && self.add(parent)?
        {}
        Ok(())
    }

    /// Says whether the class is new to the walk.
    fn add(&mut self, name: &[u8]) -> Result<bool> {
        let is_it = |found: &Supertype| match found {
            Ok(header) => *header.name == *name,
            Err(missing) => **missing == *name,
        };
        if self.found.iter().take(Self::SHORT).any(is_it) {
            return Ok(false);
        }
        if self.found.len() >= Self::SHORT && !self.seen.insert(name.into()) {
            return Ok(false);
        }
        self.found.push(self.classes.header(name)?.ok_or_else(|| name.into()));
        Ok(true)
    }
}
