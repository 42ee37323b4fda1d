//! Whether a class is a subtype of what a selector names, and when a missing class leaves that open.

use std::sync::Arc;

use super::glob::Glob;
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::{Header, Lookup, OBJECT, Truth};
use crate::source::Ancestry;

impl Ancestry {
    /// Whether the class or a supertype matches `pattern`.
    pub(super) fn includes(&self, pattern: &Glob, lookup: &Lookup<'_>) -> Result<Truth> {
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
pub(super) fn find_nested(mut name: Vec<u8>, lookup: &Lookup<'_>) -> Result<Option<Arc<Header>>> {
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
