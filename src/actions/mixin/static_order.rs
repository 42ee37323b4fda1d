//! Where the patch's static initialiser goes within the target's.
//!
//! It goes first, unless it needs an enum's constants or an `object`'s instance, which the target has yet to make.

use std::collections::BTreeSet;

use super::roles::{Role, Roles};
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{Constants, Instruction, mutf8, op};
use crate::code::{Body, Item};
use crate::edit::ClassEdit;
use crate::{Error, Result};

/// The fields in which compilers keep all the constants of an enum.
const ALL_CONSTANTS: [&[u8]; 3] = [b"$VALUES", b"ENUM$VALUES", b"$ENTRIES"];

/// Whether this static field of the class holds one of its instances, or all of them.
pub fn holds_instances(class: &[u8], name: &[u8], descriptor: &[u8]) -> bool {
    descriptor == descriptor_of(class) || ALL_CONSTANTS.contains(&name)
}

/// The position among the items of `own`, the target's initialiser.
pub fn start_of_added(edit: &mut ClassEdit<'_>, own: &Body, added: &Body, roles: &Roles) -> Result<usize> {
    let is_new = |name: &[u8]| roles.fields.iter().any(|it| it.role == Role::Added && it.name == name);
    let class = edit.name()?.to_vec();
    let is_instance =
        |(name, descriptor): &(Vec<u8>, Vec<u8>)| !is_new(name) && holds_instances(&class, name, descriptor);
    if !static_fields_read(edit, &added.items)?.iter().any(is_instance) {
        return Ok(0);
    }
    let start = after_instances(edit, own)?;
    match static_fields_read(edit, &own.items[..start])?.iter().find(|(name, _)| is_new(name)) {
        Some((name, _)) => Err(Error::refused(format!(
            "the patch's static initialiser uses the target's instances, so it must run after they are created, but \
             creating them reads the patch's field {}, which would not be set yet",
            mutf8::text(name)
        ))),
        None => Ok(start),
    }
}

/// The names and descriptors of the class's static fields that this code reads, or the class's methods that it calls.
fn static_fields_read(edit: &mut ClassEdit<'_>, code: &[Item]) -> Result<BTreeSet<(Vec<u8>, Vec<u8>)>> {
    let (mut fields, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::new(), code.to_vec());
    while let Some(item) = waiting.pop() {
        let Item::Instruction(instruction) = item else { continue };
        let (Instruction::Field(op::GETSTATIC, index) | Instruction::Invoke(_, index)) = instruction else { continue };
        let member = edit.pool.member(index)?;
        // `Enum.valueOf` calls `values` by reflection.
        if (member.owner, member.name) == (b"java/lang/Enum", b"valueOf") {
            fields.insert((ALL_CONSTANTS[0].to_vec(), Vec::new()));
        } else if member.owner != edit.name()? {
            continue;
        } else if instruction.opcode() == op::GETSTATIC {
            fields.insert((member.name.to_vec(), member.descriptor.to_vec()));
        } else if let Some(method) = method_with_code(edit, member.name, member.descriptor)
            && seen.insert(method)
        {
            waiting.extend(edit.code(method)?.body(&mut edit.pool)?.items.iter().cloned());
        }
    }
    Ok(fields)
}

fn method_with_code(edit: &ClassEdit<'_>, name: &[u8], descriptor: &[u8]) -> Option<usize> {
    let has = |index, text: &[u8]| edit.pool.utf8(index).is_ok_and(|it| it == text);
    edit.methods.iter().position(|method| {
        has(method.name, name)
            && has(method.descriptor, descriptor)
            && method.attributes.get(&edit.pool, "Code").is_some()
    })
}

/// From there on an enum has all its constants, or an `object` the instance that its first statement makes.
fn after_instances(edit: &ClassEdit<'_>, own: &Body) -> Result<usize> {
    let (mut start, mut is_first_store) = (0, true);
    for (position, item) in own.items.iter().enumerate() {
        let Item::Instruction(Instruction::Field(op::PUTSTATIC, field)) = *item else { continue };
        let name = edit.pool.member(field)?.name;
        if ALL_CONSTANTS.contains(&name) || is_first_store && matches!(name, b"INSTANCE" | b"MODULE$") {
            start = position + 1;
        }
        is_first_store = false;
    }
    Ok(start)
}
