//! Changes the value that a field starts with: its `ConstantValue`, and what an initialiser assigns to it.

use std::collections::BTreeMap;

use super::code::MethodScan;
use super::value::{Change, Typed};
use crate::classfile::{Constants, Cursor, Flags, Index, Instruction, op};
use crate::weave::ClassPlan;
use crate::{Error, Result};

/// Says whether the field has the value, or had it before an earlier run replaced it.
pub fn replace<'a>(
    plan: &mut ClassPlan<'a>,
    position: usize,
    change: &Change,
    settles_copies: bool,
    scans: &mut BTreeMap<usize, MethodScan<'a>>,
) -> Result<bool> {
    let (class, field) = (plan.class, &plan.class.fields[position]);
    let mark = format!("classweave:constant {}", change.digest());
    if plan.edit.fields[position].attributes.get(&plan.edit.pool, &mark).is_some() {
        return Ok(true);
    } else if field.descriptor == b"Z" {
        return Ok(false);
    }
    let mut holds = replace_constant_value(plan, position, change)?;
    let is_copied = field.access.has(Flags::FINAL) && (field.is_static() || !plan.subject.is_kotlin());
    if holds && is_copied && !settles_copies {
        return Err(Error::refused(
            "this field is a compile-time constant, so code that is already compiled has its own copies of the old \
             value; add the methods that use it to the rule as `method` targets, or set `keep-copies = true`",
        ));
    }
    let assigns = |instruction: &Instruction| match *instruction {
        Instruction::Field(op::PUTFIELD | op::PUTSTATIC, index) => class
            .pool
            .member(index)
            .is_ok_and(|it| (it.owner, it.name, it.descriptor) == (class.name, field.name, field.descriptor)),
        _ => false,
    };
    for (method, _) in class.methods.iter().enumerate().filter(|(_, method)| method.name.starts_with(b"<")) {
        let scan = MethodScan::of(scans, plan, method)?;
        for value in 0..scan.instructions.len().saturating_sub(1) {
            if assigns(&scan.instructions[value + 1]) {
                holds |= scan.find_in_push(plan, value, change)?;
            }
        }
    }
    if holds {
        let mark = plan.edit.pool.add_utf8(mark.as_bytes());
        plan.edit.fields[position].attributes.0.push((mark, Default::default()));
    }
    Ok(holds)
}

fn replace_constant_value(plan: &mut ClassPlan<'_>, position: usize, change: &Change) -> Result<bool> {
    let (pool, field) = (&plan.class.pool, &plan.class.fields[position]);
    let Some(data) = field.attributes.named(pool, "ConstantValue") else { return Ok(false) };
    let Some(old) = Typed::of(pool.get(Index::read(&mut Cursor::new(data))?)?, pool)? else { return Ok(false) };
    let Some(new) = change.applied_to(&old)? else { return Ok(false) };
    new.check_fits(field.descriptor)?;
    plan.claim_field(position)?;
    let constant = new.constant(&mut plan.edit.pool);
    let index = plan.edit.pool.add(constant);
    plan.edit.fields[position].attributes.set(&mut plan.edit.pool, "ConstantValue", index.0.to_be_bytes().to_vec());
    plan.has_dropped_text = true;
    Ok(true)
}
