//! Editable code: instructions and tables that refer to labels. Only `layout` knows offsets.

mod body;
mod coder;
mod emit;
mod encode;
mod frame_table;
mod item;
mod known_method;
mod layout;
mod method_head;
mod pool_builder;
mod put;
mod read;
mod snippet;
mod tables;

pub use body::{Body, new_slots};
pub use coder::{Coder, Local};
pub use emit::Encoded;
pub use frame_table::{initial_locals, put_frame, write_frames};
pub use item::Item;
pub use known_method::KnownMethod;
pub use layout::{CodeWriter, Layout};
pub use method_head::MethodHead;
pub use pool_builder::PoolBuilder;
pub use put::{put_attribute, put_counted, put_words, with_word};
pub use snippet::Snippet;
pub use tables::CodeAnnotation;
