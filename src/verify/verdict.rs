//! What verifying a class found, and what it could not check.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::classfile::{ClassView, Cursor, Index, mutf8, op};

/// The result of verifying one class.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// The class's internal name; empty if the file could not be read.
    pub class: Vec<u8>,
    /// The reasons to reject the class: at most one for each member, and those about the class itself.
    pub findings: Vec<Finding>,
    /// The checks that missing classes prevented.
    pub unchecked: Unchecked,
    /// Whether its version is newer than classweave knows, so that other rules may apply to it.
    pub is_newer_than_known: bool,
}

/// A reason to reject a class. It displays as its place in the code, then its message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finding {
    /// The name and descriptor of the field or method, unless it is about the whole class.
    pub member: Option<(Vec<u8>, Vec<u8>)>,
    /// The position of the method among those of its class.
    pub method: Option<usize>,
    /// The offset of the instruction.
    pub offset: Option<u16>,
    /// The opcode of the instruction.
    pub opcode: Option<u8>,
    /// The name of the source file, if the class gives it.
    pub source_file: Option<String>,
    /// The instruction's line in the source, if the class gives it.
    pub line: Option<u16>,
    /// What is wrong.
    pub message: String,
}

/// For each class that could not be found, by its dotted name, how many checks it prevented.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unchecked(pub BTreeMap<String, u64>);

impl Unchecked {
    pub(super) fn count(&mut self, missing: &[u8]) {
        *self.0.entry(mutf8::dotted(missing)).or_default() += 1;
    }

    /// Adds the counts of `other`.
    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(missing, count)| *self.0.entry(missing.clone()).or_default() += count);
    }

    /// How many checks were prevented in all.
    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }
}

impl Finding {
    pub(super) fn of_class(cause: &Error) -> Self {
        Self { message: cause.to_string(), ..Self::default() }
    }

    pub(super) fn of_field(class: &ClassView<'_>, field: usize, cause: &Error) -> Self {
        let field = &class.fields[field];
        Self { member: Some((field.name.into(), field.descriptor.into())), ..Self::of_class(cause) }
    }

    pub(super) fn of_method(class: &ClassView<'_>, position: usize, cause: &Error) -> Self {
        let (method, offset) = (&class.methods[position], cause.code_offset());
        let place = class.code(method).ok().flatten().zip(offset);
        let file = class.attribute("SourceFile").and_then(|data| Index::read(&mut Cursor::new(data)).ok());
        Self {
            member: Some((method.name.into(), method.descriptor.into())),
            method: Some(position),
            offset,
            opcode: place.and_then(|(code, offset)| code.bytes.get(usize::from(offset)).copied()),
            source_file: file.and_then(|file| class.pool.utf8(file).ok()).map(|file| mutf8::text(file).into()),
            line: offset.and_then(|offset| class.source_line(method, offset.into())),
            message: cause.message().to_owned(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(offset) = self.offset {
            if let Some(info) = self.opcode.and_then(|opcode| op::TABLE.get(usize::from(opcode))) {
                write!(f, "{} ", info.name.to_ascii_lowercase())?;
            }
            write!(f, "at offset {offset}")?;
            match (&self.source_file, self.line) {
                (Some(file), Some(line)) => write!(f, " ({file}:{line})")?,
                (None, Some(line)) => write!(f, " (line {line})")?,
                (_, None) => {}
            }
            f.write_str(": ")?;
        }
        f.write_str(&self.message)
    }
}
