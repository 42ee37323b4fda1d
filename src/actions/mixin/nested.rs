//! Copies the patch's nested classes, which become nested classes of the target.

use super::linking::Linking;
use super::patch::{Patch, WithNested};
use crate::classfile::references::Usage;
use crate::classfile::tables::{InnerClass, rows};
use crate::classfile::{ClassView, Constants, Cursor, Flags, Index, Version};
use crate::edit::{ClassEdit, Importer, MemberEdit};
use crate::jvm::{Classes, OBJECT};
use crate::source::describe_class;
use crate::weave::{MixinMark, Patching};
use crate::{Error, Result};

pub fn copy_all(
    patching: &Patching<'_, '_>,
    patch: &Patch<'_>,
    linking: &mut Linking<'_>,
) -> Result<Vec<ClassEdit<'static>>> {
    let (lookup, mut copies) = (patching.subject.lookup, Vec::new());
    for class in &patch.nested {
        linking.user = patch.translated(class.name, Usage::ClassName)?;
        let is_it = |bytes: &Vec<u8>| ClassView::parse(bytes).is_ok_and(|other| other.name == linking.user);
        if lookup.header(&linking.user)?.is_some() || patching.nested.iter().any(is_it) {
            let (old, new) = (describe_class(class.name), describe_class(&linking.user));
            return Err(Error::refused(format!(
                "the patch's nested class {old} would be renamed to {new}, but that class already exists"
            )));
        }
        let version = class.version.min(patching.subject.class.version);
        let copy = copy(class, version, patch, linking, &WithNested { patch, others: lookup });
        copies.push(copy.map_err(|error| error.in_member(describe_class(class.name)))?);
    }
    Ok(copies)
}

fn copy(
    class: &ClassView<'_>,
    version: Version,
    patch: &Patch<'_>,
    linking: &mut Linking<'_>,
    classes: &dyn Classes,
) -> Result<ClassEdit<'static>> {
    let superclass = patch.translated(class.super_name.unwrap_or(OBJECT), Usage::ClassName)?;
    let mut edit = ClassEdit::new(version, class.access, &linking.user, &superclass);
    let mut importer = Importer::new(class, linking)?;
    for &interface in &class.interfaces {
        let interface = importer.constant(&mut edit, interface, Usage::Plain)?;
        edit.interfaces.push(interface);
    }
    for member in class.fields.iter().chain(&class.methods) {
        // No accessor can stand for a constructor.
        let is_opened = member.is_constructor() && class.attribute("NestHost").is_some();
        let access = if is_opened { member.access.without(Flags::PRIVATE) } else { member.access };
        let descriptor = patch.translated(member.descriptor, Usage::Descriptor)?;
        let attributes = importer.attributes(&mut edit, member.attributes, |_| true)?;
        let copy = MemberEdit { attributes, ..MemberEdit::new(&mut edit.pool, access, member.name, &descriptor) };
        (if descriptor.starts_with(b"(") { &mut edit.methods } else { &mut edit.fields }).push(copy);
    }
    for (position, _) in class.methods.iter().enumerate().filter(|(_, method)| method.has_code()) {
        let body = importer.code(&mut edit, position)?;
        edit.set_body(position, body, false, classes)?;
    }
    let is_wanted = |name: &[u8]| !matches!(name, b"NestHost" | b"NestMembers" | b"InnerClasses");
    let attributes = importer.attributes(&mut edit, class.attributes, is_wanted)?;
    edit.attributes.0.extend(attributes.0);
    copy_inner_classes(&mut edit, class, patch, &mut importer)?;
    forget_enclosing_helper(&mut edit, patch)?;
    let mark = edit.pool.add_utf8(&[MixinMark::COPIED, patch.class.name].concat());
    edit.attributes.0.push((mark, patch.source_path()?.into()));
    Ok(edit)
}

/// Reflection throws if it cannot find a class's enclosing method, and the patch's constructor and helpers may be gone.
fn forget_enclosing_helper(edit: &mut ClassEdit<'_>, patch: &Patch<'_>) -> Result<()> {
    let Some(data) = edit.attributes.get(&edit.pool, "EnclosingMethod") else { return Ok(()) };
    let mut cursor = Cursor::new(data);
    let (class, Some(method)) = (Index::read(&mut cursor)?, Index::read(&mut cursor)?.some()) else { return Ok(()) };
    let (name, _) = edit.pool.name_and_type(method)?;
    if edit.pool.class_name(class)? == patch.target && (name.starts_with(b"<") || name.contains(&b'$')) {
        edit.attributes.set(&mut edit.pool, "EnclosingMethod", [class.0.to_be_bytes(), [0, 0]].concat());
    }
    Ok(())
}

/// Adds the rows of `class`'s `InnerClasses` that `edit` lacks. The patch's own row says nothing true of the target.
pub fn copy_inner_classes(
    edit: &mut ClassEdit<'_>,
    class: &ClassView<'_>,
    patch: &Patch<'_>,
    importer: &mut Importer<'_, '_>,
) -> Result<()> {
    let mut all = rows(edit.attributes.get(&edit.pool, "InnerClasses").map(|data| &**data), InnerClass::read)?;
    let known = all.len();
    for row in class.inner_classes()? {
        let old = class.pool.class_name(row.class)?;
        let stays_behind =
            matches!(old.strip_prefix(patch.class.name), Some([b'$', ..])) && patch.new_name(old).is_none();
        let new = patch.translated(old, Usage::ClassName)?;
        if old == patch.class.name
            || stays_behind
            || all.iter().any(|it| edit.pool.class_name(it.class).is_ok_and(|it| it == new))
        {
            continue;
        }
        let mut copy = |index| importer.constant(edit, index, Usage::Plain);
        let (outer, simple_name) = (row.outer.map(&mut copy).transpose()?, row.simple_name.map(&mut copy).transpose()?);
        all.push(InnerClass { class: copy(row.class)?, outer, simple_name, access: row.access });
    }
    if all.len() > known {
        edit.attributes.set(&mut edit.pool, "InnerClasses", InnerClass::write_all(&all)?);
    }
    Ok(())
}
