//! Whether the source has a `super` call inside an override, wherever a compiler has moved the call.

use crate::Result;
use crate::classfile::{ClassView, Flags, Member};
use crate::jvm::{NameAndType, Use, each_use};
use crate::source::{Subject, enclosing_names, enclosure};

/// Whether the code of `method` is written in the same class's override of `overridden`.
pub fn is_in_override(subject: &Subject<'_>, method: usize, overridden: NameAndType<'_>) -> Result<bool> {
    let holder = &subject.class.methods[method];
    if !holder.access.has(Flags::SYNTHETIC) || !holder.name.starts_with(b"access$") {
        return is_written_in(subject, method, overridden);
    }
    if subject.class.methods.iter().all(|it| it.name != overridden.name) {
        return Ok(false);
    }
    // Kotlin's `DefaultImpls` reaches the interface's own method through this one.
    if holder.name.ends_with(b"$jd") {
        return Ok(true);
    }
    // An accessor makes the call for lambdas and nested classes, so it matters where those are written.
    let mut places = Vec::from_iter(callers_in(subject.class, subject.class.name, holder)?.into_iter().map(Some));
    for class in nested_callers(subject, holder)? {
        places.push(declaring_method(subject, &class)?);
    }
    for &place in &places {
        if !place.map_or(Ok(false), |method| is_written_in(subject, method, overridden))? {
            return Ok(false);
        }
    }
    Ok(!places.is_empty())
}

fn is_written_in(subject: &Subject<'_>, method: usize, overridden: NameAndType<'_>) -> Result<bool> {
    Ok(is_override(subject, method, overridden)? || is_override(subject, subject.host(method)?, overridden)?)
}

fn is_override(subject: &Subject<'_>, method: usize, overridden: NameAndType<'_>) -> Result<bool> {
    let (class, own) = (subject.class, &subject.class.methods[method]);
    let Some(declared) = class.find_method(overridden.name, overridden.descriptor) else { return Ok(false) };
    if own.name != overridden.name {
        // Kotlin has moved the body to a method with other parameters, as it does for an open suspend function.
        return Ok(subject.source_name(method) == overridden.name);
    }
    let is_bridge = class.methods[declared].access.has(Flags::BRIDGE);
    Ok(declared == method || is_bridge && callers_in(class, class.name, own)?.contains(&declared))
}

/// The positions of the methods of `class` that call this method of the class `owner`.
fn callers_in(class: &ClassView<'_>, owner: &[u8], called: &Member<'_>) -> Result<Vec<usize>> {
    let mut callers = Vec::new();
    each_use(class, |place, used| {
        if matches!(used, Use::Member { member, .. } if member.owner == owner && NameAndType::from(member) == called.into())
        {
            callers.push(place.method);
        }
        Ok(())
    })?;
    Ok(callers)
}

/// The nested classes that call the accessor. A class need not name those that are nested more deeply than its own.
fn nested_callers(subject: &Subject<'_>, accessor: &Member<'_>) -> Result<Vec<Vec<u8>>> {
    let outer = subject.class.name;
    let (mut classes, mut callers, mut done) = (vec![outer.to_vec()], Vec::new(), 0);
    while let Some(name) = classes.get(done).cloned() {
        done += 1;
        subject.visit(&name, |visited| {
            for (_, named) in visited.class.pool.classes() {
                if enclosing_names(named).any(|it| it == outer) && !classes.iter().any(|known| known == named) {
                    classes.push(named.to_vec());
                }
            }
            if name != outer && !callers_in(visited.class, outer, accessor)?.is_empty() {
                callers.push(name.clone());
            }
            Ok(())
        })?;
    }
    Ok(callers)
}

/// The subject's method in which `nested`, or a class around it, is declared.
fn declaring_method(subject: &Subject<'_>, nested: &[u8]) -> Result<Option<usize>> {
    for class in enclosing_names(nested).take_while(|it| *it != subject.class.name) {
        let method = subject.visit(class, |class| {
            let method = enclosure(class)?.filter(|it| it.class == subject.class.name).and_then(|it| it.method);
            Ok(method.and_then(|(name, descriptor)| subject.class.find_method(name, descriptor)))
        });
        if let Some(method) = method?.flatten() {
            return Ok(Some(method));
        }
    }
    Ok(None)
}
