//! Changes the code in which a string's use decides its fate, and the switches on strings that change.

use super::literals::{StringUse, new_string};
use super::relative::{absolute_name, loads_resources};
use super::uses::{looks_up, use_of};
use crate::classfile::references::Usage;
use crate::classfile::tables::{self, BootstrapMethod};
use crate::classfile::type_names::map_type_names;
use crate::classfile::{Constant, Constants, Index, Instruction, Label, Pool, mutf8};
use crate::weave::editing::use_site::{Replacements, replace, replace_switch};
use crate::weave::{ClassPlan, Program};
use crate::{Error, Result};

/// javac's method that rebuilds serialised lambdas, by comparing class names and descriptors.
const DESERIALIZER: &[u8] = b"$deserializeLambda$";

type Instructions = [(Label, Instruction)];

fn string<'p>(pool: &'p Pool<'_>, index: Index) -> Option<&'p [u8]> {
    let Ok(Constant::String(text)) = pool.get(index) else { return None };
    pool.utf8(text).ok()
}

pub fn rename_in_code(plan: &mut ClassPlan<'_>) -> Result<()> {
    let class = plan.class;
    if !plan.rules.renamings.is_any() || !has_strings_that_may_change(plan)? && !loads_resources(class) {
        return Ok(());
    }
    let edit = &plan.edit;
    let old = tables::rows(edit.attributes.get(&edit.pool, "BootstrapMethods").map(|it| &**it), BootstrapMethod::read)?;
    let mut bootstraps = old.clone();
    for (position, method) in class.methods.iter().enumerate() {
        let Some(code) = class.code(method)? else { continue };
        let instructions = code.instructions().collect::<Result<Vec<_>>>()?;
        rename_loads(plan, position, &instructions)?;
        rename_recipes(plan, &instructions, &mut bootstraps)?;
        rehash_switches(plan, position, &instructions)?;
    }
    rename_descriptions(plan, &mut bootstraps)?;
    if bootstraps != old {
        plan.edit.attributes.set(&mut plan.edit.pool, "BootstrapMethods", BootstrapMethod::write_all(&bootstraps)?);
        plan.has_dropped_text = true;
    }
    Ok(())
}

