//! Whether the source has a `super` call inside an override, wherever a compiler has moved the call.

use crate::Result;
use crate::classfile::{Constants, Flags, Member};
use crate::source::{Subject, enclosing_names, enclosure};

/// Whether the code of `method` is written in a method of the same class that is called `name`.
pub fn is_in_override(subject: &Subject<'_>, method: usize, name: &[u8]) -> Result<bool> {
    let holder = &subject.class.methods[method];
    if !holder.access.has(Flags::SYNTHETIC) || !holder.name.starts_with(b"access$") {
        return is_written_in(subject, method, name);
    }
    if subject.class.methods.iter().all(|it| it.name != name) {
        return Ok(false);
    }
    // Kotlin's `DefaultImpls` reaches the interface's own method through this one.
    if holder.name.ends_with(b"$jd") {
        return Ok(true);
    }
    // An accessor makes the call for nested classes, so it matters where those are written.
    for (_, class) in subject.class.pool.classes() {
        let is_nested = enclosing_names(class).skip(1).any(|outer| outer == subject.class.name);
        if is_nested && calls(subject, class, holder)? && !is_declared_in(subject, class, name)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_written_in(subject: &Subject<'_>, method: usize, name: &[u8]) -> Result<bool> {
    let is_named = |it: usize| subject.class.methods[it].name == name || subject.source_name(it) == name;
    Ok(is_named(method) || is_named(subject.host(method)?))
}

fn calls(subject: &Subject<'_>, nested: &[u8], accessor: &Member<'_>) -> Result<bool> {
    let found = subject.visit(nested, |nested| {
        let pool = &nested.class.pool;
        let mut members = pool.iter().filter_map(|(index, _)| pool.member(index).ok());
        Ok(members.any(|it| it.owner == subject.class.name && it.name == accessor.name))
    });
    Ok(found? == Some(true))
}

/// Whether `nested`, or a class around it, is declared in the subject's method called `name`.
fn is_declared_in(subject: &Subject<'_>, nested: &[u8], name: &[u8]) -> Result<bool> {
    for class in enclosing_names(nested).take_while(|it| *it != subject.class.name) {
        let method = subject.visit(class, |class| {
            let method = enclosure(class)?.filter(|it| it.class == subject.class.name).and_then(|it| it.method);
            Ok(method.and_then(|(name, descriptor)| subject.class.find_method(name, descriptor)))
        });
        if let Some(method) = method?.flatten() {
            return is_written_in(subject, method, name);
        }
    }
    Ok(false)
}
