//! The patch's superclass, which the target must have too, and its interfaces, which the target gets.

use super::patch::Patch;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::references::Usage;
use crate::classfile::{ClassView, Constants, Cursor, Flags, Index};
use crate::edit::ClassEdit;
use crate::jvm::{OBJECT, Truth, missing_class};
use crate::source::describe_class;
use crate::weave::Patching;
use crate::{Error, ErrorKind, Result};

pub fn check(patching: &Patching<'_, '_>, patch: &Patch<'_>) -> Result<()> {
    let (target, lookup, shown) = (patching.subject.class, patching.subject.lookup, describe_class(patch.class.name));
    if let Some(kind) = kind_with_generated_methods(&patch.class) {
        return Err(Error::refused(format!(
            "{shown} is {kind}, whose generated methods would replace the target's own; write the patch as a plain \
             class, and declare the inherited methods that it calls as `native`"
        )));
    }
    for interface in patch.class.interface_names() {
        if target.access.has(Flags::ANNOTATION) {
            return Err(Error::refused(format!(
                "{shown} implements interfaces, but its target is an annotation type, which cannot have any"
            )));
        } else if patch.new_name(interface).is_none() && lookup.header(interface)?.is_none() {
            let interface = describe_class(interface);
            let message = format!("{shown} implements {interface}, which is not among the inputs or on the class path");
            return Err(Error::new(ErrorKind::MissingClass, message));
        }
    }
    let (extended, superclass) = (patch.class.super_name.unwrap_or(OBJECT), target.super_name.unwrap_or(OBJECT));
    if extended == OBJECT || extended == superclass {
        return Ok(());
    }
    match lookup.is_subtype(superclass, extended)? {
        Truth::Yes => Ok(()),
        Truth::Unknown(missing) => Err(missing_class(&missing, "whether it extends what the patch does")),
        Truth::No => Err(Error::refused(format!(
            "{shown} extends {}, but a patch may extend only its target's superclass, {}, or a superclass of that",
            describe_class(extended),
            describe_class(superclass)
        ))),
    }
}

fn kind_with_generated_methods(class: &ClassView<'_>) -> Option<&'static str> {
    let has = |name: &[u8]| class.methods.iter().any(|method| method.name == name);
    match class.super_name? {
        b"java/lang/Enum" => Some("an enum"),
        b"java/lang/Record" => Some("a record"),
        _ if has(b"copy$default") && has(b"component1") => Some("a data class"),
        _ if has(b"productArity") => Some("a case class"),
        _ => None,
    }
}

/// Whether the type variables in the patch's signatures mean something in the target.
pub fn shares_type_variables(target: &ClassView<'_>, patch: &Patch<'_>) -> Result<bool> {
    let (own, other) = (signature(&patch.class)?, signature(target)?);
    Ok(!own.starts_with(b"<") || parts(own).next() == parts(other).next())
}

pub fn add_interfaces(edit: &mut ClassEdit<'_>, target: &ClassView<'_>, patch: &Patch<'_>) -> Result<()> {
    let generic = if shares_type_variables(target, patch)? { signature(&patch.class)? } else { b"" };
    for old in patch.class.interface_names() {
        let interface = patch.translated(old, Usage::ClassName)?;
        let is_it = |&index: &Index| edit.pool.class_name(index).is_ok_and(|name| name == interface);
        if is_it(&edit.this_class) || edit.interfaces.iter().any(is_it) {
            continue;
        }
        let with_arguments = parts(generic).find(|part| part.starts_with(&[b"L", old, b"<"].concat()));
        // Reflection takes a class's generic interfaces from its signature, if it has one.
        let so_far = match edit.attributes.get(&edit.pool, "Signature") {
            Some(data) => Some(edit.pool.utf8(Index::read(&mut Cursor::new(data))?)?.to_vec()),
            None if with_arguments.is_none() => None,
            None => {
                let parents = [&edit.super_class].into_iter().chain(&edit.interfaces);
                Some(
                    parents
                        .map(|&it| edit.pool.class_name(it).map(descriptor_of))
                        .collect::<Result<Vec<_>>>()?
                        .concat(),
                )
            }
        };
        if let Some(so_far) = so_far {
            let added = patch.translated(with_arguments.unwrap_or(&descriptor_of(old)), Usage::Signature)?;
            let new = edit.pool.add_utf8(&[so_far, added].concat());
            edit.attributes.set(&mut edit.pool, "Signature", new.0.to_be_bytes().to_vec());
        }
        edit.interfaces.push(edit.pool.add_class(&interface));
    }
    Ok(())
}

fn signature<'c>(class: &ClassView<'c>) -> Result<&'c [u8]> {
    class.attribute("Signature").map_or(Ok(b""), |data| class.pool.utf8(Index::read(&mut Cursor::new(data))?))
}

/// The parts of a class's signature: its type parameters, if it has any, and then each supertype (JVMS 4.7.9.1).
fn parts(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (last, mut depth) = (if rest.starts_with(b"<") { b'>' } else { b';' }, 0);
        let end = rest.iter().position(|&byte| {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            depth == 0 && byte == last
        })?;
        rest.split_off(..=end)
    })
}
