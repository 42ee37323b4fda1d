//! What kotlinc's output says about the source: suspend and inline functions, and mangled names.

use super::{Role, Subject};
use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::code::variables;
use crate::classfile::{Constant, Constants, Flags, Member, Pool};

const SUSPEND_IMPL: &[u8] = b"$suspendImpl";
pub(super) const COMPANION: &[u8] = b"$Companion";
pub(super) const DEFAULT_STUB: &[u8] = b"$default";
/// The copy of an inline suspend function that is there only for kotlinc to read.
pub(super) const FOR_INLINE: &[u8] = b"$$forInline";

/// Whether a method has the shape of a suspend function: it takes a continuation last, and returns `Object`.
pub fn is_suspend(descriptor: &[u8]) -> bool {
    descriptor.ends_with(b"Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")
        && !descriptor.ends_with(b"[Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")
}

/// Whether this names the body of an open suspend function: a static method whose first parameter is the receiver.
pub fn is_suspend_impl(name: &[u8]) -> bool {
    name.ends_with(SUSPEND_IMPL)
}

/// A name less `$suspendImpl`.
pub(super) fn without_suspend_impl(name: &[u8]) -> &[u8] {
    name.strip_suffix(SUSPEND_IMPL).unwrap_or(name)
}

/// A name less the `-impl`, or the dash and seven-character hash, that value classes bring.
pub(super) fn without_hash(name: &[u8]) -> &[u8] {
    let is_hash = |suffix: &[u8]| {
        suffix[0] == b'-' && suffix.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
    };
    match name.split_last_chunk::<8>() {
        Some((stem, suffix)) if !stem.is_empty() && is_hash(suffix) => stem,
        _ => name.strip_suffix(b"-impl").unwrap_or(name),
    }
}

/// A name up to its first `$`, less any hash: all that a source name can be.
pub(super) fn stem(name: &[u8]) -> &[u8] {
    without_hash(&name[..name.iter().position(|&byte| byte == b'$').filter(|&at| at > 0).unwrap_or(name.len())])
}

/// The class whose companion object a class of this name is.
pub(super) fn companion_owner(class: &[u8]) -> Option<&[u8]> {
    class.strip_suffix(COMPANION)
}

/// The little that is needed from a class's `kotlin.Metadata`.
pub(super) struct Metadata {
    /// Whether the class is the face of several files, whose functions it forwards to.
    pub is_facade: bool,
    /// Whether the class is declared inside an inline function, so that callers get copies of it.
    is_in_inline_scope: bool,
}

impl Metadata {
    const KIND_MULTI_FILE_FACADE: i32 = 4;
    const FLAG_INLINE_SCOPE: i32 = 1 << 7;

    pub fn among(all: &[Annotation], pool: &Pool<'_>) -> Option<Self> {
        let metadata = all.iter().find(|it| pool.utf8(it.descriptor).is_ok_and(|name| name == b"Lkotlin/Metadata;"))?;
        let number = |name: &[u8]| match metadata.element(pool, name) {
            Some(&ElementValue::Constant(_, index)) if let Ok(Constant::Integer(value)) = pool.get(index) => value,
            _ => 0,
        };
        Some(Self {
            is_facade: number(b"k") == Self::KIND_MULTI_FILE_FACADE,
            is_in_inline_scope: number(b"xi") & Self::FLAG_INLINE_SCOPE != 0,
        })
    }
}

impl<'a> Subject<'a> {
    /// Whether kotlinc wrote the class.
    pub fn is_kotlin(&self) -> bool {
        self.metadata().is_some()
    }

    /// Whether the class holds the state of a named suspend function. Its code only calls that function again.
    pub(super) fn is_continuation(&self) -> bool {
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
            access.has(Flags::PUBLIC) && !access.has(Flags::SYNTHETIC) && self.role(method) != Role::Lambda;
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
        metadata.is_in_inline_scope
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
    pub(super) fn jvm_static_owner(&self, method: usize) -> Option<&'a [u8]> {
        let outer = companion_owner(self.class.name)?;
        self.has_annotation(&self.class.methods[method], b"kotlin/jvm/JvmStatic").then_some(outer)
    }

    pub(super) fn has_annotation(&self, method: &Member<'_>, name: &[u8]) -> bool {
        self.is_annotated(method, |found| found == name).unwrap_or(false)
    }
}
