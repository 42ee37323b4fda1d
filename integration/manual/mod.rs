//! The README and `docs/` tell the truth: their examples run as shown, and their links lead somewhere.
//!
//! `page` reads Markdown. `guide` follows a guide in a copy of its example, and `guides` does so for each of them.
//! `snippets` tries the rule files and commands of the other pages, and `links` checks every link.

mod guide;
mod guides;
mod links;
mod page;
mod snippets;

pub use guide::Guide;
