//! The one interface to what is known of each compiler. A class meets only the language that it was written in.

use super::dynamic::DynamicUse;
use super::groovy::Groovy;
use super::kotlin::{Kotlin, compose};
use super::scala::Scala;
use super::{MethodRole, Subject, groovy, kotlin, scala};
use crate::Result;
use crate::classfile::MemberRef;

/// What a compiler does beyond what javac does. Methods are given by their position in the subject.
pub(super) trait Language {
    /// The part that a method plays, where Java's rules would not tell it.
    fn role(&self, _subject: &Subject<'_>, _method: usize) -> Option<MethodRole> {
        None
    }

    fn source_name<'a>(&self, subject: &Subject<'a>, method: usize) -> &'a [u8] {
        subject.class.methods[method].name
    }

    /// The other class that the source counts the method to.
    fn source_owner<'a>(&self, _subject: &Subject<'a>, _method: usize) -> Option<&'a [u8]> {
        None
    }

    /// Whether it is a static method whose first parameter is the source's `this`.
    fn takes_receiver(&self, _subject: &Subject<'_>, _method: usize) -> bool {
        false
    }

    /// For a stub with a name of its own, the method of the same class that it serves.
    fn served_method(&self, _subject: &Subject<'_>, _stub: usize) -> Option<usize> {
        None
    }

    /// For a method that only gives the class a trait's implementation, the class that holds that code.
    fn mixed_in_from(&self, _subject: &Subject<'_>, _method: usize) -> Option<Vec<u8>> {
        None
    }

    /// Whether the calls in the method only carry on, or repeat, a call that stands elsewhere.
    fn continues_call(&self, _subject: &Subject<'_>, _method: usize) -> bool {
        false
    }

    fn dynamic_uses(&self, _subject: &Subject<'_>) -> Result<Vec<DynamicUse>> {
        Ok(Vec::new())
    }
}

struct Java;

impl Language for Java {}

pub(super) fn language_of(subject: &Subject<'_>) -> &'static dyn Language {
    if subject.is_kotlin() {
        &Kotlin
    } else if scala::wrote(subject.class) {
        &Scala
    } else if groovy::wrote(subject.class) {
        &Groovy
    } else {
        &Java
    }
}

/// What a compiler adds to a class's name, to name the class that holds some of its code.
pub const HOLDER_SUFFIXES: [&[u8]; 3] = [kotlin::COMPANION, scala::OBJECT_SUFFIX, groovy::TRAIT_HELPER];

/// The class whose methods one of this name may hold. [`Subject::source_owner`] says whether it does.
pub fn possible_source_owner(class: &[u8]) -> Option<&[u8]> {
    HOLDER_SUFFIXES.iter().find_map(|suffix| class.strip_suffix(*suffix)).or_else(|| scala::unspecialized(class))
}

/// The names that a method of this name may have in the source. [`Subject::source_name`] says which it has.
pub fn possible_source_names(name: &[u8]) -> [&[u8]; 2] {
    [kotlin::stem(name), scala::written_name(name)]
}

/// How many parameters a compiler has put after the declared ones, as far as a descriptor tells.
pub fn added_parameters(descriptor: &[u8]) -> usize {
    if kotlin::is_suspend(descriptor) { 1 } else { compose::added_parameters(descriptor) }
}

/// Whether a call of a method with this name is the compiler's own: it boxes a value or fetches a default argument.
pub fn is_helper_name(name: &[u8]) -> bool {
    kotlin::is_boxing(name) || scala::is_default_getter(name)
}

impl<'a> Subject<'a> {
    /// A method's name in the source, without what a compiler has added to it.
    pub fn source_name(&self, method: usize) -> &'a [u8] {
        let name = self.class.methods[method].name;
        if name.iter().any(|byte| matches!(byte, b'-' | b'$')) {
            self.language().source_name(self, method)
        } else {
            name
        }
    }

    /// The other class that the source counts a method to: that of a Kotlin `@JvmStatic` function, of a Scala
    /// `object` or of a Groovy trait.
    pub fn source_owner(&self, method: usize) -> Option<&'a [u8]> {
        self.language().source_owner(self, method)
    }

    /// Whether it is a static method that only calls its namesake in a Kotlin companion or a Scala `object`.
    pub fn is_static_stub(&self, method: usize) -> bool {
        let stub = &self.class.methods[method];
        let leads_to_holder = |call: MemberRef<'_>| possible_source_owner(call.owner) == Some(self.class.name);
        stub.is_static() && self.only_call(stub).is_some_and(leads_to_holder)
    }

    /// Whether it is a static method whose first parameter is the source's `this`.
    pub fn takes_receiver(&self, method: usize) -> bool {
        self.language().takes_receiver(self, method)
    }

    /// For a method that [takes its receiver](Self::takes_receiver), its descriptor without that.
    pub fn descriptor_without_receiver(&self, method: usize) -> Option<Vec<u8>> {
        if !self.takes_receiver(method) {
            return None;
        }
        let descriptor = self.class.methods[method].descriptor;
        Some([b"(", &descriptor[memchr::memchr(b';', descriptor)? + 1..]].concat())
    }

    /// For a method that only gives the class a trait's implementation, the class that holds that code.
    pub fn mixed_in_from(&self, method: usize) -> Option<Vec<u8>> {
        self.language().mixed_in_from(self, method)
    }

    /// Whether the calls in a method only carry on, or repeat, a call that stands elsewhere.
    pub fn continues_call(&self, method: usize) -> bool {
        self.language().continues_call(self, method)
    }
}
