//! The Kotlin functions behind a class's methods: where their code is, and whether they are inline.

use super::{DEFAULT_STUB, FOR_INLINE, Metadata, SUSPEND_IMPL, is_suspend, stem};
use crate::classfile::code::variables;
use crate::classfile::{Flags, Member};
use crate::source::Subject;

impl<'a> Subject<'a> {
    /// Whether kotlinc wrote the class.
    pub fn is_kotlin(&self) -> bool {
        self.metadata().is_some()
    }

    /// Whether Kotlin's metadata says that the class is sealed.
    pub fn is_sealed_in_kotlin(&self) -> bool {
        self.metadata().is_some_and(|metadata| metadata.is_sealed(self.class))
    }

    /// Whether the class is declared inside an inline function.
    pub fn is_in_inline_function(&self) -> bool {
        self.metadata().is_some_and(Metadata::is_in_inline_scope)
    }

    /// The stubs through which Kotlin calls a method when it leaves out default arguments.
    pub fn default_stubs(&self, method: usize) -> impl Iterator<Item = usize> {
        let methods = &self.class.methods;
        (0..methods.len()).filter(move |&stub| {
            is_stub_of_constructor(&methods[stub], &methods[method])
                || methods[stub].name.ends_with(DEFAULT_STUB)
                    && self.language().served_method(self, stub) == Some(method)
        })
    }

    /// Whether the class holds the state of a named suspend function. Its code only calls that function again.
    pub fn is_continuation(&self) -> bool {
        let parent = self.class.super_name.and_then(|parent| parent.strip_prefix(b"kotlin/coroutines/jvm/internal/"));
        matches!(parent, Some(b"ContinuationImpl" | b"RestrictedContinuationImpl"))
            && self.class.attribute("EnclosingMethod").is_some()
    }

    /// The method that holds this one's code: itself, or `f$suspendImpl` for an open suspend function `f`, which is
    /// where `f` resumes. `None` if there is no code.
    pub fn implementation(&self, method: usize) -> Option<usize> {
        let declared = &self.class.methods[method];
        if is_suspend(declared.descriptor)
            && let Some(call) = self.only_call(declared)
            && call.name.strip_suffix(SUSPEND_IMPL) == Some(declared.name)
            && call.owner == self.class.name
        {
            return self.class.find_method(call.name, call.descriptor);
        }
        declared.has_code().then_some(method)
    }

    /// Whether kotlinc copies this method's code into callers, so that anything put there would be copied too.
    pub fn is_inline(&self, method: usize) -> bool {
        let Some(metadata) = self.metadata() else { return false };
        let method = &self.class.methods[method];
        metadata.is_in_inline_scope()
            || method.name.ends_with(FOR_INLINE)
            || self.marks_itself_inline(method)
            || is_suspend(method.descriptor)
                && self.with_suffix(method, FOR_INLINE).any(|it| it.descriptor == method.descriptor)
            || method.access.has(Flags::PRIVATE) && self.is_inline_only(method)
    }

    /// The standard library's mark for functions that exist only to be inlined. A property has it on a method apart.
    fn is_inline_only(&self, method: &Member<'a>) -> bool {
        let is_marked = |method| self.has_annotation(method, b"kotlin/internal/InlineOnly");
        is_marked(method) || self.with_suffix(method, b"$annotations").any(is_marked)
    }

    /// The methods whose name is this one's and then `suffix`.
    fn with_suffix(&self, method: &Member<'a>, suffix: &[u8]) -> impl Iterator<Item = &Member<'a>> {
        self.class.methods.iter().filter(move |other| other.name.strip_suffix(suffix) == Some(method.name))
    }

    /// kotlinc gives an inline function a local variable `$i$f$NAME` that lasts to the end of its code. A caller has
    /// that variable too, but only as far as the copy goes.
    fn marks_itself_inline(&self, method: &Member<'a>) -> bool {
        let pool = &self.class.pool;
        let Ok(Some(code)) = self.class.code(method) else { return false };
        let Some(Ok(mut locals)) = code.attributes.named(pool, "LocalVariableTable").map(variables) else {
            return false;
        };
        locals.any(|local| {
            local.end.0 as usize == code.bytes.len()
                && pool
                    .utf8(local.name)
                    .is_ok_and(|name| name.strip_prefix(b"$i$f$").is_some_and(|name| stem(name) == stem(method.name)))
        })
    }

    pub(in crate::source) fn has_annotation(&self, method: &Member<'_>, name: &[u8]) -> bool {
        self.is_annotated(method, |found| found == name).unwrap_or(false)
    }
}

/// The stub has the constructor's parameters, then the masks, and then a marker.
fn is_stub_of_constructor(stub: &Member<'_>, constructor: &Member<'_>) -> bool {
    let masks = || {
        let added = stub.descriptor.strip_prefix(constructor.descriptor.strip_suffix(b")V")?)?;
        added.strip_suffix(b"Lkotlin/jvm/internal/DefaultConstructorMarker;)V")
    };
    stub.is_constructor()
        && constructor.is_constructor()
        && stub.access.has(Flags::SYNTHETIC)
        && masks().is_some_and(|masks| masks.iter().all(|&byte| byte == b'I'))
}
