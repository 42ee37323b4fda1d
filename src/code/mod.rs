//! Editable code: instructions and tables that refer to labels. Only `layout` knows offsets.

mod body;
mod emit;
mod frame_table;
mod known_method;
mod layout;
mod pool_builder;
mod read;
mod snippet;

pub use body::{Body, CodeAnnotation, Hole, Item};
pub use emit::{put_attribute, put_counted};
pub use frame_table::{initial_locals, write_frames};
pub use known_method::KnownMethod;
pub use pool_builder::PoolBuilder;
pub use read::MethodHead;
pub use snippet::{Coder, Local, Snippet};
