//! The methods that kotlinc makes to pass a call on, and the names that the source has for the others.

use memchr::memmem;

use super::{
    COMPANION, DEFAULT_STUB, FOR_INLINE, Metadata, compose, is_boxing, is_suspend_impl, stem, without_hash,
    without_suspend_impl,
};
use crate::classfile::{Flags, Member, MemberRef};
use crate::source::lambda::is_lambda_body;
use crate::source::language::Language;
use crate::source::{MethodRole, Subject};

pub(in crate::source) struct Kotlin;

impl Language for Kotlin {
    fn role(&self, subject: &Subject<'_>, method: usize) -> Option<MethodRole> {
        let member = &subject.class.methods[method];
        let is_forwarder =
            self.continues_call(subject, method) || !is_lambda_body(member) && is_forwarder(subject, member);
        is_forwarder.then_some(MethodRole::Forwarder)
    }

    /// Without a value class's hash, an internal function's module, or `$suspendImpl`.
    fn source_name<'a>(&self, subject: &Subject<'a>, method: usize) -> &'a [u8] {
        let member @ Member { name, access, .. } = &subject.class.methods[method];
        let is_declared = access.has(Flags::PUBLIC) && !access.has(Flags::SYNTHETIC) && !is_lambda_body(member);
        if is_declared || is_suspend_impl(name) { stem(name) } else { without_hash(name) }
    }

    fn source_owner<'a>(&self, subject: &Subject<'a>, method: usize) -> Option<&'a [u8]> {
        let outer = subject.class.name.strip_suffix(COMPANION)?;
        subject.has_annotation(&subject.class.methods[method], b"kotlin/jvm/JvmStatic").then_some(outer)
    }

    fn served_method(&self, subject: &Subject<'_>, stub: usize) -> Option<usize> {
        let methods = &subject.class.methods;
        let stub = &methods[stub];
        let name = stub.name.strip_suffix(DEFAULT_STUB).unwrap_or(without_suspend_impl(stub.name));
        if name.len() == stub.name.len() {
            return None;
        }
        // The stub takes the function's parameters with others around them.
        let parameters =
            |index: usize| methods[index].descriptor.split(|byte| b"()".contains(byte)).nth(1).unwrap_or_default();
        let overloads = (0..methods.len()).filter(|&index| methods[index].name == name);
        let fitting = overloads.filter(|&index| memmem::find(stub.descriptor, parameters(index)).is_some());
        fitting.max_by_key(|&index| parameters(index).len())
    }

    fn continues_call(&self, subject: &Subject<'_>, method: usize) -> bool {
        let method = &subject.class.methods[method];
        compose::is_restart(subject.class, method) || compose::is_compatibility_stub(subject, method)
    }
}

fn is_forwarder<'a>(subject: &Subject<'a>, method: &Member<'a>) -> bool {
    let (class, name) = (subject.class, method.name);
    let is_synthetic = method.access.has(Flags::SYNTHETIC);
    if name.ends_with(DEFAULT_STUB) && (is_synthetic || class.name.ends_with(compose::DEFAULT_STUBS))
        || name.ends_with(FOR_INLINE)
        || is_suspend_impl(name)
        || subject.is_continuation()
        || is_boxing(name)
        || compose::is_lambda_getter(class, method)
        // A value class with no `init` block has nothing to construct.
        || name == b"constructor-impl" && class.first_line(method).is_none()
        || is_synthetic && is_launcher(subject, method)
    {
        return true;
    }
    match class.super_name.and_then(|parent| parent.strip_prefix(b"kotlin/coroutines/jvm/internal/")) {
        // A suspend lambda's code is in `invokeSuspend`.
        Some(b"SuspendLambda" | b"RestrictedSuspendLambda") => matches!(name, b"invoke" | b"create" | b"<init>"),
        _ => subject.only_call(method).is_some_and(|call| is_stub(subject, method, call)),
    }
}

/// Whether this is the `main` that the JVM starts, for a `fun main()` that has no parameter or suspends.
fn is_launcher(subject: &Subject<'_>, method: &Member<'_>) -> bool {
    let is_written = |other: &Member<'_>| other.name == b"main" && !other.access.has(Flags::SYNTHETIC);
    (method.name, method.descriptor) == (b"main", b"([Ljava/lang/String;)V")
        && subject.class.methods.iter().any(is_written)
}

fn is_stub<'a>(subject: &Subject<'a>, method: &Member<'a>, call: MemberRef<'_>) -> bool {
    let class = subject.class;
    let is_default_impls = |class: &[u8]| class.ends_with(b"$DefaultImpls");
    match call.name.strip_prefix(method.name) {
        Some(b"") if method.is_constructor() => {
            call.owner == class.name
                && call.descriptor.ends_with(b"Lkotlin/jvm/internal/DefaultConstructorMarker;)V")
                && subject.has_annotation(method, b"kotlin/jvm/JvmOverloads")
        }
        Some(b"") => {
            is_default_impls(call.owner) && class.name != call.owner
                || subject.metadata().is_some_and(Metadata::is_facade)
                || method.is_static()
                    && call.owner != class.name
                    && subject.has_annotation(method, b"kotlin/jvm/JvmStatic")
        }
        Some(b"-impl") => call.owner == class.name,
        Some(DEFAULT_STUB) => subject.has_annotation(method, b"kotlin/jvm/JvmOverloads"),
        // The launcher of a `suspend fun main` goes through a lambda class.
        _ if call.name == b"main" => {
            class.access.has(Flags::SYNTHETIC) && class.super_name == Some(b"kotlin/jvm/internal/Lambda")
        }
        _ => is_default_impls(class.name) && call.name.starts_with(b"access$") && call.name.ends_with(b"$jd"),
    }
}
