//! A pass over an archive that has to be repeated. The next pass takes over the pieces that stay right.

use super::piece::{Content, Piece};
use crate::Result;
use crate::store::{Appended, Blob};

/// A piece that has been written. Its finished entries are no longer in memory.
pub struct Taken<'a> {
    pub piece: Piece<'a>,
    pub entries: Option<Appended<'a>>,
}

pub struct EarlierPass<'a> {
    /// One for each run of entries.
    pub pieces: Vec<Taken<'a>>,
    pub written: Blob,
}

impl<'a> EarlierPass<'a> {
    pub fn piece(&self, run: usize) -> Result<Piece<'a>> {
        let Taken { piece, entries } = &self.pieces[run];
        let mut piece = piece.clone();
        if let Some(entries) = entries {
            piece.content = Content::Finished(entries.read_back(&self.written)?);
        }
        Ok(piece)
    }
}
