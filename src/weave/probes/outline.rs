//! Moves a hooked call into a private method of its own, which every rule on that call then shares.

use super::resumable::ENDING;
use super::suspend::Suspend;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{Flags, Instruction, Member, MemberRef, MethodType, op};
use crate::code::{Coder, Item, Local, Snippet};
use crate::jvm::{Classes, Resolved, Truth, is_subtype, missing_class, opcode_of_handle, resolve, tells_caller};
use crate::select::{Site, SiteForm};
use crate::source::{MethodRole, kotlin, made};
use crate::weave::editing::adapter;
use crate::weave::editing::synthetic::{add_method, load_all, own_member, set_body, signature};
use crate::weave::editing::use_site::replace;
use crate::weave::{ClassPlan, Severity};
use crate::{Error, Result, runtime};

/// The position of the method that makes this call and nothing else; `None` if the call is not one to hook.
pub fn outline_of(plan: &mut ClassPlan<'_>, site: &Site, callee: MemberRef<'_>) -> Result<Option<usize>> {
    let holder = &plan.class.methods[site.method];
    let resumes_callee = holder.name == b"invokeSuspend" && plan.subject.role(site.method) == MethodRole::Forwarder;
    if resumes_callee || plan.removals.covers(site) || callee.owner.starts_with(runtime::PACKAGE.as_bytes()) {
        return Ok(None);
    }
    if let Some(purpose) = made::purpose(holder.name) {
        // These hold only calls that hooks added.
        if purpose == b"proceed" || holder.descriptor == ENDING {
            return Ok(None);
        }
        let is_call = |step: &[u8]| matches!(step.strip_prefix(b"call"), Some([b'0'..=b'9', ..]));
        if purpose.split(|&byte| byte == b'$').any(is_call) {
            return Ok(earlier_outline(plan, holder.name, callee));
        }
    }
    if holder.name.starts_with(b"access$") && has_earlier_outline(plan, holder) {
        // What is left of the accessor's one call only resumes a suspend function.
        return Ok(None);
    }
    if tells_caller(callee) {
        return Err(Error::refused(
            "this code counts stack frames to find a caller, and instrumenting it would add a frame; leave it out with \
             `except`",
        ));
    }
    if !can_move_out_of(plan, site.method)? {
        return Ok(None);
    }
    let adapter = match site.form {
        SiteForm::Instruction => None,
        _ => Some(adapter_of(plan, site)?),
    };
    let (host, descriptor) = signature(plan, adapter.unwrap_or(site.method))?;
    let purpose = format!("call{}$", adapter.map_or(site.offset, |_| 0));
    let mut name = made::method_name(&host, &descriptor, &[purpose.as_bytes(), callee.name].concat());
    loop {
        match plan.find_method(&name) {
            // An earlier run gave this name to a call that stood at the same offset then.
            Some(taken) if taken < plan.class.methods.len() => name = made::method_name(&name, b"", callee.name),
            Some(shared) => return Ok(Some(shared)),
            None => return add_outline(plan, site, &name, adapter).map(Some),
        }
    }
}

/// The outline that an earlier run made, if `callee` is what it was made for and not code that hooks added.
fn earlier_outline(plan: &ClassPlan<'_>, holder: &[u8], callee: MemberRef<'_>) -> Option<usize> {
    let outline = std::iter::successors(Some(holder), |name| name.strip_suffix(b"$body")).last()?;
    let is_its_call = outline.strip_suffix(callee.name)?.ends_with(b"$") && !plan.rules.is_hook_class(callee.owner);
    plan.find_method(outline).filter(|_| is_its_call)
}

fn has_earlier_outline(plan: &ClassPlan<'_>, holder: &Member<'_>) -> bool {
    let prefix = made::method_name(holder.name, holder.descriptor, b"call");
    kotlin::is_suspend(holder.descriptor) && plan.class.methods.iter().any(|method| method.name.starts_with(&prefix))
}

/// A method reference first becomes a lambda, whose body then holds an ordinary call.
fn adapter_of(plan: &mut ClassPlan<'_>, site: &Site) -> Result<usize> {
    let mut lambdas = plan.subject.lambdas()?.iter();
    let lambda = lambdas.find(|lambda| (lambda.method, lambda.offset) == (site.method, site.offset));
    let lambda = lambda.ok_or_else(|| {
        Error::refused(
            "this is a method handle constant rather than a method reference, so it cannot be hooked; leave it out \
             with `except`",
        )
    })?;
    adapter::adapter_of(plan, lambda)
}

