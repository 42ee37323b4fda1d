//! The crate's one error type, which gathers its place (file, class, member) on the way up.
//!
//! Beside it are the errors in texts that the user wrote, and the search for the name that they may have meant.

mod similar;
mod syntax;

use std::fmt;
use std::path::Path;

pub use similar::{did_you_mean, distance, is_slip};
pub use syntax::{Parsed, SyntaxError};

/// A result whose error is classweave's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An input does not follow its format.
    Malformed,
    /// A limit of the class-file format, or one that classweave states, would be passed.
    Limit,
    /// The operating system refused to read or write.
    Io,
    /// Another program has an output file open, and Windows cannot replace it until that program lets go.
    InUse,
    /// The answer depends on a class that is not among the inputs or on the class path.
    MissingClass,
    /// The change could break the program.
    Refused,
    /// The command line or a rule file is wrong.
    Usage,
}

/// A failure, with as much of its place as is known. One word wide, so that results stay cheap.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    member: Option<String>,
    code_offset: Option<u16>,
    byte: Option<usize>,
}

impl Error {
    /// An error that has no place yet.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            file: None,
            member: None,
            code_offset: None,
            byte: None,
        }))
    }

    /// An [`ErrorKind::Malformed`] error.
    #[cold]
    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    /// An [`ErrorKind::Limit`] error.
    #[cold]
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// An [`ErrorKind::Refused`] error.
    #[cold]
    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    #[cold]
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// A failure to read or write `path`.
    #[cold]
    pub fn io(path: impl AsRef<Path>, cause: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, cause.to_string()).in_file(path.as_ref().display())
    }

    /// Names the file, or the `archive!entry`, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| one_line(&file.to_string()));
        self
    }

    /// Names the class or member, unless one is named already.
    #[must_use]
    pub fn in_member(mut self, member: impl fmt::Display) -> Self {
        self.0.member.get_or_insert_with(|| one_line(&member.to_string()));
        self
    }

    /// Gives the offset of the instruction in its method, unless one is given already.
    #[must_use]
    #[cold]
    pub fn at_offset(mut self, offset: u16) -> Self {
        // An error that has its file already is about another one, which the instruction only led to.
        if self.0.file.is_none() {
            self.0.code_offset.get_or_insert(offset);
        }
        self
    }

    /// The offset of the instruction that the error is about.
    pub fn code_offset(&self) -> Option<u16> {
        self.0.code_offset
    }

    /// Gives the position in the class file, unless one is given already.
    #[must_use]
    pub fn at_byte(mut self, byte: usize) -> Self {
        self.0.byte.get_or_insert(byte);
        self
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

/// A name from an input, which must not pass for a message of its own.
pub(crate) fn one_line(name: &str) -> String {
    name.replace('\n', "\\n")
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in [&self.0.file, &self.0.member].into_iter().flatten() {
            write!(f, "{place}: ")?;
        }
        if let Some(offset) = self.0.code_offset {
            write!(f, "at offset {offset}: ")?;
        }
        f.write_str(&self.0.message)?;
        self.0.byte.map_or(Ok(()), |byte| write!(f, " (at byte {byte})"))
    }
}

impl std::error::Error for Error {}
