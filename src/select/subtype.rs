//! Whether a class is a subtype of what a selector names, and when a missing class leaves that open.

use std::sync::Arc;

use super::glob::Glob;
use crate::Result;
use crate::classfile::{ClassView, Flags};
use crate::jvm::{Header, Lookup, Truth};

pub(super) const OBJECT: &[u8] = b"java/lang/Object";

/// A class and all its supertypes.
pub(super) struct Ancestry {
    pub found: Vec<Arc<Header>>,
    missing: Vec<Box<[u8]>>,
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
        for supertype in lookup.supertypes(name)? {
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

    /// Whether the class or a supertype matches `pattern`.
    pub fn includes(&self, pattern: &Glob, lookup: &Lookup<'_>) -> Result<Truth> {
        if self.names().any(|name| pattern.matches(name)) || pattern.matches(OBJECT) {
            return Ok(Truth::Yes);
        }
        let mut gaps = self.missing.iter().filter(|name| ***name != *OBJECT).peekable();
        let named = if gaps.peek().is_some() { named_classes(pattern, lookup)? } else { None };
        let could_hide = |gap: &[u8], wanted: &Header| {
            let is_interface = self.found.iter().any(|header| header.interfaces.iter().any(|name| **name == *gap));
            !wanted.access.has(Flags::FINAL) && (wanted.is_interface() || !is_interface)
        };
        let gap = gaps.find(|gap| named.as_ref().is_none_or(|named| named.iter().any(|class| could_hide(gap, class))));
        Ok(gap.map_or(Truth::No, |gap| Truth::Unknown(gap.clone())))
    }
}

/// The classes that a pattern spells out; `None` if it has a wildcard or one of them cannot be found.
pub(super) fn named_classes(pattern: &Glob, lookup: &Lookup<'_>) -> Result<Option<Vec<Arc<Header>>>> {
    if pattern.has_wildcard() {
        return Ok(None);
    }
    pattern.fixed_ends().map(|(name, _)| find_nested(name, lookup)).collect()
}

/// Tries `a/B/C`, then `a/B$C`, and so on.
fn find_nested(mut name: Vec<u8>, lookup: &Lookup<'_>) -> Result<Option<Arc<Header>>> {
    loop {
        let found = lookup.header(&name)?;
        match name.iter().rposition(|&byte| byte == b'/') {
            Some(last) if found.is_none() => name[last] = b'$',
            _ => return Ok(found),
        }
    }
}

/// Yes if either is; otherwise unknown if either is.
pub(super) fn either(first: Truth, second: impl FnOnce() -> Result<Truth>) -> Result<Truth> {
    if first == Truth::Yes {
        return Ok(first);
    }
    Ok(match second()? {
        Truth::No => first,
        second => second,
    })
}

pub(super) fn certain(holds: bool) -> Truth {
    if holds { Truth::Yes } else { Truth::No }
}