fn add_outline(plan: &mut ClassPlan<'_>, site: &Site, name: &[u8], adapter: Option<usize>) -> Result<usize> {
    let class = plan.class;
    let callee = site.member(&class.pool)?;
    let opcode = opcode_of_handle(site.reference_kind);
    // A call of `super.m()` or of a private method stays in an instance method, where dexers expect it.
    let (access, entered_by) = match opcode {
        op::INVOKESPECIAL => (Flags::PRIVATE, op::INVOKESPECIAL),
        _ => (Flags::PRIVATE | Flags::STATIC, op::INVOKESTATIC),
    };
    let descriptor = match opcode {
        op::INVOKESTATIC | op::INVOKESPECIAL => callee.descriptor.to_vec(),
        _ => [b"(", &descriptor_of(receiver_class(plan, callee)?)[..], &callee.descriptor[1..]].concat(),
    };
    let method_type = MethodType::parse(&descriptor)?;
    let outline = add_method(plan, access, name, &descriptor)?;
    set_body(plan, outline, class.source_line(&class.methods[site.method], site.offset), |code| {
        load_all(code, method_type, access.has(Flags::STATIC));
        code.with_member_at(opcode, site.reference).return_value(method_type.result().kind());
    })?;

    let reference = own_member(plan, name, &descriptor);
    let entry = Instruction::Invoke(entered_by, plan.edit.pool.add_member(reference));
    match adapter {
        Some(adapter) => redirect_adapter(plan, adapter, site, entry)?,
        None => redirect_call(plan, site, entry)?,
    }
    Ok(outline)
}

/// A protected method of a superclass in another package may be called only on this class (JVMS 4.10.1.8).
fn receiver_class<'c>(plan: &ClassPlan<'c>, callee: MemberRef<'c>) -> Result<&'c [u8]> {
    let this = plan.class.name;
    if callee.is_interface || callee.owner == this || callee.owner.starts_with(b"[") {
        return Ok(callee.owner);
    }
    if (callee.owner, callee.name) == (b"java/lang/Object", b"clone") {
        return Err(Error::refused(
            "this call of Object::clone cannot be hooked, because it may be made on an array or on this class; leave \
             it out with `except`",
        ));
    }
    let undecided = match resolve(plan.program, callee.owner, callee.into())? {
        Resolved::Found(found)
            if found.access.has(Flags::PROTECTED) && !plan.program.same_package(this, &found.owner.name)? =>
        {
            None
        }
        Resolved::Unknown(missing) => Some(missing),
        _ => return Ok(callee.owner),
    };
    match (is_subtype(plan.program, this, callee.owner)?, undecided) {
        (Truth::No, _) => Ok(callee.owner),
        (Truth::Yes, None) => Ok(this),
        (Truth::Unknown(missing), _) | (_, Some(missing)) => Err(missing_class(&missing, "whether it is protected")),
    }
}

fn redirect_adapter(plan: &mut ClassPlan<'_>, adapter: usize, site: &Site, entry: Instruction) -> Result<()> {
    for item in &mut plan.body(adapter)?.0.items {
        if let Item::Instruction(Instruction::Invoke(_, member) | Instruction::InvokeInterface(member, _)) = *item
            && member == site.reference
        {
            *item = Item::Instruction(entry.clone());
        }
    }
    Ok(())
}

fn redirect_call(plan: &mut ClassPlan<'_>, site: &Site, entry: Instruction) -> Result<()> {
    plan.claim_site(site)?;
    let hooked = |code: &mut Coder<'_, '_>| _ = code.instruction(entry);
    let plain =
        |code: &mut Coder<'_, '_>| _ = code.with_member_at(opcode_of_handle(site.reference_kind), site.reference);
    let (resumable, mut call) = (resumed_through(plan, site)?, Snippet::default());
    let mut code = call.coder(&mut plan.edit.pool);
    match resumable {
        Some(suspend) => suspend.on_entry(&mut code, hooked, plain),
        None => hooked(&mut code),
    }
    replace(plan, site.method, [(site.offset, call)].into())
}

/// A private suspend function is resumed through the same accessor that other classes call it by.
fn resumed_through(plan: &ClassPlan<'_>, site: &Site) -> Result<Option<Suspend>> {
    let (holder, callee) = (&plan.class.methods[site.method], site.member(&plan.class.pool)?);
    if !holder.name.starts_with(b"access$") || !kotlin::is_suspend(holder.descriptor) || callee.owner != plan.class.name
    {
        return Ok(None);
    }
    let Some(callee) = plan.class.find_method(callee.name, callee.descriptor) else { return Ok(None) };
    let last = Local::parameters(MethodType::parse(holder.descriptor)?, holder.is_static()).last();
    Ok(match (Suspend::of(plan.subject, callee)?, last) {
        (Some(Suspend::StateMachine { class, label, .. }), Some((continuation, _))) => {
            Some(Suspend::StateMachine { continuation, class, label })
        }
        _ => None,
    })
}

/// Whether a call or lambda in this method can be given a private method. If not, that is reported.
pub fn can_move_out_of(plan: &mut ClassPlan<'_>, method: usize) -> Result<bool> {
    if !plan.subject.is_inline(method) {
        return Ok(true);
    }
    // A class that is declared in an inline function is not always copied, so its own code may well run.
    let is_missed = plan.subject.is_in_inline_function() && !plan.rules.rules[plan.rule].query.is_sweeping();
    let reason = "a call in this Kotlin inline function is hooked only where the compiler has inlined the function, \
        and not in the function itself";
    plan.note(if is_missed { Severity::Skipped } else { Severity::LeftOut }, plan.describe_method(method), reason);
    Ok(false)
}