fn has_strings_that_may_change(plan: &ClassPlan<'_>) -> Result<bool> {
    for text in plan.class.pool.iter().filter_map(|(index, _)| string(&plan.class.pool, index)) {
        for usage in [StringUse::Lookup, StringUse::StartOfLookup] {
            if new_string(plan.program, text, usage)?.text.is_some() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The text for a use, if it differs from what the string becomes in the rest of the class or if that is undecided.
/// A string that is added for it is left alone from then on.
fn text_for(program: &Program<'_>, text: &[u8], usage: StringUse) -> Result<Option<Vec<u8>>> {
    if usage == StringUse::Unknown {
        return Ok(None);
    }
    let (here, elsewhere) = (new_string(program, text, usage)?.text, new_string(program, text, StringUse::Unknown)?);
    let is_special = here != elsewhere.text
        || elsewhere.undecided_by.is_some()
            && matches!(usage, StringUse::PropertyKey | StringUse::MethodName | StringUse::FieldName);
    Ok(is_special.then(|| here.unwrap_or_else(|| text.to_vec())))
}

fn rename_loads(plan: &mut ClassPlan<'_>, method: usize, instructions: &Instructions) -> Result<()> {
    let (class, program, mut replacements) = (plan.class, plan.program, Replacements::new());
    for (position, (at, instruction)) in instructions.iter().enumerate() {
        let Instruction::Constant(constant) = *instruction else { continue };
        let Some(text) = string(&class.pool, constant).filter(|_| !plan.is_taken(method, at.0)) else { continue };
        let new = if class.methods[method].name == DESERIALIZER {
            let usage = if text.starts_with(b"(") { Usage::Descriptor } else { Usage::ClassName };
            map_type_names(text, usage, |name| program.new_name(name))?
        } else if let Some(absolute) = absolute_name(plan, method, instructions, position, text)? {
            Some(absolute)
        } else {
            text_for(program, text, use_of(instructions, position, &class.pool)?)?
        };
        if let Some(new) = new {
            replacements.entry(at.0).or_default().coder(&mut plan.edit.pool).string(&new);
            plan.has_dropped_text = true;
        }
    }
    replace(plan, method, replacements)
}

/// The fixed text of a concatenation is the first argument of its bootstrap method.
fn rename_recipes(
    plan: &mut ClassPlan<'_>,
    instructions: &Instructions,
    bootstraps: &mut [BootstrapMethod],
) -> Result<()> {
    let pool = &plan.class.pool;
    for (position, (_, instruction)) in instructions.iter().enumerate() {
        if let Instruction::InvokeDynamic(site) = *instruction
            && let Constant::InvokeDynamic { bootstrap, .. } = pool.get(site)?
            && pool.signature(site)?.0 == b"makeConcatWithConstants"
            && let Some(recipe) = bootstraps.get_mut(usize::from(bootstrap)).and_then(|row| row.arguments.first_mut())
            && let Some(text) = string(pool, *recipe)
            && let Some(new) = text_for(plan.program, text, use_of(instructions, position, pool)?)?
        {
            *recipe = plan.edit.pool.add_string(&new);
        }
    }
    Ok(())
}

/// A `switch` on patterns names an enum by a dynamic constant that calls `ClassDesc.of`.
fn rename_descriptions(plan: &mut ClassPlan<'_>, bootstraps: &mut [BootstrapMethod]) -> Result<()> {
    let pool = &plan.class.pool;
    for row in bootstraps {
        if let [handle, name] = &mut row.arguments[..]
            && let Ok(Constant::MethodHandle { member, .. }) = pool.get(*handle)
            && looks_up(pool.member(member)?)
            && let Some(text) = string(pool, *name)
            && let Some(new) = text_for(plan.program, text, StringUse::Lookup)?
        {
            *name = plan.edit.pool.add_string(&new);
        }
    }
    Ok(())
}

/// Compilers switch on a string's hash, and then compare it with each label that has that hash. So a label that
/// changes needs its new hash to lead where the old one does. The old one stays, as other labels may share it.
fn rehash_switches(plan: &mut ClassPlan<'_>, method: usize, instructions: &Instructions) -> Result<()> {
    let pool = &plan.class.pool;
    let is_hash = |instruction: &Instruction| match *instruction {
        Instruction::Invoke(_, callee) => {
            pool.member(callee).is_ok_and(|it| matches!(it.name, b"hashCode" | b"anyHash"))
        }
        _ => false,
    };
    for pair in instructions.windows(2) {
        let [(_, before), (at, Instruction::Switch(old))] = pair else { continue };
        if !is_hash(before) {
            continue;
        }
        let mut switch = old.clone();
        for (_, instruction) in instructions {
            if let Instruction::Constant(constant) = *instruction
                && let Some(label) = string(pool, constant)
                && let Some(&(_, target)) =
                    old.cases.iter().find(|(key, _)| *key == mutf8::hash_code(&mutf8::text(label)))
                && let Some(new) = new_string(plan.program, label, StringUse::Unknown)?.text
            {
                let new_key = mutf8::hash_code(&mutf8::text(&new));
                match switch.cases.binary_search_by_key(&new_key, |&(key, _)| key) {
                    Err(position) => switch.cases.insert(position, (new_key, target)),
                    Ok(position) if switch.cases[position].1 == target => {}
                    Ok(_) => return Err(clash(plan, method, label, &new)),
                }
            }
        }
        if switch != *old {
            switch.is_table = false;
            replace_switch(plan, method, at.0, *switch)?;
        }
    }
    Ok(())
}

fn clash(plan: &ClassPlan<'_>, method: usize, label: &[u8], new: &[u8]) -> Error {
    Error::refused(format!(
        "in a switch in {}, the label {:?} would become {:?}, which has the hash code of another label",
        plan.describe_method(method),
        mutf8::text(label),
        mutf8::text(new)
    ))
}
