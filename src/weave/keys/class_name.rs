//! A class's name as the value of a key.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::classfile::mutf8;
use crate::jvm::{Classes, Header};
use crate::{Error, ErrorKind, Result};

/// The most parts that a class's name may have, which bounds its spellings.
const MAX_NAME_PARTS: usize = 64;

/// A fully qualified class name. A nested class may be written with a dot or with `$`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct ClassName(pub Vec<u8>);

impl TryFrom<String> for ClassName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text.trim().replace('.', "/");
        if !name.split('/').all(is_name) || name.split('/').count() > MAX_NAME_PARTS {
            return Err(format!("`{}` is not the full name of one class", text.trim()));
        }
        Ok(Self(mutf8::encode(&name).into_owned()))
    }
}

/// Whether `text` can be one member's name, or one part of a class's.
pub fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.contains(|it: char| it.is_whitespace() || it.is_control() || ".;[]/\\<>*{},:+()".contains(it))
}

impl ClassName {
    /// The internal names that it may stand for, the least nested first.
    pub fn spellings(&self) -> impl Iterator<Item = Vec<u8>> {
        std::iter::successors(Some(self.0.clone()), |name| {
            let mut nested = name.clone();
            *nested.iter_mut().rfind(|byte| **byte == b'/')? = b'$';
            Some(nested)
        })
    }

    pub fn find(&self, classes: &dyn Classes) -> Result<Option<Arc<Header>>> {
        if let Some(as_written) = classes.header(&self.0)? {
            return Ok(Some(as_written));
        }
        self.spellings().skip(1).find_map(|spelling| classes.header(&spelling).transpose()).transpose()
    }

    pub fn require(&self, classes: &dyn Classes) -> Result<Arc<Header>> {
        let missing = || format!("{self} is not among the inputs or on the class path");
        self.find(classes)?.ok_or_else(|| Error::new(ErrorKind::MissingClass, missing()))
    }

    /// Objects to a name for a new class that the JVM would refuse to define.
    pub fn check_definable(&self) -> Result<(), &'static str> {
        if self.0.starts_with(b"java/") { Err("only the JDK may define classes in `java.`") } else { Ok(()) }
    }
}

impl fmt::Display for ClassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&mutf8::dotted(&self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_may_stand_before_a_nested_class() {
        let name = ClassName::try_from(" a.B/C ".to_owned()).unwrap();
        assert_eq!(Vec::from_iter(name.spellings()), [b"a/B/C", b"a/B$C", b"a$B$C"]);
    }
}
