//! The Kotlin functions behind a class's methods: their names, where their code is, and whether they are inline.

use super::{FOR_INLINE, SUSPEND_IMPL, companion_owner, is_suspend, is_suspend_impl, stem, without_hash};
use crate::classfile::code::variables;
use crate::classfile::{Flags, Member};
use crate::source::{MethodRole, Subject};

impl<'a> Subject<'a> {
    /// Whether kotlinc wrote the class.
    pub fn is_kotlin(&self) -> bool {
        self.metadata().is_some()
    }

    /// Whether the class holds the state of a named suspend function. Its code only calls that function again.
    pub fn is_continuation(&self) -> bool {
        let parent = self.class.super_name.and_then(|parent| parent.strip_prefix(b"kotlin/coroutines/jvm/internal/"));
        matches!(parent, Some(b"ContinuationImpl" | b"RestrictedContinuationImpl"))
            && self.class.attribute("EnclosingMethod").is_some()
    }

    /// A method's name in the source: without a value class's hash, an internal function's module, or `$suspendImpl`.
    pub fn source_name(&self, method: usize) -> &'a [u8] {
        let Member { name, access, .. } = self.class.methods[method];
        if !name.iter().any(|byte| matches!(byte, b'-' | b'$')) || !self.is_kotlin() {
            return name;
        }
        let is_declared =
            access.has(Flags::PUBLIC) && !access.has(Flags::SYNTHETIC) && self.role(method) != MethodRole::Lambda;
        if is_declared || is_suspend_impl(name) { stem(name) } else { without_hash(name) }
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

    /// For a `@JvmStatic` function of a companion object, the class that declares the companion.
    pub fn jvm_static_owner(&self, method: usize) -> Option<&'a [u8]> {
        let outer = companion_owner(self.class.name)?;
        self.has_annotation(&self.class.methods[method], b"kotlin/jvm/JvmStatic").then_some(outer)
    }

    pub(in crate::source) fn has_annotation(&self, method: &Member<'_>, name: &[u8]) -> bool {
        self.is_annotated(method, |found| found == name).unwrap_or(false)
    }
}
