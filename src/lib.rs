//! Build-time instrumentation for JVM bytecode: read, change, build and verify class files, one at a time or as whole
//! jars in parallel. No JVM is started and no class is loaded.
//!
//! | To | Use |
//! |---|---|
//! | read a class | [`ClassView`] |
//! | change it in one pass, copying the rest | [`ClassView::rewrite`] with a [`Visitor`] |
//! | change it freely, as a tree | [`ClassEdit`] |
//! | run code on entry to a method and on leaving it | [`Advice`] |
//! | make a class or interface | [`ClassBuilder`] |
//! | check a class as the JVM would | [`verify_class`] |
//! | run your change over jars, in parallel and incrementally | [`Transform`] in a [`Pipeline`] |
//! | turn classes into text and back | [`text`] |
//!
//! ```
//! use classweave::{ClassEdit, ClassPath, ClassView, op, verify_class};
//!
//! # let text = "class Person { method getName(): String { aconst_null \n areturn } }";
//! # let bytes = classweave::text::assemble(text, &ClassPath::default())?.remove(0).bytes;
//! let class = ClassView::parse(&bytes)?;
//! let method = class.find_method(b"getName", b"()Ljava/lang/String;").expect("Person has a name");
//!
//! let mut edit = ClassEdit::of(&class);
//! let mut code = edit.code(method)?;
//! code.advise(&mut edit.pool)
//!     .entry()
//!     .member(op::GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;")
//!     .text("in getName")
//!     .member(op::INVOKEVIRTUAL, "java/io/PrintStream", "println", "(Ljava/lang/String;)V");
//! edit.set_code(method, code)?;
//! let changed = edit.write()?;
//!
//! let verdict = verify_class(&changed, &ClassPath::default().hierarchy(&[]).lookup())?;
//! assert_eq!(verdict.findings, []);
//! # Ok::<(), classweave::Error>(())
//! ```
//!
//! Names that come out of a class are bytes, because modified UTF-8 can hold what `str` cannot; [`mutf8`] converts.
//! Classes go by their internal names, such as `java/util/Map$Entry`.
//!
//! The default feature `cli` builds the `classweave` command. A library needs none of it: set
//! `default-features = false`.

#![warn(missing_docs, unnameable_types)]
// Much of what the modules offer each other is for the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod actions;
mod analysis;
mod classfile;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod code;
mod edit;
mod error;
mod explain;
#[cfg(any(fuzzing, clippy))]
#[doc(hidden)]
pub mod fuzzing;
mod jvm;
mod library;
mod pipeline;
mod profile;
mod rules;
#[doc(hidden)]
pub mod runtime;
mod select;
mod source;
mod store;
pub mod text;
mod verify;
mod weave;

pub use classfile::{ClassView, Flags, Kind, Member, Version, mutf8, op};
pub use code::{Coder, Local};
pub use edit::{Advice, ClassEdit, MemberEdit, MethodEdit};
pub use error::{Error, ErrorKind, Result};
pub use jvm::{ClassPath, Hierarchy, Lookup};
pub use library::{ClassBuilder, CodeBuilder, Context, MemberVisit, Pipeline, Transform, Value, Visitor};
pub use pipeline::Report;
pub use verify::{Verdict, verify_class};

/// The smaller parts of a class file, for work on constants, attributes and single instructions.
pub mod parts {
    pub use crate::classfile::annotation::{Annotation, ElementValue};
    pub use crate::classfile::{
        Attribute, Attributes, Code, Constant, Constants, FieldType, Frame, Handler, Index, Instruction, Label, Line,
        MemberRef, MethodType, Pool, Switch, Variable, VerificationType, handle,
    };
    pub use crate::code::{Body, Item, PoolBuilder, Snippet};
    pub use crate::edit::AttributeList;
}

/// The parts of what a run, the verifier and a lookup answer.
pub mod answers {
    pub use crate::jvm::{Declared, Header, Members, Truth};
    pub use crate::pipeline::{ClassCounts, MethodCounts, RuleCount, Skipped};
    pub use crate::verify::{Finding, Unchecked};
}
