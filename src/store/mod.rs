//! Bytes on disk: inputs, archives, class paths and outputs.

mod archive;
mod atomic;
mod blob;
mod class_index;
mod commit;
mod deflate;
mod discover;
mod entry;
mod header;
mod jdk;
mod kind;
mod ledger;
mod limits;
pub mod manifest;
mod output;
mod seal;
mod staging;
mod visit;
mod writer;

pub use archive::Archive;
pub use atomic::write_atomically;
pub use blob::Blob;
pub use class_index::ClassIndex;
pub use commit::parents;
pub use deflate::Packing;
pub use discover::{DEFAULT_CACHE, InputFile, LEDGER, Listing, STAGING, discover, is_own_file};
pub use entry::{Entry, Packed, Span, runs};
pub use header::Record;
pub use jdk::Jdk;
pub use kind::{Kind, has_extension, is_enclosed, split_path};
pub use output::{Output, Product, same_content};
pub use seal::{Digest, Moment, Seal, Stamp, digest};
pub use staging::Staging;
pub use visit::{Origin, visit_classes};
pub use writer::{ArchiveWriter, Batch};
