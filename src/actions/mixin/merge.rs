//! Copies the patch's members into the target, each as its role says.

use super::initializers;
use super::linking::Linking;
use super::nested::copy_inner_classes;
use super::patch::{Patch, WithNested};
use super::roles::{Placed, Role, Roles};
use super::supertypes::{add_interfaces, shares_type_variables};
use crate::Result;
use crate::classfile::{Constants, Flags, Member};
use crate::edit::{AttributeList, ClassEdit, Importer, MemberEdit};
use crate::weave::{MixinMark, Patching};

pub fn merge(
    patching: &mut Patching<'_, '_>,
    patch: &Patch<'_>,
    roles: &Roles,
    linking: &mut Linking<'_>,
) -> Result<()> {
    let (target, classes) = (patching.subject.class, WithNested { patch, others: patching.subject.lookup });
    linking.user = target.name.to_vec();
    let mut importer = Importer::new(&patch.class, linking)?;
    let keeps_signatures = shares_type_variables(target, patch)?;
    let is_wanted = |name: &[u8]| keeps_signatures || name != b"Signature";
    let edit = &mut patching.edit;
    add_interfaces(edit, target, patch)?;

    for (field, placed) in patch.class.fields.iter().zip(&roles.fields) {
        let attributes = importer.attributes(edit, field.attributes, is_wanted)?;
        match placed.role {
            Role::StandIn(Some(own)) => edit.fields[own].attributes.merge_annotations(&mut edit.pool, &attributes)?,
            Role::Added => {
                let field = new_member(edit, field, placed, attributes);
                edit.fields.push(field);
            }
            _ => {}
        }
    }
    for placed in &roles.methods {
        if let Role::Original(own) = placed.role {
            keep_original(edit, own, placed);
        }
    }
    for (position, (method, placed)) in patch.class.methods.iter().zip(&roles.methods).enumerate() {
        let attributes = importer.attributes(edit, method.attributes, is_wanted)?;
        if let Role::StandIn(Some(own)) | Role::Replaces(own) = placed.role {
            edit.methods[own].attributes.merge_annotations(&mut edit.pool, &attributes)?;
        }
        let own = match placed.role {
            Role::Replaces(own) => {
                open_for_code(edit, own, method);
                own
            }
            Role::Added => {
                let method = new_member(edit, method, placed, attributes);
                edit.methods.push(method);
                edit.methods.len() - 1
            }
            _ => continue,
        };
        let body = importer.code(edit, position)?;
        edit.set_body(own, body, false, &classes).map_err(|error| error.in_member(patch.describe(method)))?;
        let mark = edit.pool.add_utf8(&[MixinMark::COPIED, patch.class.name].concat());
        edit.methods[own].attributes.0.push((mark, patch.source_path()?.into()));
    }
    copy_inner_classes(edit, &patch.class, patch, &mut importer)?;
    // A class names one source file. Only where the target has none, and no lines, is there room for the patch's.
    if target.attribute("SourceFile").is_none() && target.methods.iter().all(|it| target.first_line(it).is_none()) {
        edit.attributes.remove(&edit.pool, "SourceFile");
        let file = importer.attributes(edit, patch.class.attributes, |name| name == b"SourceFile")?;
        edit.attributes.0.extend(file.0);
    }
    initializers::merge(patching, patch, roles, &mut importer, &classes)
}

fn new_member<'a>(
    edit: &mut ClassEdit<'_>,
    member: &Member<'_>,
    placed: &Placed,
    attributes: AttributeList<'a>,
) -> MemberEdit<'a> {
    let mut access = member.access;
    if edit.access.has(Flags::INTERFACE) && placed.descriptor.starts_with(b"(") {
        access = access.without(Flags::FINAL);
        if !access.has(Flags::VISIBILITY) {
            access = access | Flags::PUBLIC;
        }
    }
    MemberEdit { attributes, ..MemberEdit::new(&mut edit.pool, access, &placed.name, &placed.descriptor) }
}

/// Moves the code that is about to be replaced into a private method.
fn keep_original(edit: &mut ClassEdit<'_>, own: usize, placed: &Placed) {
    let kept = edit.methods[own].access.only(Flags::STATIC | Flags::SYNCHRONIZED | Flags::STRICT);
    let access = kept | Flags::PRIVATE | Flags::SYNTHETIC;
    let mut original = MemberEdit::new(&mut edit.pool, access, &placed.name, &placed.descriptor);
    if let Some(code) = edit.methods[own].attributes.remove(&edit.pool, "Code") {
        original.attributes.set(&mut edit.pool, "Code", code.into_owned());
    }
    edit.methods.push(original);
}

/// A replaced method keeps what its callers go by. An earlier run's marks were for the old code.
fn open_for_code(edit: &mut ClassEdit<'_>, own: usize, replacement: &Member<'_>) {
    let method = &mut edit.methods[own];
    let bridge = if method.access.has(Flags::BRIDGE) { Flags::BRIDGE | Flags::SYNTHETIC } else { Flags::NONE };
    method.access =
        method.access.without(Flags::ABSTRACT | Flags::NATIVE | bridge) | replacement.access.only(Flags::SYNCHRONIZED);
    method.attributes.0.retain(|(name, _)| !edit.pool.utf8(*name).is_ok_and(|name| name.starts_with(b"classweave:")));
}
