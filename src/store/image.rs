//! A JDK's `lib/modules` file. The format has no specification, and this follows the JDK's `jdk.internal.jimage`.
//!
//! A header and four tables come first: a perfect hash of the resources' paths, the offsets of their locations, the
//! locations, and the strings that those refer to. The resources follow, each perhaps compressed.

use std::path::Path;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::Blob;
use super::deflate::inflate;
use super::kind::split_path;
use super::limits::{BULK_SIZE, ENTRY_SIZE, check_size};
use super::shared_strings::expand;
use crate::classfile::Cursor;
use crate::{Error, Result};

type ModuleByPackage = HashMap<Box<[u8]>, Box<[u8]>>;

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_SIZE: usize = 28;
const HASH_SEED: u32 = 0x0100_0193;
const COMPRESSED_MAGIC: u32 = 0xCAFE_FAFA;
const COMPRESSED_HEADER_SIZE: usize = 29;
/// jlink has two ways to compress, which it can stack.
const MAX_COMPRESSIONS: usize = 4;

pub struct Image {
    file: Blob,
    /// The header and the tables.
    index: Vec<u8>,
    /// The image has the byte order of the machine that it is for.
    is_big_endian: bool,
    /// The number of entries in each of the first two tables.
    count: usize,
    locations: usize,
    strings: usize,
    /// The module of each package, listed when a class is first not in `java.base`.
    modules: OnceLock<Result<ModuleByPackage>>,
}

/// What the tables say of one resource.
#[derive(Default)]
struct Location<'i> {
    module: &'i [u8],
    package: &'i [u8],
    base: &'i [u8],
    extension: &'i [u8],
    offset: u64,
    /// Zero if it is not compressed.
    compressed_size: u64,
    size: u64,
}

impl Image {
    pub fn open(path: &Path) -> Result<Self> {
        let file = Blob::open(path).map_err(|cause| Error::io(path, cause))?;
        let index = read(&file, 0, HEADER_SIZE as u64, ENTRY_SIZE)?;
        let is_big_endian = index.starts_with(&MAGIC.to_be_bytes());
        let mut image =
            Self { file, index, is_big_endian, count: 0, locations: 0, strings: 0, modules: OnceLock::new() };
        if image.word(0)? != MAGIC {
            return Err(Error::malformed("it is not a JDK's image"));
        } else if image.word(4)? >> 16 != 1 {
            return Err(Error::malformed(format!("its format, version {}, is not known", image.word(4)? >> 16)));
        }
        let (count, locations_size, strings_size) = (image.word(16)?, image.word(20)?, image.word(24)?);
        let size = HEADER_SIZE as u64 + 8 * u64::from(count) + u64::from(locations_size) + u64::from(strings_size);
        image.index = read(&image.file, 0, size, BULK_SIZE)?;
        image.count = count as usize;
        image.locations = HEADER_SIZE + 8 * image.count;
        image.strings = image.locations + locations_size as usize;
        Ok(image)
    }

    /// The class file with this internal name.
    pub fn find(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let (package, base) = split_path(name);
        let (package, base) = (package.trim_end_matches('/').as_bytes(), base.as_bytes());
        let mut location = self.locate(b"java.base", package, base)?;
        if location.is_none()
            && let Some(module) = self.modules()?.get(package)
        {
            location = self.locate(module, package, base)?;
        }
        location.map(|location| self.content(&location)).transpose()
    }

    /// The module that holds the class with this internal name, unless that is `java.base`.
    pub fn optional_module_of(&self, name: &str) -> Result<Option<String>> {
        let (package, base) = split_path(name);
        let package = package.trim_end_matches('/').as_bytes();
        if self.locate(b"java.base", package, base.as_bytes())?.is_some() {
            return Ok(None);
        }
        Ok(self.modules()?.get(package).map(|module| String::from_utf8_lossy(module).into_owned()))
    }

    /// The internal names of all its classes.
    pub fn class_names(&self) -> Result<Vec<Box<[u8]>>> {
        self.classes().map(|class| class.map(|class| [class.package, b"/", class.base].concat().into())).collect()
    }

