//! A private method that is opened can be overridden, so its class's calls and method handles become virtual together.

use crate::classfile::tables::{self, BootstrapMethod};
use crate::classfile::{ClassView, Constant, Constants, Flags, Index, Instruction, MethodType, handle, op};
use crate::code::{Item, Snippet};
use crate::weave::editing::handles::is_serializable;
use crate::weave::{ClassPlan, Shape};
use crate::{Error, Result};

pub(super) fn call_opened_methods_virtually(plan: &mut ClassPlan<'_>) -> Result<()> {
    let class = plan.class;
    let opened = opened_references(class, plan.shape)?;
    if opened.is_empty() {
        return Ok(());
    }
    plan.blame(
        plan.shape.members().iter().find(|change| change.new.is_some()).map_or(0, |change| change.rule),
        "access",
    );
    let (opcode, kind) = if class.is_interface() {
        (op::INVOKEINTERFACE, handle::INVOKE_INTERFACE)
    } else {
        (op::INVOKEVIRTUAL, handle::INVOKE_VIRTUAL)
    };
    let virtual_handle = |index: Index| match class.pool.get(index) {
        Ok(Constant::MethodHandle { kind: handle::INVOKE_SPECIAL, member })
            if opened.binary_search(&member).is_ok() =>
        {
            Some(Constant::MethodHandle { kind, member })
        }
        _ => None,
    };
    let is_affected = |instruction: &Instruction| match *instruction {
        Instruction::Invoke(op::INVOKESPECIAL, method) => opened.binary_search(&method).is_ok(),
        Instruction::Constant(constant) => virtual_handle(constant).is_some(),
        _ => false,
    };
    for (position, method) in class.methods.iter().enumerate() {
        let Some(code) = class.code(method)? else { continue };
        if !code.instructions().flatten().any(|(_, instruction)| is_affected(&instruction)) {
            continue;
        }
        let (body, pool) = plan.body(position)?;
        body.replace(|_, instruction| {
            let mut snippet = Snippet::default();
            match *instruction {
                Instruction::Invoke(_, method) if is_affected(instruction) => {
                    snippet.coder(pool).with_member_at(opcode, method)
                }
                Instruction::Constant(old) if let Some(new) = virtual_handle(old) => snippet.coder(pool).constant(new),
                _ => return Ok(None),
            };
            Ok(Some(snippet))
        })?;
    }
    make_added_calls_virtual(plan, &opened, opcode)?;
    repoint_bootstrap_arguments(plan, virtual_handle)
}

/// Hooks and probes move a call or a method reference into a new method.
fn make_added_calls_virtual(plan: &mut ClassPlan<'_>, opened: &[Index], opcode: u8) -> Result<()> {
    for position in plan.class.methods.len()..plan.edit.methods.len() {
        if !plan.is_open(position) {
            continue;
        }
        let (body, pool) = plan.body(position)?;
        for item in &mut body.items {
            if let Item::Instruction(call) = item
                && let Instruction::Invoke(op::INVOKESPECIAL, method) = *call
                && opened.binary_search(&method).is_ok()
            {
                let slots = MethodType::parse(pool.signature(method)?.1)?.parameter_slots() + 1;
                *call = match opcode {
                    op::INVOKEINTERFACE => Instruction::InvokeInterface(method, slots as u8),
                    _ => Instruction::Invoke(opcode, method),
                };
            }
        }
    }
    Ok(())
}

/// The class's references to its own instance methods that stop being private. A lambda's body is left out: only its
/// own class calls it, and a serialised lambda records the kind of its handle.
fn opened_references(class: &ClassView<'_>, shape: &Shape) -> Result<Vec<Index>> {
    let mut opened = Vec::new();
    if shape.members().is_empty() {
        return Ok(opened);
    }
    for (index, constant) in class.pool.iter() {
        if let Constant::Method { .. } | Constant::InterfaceMethod { .. } = constant
            && let method = class.pool.member(index)?
            && method.owner == class.name
            && method.name != b"<init>"
            && let Some(change) = shape.member(method.into())
            && change.new.is_some_and(|new| change.old.without(new).has(Flags::PRIVATE))
            && !change.old.has(Flags::STATIC | Flags::SYNTHETIC)
        {
            opened.push(index);
        }
    }
    Ok(opened)
}

fn repoint_bootstrap_arguments(
    plan: &mut ClassPlan<'_>,
    replacement: impl Fn(Index) -> Option<Constant<'static>>,
) -> Result<()> {
    let edit = &mut plan.edit;
    let old =
        tables::rows(edit.attributes.get(&edit.pool, "BootstrapMethods").map(|data| &**data), BootstrapMethod::read)?;
    let mut rows = old.clone();
    for row in &mut rows {
        for position in 0..row.arguments.len() {
            let Some(handle) = replacement(row.arguments[position]) else { continue };
            if is_serializable(&row.arguments, &edit.pool) {
                return Err(Error::refused(
                    "a serialisable method reference names this private method, and could no longer be deserialised \
                     after the change",
                ));
            }
            row.arguments[position] = edit.pool.add(handle);
        }
    }
    if rows != old {
        edit.attributes.set(&mut edit.pool, "BootstrapMethods", BootstrapMethod::write_all(&rows)?);
    }
    Ok(())
}
