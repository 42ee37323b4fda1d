//! Resources that a class loads by a name relative to its package, and that stay behind because they are no inputs.
//!
//! That is the usual case under Gradle, which keeps resources apart from classes. Such a name becomes absolute.

use crate::Result;
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Constant, Constants, Flags, Instruction, Label, MemberRef, Pool, mutf8, op};
use crate::store::split_path;
use crate::weave::{ClassPlan, Severity};

fn is_lookup(method: MemberRef<'_>) -> bool {
    method.owner == b"java/lang/Class" && method.name.starts_with(b"getResource")
}

fn calls(instruction: &Instruction, pool: &Pool<'_>, is_wanted: impl Fn(MemberRef<'_>) -> bool) -> bool {
    matches!(*instruction, Instruction::Invoke(_, method) if pool.member(method).is_ok_and(is_wanted))
}

pub(super) fn loads_resources(class: &ClassView<'_>) -> bool {
    let pool = &class.pool;
    pool.iter().any(|(index, it)| matches!(it, Constant::Method { .. }) && pool.member(index).is_ok_and(is_lookup))
}

/// Whether the class loads a resource by a name that it works out as it runs.
pub(super) fn computes_names(class: &ClassView<'_>) -> Result<bool> {
    for method in &class.methods {
        let Some(code) = class.code(method)? else { continue };
        let instructions = code.instructions().collect::<Result<Vec<_>>>()?;
        let is_computed = |pair: &[(Label, Instruction)]| {
            calls(&pair[1].1, &class.pool, is_lookup) && !matches!(pair[0].1, Instruction::Constant(_))
        };
        if instructions.windows(2).any(is_computed) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What replaces `name`, which the instruction at `position` of the method pushes.
pub(super) fn absolute_name(
    plan: &mut ClassPlan<'_>,
    method: usize,
    instructions: &[(Label, Instruction)],
    position: usize,
    name: &[u8],
) -> Result<Option<Vec<u8>>> {
    let (class, program) = (plan.class, plan.program);
    let is_looked_up = instructions.get(position + 1).is_some_and(|(_, next)| calls(next, &class.pool, is_lookup));
    if !is_looked_up || name.is_empty() || name.starts_with(b"/") || name.starts_with(b".") || name.ends_with(b".class")
    {
        return Ok(None);
    }
    let (owner, is_certain) = match &instructions[..position] {
        [.., (_, Instruction::Constant(literal))] if let Ok(owner) = class.pool.class_name(*literal) => (owner, true),
        [.., (_, Instruction::Local(op::ALOAD, 0)), (_, call)]
            if calls(call, &class.pool, |it| it.name == b"getClass") && !class.methods[method].is_static() =>
        {
            (class.name, class.access.has(Flags::FINAL))
        }
        _ => return Ok(None),
    };
    let Some(renamed) = program.renamed(owner)?.filter(|it| package_of(&it.name) != package_of(owner)) else {
        return Ok(None);
    };
    let (relocation, shown) = (program.relocation()?, mutf8::text(name));
    let path = format!("{}{shown}", split_path(&mutf8::text(owner)).0);
    // A subclass in another package may bring its own.
    let may_be_of_subclass = || relocation.resources_from("").any(|other| other.ends_with(&format!("/{shown}")));
    let is_input = relocation.resources_from(&path).next().is_some() || relocation.taken_name(&path).is_some();
    if is_input || !is_certain && may_be_of_subclass() {
        return Ok(None);
    }
    if is_certain || renamed.strings == Some(true) {
        return Ok(Some(mutf8::encode(&format!("/{path}")).into_owned()));
    }
    if renamed.strings.is_none() {
        let reason = format!(
            "this method loads the resource {shown:?} from the package of `getClass()`, which moves, but {path} is not \
             among the inputs and cannot move with it; add it to the inputs, set `rename-strings = true` to keep \
             loading it from there, or set it to `false` if subclasses provide the resource"
        );
        plan.tally.note(Severity::Error, plan.describe_method(method), Some(renamed.rule), reason);
    }
    Ok(None)
}
