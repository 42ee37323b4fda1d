//! `kotlin.Metadata`, from which kotlinc and kotlin-reflect learn what a class declares.
//!
//! This file reads and writes the annotation's elements. `declarations` decodes the Protocol Buffers in them, and
//! `signatures` finds the JVM member behind each declaration. `rename` and `reshape` make them follow the rules.
//! `erasure` gives the types that the hash in a function's name stands for.

mod declarations;
mod erasure;
mod fields;
mod rename;
mod reshape;
mod signatures;

use std::cell::OnceCell;

use foldhash::HashMap;

use declarations::Declarations;
pub use declarations::{class_id, internal_name};
pub use erasure::{HashedFunction, hashed_functions};
pub use rename::rename_metadata;
pub use reshape::{Changes, Fate, reshape_metadata};
use signatures::JvmMember;
pub use signatures::{DeclaredType, Signature, is_built_in};

use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::{ClassView, Constant, Constants, Cursor, Index, Put};
use crate::code::PoolBuilder;
use crate::{Error, Result};

/// The attribute that holds the annotation.
pub const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";

/// The values of the element `k`.
const CLASS: i32 = 1;
const FILE: i32 = 2;
const FACADE: i32 = 4;
const FACADE_PART: i32 = 5;

/// A class's annotation, of which only the numbers have been read.
pub struct Metadata {
    annotation: Annotation,
    /// Its position among the class's annotations.
    position: usize,
    kind: i32,
    flags: i32,
    signatures: OnceCell<HashMap<JvmMember, Signature>>,
}

/// The elements that hold names.
#[derive(Clone, Default, PartialEq, Eq)]
struct Texts {
    /// `d1`: the declarations, or for a facade the names of its parts.
    data: Vec<Vec<u8>>,
    /// `d2`: the strings that the declarations refer to by number.
    strings: Vec<Vec<u8>>,
    /// `xs`: the facade of a part.
    facade: Option<Vec<u8>>,
    /// `pn`: the package in the source, with dots, where that is not the class's own.
    package: Option<Vec<u8>>,
}

impl Metadata {
    const IN_INLINE_SCOPE: i32 = 1 << 7;

    /// The JVM ignores annotations that are malformed, so a class with such is taken to have no metadata.
    pub fn of(class: &ClassView<'_>) -> Option<Self> {
        let pool = &class.pool;
        let all = Cursor::new(class.attribute(ANNOTATIONS)?).list(Annotation::read).ok()?;
        let is_metadata = |it: &Annotation| pool.utf8(it.descriptor).is_ok_and(|name| name == b"Lkotlin/Metadata;");
        let (position, annotation) = all.into_iter().enumerate().find(|(_, it)| is_metadata(it))?;
        let number = |name: &[u8]| match annotation.element(pool, name) {
            Some(&ElementValue::Constant(_, index)) if let Ok(Constant::Integer(value)) = pool.get(index) => {
                Some(value)
            }
            _ => None,
        };
        let (kind, flags) = (number(b"k").unwrap_or(CLASS), number(b"xi").unwrap_or(0));
        Some(Self { annotation, position, kind, flags, signatures: OnceCell::new() })
    }

    /// Whether the class is the face of several files, whose functions it forwards to.
    pub fn is_facade(&self) -> bool {
        self.kind == FACADE
    }

    /// Whether it is a sealed class or interface, which before Java 17 only the metadata tells.
    pub fn is_sealed(&self, class: &ClassView<'_>) -> bool {
        let declarations = self.declarations(&Texts::of(&self.annotation, &class.pool)).filter(|_| self.kind == CLASS);
        declarations.is_some_and(|it| reshape::is_sealed(&it.body))
    }

    /// Whether the class is declared inside an inline function, so that callers get copies of it.
    pub fn is_in_inline_scope(&self) -> bool {
        self.flags & Self::IN_INLINE_SCOPE != 0
    }

