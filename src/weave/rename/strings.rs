//! Renames the string constants that are certain to be used as the names of classes.

use crate::Result;
use crate::classfile::references::Usage;
use crate::classfile::tables::{self, BootstrapMethod};
use crate::classfile::type_names::map_type_names;
use crate::classfile::{Constant, Constants, Index, Instruction, MemberRef, Pool};
use crate::weave::editing::use_site::{Replacements, replace};
use crate::weave::{ClassPlan, Program};

/// javac's method that rebuilds serialised lambdas, by comparing class names and descriptors.
const DESERIALIZER: &[u8] = b"$deserializeLambda$";

pub fn swap(text: &[u8], from: u8, to: u8) -> Vec<u8> {
    text.iter().map(|&byte| if byte == from { to } else { byte }).collect()
}

/// The new form of a name with dots.
pub fn new_binary_name(program: &Program<'_>, text: &[u8]) -> Result<Option<Vec<u8>>> {
    let new = if text.contains(&b'/') { None } else { program.new_name(&swap(text, b'.', b'/'))? };
    Ok(new.map(|new| swap(&new, b'/', b'.')))
}

fn string<'p>(pool: &'p Pool<'_>, index: Index) -> Option<&'p [u8]> {
    let Ok(Constant::String(text)) = pool.get(index) else { return None };
    pool.utf8(text).ok()
}

fn finds_class(method: MemberRef<'_>) -> bool {
    matches!((method.owner, method.name), (b"java/lang/Class", b"forName") | (b"java/lang/constant/ClassDesc", b"of"))
        || (method.name, method.descriptor) == (b"loadClass", b"(Ljava/lang/String;)Ljava/lang/Class;")
}

pub fn rename_class_lookups(plan: &mut ClassPlan<'_>) -> Result<()> {
    if !plan.rules.renamings.is_any() {
        return Ok(());
    }
    let (class, program) = (plan.class, plan.program);
    let mut members = class.pool.iter().filter_map(|(index, constant)| match constant {
        Constant::Method { .. } | Constant::InterfaceMethod { .. } => class.pool.member(index).ok(),
        _ => None,
    });
    if !members.any(finds_class) && class.methods.iter().all(|method| method.name != DESERIALIZER) {
        return Ok(());
    }
    for (position, method) in class.methods.iter().enumerate() {
        let Some(code) = class.code(method)? else { continue };
        let (instructions, mut replacements) = (code.instructions().collect::<Result<Vec<_>>>()?, Replacements::new());
        for pair in instructions.windows(2) {
            let (at, Instruction::Constant(constant)) = pair[0] else { continue };
            let Some(text) = string(&class.pool, constant).filter(|_| !plan.is_taken(position, at.0)) else { continue };
            let new = match pair[1].1 {
                _ if method.name == DESERIALIZER => {
                    let usage = if text.starts_with(b"(") { Usage::Descriptor } else { Usage::ClassName };
                    map_type_names(text, usage, |name| program.new_name(name))?
                }
                Instruction::Invoke(_, callee) if finds_class(class.pool.member(callee)?) => {
                    new_binary_name(program, text)?
                }
                _ => None,
            };
            if let Some(new) = new {
                replacements.entry(at.0).or_default().coder(&mut plan.edit.pool).string(&new);
                plan.has_dropped_text = true;
            }
        }
        replace(plan, position, replacements)?;
    }
    rename_bootstrap_arguments(plan)
}

/// A `switch` on patterns names an enum by a dynamic constant that calls `ClassDesc.of`.
fn rename_bootstrap_arguments(plan: &mut ClassPlan<'_>) -> Result<()> {
    let (pool, program, edit) = (&plan.class.pool, plan.program, &mut plan.edit);
    let old = tables::rows(edit.attributes.get(&edit.pool, "BootstrapMethods").map(|it| &**it), BootstrapMethod::read)?;
    let mut rows = old.clone();
    for row in &mut rows {
        if let [handle, name] = &mut row.arguments[..]
            && let Ok(Constant::MethodHandle { member, .. }) = pool.get(*handle)
            && finds_class(pool.member(member)?)
            && let Some(new) = string(pool, *name).map(|text| new_binary_name(program, text)).transpose()?.flatten()
        {
            *name = edit.pool.add_string(&new);
        }
    }
    if rows != old {
        edit.attributes.set(&mut edit.pool, "BootstrapMethods", BootstrapMethod::write_all(&rows)?);
        plan.has_dropped_text = true;
    }
    Ok(())
}
