//! Rule files: reading them, saying what is wrong with them, and their schema.

mod access_file;
mod diagnostic;
mod keys;
mod load;
mod packs;
mod rule;
mod run_table;
mod schema;
mod source;
mod starter;
mod table;
mod transformer;
mod widener;

pub use load::{RuleSet, load, load_text};
pub use run_table::{RunTable, RuntimeChoice};
pub use schema::schema;
pub use starter::starter;
