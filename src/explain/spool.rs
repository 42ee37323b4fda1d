//! Holds an explanation's many matches, on disk if there are too many for memory, until it is their turn to be printed.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::rc::Rc;

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use tempfile::SpooledTempFile;

use super::mention::Mention;

const MOST_IN_MEMORY: usize = 4 << 20;

/// The file that all lists of one explanation share. It has a line of JSON for each match.
#[derive(Clone)]
pub(super) struct Spool(Rc<RefCell<SpooledTempFile>>);

/// Matches, as the parts of the spool that hold them.
pub(super) struct Mentions {
    spool: Spool,
    parts: Vec<Range<u64>>,
}

impl Spool {
    pub fn new() -> Self {
        Self(Rc::new(RefCell::new(SpooledTempFile::new(MOST_IN_MEMORY))))
    }

    pub fn new_list(&self) -> Mentions {
        Mentions { spool: self.clone(), parts: Vec::new() }
    }
}

impl Mentions {
    pub fn extend(&mut self, mentions: &[Mention]) -> io::Result<()> {
        let mut lines = Vec::new();
        for mention in mentions {
            serde_json::to_writer(&mut lines, mention)?;
            lines.push(b'\n');
        }
        let mut file = self.spool.0.borrow_mut();
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(&lines)?;
        let end = start + lines.len() as u64;
        match self.parts.last_mut() {
            Some(last) if last.end == start => last.end = end,
            _ => self.parts.push(start..end),
        }
        Ok(())
    }

    pub fn try_for_each(&self, mut visit: impl FnMut(Mention) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.spool.0.borrow_mut();
        for part in &self.parts {
            file.seek(SeekFrom::Start(part.start))?;
            for line in BufReader::new((&mut *file).take(part.end - part.start)).lines() {
                visit(serde_json::from_str(&line?)?)?;
            }
        }
        Ok(())
    }
}

impl Serialize for Mentions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut list, mut failure) = (serializer.serialize_seq(None)?, None);
        let read = self.try_for_each(|mention| {
            failure = list.serialize_element(&mention).err();
            if failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
        });
        failure.map_or_else(|| read.map_err(S::Error::custom), Err)?;
        list.end()
    }
}
