//! Classes as text: what the commands `dump`, `assemble` and `diff` do.
//!
//! ```
//! use classweave::text::{Form, assemble, dump};
//! use classweave::{ClassPath, ClassView};
//!
//! let source = "
//!     public class Answer {
//!         public static method get(): int {
//!             bipush 42
//!             ireturn
//!         }
//!     }";
//! let assembled = assemble(source, &ClassPath::default())?;
//! assert_eq!(assembled[0].path, "Answer.class");
//!
//! let class = ClassView::parse(&assembled[0].bytes)?;
//! assert!(dump(&class, Form::Readable).contains("max stack 1 locals 0"));
//! assert_eq!(assemble(&dump(&class, Form::Exact), &ClassPath::default())?, assembled);
//! # Ok::<(), classweave::Error>(())
//! ```

mod assemble;
mod complete;
mod diff;
mod grammar;
pub(crate) mod lexer;
pub(crate) mod literal;
mod names;
mod parse;
mod print;
#[cfg(test)]
mod tests;

pub use assemble::Assembled;
pub(crate) use assemble::{Assembler, SourceFile};
pub(crate) use complete::Completion;
pub(crate) use diff::compare;
pub(crate) use print::{Listing, Style};

use crate::Result;
use crate::classfile::ClassView;
use crate::jvm::ClassPath;

/// How much of a class file's encoding a listing keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It assembles to a class that means the same. A class with an attribute that cannot be read is listed exactly,
    /// since that attribute may hold pool indexes.
    Readable,
    /// It assembles to the same bytes.
    Exact,
}

impl From<Form> for Style {
    fn from(form: Form) -> Self {
        match form {
            Form::Readable => Self::Readable,
            Form::Exact => Self::Exact,
        }
    }
}

/// The listing of a class.
pub fn dump(class: &ClassView<'_>, form: Form) -> String {
    Listing::of(class, form.into()).to_string()
}

/// The classes that `text` lists. `class_path` is opened only if computing frames or verifying needs another class.
pub fn assemble(text: &str, class_path: &ClassPath) -> Result<Vec<Assembled>> {
    let assembler = Assembler { class_path, completion: Completion { recomputes_frames: false, verifies: true } };
    assembler.assemble(&[SourceFile { name: "text", text }])
}

/// How two classes differ, member by member; empty if they differ at most in their encoding.
pub fn diff(before: &ClassView<'_>, after: &ClassView<'_>) -> String {
    let [before, after] = [before, after].map(|class| Listing::of(class, Style::Compared));
    compare(Some(&before), Some(&after))
}
