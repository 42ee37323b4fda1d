//! Writes the instructions that hold the new values.

use std::collections::BTreeMap;

use super::code::{Edit, MethodScan, Operand, bootstrap_row};
use super::value::Typed;
use crate::classfile::{Constants, Index, Instruction, Kind, MemberRef, Switch, op};
use crate::code::{Local, Snippet};
use crate::weave::ClassPlan;
use crate::weave::editing::handles::add_call_site;
use crate::weave::editing::use_site::{Replacements, replace, replace_switch};
use crate::{Error, Result};

impl MethodScan<'_> {
    /// Writes the new instructions, but for those that another rule removes.
    pub fn apply(self, plan: &mut ClassPlan<'_>) -> Result<()> {
        let mut replacements = Replacements::new();
        for (&position, edits) in &self.edits {
            let offset = self.offsets[position];
            let Some(first) = edits.values().next() else { continue };
            plan.rule = first.rule;
            if plan.removals.methods.contains(&self.method) || plan.is_taken(self.method, offset) {
                continue;
            }
            plan.has_dropped_text = true;
            let mut snippet = Snippet::default();
            match (&self.instructions[position], &first.new) {
                (Instruction::Switch(switch), _) => {
                    replace_switch(plan, self.method, offset, with_new_keys(switch, edits)?)?;
                    continue;
                }
                (&Instruction::InvokeDynamic(call_site), _) => {
                    let call_site = with_new_arguments(plan, call_site, edits)?;
                    snippet.coder(&mut plan.edit.pool).instruction(Instruction::InvokeDynamic(call_site));
                }
                (&Instruction::Increment(slot, _), &Typed::Int(amount)) => {
                    let (mut code, local) = (snippet.coder(&mut plan.edit.pool), Local { slot, kind: Kind::Int });
                    match i16::try_from(amount) {
                        Ok(amount) => code.instruction(Instruction::Increment(slot, amount)),
                        Err(_) => code.load(local).int(amount).op(op::IADD).store(local),
                    };
                }
                (&Instruction::Invoke(opcode, append), _) => {
                    let append = plan.class.pool.member(append)?;
                    let descriptor = &[b"(Ljava/lang/String;", &append.descriptor[2..]].concat();
                    snippet.coder(&mut plan.edit.pool).with_member(opcode, MemberRef { descriptor, ..append });
                }
                (_, &Typed::Int(value)) => _ = snippet.coder(&mut plan.edit.pool).int(value),
                (instruction, new) => {
                    let new = match Typed::pushed_by(instruction, &plan.class.pool)? {
                        Some(Typed::Text(old)) => Typed::Text(edited_text(&old, 0, edits)),
                        _ => new.clone(),
                    };
                    let constant = new.constant(&mut plan.edit.pool);
                    snippet.coder(&mut plan.edit.pool).constant(constant);
                }
            }
            replacements.insert(offset, snippet);
        }
        replace(plan, self.method, replacements)
    }
}

fn with_new_arguments(plan: &mut ClassPlan<'_>, call_site: Index, edits: &BTreeMap<Operand, Edit>) -> Result<Index> {
    let pool = &plan.class.pool;
    let Some(mut row) = bootstrap_row(plan, call_site)? else { return Ok(call_site) };
    for (argument, index) in row.arguments.iter_mut().enumerate() {
        if let Some(edit) = edits.get(&Operand::Argument(argument)) {
            let constant = edit.new.constant(&mut plan.edit.pool);
            *index = plan.edit.pool.add(constant);
        } else if let Some(Typed::Text(old)) = Typed::of(pool.get(*index)?, pool)? {
            *index = plan.edit.pool.add_string(&edited_text(&old, argument, edits));
        }
    }
    add_call_site(plan, call_site, row)
}

fn edited_text(old: &[u8], argument: usize, edits: &BTreeMap<Operand, Edit>) -> Vec<u8> {
    let mut text = old.to_vec();
    for (operand, edit) in edits.iter().rev() {
        if let (&Operand::Text { argument: edited, start }, Typed::Text(new)) = (operand, &edit.new)
            && edited == argument
        {
            text.splice(start..start + edit.length, new.iter().copied());
        }
    }
    text
}

fn with_new_keys(switch: &Switch, edits: &BTreeMap<Operand, Edit>) -> Result<Switch> {
    let mut cases = BTreeMap::new();
    for &(old, target) in switch.cases.iter().filter(|(_, target)| *target != switch.default) {
        let key = if let Some(&Edit { new: Typed::Int(new), .. }) = edits.get(&Operand::Key(old)) { new } else { old };
        if cases.insert(key, target).is_some() {
            return Err(Error::refused("the value is a case of a switch that already has a case for the new value"));
        }
    }
    Ok(Switch { is_table: false, cases: cases.into_iter().collect(), default: switch.default })
}
