//! A class that rules are matched against, with what is worked out about it once for all of them.

use std::cell::OnceCell;

use super::annotations::written_annotations;
use super::dynamic::DynamicUse;
use super::kotlin::Metadata;
use super::language::{Language, language_of};
use super::{Ancestry, Lambda, describe_class, describe_field, describe_method, lambda};
use crate::Result;
use crate::classfile::annotation::Annotation;
use crate::classfile::{ClassView, Flags, Member};
use crate::jvm::Lookup;

/// A class, or one of its members by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Definition {
    /// The class itself.
    Class,
    /// One of its fields.
    Field(usize),
    /// One of its methods.
    Method(usize),
}

/// One class under selection. Nothing is decoded or looked up until a selector asks.
pub struct Subject<'a> {
    /// The class.
    pub class: &'a ClassView<'a>,
    /// The file name of the input that holds it, which `from` filters on.
    pub input: &'a str,
    /// Its window on other classes.
    pub lookup: &'a Lookup<'a>,
    metadata: OnceCell<Option<Metadata>>,
    language: OnceCell<&'static dyn Language>,
    dynamic_uses: OnceCell<Result<Vec<DynamicUse>>>,
    class_annotations: OnceCell<Result<Vec<Annotation>>>,
    ancestry: OnceCell<Result<Ancestry>>,
    lambdas: OnceCell<Result<Vec<Lambda>>>,
}

impl<'a> Subject<'a> {
    /// A class, with the file name of the input that holds it.
    pub fn new(class: &'a ClassView<'a>, input: &'a str, lookup: &'a Lookup<'a>) -> Self {
        Self {
            class,
            input,
            lookup,
            metadata: OnceCell::new(),
            language: OnceCell::new(),
            dynamic_uses: OnceCell::new(),
            class_annotations: OnceCell::new(),
            ancestry: OnceCell::new(),
            lambdas: OnceCell::new(),
        }
    }

    /// The field or method; `None` for the class itself.
    pub fn member(&self, item: Definition) -> Option<&'a Member<'a>> {
        match item {
            Definition::Class => None,
            Definition::Field(index) => Some(&self.class.fields[index]),
            Definition::Method(index) => Some(&self.class.methods[index]),
        }
    }

    /// The class or one of its members, as a selector.
    pub fn describe(&self, item: Definition) -> String {
        let ClassView { name, fields, methods, .. } = self.class;
        match item {
            Definition::Class => describe_class(name),
            Definition::Field(index) => describe_field(name, fields[index].name),
            Definition::Method(index) => describe_method(name, methods[index].name, methods[index].descriptor),
        }
    }

    /// Asks about another class; `None` if it cannot be found.
    pub fn visit<T>(&self, name: &[u8], ask: impl FnOnce(&Subject<'_>) -> Result<T>) -> Result<Option<T>> {
        if name == self.class.name {
            return ask(self).map(Some);
        }
        let Some(bytes) = self.lookup.class(name)? else { return Ok(None) };
        ask(&Subject::new(&ClassView::parse(&bytes)?, self.input, self.lookup)).map(Some)
    }

    /// The class's flags as its source gave them, which for a nested class are in `InnerClasses`.
    pub fn source_flags(&self) -> Result<Flags> {
        Ok(self.class.own_inner_class()?.map_or(self.class.access, |row| row.access))
    }

    /// Whether the member has an annotation whose internal name `is_wanted` accepts.
    pub fn is_annotated(&self, member: &Member<'_>, is_wanted: impl Fn(&[u8]) -> bool) -> Result<bool> {
        Ok(self.any_named(&written_annotations(member.attributes, &self.class.pool)?, is_wanted))
    }

    /// The internal names of a definition's annotations. With `inherits`, those of the class follow a member's own.
    pub fn annotation_names(&self, definition: Definition, inherits: bool) -> Result<Vec<&'a [u8]>> {
        let pool = &self.class.pool;
        let own = self.member(definition).map(|member| written_annotations(member.attributes, pool)).transpose()?;
        let of_class = if inherits { self.class_annotations()? } else { &[] };
        let descriptors = own.iter().flatten().chain(of_class).filter_map(|it| pool.utf8(it.descriptor).ok());
        Ok(descriptors.filter_map(|descriptor| descriptor.strip_prefix(b"L")?.strip_suffix(b";")).collect())
    }

    /// Whether the annotation with this name is annotated with a wanted one, directly or through others.
    pub fn is_composed_of(&self, annotation: &[u8], is_wanted: impl Fn(&[u8]) -> bool) -> Result<bool> {
        let mut found = vec![Box::<[u8]>::from(annotation)];
        let mut next = 0;
        while let Some(name) = found.get(next).cloned() {
            next += 1;
            // The JDK's own annotations, such as `@Retention`, lead to no others of interest.
            let header = if name.starts_with(b"java/lang/") { None } else { self.lookup.header(&name)? };
            for meta in header.iter().flat_map(|header| &header.annotations) {
                if is_wanted(meta) {
                    return Ok(true);
                } else if !found.contains(meta) {
                    found.push(meta.clone());
                }
            }
        }
        Ok(false)
    }

    fn any_named(&self, annotations: &[Annotation], is_wanted: impl Fn(&[u8]) -> bool) -> bool {
        let mut descriptors = annotations.iter().map(|annotation| self.class.pool.utf8(annotation.descriptor));
        descriptors.any(|descriptor| matches!(descriptor, Ok([b'L', name @ .., b';']) if is_wanted(name)))
    }

    fn class_annotations(&self) -> Result<&[Annotation]> {
        remembered(&self.class_annotations, || written_annotations(self.class.attributes, &self.class.pool))
            .map(Vec::as_slice)
    }

    pub(super) fn metadata(&self) -> Option<&Metadata> {
        self.metadata.get_or_init(|| Metadata::of(self.class)).as_ref()
    }

    pub(super) fn language(&self) -> &'static dyn Language {
        *self.language.get_or_init(|| language_of(self))
    }

    /// Every use in the class's code that finds its member by name.
    pub fn dynamic_uses(&self) -> Result<&[DynamicUse]> {
        remembered(&self.dynamic_uses, || self.language().dynamic_uses(self)).map(Vec::as_slice)
    }

    pub fn ancestry(&self) -> Result<&Ancestry> {
        remembered(&self.ancestry, || Ancestry::of_class(self.class, self.lookup))
    }

    /// Every lambda and method reference that the class's code makes.
    pub(crate) fn lambdas(&self) -> Result<&[Lambda]> {
        remembered(&self.lambdas, || lambda::find_all(self.class)).map(Vec::as_slice)
    }
}

fn remembered<T>(cell: &OnceCell<Result<T>>, work: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(work).as_ref().map_err(Clone::clone)
}
