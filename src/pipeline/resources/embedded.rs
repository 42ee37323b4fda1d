//! The files among a library's own resources that name its classes: its settings, its native code and its TASTy.
//!
//! Nothing says that a word in its settings means a class, so as for a string in code, `rename-strings` decides.

use memchr::memmem;

use super::configuration::map_words;
use super::{groovy, internal_name};
use crate::Result;
use crate::classfile::mutf8;
use crate::source::describe_class;
use crate::store::has_extension;
use crate::weave::{Note, Program, Severity, renamed_tasty};

const SETTINGS: [&str; 8] = ["properties", "conf", "cfg", "ini", "xml", "json", "yml", "yaml"];
const NATIVE_CODE: [&str; 4] = ["so", "dll", "dylib", "jnilib"];
/// A larger file of settings is data.
const MOST_SETTINGS_BYTES: u64 = 4 << 20;
const MOST_BINARY_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub enum Embedded {
    Settings,
    GroovyMethods,
    NativeCode,
    Tasty,
}

#[derive(Default)]
pub struct Followed {
    /// `None` if it stays as it is.
    pub content: Option<Vec<u8>>,
    pub note: Option<Note>,
}

impl Embedded {
    /// For a resource that has no [`Format`](super::Format).
    pub fn of(path: &str, size: u64) -> Option<Self> {
        let has_any = |extensions: &[&str]| extensions.iter().any(|it| has_extension(path.as_bytes(), it));
        // Maven's files describe how the jar was built.
        if has_any(&SETTINGS) && size <= MOST_SETTINGS_BYTES && !path.starts_with("META-INF/maven/") {
            Some(Self::Settings)
        } else if has_any(&NATIVE_CODE) && size <= MOST_BINARY_BYTES {
            Some(Self::NativeCode)
        } else if has_any(&["tasty"]) && size <= MOST_BINARY_BYTES {
            Some(Self::Tasty)
        } else {
            (path == groovy::METHOD_TABLE).then_some(Self::GroovyMethods)
        }
    }

    pub fn follow(self, program: &Program<'_>, content: &[u8]) -> Result<Followed> {
        match self {
            Self::Settings => settings(program, content),
            Self::GroovyMethods => Ok(Followed { content: groovy::renamed(program, content)?, note: None }),
            Self::NativeCode => Ok(Followed { content: None, note: bound_class(program, content)? }),
            Self::Tasty => Ok(tasty(program, content)),
        }
    }
}

fn settings(program: &Program<'_>, content: &[u8]) -> Result<Followed> {
    let (relocation, mut note) = (program.relocation()?, None);
    let new = map_words(content, |word| {
        if word.contains('/') {
            let name = word.trim_start_matches('/');
            return Ok(relocation
                .vacated_resource(name)
                .map(|new| format!("{}{new}", &word[..word.len() - name.len()])));
        }
        let Some(renamed) = program.renamed(&internal_name(word))? else { return Ok(None) };
        if renamed.strings.is_none() && note.is_none() {
            let reason = format!(
                "this file mentions the renamed class {word}; set `rename-strings = true` to \
                 update the name, or `false` to keep it"
            );
            note = Some(Note { severity: Severity::Error, target: String::new(), rule: Some(renamed.rule), reason });
        }
        Ok((renamed.strings == Some(true)).then(|| mutf8::dotted(&renamed.name)))
    })?;
    Ok(Followed { content: (new != content).then_some(new), note })
}

/// Only a compiler reads such a file, so the program runs even if it cannot be renamed.
fn tasty(program: &Program<'_>, content: &[u8]) -> Followed {
    match renamed_tasty(program, content) {
        Ok(content) => Followed { content, note: None },
        Err(cause) => {
            let reason = format!("this file keeps the old names, so Scala 3 may not compile against it: {cause}");
            let note = Note { severity: Severity::Warning, target: String::new(), rule: None, reason };
            Followed { content: None, note: Some(note) }
        }
    }
}

/// The error for the first renamed class that has a function in this library. JNI finds those by the class's name.
fn bound_class(program: &Program<'_>, library: &[u8]) -> Result<Option<Note>> {
    for start in memmem::find_iter(library, b"Java_") {
        let symbol = library[start + 5..].split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next();
        let symbol = String::from_utf8_lossy(symbol.unwrap_or_default());
        // An underscore stands for a slash, and two begin the parameters (JNI, "Resolving Native Method Names").
        let path = symbol.replace("_00024", "$").replace("_1", "\0").replace('_', "/").replace('\0', "_");
        let Some((class, _)) = path.split("//").next().and_then(|it| it.rsplit_once('/')) else { continue };
        if let Some(renamed) = program.renamed(class.as_bytes())? {
            let reason = "this native library refers to the class by its old name, so the class cannot be renamed; \
                leave it out with `except`, together with the classes that the library calls";
            let target = describe_class(class.as_bytes());
            return Ok(Some(Note {
                severity: Severity::Error,
                target,
                rule: Some(renamed.rule),
                reason: reason.into(),
            }));
        }
    }
    Ok(None)
}
