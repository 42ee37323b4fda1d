//! The encoding of `java`'s arguments. On Windows the launcher takes its argument files to be in the system's code page,
//! and converts its command line to that too. Elsewhere `exec` takes them to be UTF-8.

use local_encoding_ng::{Encoder, Encoding};

use crate::{Error, Result};

const NAME: &str = if cfg!(windows) { "text in the system's code page" } else { "UTF-8 text" };

pub fn decode(argument: &[u8]) -> Result<String> {
    Encoding::ANSI.to_string(argument).map_err(|_| Error::usage(format!("this argument file is not {NAME}")))
}

/// Fails if `java` would receive other characters than these.
pub fn encode(argument: &str) -> Result<Vec<u8>> {
    if let Some(bytes) = encode_exactly(argument) {
        return Ok(bytes);
    }
    let is_lost = |part: &&str| encode_exactly(part).is_none();
    let part = argument.split(';').find(is_lost).unwrap_or(argument);
    Err(Error::refused(format!(
        "java cannot be given `{part}`, because the system's code page lacks some of its characters; move the program, \
         or name another cache with --cache-dir, or have Windows use UTF-8 for programs that do not support Unicode"
    )))
}

/// Windows puts a similar letter in place of one that it lacks, so the result is read back.
fn encode_exactly(text: &str) -> Option<Vec<u8>> {
    let reads_back = |bytes: &[u8]| Encoding::ANSI.to_string(bytes).is_ok_and(|read| read == text);
    if reads_back(text.as_bytes()) {
        return Some(text.into());
    }
    Encoding::ANSI.to_bytes(text).ok().filter(|bytes| reads_back(bytes))
}
