//! Reading and writing jars and folders, without classweave's own archive code.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// File contents by relative name, with `/` between folders.
pub type Entries = BTreeMap<String, Vec<u8>>;

/// Every file of a jar or a folder.
#[track_caller]
pub fn entries(path: impl AsRef<Path>) -> Entries {
    let path = path.as_ref();
    assert!(path.exists(), "{} does not exist", path.display());
    if path.is_dir() { folder_entries(path) } else { jar_entries(path) }
}

fn folder_entries(root: &Path) -> Entries {
    let mut entries = Entries::new();
    let mut folders = vec![(String::new(), root.to_owned())];
    while let Some((prefix, folder)) = folders.pop() {
        for child in folder.read_dir().unwrap().map(Result::unwrap) {
            let name = format!("{prefix}{}", child.file_name().display());
            if child.path().is_dir() {
                folders.push((name + "/", child.path()));
            } else {
                entries.insert(name, fs::read(child.path()).unwrap());
            }
        }
    }
    entries
}

fn jar_entries(path: &Path) -> Entries {
    let mut jar = ZipArchive::new(BufReader::new(File::open(path).unwrap())).unwrap();
    let mut inflater = libdeflater::Decompressor::new();
    let mut entries = Entries::new();
    for index in 0..jar.len() {
        let mut entry = jar.by_index_raw(index).unwrap();
        if entry.is_dir() {
            continue;
        }
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        if entry.compression() != CompressionMethod::Stored {
            let deflated = std::mem::replace(&mut bytes, vec![0; entry.size() as usize]);
            inflater.deflate_decompress(&deflated, &mut bytes).unwrap();
        }
        assert_eq!(libdeflater::crc32(&bytes), entry.crc32(), "the CRC of {name} in {}", path.display());
        entries.insert(name, bytes);
    }
    entries
}

/// Writes a jar of stored entries, in the order given. [`super::Sandbox::jar`] makes a deflated one.
pub fn write_jar(path: impl AsRef<Path>, entries: impl IntoIterator<Item = (impl ToString, impl AsRef<[u8]>)>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    let mut jar = ZipWriter::new(File::create(path).unwrap());
    for (name, bytes) in entries {
        jar.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        jar.write_all(bytes.as_ref()).unwrap();
    }
    jar.finish().unwrap();
}

/// Writes a file and the folders above it.
pub(super) fn write_file(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}