    fn declarations(&self, texts: &Texts) -> Option<Declarations> {
        matches!(self.kind, CLASS | FILE | FACADE_PART).then(|| Declarations::decode(texts))?
    }

    /// The types that the source gives the method with this name and descriptor.
    pub fn signature(&self, class: &ClassView<'_>, name: &[u8], descriptor: &[u8]) -> Option<&Signature> {
        let read = || {
            let declarations = self.declarations(&Texts::of(&self.annotation, &class.pool));
            declarations.map(|it| signatures::read_all(&it, self.kind == CLASS)).unwrap_or_default()
        };
        self.signatures.get_or_init(read).get(&(name.to_vec(), descriptor.to_vec()))
    }

    /// The data of the attribute `annotations` with other texts in this annotation; `None` if it has those already.
    fn with_texts(&self, annotations: &[u8], texts: &Texts, pool: &mut PoolBuilder<'_>) -> Result<Option<Vec<u8>>> {
        let mut cursor = Cursor::new(annotations);
        cursor.u16()?;
        (0..self.position).try_for_each(|_| Annotation::read(&mut cursor).map(drop))?;
        let mut out = annotations[..cursor.position()].to_vec();
        let annotation = Annotation::read(&mut cursor)?;
        if Texts::of(&annotation, pool) == *texts {
            return Ok(None);
        }
        out.put_u16(annotation.descriptor.0);
        out.put_count(annotation.elements.len(), "elements")?;
        for (name, old) in &annotation.elements {
            let new = match (pool.utf8(*name)?, &texts.facade, &texts.package) {
                (b"d1", ..) => Some(array_value(old, &texts.data, pool)),
                (b"d2", ..) => Some(array_value(old, &texts.strings, pool)),
                (b"xs", Some(text), _) | (b"pn", _, Some(text)) => Some(text_value(Some(old), text, pool)),
                _ => None,
            };
            out.put_u16(name.0);
            write_value(&mut out, new.as_ref().unwrap_or(old))?;
        }
        out.extend(cursor.rest());
        Ok(Some(out))
    }
}

impl Texts {
    fn of(annotation: &Annotation, pool: &impl Constants) -> Self {
        let text = |value: &ElementValue| Some(pool.utf8(text_index(value)?).ok()?.to_vec());
        let array = |name: &[u8]| match annotation.element(pool, name) {
            Some(ElementValue::Array(values)) => values.iter().map(|value| text(value).unwrap_or_default()).collect(),
            _ => Vec::new(),
        };
        let [facade, package] = [b"xs", b"pn"].map(|name| annotation.element(pool, name).and_then(text));
        Self { data: array(b"d1"), strings: array(b"d2"), facade, package }
    }
}

fn text_index(value: &ElementValue) -> Option<Index> {
    if let ElementValue::Constant(b's', index) = *value { Some(index) } else { None }
}

fn text_value(old: Option<&ElementValue>, text: &[u8], pool: &mut PoolBuilder<'_>) -> ElementValue {
    let kept = old.and_then(text_index).filter(|&index| pool.utf8(index).is_ok_and(|old| old == text));
    ElementValue::Constant(b's', kept.unwrap_or_else(|| pool.add_utf8(text)))
}

fn array_value(old: &ElementValue, texts: &[Vec<u8>], pool: &mut PoolBuilder<'_>) -> ElementValue {
    let old = if let ElementValue::Array(values) = old { &values[..] } else { &[] };
    ElementValue::Array(texts.iter().enumerate().map(|(at, text)| text_value(old.get(at), text, pool)).collect())
}

fn write_value(out: &mut Vec<u8>, value: &ElementValue) -> Result<()> {
    match value {
        ElementValue::Constant(tag, index) => {
            out.push(*tag);
            out.put_u16(index.0);
            Ok(())
        }
        ElementValue::Array(values) => {
            out.push(b'[');
            out.put_count(values.len(), "values")?;
            values.iter().try_for_each(|value| write_value(out, value))
        }
        _ => Err(Error::malformed("its kotlin.Metadata holds a value that is no number or string")),
    }
}
