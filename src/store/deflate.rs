//! Whole-buffer deflate and inflate, with one reusable set of tables per thread.

use std::cell::RefCell;

use libdeflater::{CompressionLvl, Compressor, Decompressor};

use crate::{Error, Result};

/// How an entry's bytes are kept in an archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Stored,
    /// At a level from 1 to 9.
    Deflated(u8),
}

impl Packing {
    /// Under two thirds of the time of level 6, for archives about 3% larger.
    pub const FAST: Self = Self::Deflated(1);

    pub fn at_level(level: u8) -> Self {
        if level == 0 { Self::Stored } else { Self::Deflated(level) }
    }
}

thread_local! {
    static INFLATER: RefCell<Decompressor> = RefCell::default();
    static DEFLATER: RefCell<Option<(u8, Compressor)>> = const { RefCell::new(None) };
}

/// Inflates `packed`, which must give exactly `size` bytes, to the start of `buffer`. A false size cannot make the
/// buffer grow further.
pub fn inflate<'b>(packed: &[u8], size: usize, buffer: &'b mut Vec<u8>) -> Result<&'b [u8]> {
    // libdeflate leaves its fast loop when there is no longer room for the longest match.
    let room = size + 320;
    if buffer.len() < room {
        *buffer = vec![0; room];
    }
    match INFLATER.with_borrow_mut(|inflater| inflater.deflate_decompress(packed, &mut buffer[..room])) {
        Ok(count) if count == size => Ok(&buffer[..size]),
        _ => Err(Error::malformed("the compressed data is damaged, or is not of the size that the archive states")),
    }
}

pub fn deflate(bytes: &[u8], level: u8) -> Vec<u8> {
    DEFLATER.with_borrow_mut(|slot| {
        slot.take_if(|(held, _)| *held != level);
        let (_, deflater) = slot.get_or_insert_with(|| {
            (level, Compressor::new(CompressionLvl::new(level.into()).unwrap_or(CompressionLvl::best())))
        });
        let mut packed = vec![0; deflater.deflate_compress_bound(bytes.len())];
        let count = deflater.deflate_compress(bytes, &mut packed).expect("the buffer is as large as the bound");
        packed.truncate(count);
        packed
    })
}
