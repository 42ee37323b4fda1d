//! Rewrites a method without its removed calls.

use std::collections::{BTreeMap, BTreeSet};

use super::Remove;
use super::effects::Effects;
use super::erasure::Erasure;
use super::values::Values;
use crate::classfile::{FieldType, Instruction, Kind, Label, MethodType, op};
use crate::code::{Body, Coder, KnownMethod, Local, PoolBuilder, Snippet};
use crate::select::{Site, SiteForm};
use crate::source::kotlin::DeclaredResult;
use crate::weave::editing::handles::{HandleUse, add_stand_in};
use crate::weave::editing::use_site::{
    Replacements, describe_member, describe_site, refuse, replace, site_type, sites,
};
use crate::weave::keys::literal::Literal;
use crate::weave::probes::stand_in;
use crate::weave::{ClassPlan, Selection, Severity};
use crate::{Error, Result};

static RENDER: KnownMethod = KnownMethod::new("java/lang/String", "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");

#[derive(Clone, Copy)]
struct RemovedCall<'c> {
    site: &'c Site,
    rule: usize,
    returns: Option<&'c Literal>,
}

pub fn remove(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Remove>]) {
    let (first_rule, mut calls) = (plan.rule, BTreeMap::new());
    for &Selection { rule, action, matches } in selections {
        for site in Vec::from_iter(sites(matches).filter(|site| !plan.removals.covers(site))) {
            let call = RemovedCall { site, rule, returns: action.returns.as_ref() };
            let known = calls.entry((site.method, site.offset, site.form)).or_insert(call);
            match (known.returns, call.returns) {
                (None, Some(_)) => *known = call,
                (Some(first), Some(second)) if first != second => {
                    plan.rule = rule;
                    refuse(plan, site, &plan.conflict(known.rule, "returns"));
                }
                _ => {}
            }
        }
    }
    for calls in Vec::from_iter(calls.into_values()).chunk_by(|first, second| first.site.method == second.site.method) {
        if let Err(error) = remove_from_method(plan, calls) {
            plan.rule = calls[0].rule;
            plan.fail(plan.describe_method(calls[0].site.method), &error);
        }
    }
    plan.rule = first_rule;
}

