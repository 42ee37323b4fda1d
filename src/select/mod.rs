//! Selectors and filters: what a rule picks out of a class.
//!
//! `parse` turns text into a [`Selector`], and a [`Query`] holds the selectors and filters of one rule. The
//! [`QueryIndex`] gives the few queries that may match a class, from the keys that `prefilter` works out. `search` then
//! finds each query's matches: `definition` matches declarations, `reference` matches the uses that `site` finds in
//! code, `mention` finds where a class is named at all, and `filter` applies `except` and `in` (see `region`), `calls`, `has` and `trivial` (see `body`).
//!
//! The rest runs only when there is something to tell: `why` gives the reason for a miss, and `suggest` a near name.

mod body;
mod by_name;
mod default_calls;
mod definition;
mod filter;
mod glob;
mod index;
mod mention;
mod modifier;
mod naming;
mod parse;
mod prefilter;
mod query;
mod reference;
mod region;
mod scan;
mod search;
mod selector;
mod signature;
mod site;
mod subtype;
mod suggest;
mod suitability;
mod target;
mod why;

pub use body::Feature;
pub use index::QueryIndex;
pub use mention::ClassMention;
pub use naming::Word;
pub use query::{Match, Query};
pub use reference::DefaultStubs;
pub use selector::Selector;
pub(crate) use site::find as find_sites;
pub use site::{Site, SiteForm, SiteKind};
pub use suggest::{Hint, NO_CODE};
pub use target::{Target, Targets};

#[cfg(test)]
mod tests;
