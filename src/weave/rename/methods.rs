//! The new names of the methods that a compiler has named after a class.
//!
//! A compiler works such a name out again for new code, so it must follow the class. The new name depends on the old
//! one alone, and so is the same in every declaration and every call. Fields keep their names, under which objects
//! may have been stored.
//!
//! A rule must ask for this. Code that is not woven may call or override such a method without naming the class, and
//! a run cannot see that code.

use super::names::swap;
use crate::Result;
use crate::classfile::Member;
use crate::source::MAX_NESTING;
use crate::weave::{Program, Renamed};

/// As in `lib$Greets$_setter_$name_$eq`, which each class with the trait must implement.
const TRAIT_SETTER: &[u8] = b"$_setter_$";
/// As in `lib$Greets$$secret`.
const EXPANSION: &[u8] = b"$$";

/// A name that scalac has begun with the full name of a renamed class.
pub(super) struct Expanded<'n> {
    /// The class's old internal name.
    pub class: Vec<u8>,
    pub renamed: Renamed,
    separator: &'static [u8],
    rest: &'n [u8],
}

impl Expanded<'_> {
    pub fn new_name(&self) -> Vec<u8> {
        [&swap(&self.renamed.name, b'/', b'$'), self.separator, self.rest].concat()
    }
}

/// Whether each class that extends the trait must implement this method, under a name that holds the trait's.
pub(super) fn is_named_after_trait(method: &Member<'_>) -> bool {
    !method.has_code() && [TRAIT_SETTER, EXPANSION].iter().any(|it| memchr::memmem::find(method.name, it).is_some())
}

impl Program<'_> {
    pub(super) fn new_method_name(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(expanded) = self.expanded(name)? else { return self.rehashed(name) };
        // The setter of a private value has the trait's name twice.
        let inner = if expanded.separator == TRAIT_SETTER { self.expanded(expanded.rest)? } else { None };
        Ok(Some(match inner {
            Some(inner) => Expanded { rest: &inner.new_name(), ..expanded }.new_name(),
            None => expanded.new_name(),
        }))
    }

    /// Only for the methods that code from another compilation may implement or call.
    pub(super) fn expanded<'n>(&self, name: &'n [u8]) -> Result<Option<Expanded<'n>>> {
        if !self.rules.renamings.takes_methods {
            return Ok(None);
        }
        for end in memchr::memchr_iter(b'$', name).take(MAX_NESTING) {
            let Some(separator) = [EXPANSION, TRAIT_SETTER].into_iter().find(|it| name[end..].starts_with(it)) else {
                continue;
            };
            let rest = &name[end + separator.len()..];
            let is_accessor = matches!(rest, b"$outer" | b"outer") || rest.starts_with(b"inline$");
            // The name does not tell where the package ends.
            let mut class = name[..end].to_vec();
            loop {
                if let Some(renamed) = self.renamed(&class)?.filter(|renamed| renamed.methods == Some(true))
                    && self.before.header(&class)?.is_some_and(|it| is_accessor || it.is_interface())
                {
                    return Ok(Some(Expanded { class, renamed, separator, rest }));
                }
                let Some(next) = memchr::memchr(b'$', &class) else { break };
                class[next] = b'/';
            }
        }
        Ok(None)
    }
}
