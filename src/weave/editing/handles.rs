//! Points method references and other method handles at other methods.

use super::synthetic::{add_method, free_name, own_member, set_body};
use super::use_site::site_type;
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{ClassView, Constant, Constants, Flags, Index, Instruction, MethodType, decode, handle};
use crate::code::{Coder, Snippet};
use crate::select::{Site, SiteForm};
use crate::weave::ClassPlan;
use crate::{Error, Result};

/// The instruction that uses a handle, and for a bootstrap argument its row.
pub struct HandleUse {
    instruction: Instruction,
    row: Option<BootstrapMethod>,
}

impl HandleUse {
    pub fn at(class: &ClassView<'_>, site: &Site) -> Result<Self> {
        let code = class.code(&class.methods[site.method])?.map_or(&[][..], |code| code.bytes);
        let (instruction, _) = decode::instruction_at(code, site.offset as usize)?;
        let SiteForm::BootstrapArgument { bootstrap, .. } = site.form else {
            return Ok(Self { instruction, row: None });
        };
        if !matches!(instruction, Instruction::InvokeDynamic(call_site)
            if matches!(class.pool.get(call_site)?, Constant::InvokeDynamic { bootstrap: own, .. } if own == bootstrap))
        {
            return Err(Error::refused(
                "this use is part of a dynamic constant, which cannot be rewritten; leave it out with `except`",
            ));
        }
        let used = Self { instruction, row: class.bootstrap_methods()?.into_iter().nth(bootstrap.into()) };
        if used.lambda_arguments(class).is_some_and(|arguments| is_serializable(arguments, &class.pool)) {
            return Err(Error::refused(
                "this method reference is serialisable, and its serialised form names the method, so it cannot be \
                 changed; write it as a lambda, or leave it out with `except`",
            ));
        }
        Ok(used)
    }

    fn lambda_arguments(&self, class: &ClassView<'_>) -> Option<&[Index]> {
        let row = self.row.as_ref()?;
        (row.method(&class.pool)?.owner == b"java/lang/invoke/LambdaMetafactory").then_some(&row.arguments)
    }

    /// The descriptor that a static method must have to stand in. A captured value's type must be met exactly.
    pub fn descriptor(&self, class: &ClassView<'_>, site: &Site) -> Result<Vec<u8>> {
        let captured = match self.instruction {
            Instruction::InvokeDynamic(call_site) if self.lambda_arguments(class).is_some() => {
                MethodType::parse(class.pool.signature(call_site)?.1)?.parameters().next()
            }
            _ => None,
        };
        site_type(class, site, captured.map(|receiver| receiver.bytes()))
    }

    /// Whether this is a method reference for an interface method that returns nothing.
    pub fn discards_result(&self, class: &ClassView<'_>) -> bool {
        let method_type = self.lambda_arguments(class).and_then(|arguments| class.pool.get(*arguments.first()?).ok());
        matches!(method_type, Some(Constant::MethodType(it)) if class.pool.utf8(it).is_ok_and(|it| it.ends_with(b")V")))
    }

    /// The instruction with these static methods in place of its handles.
    pub fn repointed(self, plan: &mut ClassPlan<'_>, methods: &[(&Site, Index)]) -> Result<Snippet> {
        let (mut snippet, mut row) = (Snippet::default(), self.row);
        for &(site, member) in methods {
            let new = Constant::MethodHandle { kind: handle::INVOKE_STATIC, member };
            match (site.form, &mut row) {
                (SiteForm::BootstrapArgument { argument, .. }, Some(row)) => {
                    row.arguments[argument] = plan.edit.pool.add(new);
                }
                _ => _ = snippet.coder(&mut plan.edit.pool).constant(new),
            }
        }
        if let (Some(row), Instruction::InvokeDynamic(old)) = (row, self.instruction) {
            let call_site = add_call_site(plan, old, row)?;
            snippet.coder(&mut plan.edit.pool).instruction(Instruction::InvokeDynamic(call_site));
        }
        Ok(snippet)
    }
}

/// Adds a call site like `old` but for its row of `BootstrapMethods`. The old row stays, since other code may share it.
pub fn add_call_site(plan: &mut ClassPlan<'_>, old: Index, row: BootstrapMethod) -> Result<Index> {
    let (name, descriptor) = plan.class.pool.signature(old)?;
    let name_and_type = plan.edit.pool.add_name_and_type(name, descriptor);
    let bootstrap = plan.edit.add_bootstrap_method(row.handle, row.arguments)?;
    Ok(plan.edit.pool.add(Constant::InvokeDynamic { bootstrap, name_and_type }))
}

/// `LambdaMetafactory.altMetafactory` takes its flags fourth, and the lowest is `FLAG_SERIALIZABLE`.
pub fn is_serializable(lambda_arguments: &[Index], pool: &impl Constants) -> bool {
    let flags = lambda_arguments.get(3).map(|&flags| pool.get(flags));
    matches!(flags, Some(Ok(Constant::Integer(flags))) if flags & 1 != 0)
}

/// Adds a method for `site` to refer to, which returns what `write` leaves on the stack, and gives a reference to it.
pub fn add_stand_in(
    plan: &mut ClassPlan<'_>,
    site: &Site,
    descriptor: &[u8],
    write: impl FnOnce(&mut Coder<'_, '_>) -> Result<()>,
) -> Result<Index> {
    let (mut value, result) = (Snippet::default(), MethodType::parse(descriptor)?.result());
    write(&mut value.coder(&mut plan.edit.pool))?;
    let name = free_name(plan, site.method, &format!("reference{}", site.offset))?;
    let method = add_method(plan, Flags::PRIVATE | Flags::STATIC, &name, descriptor)?;
    let line = plan.class.source_line(&plan.class.methods[site.method], site.offset);
    set_body(plan, method, line, |code| _ = code.snippet(&value).return_value(result.kind()))?;
    Ok(plan.edit.pool.add_member(own_member(plan, &name, descriptor)))
}
