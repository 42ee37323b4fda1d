//! The floor: inflates every class and writes it again, and instruments nothing.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::Mutex;

use libdeflater::{CompressionLvl, Compressor, Decompressor, crc32};
use rayon::prelude::*;
use zip::{CompressionMethod, ZipArchive};

const CHUNK_ENTRIES: usize = 128;

struct Entry<'a> {
    name: &'a [u8],
    packed: &'a [u8],
    is_deflated: bool,
    size: usize,
    crc: u32,
}

/// An archive being written. Chunks go in as they finish, since a zip file may hold its entries in any order.
struct Sink {
    file: File,
    written: u32,
    directory: Vec<u8>,
}

pub fn rewrite(input: &Path, output: &Path, level: i32) {
    fs::create_dir(output).unwrap();
    crate::lab::jars(input).par_iter().for_each(|jar| {
        let bytes = fs::read(jar).unwrap();
        let entries = entries(&bytes);
        let file = File::create(output.join(jar.file_name().unwrap())).unwrap();
        let sink = Mutex::new(Sink { file, written: 0, directory: Vec::new() });
        let codec = || (Decompressor::new(), Compressor::new(CompressionLvl::new(level).unwrap()));
        entries.par_chunks(CHUNK_ENTRIES).for_each_init(codec, |(inflater, deflater), chunk| {
            let (data, starts) = rewrite_chunk(chunk, inflater, (level > 0).then_some(deflater));
            sink.lock().unwrap().append(&data, &starts);
        });
        sink.into_inner().unwrap().finish(entries.len() as u16);
    });
}

fn entries(jar: &[u8]) -> Vec<Entry<'_>> {
    let archive = ZipArchive::new(Cursor::new(jar)).unwrap();
    let word = |at: usize| usize::from(u16::from_le_bytes([jar[at], jar[at + 1]]));
    let entry = |index| {
        let listed = archive.by_index_data(index).unwrap();
        let name = listed.header_start() as usize + 30;
        let (name_length, extra_length) = (word(name - 4), word(name - 2));
        Entry {
            name: &jar[name..][..name_length],
            packed: &jar[name + name_length + extra_length..][..listed.compressed_size() as usize],
            is_deflated: listed.compression() != CompressionMethod::Stored,
            size: listed.size() as usize,
            crc: listed.crc32(),
        }
    };
    (0..archive.len()).map(entry).collect()
}

/// The entries with their local headers, and where each header starts.
fn rewrite_chunk(
    chunk: &[Entry<'_>],
    inflater: &mut Decompressor,
    mut deflater: Option<&mut Compressor>,
) -> (Vec<u8>, Vec<usize>) {
    let mut out = Vec::with_capacity(chunk.iter().map(|entry| 30 + entry.name.len() + entry.size).sum());
    let largest = chunk.iter().map(|entry| entry.size).max().unwrap_or(0);
    let (mut class, mut deflated, mut starts) = (vec![0; largest], vec![0; 2 * largest + 64], Vec::new());
    for entry in chunk {
        let (mut packed, mut is_deflated, mut crc) = (entry.packed, entry.is_deflated, entry.crc);
        if entry.name.ends_with(b".class") {
            if is_deflated {
                inflater.deflate_decompress(packed, &mut class).unwrap();
                packed = &class[..entry.size];
            }
            (crc, is_deflated) = (crc32(packed), deflater.is_some());
            if let Some(deflater) = &mut deflater {
                let length = deflater.deflate_compress(packed, &mut deflated).unwrap();
                packed = &deflated[..length];
            }
        }
        starts.push(out.len());
        // The signature, version 2.0, UTF-8 names, the method, and midnight on 1 January 1980.
        out.extend_from_slice(&[b'P', b'K', 3, 4, 20, 0, 0, 8, 8 * u8::from(is_deflated), 0, 0, 0, 0x21, 0]);
        out.extend(
            [crc, packed.len() as u32, entry.size as u32, entry.name.len() as u32].map(u32::to_le_bytes).as_flattened(),
        );
        out.extend_from_slice(entry.name);
        out.extend_from_slice(packed);
    }
    (out, starts)
}

impl Sink {
    /// A central record repeats 26 bytes of the local header, then adds that header's offset.
    fn append(&mut self, data: &[u8], starts: &[usize]) {
        for &start in starts {
            let name = &data[start + 30..][..u16::from_le_bytes([data[start + 26], data[start + 27]]).into()];
            let offset = (self.written + start as u32).to_le_bytes();
            for part in [b"PK\x01\x02\x14\0", &data[start + 4..start + 30], &[0; 10], &offset, name] {
                self.directory.extend_from_slice(part);
            }
        }
        self.file.write_all(data).unwrap();
        self.written += data.len() as u32;
    }

    fn finish(mut self, count: u16) {
        let (count, size) = (count.to_le_bytes(), (self.directory.len() as u32).to_le_bytes());
        let end = [&b"PK\x05\x06\0\0\0\0"[..], &count, &count, &size, &self.written.to_le_bytes(), &[0; 2]].concat();
        self.file.write_all(&[self.directory, end].concat()).unwrap();
    }
}
