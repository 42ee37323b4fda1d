//! The declarations in `d1`, and the strings in `d2` that they refer to, by Kotlin's `jvm_metadata.proto`.

use super::Texts;
use crate::classfile::mutf8;
use crate::source::kotlin::protobuf::{Message, read_delimited, write_delimited};

/// The fields of `StringTableTypes` and of its records, each of which says how to read a run of strings.
const RECORDS: u64 = 1;
const RUN_LENGTH: u64 = 1;
const PREDEFINED_NUMBER: u64 = 2;
const OPERATION: u64 = 3;
const FROM_INTERNAL_NAME: u64 = 1;
const FROM_DESCRIPTOR: u64 = 2;

/// The classes in the package `kotlin` that a record can name by number.
const PREDEFINED: &str = "Any Nothing Unit Throwable Number Byte Double Float Int Long Short Boolean Char \
    CharSequence String Comparable Enum Array ByteArray DoubleArray FloatArray IntArray LongArray ShortArray \
    BooleanArray CharArray Cloneable Annotation collections/Iterable collections/MutableIterable \
    collections/Collection collections/MutableCollection collections/List collections/MutableList collections/Set \
    collections/MutableSet collections/Map collections/MutableMap collections/Map.Entry \
    collections/MutableMap.MutableEntry collections/Iterator collections/MutableIterator collections/ListIterator \
    collections/MutableListIterator";

pub(super) struct Declarations {
    /// A `Class` or a `Package` of Kotlin's `metadata.proto`.
    pub body: Message,
    pub strings: Strings,
}

pub(super) struct Strings {
    table: Message,
    stored: Vec<Vec<u8>>,
    /// Each as the compiler reads it. A class is written as `a/b/Outer.Inner`.
    resolved: Vec<Vec<u8>>,
}

impl Declarations {
    /// `None` for data that is damaged, or older than Kotlin 1.0.
    pub fn decode(texts: &Texts) -> Option<Self> {
        // After a NUL, each character stands for one byte.
        let joined = texts.data.concat();
        let characters = mutf8::text(&joined);
        let bytes = Vec::from_iter(characters.strip_prefix('\0')?.chars().map(|character| character as u8));
        let mut rest = &bytes[..];
        let table = Message::parse(read_delimited(&mut rest)?)?;
        Some(Self { body: Message::parse(rest)?, strings: Strings::new(table, &texts.strings)? })
    }

    pub fn encode(self, texts: &mut Texts) {
        let mut bytes = vec![0];
        write_delimited(&mut bytes, &self.strings.table.to_bytes());
        bytes.extend(self.body.to_bytes());
        // A character takes up to two of a constant's 65,535 bytes.
        let encoded = |run: &[u8]| mutf8::encode(&String::from_iter(run.iter().copied().map(char::from))).into_owned();
        texts.data = bytes.chunks(usize::from(u16::MAX / 2)).map(encoded).collect();
        texts.strings = self.strings.stored;
    }
}

impl Strings {
    fn new(table: Message, stored: &[Vec<u8>]) -> Option<Self> {
        let mut resolved = Vec::with_capacity(stored.len());
        for record in table.messages(RECORDS) {
            let length = usize::try_from(record.number(RUN_LENGTH).unwrap_or(1)).ok()?;
            let run = stored[resolved.len()..].get(..length)?;
            resolved.extend(run.iter().map(|text| resolve(&record, text)));
        }
        (resolved.len() == stored.len()).then(|| Self { table, stored: stored.to_vec(), resolved })
    }

    pub fn get(&self, number: u64) -> Option<&[u8]> {
        self.resolved.get(usize::try_from(number).ok()?).map(Vec::as_slice)
    }

    /// The string whose number is in this field of the message.
    pub fn in_field(&self, message: &Message, field: u64) -> Option<&[u8]> {
        self.get(message.number(field)?)
    }

    pub fn add(&mut self, text: &[u8]) -> u64 {
        self.table.add_message(RECORDS, &Message::default());
        self.stored.push(text.to_vec());
        self.resolved.push(text.to_vec());
        self.stored.len() as u64 - 1
    }
}

fn resolve(record: &Message, stored: &[u8]) -> Vec<u8> {
    if let Some(name) = record.number(PREDEFINED_NUMBER).and_then(|it| PREDEFINED.split(' ').nth(it as usize)) {
        return [b"kotlin/", name.as_bytes()].concat();
    }
    match (record.number(OPERATION), stored) {
        (Some(FROM_INTERNAL_NAME), name) | (Some(FROM_DESCRIPTOR), [_, name @ .., _]) => {
            name.iter().map(|&byte| if byte == b'$' { b'.' } else { byte }).collect()
        }
        _ => stored.to_vec(),
    }
}

/// The internal name of the class that the metadata calls `a/b/Outer.Inner`.
pub fn internal_name(class_id: &[u8]) -> Vec<u8> {
    class_id.iter().map(|&byte| if byte == b'.' { b'$' } else { byte }).collect()
}

/// What the metadata calls a renamed class. Only the old name tells which `$` stands before a nested class.
pub fn class_id(old_id: &[u8], new_name: &[u8]) -> Vec<u8> {
    let mut id = new_name.to_vec();
    let nesting = old_id.iter().filter(|byte| b".$".contains(byte));
    let separators = id.iter_mut().rev().take_while(|byte| **byte != b'/').filter(|byte| **byte == b'$');
    separators.zip(nesting.rev()).for_each(|(separator, old)| *separator = *old);
    id
}
