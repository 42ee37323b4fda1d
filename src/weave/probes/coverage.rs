//! Keeps JaCoCo's figures true when a method's code moves to another method.
//!
//! JaCoCo passes over synthetic methods, and over those with an annotation whose name holds "Generated". So the new
//! method is synthetic only if the old one did not count, and what stands in the old one gets such an annotation.

use crate::Result;
use crate::classfile::{Flags, Instruction, Member};
use crate::source::{Subject, kotlin};
use crate::weave::ClassPlan;
use crate::weave::editing::synthetic::add_invisible_annotation;

/// The JVM would do without this class, but R8 fails the build if it is missing.
const GENERATED: &[u8] = b"Ldev/classweave/runtime/Generated;";

/// Makes the method at `home` count in place of the one that has held the code of `method` so far.
pub fn move_coverage(plan: &mut ClassPlan<'_>, method: usize, home: usize) -> Result<()> {
    let Some(member) = plan.class.methods.get(method) else { return Ok(()) };
    if let Some(earlier) = plan.moved_to(method) {
        let methods = &mut plan.edit.methods;
        methods[home].access =
            methods[home].access.without(Flags::SYNTHETIC).with(methods[earlier].access.only(Flags::SYNTHETIC));
        methods[earlier].access = methods[earlier].access.with(Flags::SYNTHETIC);
        return Ok(());
    }
    let is_generated = |name: &[u8]| {
        let simple = name.rsplit(|byte| b"/$".contains(byte)).next().unwrap_or(name);
        memchr::memmem::find(simple, b"Generated").is_some()
    };
    if plan.subject.is_annotated(member, is_generated)? {
        return Ok(());
    }
    if is_counted(plan.subject, member) {
        plan.edit.methods[home].access = plan.edit.methods[home].access.without(Flags::SYNTHETIC);
    }
    add_invisible_annotation(&mut plan.edit.methods[method].attributes, &mut plan.edit.pool, GENERATED)
}

/// By those of JaCoCo's filters that go by a method's name or flags.
fn is_counted<'a>(subject: &Subject<'a>, method: &Member<'a>) -> bool {
    let (class, name) = (subject.class, method.name);
    if method.access.has(Flags::BRIDGE) {
        return false;
    } else if method.access.has(Flags::SYNTHETIC) {
        return name.starts_with(b"lambda$")
            || name.starts_with(b"$anonfun$")
            || subject.is_kotlin() && kotlin::is_suspend(method.descriptor) && !name.starts_with(b"access$");
    }
    let code =
        || class.code(method).ok().flatten().into_iter().flat_map(|code| code.instructions().map_while(Result::ok));
    match class.super_name {
        Some(b"java/lang/Enum") => !(method.is_static() && matches!(name, b"values" | b"valueOf" | b"getEntries")),
        Some(b"java/lang/Record") if matches!(name, b"toString" | b"hashCode" | b"equals") => {
            code().count() > 4 || !code().any(|(_, it)| matches!(it, Instruction::InvokeDynamic(_)))
        }
        Some(b"java/lang/Record") => code().count() != 3 || class.fields.iter().all(|field| field.name != name),
        _ => true,
    }
}
