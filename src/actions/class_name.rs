//! A class's name as the value of a key.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;

use crate::classfile::mutf8;
use crate::hierarchy::{Header, Lookup};
use crate::select::describe_class;
use crate::{Error, ErrorKind, Result};

/// An internal name, in which a slash may yet stand for the `$` of a nested class.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ClassName(pub Vec<u8>);

impl TryFrom<String> for ClassName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text.trim().replace('.', "/");
        let is_stray = |it: char| it.is_whitespace() || it.is_control() || "*{}()[]<>:;,\\".contains(it);
        match name.chars().find(|&character| is_stray(character)) {
            Some(stray) => Err(format!("{stray:?} cannot be part of a class's name; write one like `app.Repo`")),
            None if name.split('/').any(str::is_empty) => Err("expected a class's name, like `app.Repo`".to_owned()),
            None => Ok(Self(mutf8::encode(&name).into_owned())),
        }
    }
}

impl ClassName {
    /// The class, whether its name was written `Outer.Inner` or `Outer$Inner`.
    pub fn find(&self, lookup: &Lookup<'_>) -> Result<Option<Arc<Header>>> {
        let mut name = self.0.clone();
        loop {
            let found = lookup.header(&name)?;
            match name.iter_mut().rfind(|byte| **byte == b'/') {
                Some(separator) if found.is_none() => *separator = b'$',
                _ => return Ok(found),
            }
        }
    }

    pub fn require(&self, lookup: &Lookup<'_>) -> Result<Arc<Header>> {
        let missing = || format!("{self} is not among the inputs or on the class path");
        self.find(lookup)?.ok_or_else(|| Error::new(ErrorKind::MissingClass, missing()))
    }

    /// Objects to a name for a new class that the JVM would refuse to define.
    pub fn check_definable(&self) -> Result<(), &'static str> {
        if self.0.starts_with(b"java/") { Err("only the JDK may define classes in `java.`") } else { Ok(()) }
    }
}

impl fmt::Display for ClassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&describe_class(&self.0))
    }
}
