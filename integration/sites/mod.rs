//! `redirect`, `remove`, `forbid`, `strip-debug`, `rename`, `subclass` and `implements`, and the packs made of them.

mod arguments;
mod behaviour;
mod indirect_calls;
mod mistakes;
mod packs;
mod real_jars;
mod renaming;

use crate::support::Entries;

/// The names of the files that hold `text`.
fn holding<'f>(files: &'f Entries, text: &str) -> Vec<&'f str> {
    let holds = |bytes: &[u8]| memchr::memmem::find(bytes, text.as_bytes()).is_some();
    files.iter().filter(|(_, bytes)| holds(bytes)).map(|(name, _)| name.as_str()).collect()
}

const NONE: [&str; 0] = [];
