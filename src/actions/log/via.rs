//! `via`: only the calls that one library makes are logged. The runtime looks at the stack for that.

use memchr::memmem;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::classfile::{ClassView, mutf8};
use crate::weave::keys::OneOrMany;

/// All of them go into one string constant.
const MAX_CHARS: usize = 10_000;

/// Prefixes of class names, written with dots.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Via(Option<OneOrMany<String>>);

impl Via {
    fn starts(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |starts| &starts.0)
    }

    pub fn check(&self) -> Result<(), String> {
        let is_unfit = |start: &&String| library(start).is_none() || start.contains([' ', '*', '/', ':']);
        if let Some(start) = self.starts().iter().find(is_unfit) {
            return Err(format!(
                "`via` must be the start of a class name with at least two package names, such as \"lib.ui.Click\", \
                 but it is {start:?}"
            ));
        }
        if self.starts().iter().map(|start| start.len() + 1).sum::<usize>() > MAX_CHARS {
            return Err(format!("`via` is longer than {MAX_CHARS} characters"));
        }
        Ok(())
    }

    /// Looking at the stack is slow, so a class that never mentions the library gets no probe.
    pub fn may_call(&self, class: &ClassView<'_>) -> bool {
        let is_mentioned =
            |library: &str| memmem::find(class.pool.bytes(), &mutf8::encode(&library.replace('.', "/"))).is_some();
        self.starts().is_empty() || self.starts().iter().filter_map(|start| library(start)).any(is_mentioned)
    }

    /// As `Callers.java` takes them; `None` if all calls are logged.
    pub fn constant(&self) -> Option<Vec<u8>> {
        (!self.starts().is_empty()).then(|| mutf8::encode(&self.starts().join(" ")).to_vec())
    }
}

/// The first two packages, with the dot after them.
fn library(start: &str) -> Option<&str> {
    start.match_indices('.').nth(1).map(|(dot, _)| &start[..=dot])
}