fn remove_from_method(plan: &mut ClassPlan<'_>, calls: &[RemovedCall<'_>]) -> Result<()> {
    let method = calls[0].site.method;
    let framed = Vec::from_iter(plan.body(method)?.0.frames.iter().flatten().map(|frame| frame.at));
    let values = Values::of(plan, method, &framed)?;
    let effects = Effects::new(plan.class, method, &values)?;
    let position_of = |call: &RemovedCall<'_>| values.listing.position(Label(call.site.offset)).unwrap_or_default();
    let (direct, handles): (Vec<RemovedCall<'_>>, _) =
        calls.iter().partition(|call| call.site.form == SiteForm::Instruction);
    let positions: BTreeSet<_> = direct.iter().map(position_of).filter(|&it| values.operands[it].is_some()).collect();
    let erasure = Erasure::of(&values, &effects, &positions);

    let (body, pool) = plan.body(method)?;
    let mut replacements = leftovers(body, pool, &values, &erasure)?;
    erase_from_frames(body, &values, &erasure);
    for call in &direct {
        plan.rule = call.rule;
        let position = position_of(call);
        let snippet = replacements.entry(call.site.offset).or_default();
        if let Err(error) = give_result(plan, call, snippet, &values, position, &erasure) {
            refuse(plan, call.site, &error);
        }
        if let Some(keeper) = erasure.keeper_of_text(position) {
            let why = effects.callee(keeper).filter(|_| keeper != position).map_or_else(
                || "other code uses it too".to_owned(),
                |callee| format!("it is passed to {}, which may have side effects", describe_member(callee)),
            );
            let reason = format!(
                "a string in the arguments of {} stays in the class file: {why}",
                describe_site(plan.class, call.site)
            );
            plan.note(Severity::Warning, plan.describe_method(method), reason);
        }
    }
    for at_offset in handles.chunk_by(|first, second| first.site.offset == second.site.offset) {
        let RemovedCall { site, rule, .. } = at_offset[0];
        plan.rule = rule;
        if !erasure.dropped.contains(&position_of(&at_offset[0])) {
            match silence_handles(plan, at_offset) {
                Ok(snippet) => _ = replacements.insert(site.offset, snippet),
                Err(error) => refuse(plan, site, &error),
            }
        }
    }
    let dropped = erasure.dropped.iter().map(|&position| u32::from(values.listing.offset(position)));
    plan.removals.code.extend(dropped.chain(calls.iter().map(|call| call.site.offset)).map(|offset| (method, offset)));
    replace(plan, method, replacements)
}

/// What is left of each instruction that is dropped or whose result is discarded.
fn leftovers(
    body: &mut Body,
    pool: &mut PoolBuilder<'_>,
    values: &Values,
    erasure: &Erasure<'_>,
) -> Result<Replacements> {
    let mut replacements = Replacements::new();
    for &position in erasure.dropped.union(&erasure.discarded) {
        let instruction = values.instruction(position);
        let mut code = replacements.entry(values.listing.offset(position).into()).or_default().coder(pool);
        if erasure.discarded.contains(&position) {
            let is_wide = instruction.stack_effect(code.pool)?.1 == 2;
            code.instruction(instruction.clone()).op(if is_wide { op::POP2 } else { op::POP });
            continue;
        }
        let left = values.operands_of(position).iter().filter(|operand| !erasure.erased.contains(&operand.value));
        let mut to_render = left.clone().filter(|operand| erasure.renders(position, operand)).count();
        let mut saved = Vec::new();
        for operand in left.rev() {
            if !erasure.renders(position, operand) {
                code.op(if operand.of_type.is_wide() { op::POP2 } else { op::POP });
            } else if to_render > 1 {
                to_render -= 1;
                // The deepest is rendered first, so the others wait in locals.
                code.store(*saved.push_mut(Local { slot: body.new_slots(1), kind: Kind::Reference }));
            } else {
                code.call(&RENDER).op(op::POP);
            }
        }
        saved.into_iter().rev().for_each(|local| _ = code.load(local).call(&RENDER).op(op::POP));
        if let Instruction::Local(op::ASTORE, _) = instruction {
            // Frames still list the local.
            code.op(op::ACONST_NULL).instruction(instruction.clone());
        }
    }
    Ok(replacements)
}

fn erase_from_frames(body: &mut Body, values: &Values, erasure: &Erasure<'_>) {
    for frame in body.frames.iter_mut().flatten() {
        let Some(stack) = values.listing.position(frame.at).and_then(|it| values.stacks.get(&it)) else { continue };
        let mut slot = 0;
        frame.stack.retain(|entry| {
            let value = stack.get(slot);
            slot += usize::from(entry.kind().slots());
            value.is_none_or(|value| !erasure.erased.contains(value))
        });
    }
}

fn give_result(
    plan: &mut ClassPlan<'_>,
    call: &RemovedCall<'_>,
    snippet: &mut Snippet,
    values: &Values,
    position: usize,
    erasure: &Erasure<'_>,
) -> Result<()> {
    let descriptor = site_type(plan.class, call.site, None)?;
    let declared = stand_in::declared_result(plan.subject, call.site.member(&plan.class.pool)?)?;
    let (method_type, mut code) = (MethodType::parse(&descriptor)?, snippet.coder(&mut plan.edit.pool));
    if values.operands[position].is_none() {
        // It never runs, but its stack must still add up.
        Vec::from_iter(method_type.parameters()).iter().rev().for_each(|operand| _ = code.discard(operand.kind()));
        code.zero(method_type.result().kind());
    } else if !erasure.erased.contains(&values.given_by(position)) {
        push_result(&mut code, call.returns, &declared)?;
    }
    Ok(())
}

fn push_result(code: &mut Coder<'_, '_>, returns: Option<&Literal>, result: &DeclaredResult) -> Result<()> {
    match returns.or(stand_in::needs_no_value(result).then_some(Literal::ANY)) {
        Some(literal) => stand_in::push_result(code, literal, result),
        None => {
            let result = FieldType::parse(&result.descriptor)?;
            Err(Error::refused(format!(
                "the result of this call is used, so removing it needs a value in its place; add `returns` with a \
                 value of type {result}"
            )))
        }
    }
}

/// Points method references at methods that do nothing.
fn silence_handles(plan: &mut ClassPlan<'_>, calls: &[RemovedCall<'_>]) -> Result<Snippet> {
    let mut methods = Vec::new();
    for call in calls {
        let used = HandleUse::at(plan.class, call.site)?;
        let descriptor = used.descriptor(plan.class, call.site)?;
        let returns = if used.discards_result(plan.class) { Some(Literal::ANY) } else { call.returns };
        let result = stand_in::declared_result(plan.subject, call.site.member(&plan.class.pool)?)?;
        methods
            .push((call.site, add_stand_in(plan, call.site, &descriptor, |code| push_result(code, returns, &result))?));
    }
    HandleUse::at(plan.class, calls[0].site)?.repointed(plan, &methods)
}