    fn classes(&self) -> impl Iterator<Item = Result<Location<'_>>> {
        let is_class = |it: &Location<'_>| it.extension == b"class" && !it.package.is_empty();
        (0..self.count).map(|entry| self.location(entry)).filter(move |it| it.as_ref().map_or(true, is_class))
    }

    fn modules(&self) -> Result<&ModuleByPackage> {
        let list = || {
            let mut modules = HashMap::default();
            for class in self.classes() {
                let Location { module, package, .. } = class?;
                if !modules.contains_key(package) {
                    modules.insert(package.into(), module.into());
                }
            }
            Ok(modules)
        };
        self.modules.get_or_init(list).as_ref().map_err(Clone::clone)
    }

    fn locate(&self, module: &[u8], package: &[u8], base: &[u8]) -> Result<Option<Location<'_>>> {
        if self.count == 0 {
            return Ok(None);
        }
        let path = [b"/", module, b"/", package, b"/", base, b".class"].concat();
        let slot = |seed: u32| {
            let hash = path.iter().fold(seed, |hash, &byte| hash.wrapping_mul(HASH_SEED) ^ u32::from(byte));
            (hash & 0x7FFF_FFFF) as usize % self.count
        };
        // The first table gives the entry itself, or the seed for a second hash where paths collide.
        let entry = match self.word(HEADER_SIZE + 4 * slot(HASH_SEED))?.cast_signed() {
            0 => return Ok(None),
            seed @ 1.. => slot(seed.cast_unsigned()),
            entry => !entry as usize,
        };
        let found = self.location(entry)?;
        Ok(((found.module, found.package, found.base, found.extension) == (module, package, base, b"class"))
            .then_some(found))
    }

    /// A location is a list of numbers, each after a byte that gives its kind and length.
    fn location(&self, entry: usize) -> Result<Location<'_>> {
        let start = self.locations + self.word(HEADER_SIZE + 4 * (self.count + entry))? as usize;
        let (mut cursor, mut location) =
            (Cursor::new(self.index.get(start..).ok_or_else(damaged)?), Location::default());
        loop {
            let head = cursor.u8()?;
            if head >> 3 == 0 {
                return Ok(location);
            }
            let value =
                cursor.take(usize::from(head & 7) + 1)?.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
            match head >> 3 {
                1 => location.module = self.string(value)?,
                2 => location.package = self.string(value)?,
                3 => location.base = self.string(value)?,
                4 => location.extension = self.string(value)?,
                5 => location.offset = value,
                6 => location.compressed_size = value,
                7 => location.size = value,
                _ => {}
            }
        }
    }

    fn content(&self, location: &Location<'_>) -> Result<Vec<u8>> {
        let start = location.offset.saturating_add(self.index.len() as u64);
        if location.compressed_size == 0 {
            return read(&self.file, start, location.size, ENTRY_SIZE);
        }
        let mut content = read(&self.file, start, location.compressed_size, ENTRY_SIZE)?;
        for _ in 0..MAX_COMPRESSIONS {
            let Some((header, packed)) = content.split_at_checked(COMPRESSED_HEADER_SIZE) else { break };
            if self.number(&header[..4]) != u64::from(COMPRESSED_MAGIC) {
                break;
            }
            let size = check_size(self.number(&header[12..20]), ENTRY_SIZE)?;
            content = match self.string(self.number(&header[20..24]))? {
                // A zlib stream is two bytes and then a deflate stream.
                b"zip" => inflate(packed.get(2..).ok_or_else(damaged)?, size, &mut Vec::new())?.to_vec(),
                b"compact-cp" => expand(packed, |offset| self.string(offset.into()))?,
                other => {
                    let name = String::from_utf8_lossy(other);
                    return Err(Error::malformed(format!("it is compressed with {name:?}, which is not known")));
                }
            };
        }
        Ok(content)
    }

    fn string(&self, offset: u64) -> Result<&[u8]> {
        let start = usize::try_from(offset).ok().and_then(|offset| offset.checked_add(self.strings));
        let rest = start.and_then(|start| self.index.get(start..)).ok_or_else(damaged)?;
        Ok(&rest[..memchr::memchr(0, rest).ok_or_else(damaged)?])
    }

    fn word(&self, at: usize) -> Result<u32> {
        Ok(self.number(self.index.get(at..at + 4).ok_or_else(damaged)?) as u32)
    }

    fn number(&self, bytes: &[u8]) -> u64 {
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
    }
}

fn read(file: &Blob, start: u64, size: u64, limit: u64) -> Result<Vec<u8>> {
    check_size(size, limit)?;
    let part = file.slice(start..start.saturating_add(size));
    if part.len() < size {
        return Err(Error::malformed("it is cut short"));
    }
    part.to_vec().map_err(|cause| Error::malformed(cause.to_string()))
}

fn damaged() -> Error {
    Error::malformed("it is damaged")
}
