//! Selectors, and what they pick out of a class: definitions, use sites and lambdas.

mod body;
mod clue;
mod definition;
mod describe;
mod filter;
mod glob;
mod index;
pub mod kotlin;
mod lambda;
pub(crate) mod made;
mod misspelt;
mod modifier;
mod near;
mod parse;
mod query;
mod reference;
mod region;
mod repeated;
mod role;
mod scan;
mod selector;
mod signature;
mod site;
mod subject;
mod subtype;
mod suggest;
mod target;
mod why;

pub use body::Feature;
pub use definition::Item;
pub use describe::{describe_class, describe_field, describe_method};
pub use index::Index;
pub use lambda::Lambda;
pub(crate) use misspelt::Misspelt;
pub use near::did_you_mean;
pub use query::{Match, Query};
pub use reference::DefaultStubs;
pub(crate) use region::{Enclosure, enclosing_names, enclosure};
pub(crate) use repeated::written_annotations;
pub use role::Role;
pub use scan::SyntaxError;
pub use selector::Selector;
pub(crate) use site::find as find_sites;
pub use site::{Site, SiteForm, SiteKind};
pub use subject::Subject;
pub use suggest::{Hint, NO_CODE};
pub use target::{Target, Targets};

#[cfg(test)]
mod tests;
