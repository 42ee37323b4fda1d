//! Finds a value in one method's instructions.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use super::bookkeeping::{Surroundings, is_default_stub};
use super::value::{Change, Typed, Value};
use crate::classfile::mutf8::hash_code;
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{Constant, Constants, Index, Instruction, Switch, mutf8};
use crate::source::Subject;
use crate::weave::{ClassPlan, Severity};
use crate::{Error, Result};

/// In the recipe of a concatenation, where an argument goes and where a constant does.
const RECIPE_TAGS: [u8; 2] = [1, 2];

/// One value in an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    /// What it pushes or adds.
    Only,
    /// A switch's key.
    Key(i32),
    /// The whole of this argument of its bootstrap method.
    Argument(usize),
    /// The text from this byte on, in the string that it pushes or in this argument of its bootstrap method.
    Text { argument: usize, start: usize },
}

pub struct Edit {
    pub rule: usize,
    pub new: Typed,
    /// How many bytes of a text it replaces.
    pub length: usize,
}

/// A number that may or may not stand for the one that a rule looks for.
struct Doubt {
    position: usize,
    rule: usize,
    reason: String,
}

/// A method's instructions, and what the rules have found to change in them.
pub struct MethodScan<'a> {
    subject: &'a Subject<'a>,
    pub method: usize,
    pub offsets: Vec<u32>,
    pub instructions: Vec<Instruction>,
    /// By the position of the instruction.
    pub edits: BTreeMap<usize, BTreeMap<Operand, Edit>>,
    doubts: Vec<Doubt>,
}

impl<'a> MethodScan<'a> {
    pub fn of<'s>(scans: &'s mut BTreeMap<usize, Self>, plan: &ClassPlan<'a>, method: usize) -> Result<&'s mut Self> {
        let unread = match scans.entry(method) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(unread) => unread,
        };
        let (mut offsets, mut instructions) = (Vec::new(), Vec::new());
        for decoded in plan.class.code(&plan.class.methods[method])?.iter().flat_map(|code| code.instructions()) {
            let (offset, instruction) = decoded?;
            offsets.push(offset.0);
            instructions.push(instruction);
        }
        Ok(unread.insert(Self {
            subject: plan.subject,
            method,
            offsets,
            instructions,
            edits: BTreeMap::new(),
            doubts: Vec::new(),
        }))
    }

    fn around(&self, position: usize) -> Surroundings<'_> {
        let method = &self.subject.class.methods[self.method];
        Surroundings {
            subject: self.subject,
            is_default_stub: is_default_stub(method.name, method.descriptor),
            before: &self.instructions[..position],
            after: &self.instructions[position + 1..],
        }
    }

    /// Says whether the method holds the value.
    pub fn find(&mut self, plan: &mut ClassPlan<'_>, change: &Change) -> Result<bool> {
        let mut holds = false;
        for position in 0..self.instructions.len() {
            holds |= match self.instructions[position].clone() {
                Instruction::Increment(_, amount) => self.find_in_increment(plan, position, amount, change)?,
                Instruction::Switch(switch) => self.find_in_switch(plan, position, &switch, change)?,
                Instruction::InvokeDynamic(call_site) => self.find_in_call_site(plan, position, call_site, change)?,
                _ => self.find_in_push(plan, position, change)?,
            };
        }
        Ok(self.find_in_ranges(plan, change)? || holds)
    }

    /// kotlinc compiles `x in 1..LIMIT` to a comparison with `LIMIT + 1`, which cannot be told from a written one.
    fn find_in_ranges(&mut self, plan: &ClassPlan<'_>, change: &Change) -> Result<bool> {
        if !self.subject.is_kotlin() || change.ranges == Some(false) {
            return Ok(false);
        }
        let (below, above) = (change.shifted(-1), change.shifted(1));
        let mut holds = false;
        for position in 0..self.instructions.len() {
            let Some(step) = self.around(position).step_past_range() else { continue };
            let Some(bound) = (if step < 0 { &below } else { &above }) else { continue };
            let Some(old) = Typed::pushed_by(&self.instructions[position], &plan.class.pool)? else { continue };
            let Some(new) = bound.applied_to(&old)? else { continue };
            if change.ranges == Some(true) {
                self.add(plan, position, Operand::Only, new, 0)?;
            } else {
                let reason = format!(
                    "this method compares a value with {}, which is how kotlinc compiles a range that ends at {}; add \
                     `ranges = true` to the `constant` table if it is such a range, or `ranges = false` if it is not",
                    bound.from, change.from
                );
                self.doubts.push(Doubt { position, rule: plan.rule, reason });
            }
            holds |= change.ranges.is_some();
        }
        Ok(holds)
    }

    /// Another rule that changes the same number settles a doubt.
    pub fn refuse_doubts(&self, plan: &mut ClassPlan<'_>) {
        for Doubt { position, rule, reason } in &self.doubts {
            if !self.edits.contains_key(position) && !plan.removals.methods.contains(&self.method) {
                plan.tally.note(Severity::Error, plan.describe_method(self.method), Some(*rule), reason);
            }
        }
    }

    pub fn find_in_push(&mut self, plan: &mut ClassPlan<'_>, position: usize, change: &Change) -> Result<bool> {
        let Some(old) = Typed::pushed_by(&self.instructions[position], &plan.class.pool)? else { return Ok(false) };
        let around = self.around(position);
        match old {
            Typed::Int(unit) if around.appends_char() => return self.find_in_char(plan, position, unit, change),
            Typed::Int(_) if around.is_bookkeeping() => return Ok(false),
            Typed::Int(-1) | Typed::Long(-1) if around.complements() => return Ok(false),
            Typed::Text(_) if around.names_null_check() => return Ok(false),
            _ => {}
        }
        match (change.applied_to(&old)?, &old) {
            (Some(new), Typed::Text(old)) => {
                self.add(plan, position, Operand::Text { argument: 0, start: 0 }, new, old.len())?;
            }
            (Some(_), Typed::Int(_)) if around.may_be_of_compose(self.method) => {
                let from = &change.from;
                return Err(Error::refused(format!(
                    "this method is @Composable, and the {from} in it may be a flag that the Compose compiler \
                     generated, so it is not safe to change; leave the method out with `except`"
                )));
            }
            (Some(new), _) => {
                around.receiving_type().map_or(Ok(()), |descriptor| new.check_fits(descriptor))?;
                self.add(plan, position, Operand::Only, new, 0)?;
            }
            (None, Typed::Text(text)) if around.is_concatenated() => {
                return self.find_in_text(plan, position, 0, text, change);
            }
            (None, Typed::Text(text)) if !change.places_in(text).is_empty() => {
                let reason = format!(
                    "{} also occurs inside the longer string {:?}, which was not changed; to change that string, give \
                     all of it as `from`",
                    change.from,
                    mutf8::text(text)
                );
                plan.note(Severity::Warning, plan.describe_method(self.method), reason);
                return Ok(false);
            }
            (None, _) => return Ok(false),
        }
        Ok(true)
    }

    /// The new text may be longer, so the call that appends it changes too.
    fn find_in_char(&mut self, plan: &ClassPlan<'_>, position: usize, unit: i32, change: &Change) -> Result<bool> {
        let is_it = matches!(&change.from, Value::Text(from) if from.encode_utf16().map(i32::from).eq([unit]));
        for position in [position, position + 1].into_iter().filter(|_| is_it) {
            self.add(plan, position, Operand::Only, Typed::Text(change.to.as_text()), 0)?;
        }
        Ok(is_it)
    }

    /// `x -= 5` adds -5.
    fn find_in_increment(
        &mut self,
        plan: &ClassPlan<'_>,
        position: usize,
        amount: i16,
        change: &Change,
    ) -> Result<bool> {
        if amount.unsigned_abs() == 1 {
            // The source has `i++` or `i--`.
            return Ok(false);
        }
        let sign = if matches!(change.from, Value::Integer(2..)) { i32::from(amount.signum()) } else { 1 };
        let Some(Typed::Int(new)) = change.applied_to(&Typed::Int(sign * i32::from(amount)))? else { return Ok(false) };
        self.add(plan, position, Operand::Only, Typed::Int(new.wrapping_mul(sign)), 0)?;
        Ok(true)
    }

    fn find_in_switch(
        &mut self,
        plan: &ClassPlan<'_>,
        position: usize,
        switch: &Switch,
        change: &Change,
    ) -> Result<bool> {
        let has_case = |key| switch.cases.iter().any(|&case| case.0 == key && case.1 != switch.default);
        let (old, new) = match (&change.from, &change.to) {
            (Value::Text(from), Value::Text(to))
                if self.around(position).switches_on_hash()
                    && let hash = hash_code(from)
                    && has_case(hash) =>
            {
                let texts = self.instructions.iter().map(|it| Typed::pushed_by(it, &plan.class.pool));
                let mut sharing = Vec::from_iter(texts.flatten().flatten());
                sharing.retain(|it| matches!(it, Typed::Text(text) if hash_code(&mutf8::text(text)) == hash));
                sharing.dedup();
                if !sharing.contains(&Typed::Text(change.from.as_text())) {
                    return Ok(false);
                } else if sharing.len() > 1 {
                    return Err(Error::refused(format!(
                        "{} is a case of a string switch and has the same hash code as another case, so it cannot be \
                         replaced",
                        change.from
                    )));
                }
                (hash, hash_code(to))
            }
            (&Value::Integer(from), _)
                if let Ok(key) = i32::try_from(from)
                    && has_case(key) =>
            {
                let is_written = !self.around(position).switches_on_positions();
                let Some(Typed::Int(new)) = change.applied_to(&Typed::Int(key))?.filter(|_| is_written) else {
                    return Ok(false);
                };
                (key, new)
            }
            _ => return Ok(false),
        };
        self.add(plan, position, Operand::Key(old), Typed::Int(new), 0)?;
        Ok(true)
    }

    fn find_in_call_site(
        &mut self,
        plan: &ClassPlan<'_>,
        position: usize,
        call_site: Index,
        change: &Change,
    ) -> Result<bool> {
        let Some(row) = bootstrap_row(plan, call_site)? else { return Ok(false) };
        match row.method(&plan.class.pool) {
            Some(it) if it.owner == b"java/lang/invoke/StringConcatFactory" => {
                self.find_in_concatenation(plan, position, &row.arguments, change)
            }
            Some(it) if it.name == b"typeSwitch" => self.find_in_patterns(plan, position, &row.arguments, change),
            _ => Ok(false),
        }
    }

    /// From Java 9 on, the fixed parts of a concatenation are arguments of its bootstrap method.
    fn find_in_concatenation(
        &mut self,
        plan: &ClassPlan<'_>,
        position: usize,
        arguments: &[Index],
        change: &Change,
    ) -> Result<bool> {
        let (pool, mut holds) = (&plan.class.pool, false);
        for (argument, &index) in arguments.iter().enumerate() {
            if let Some(Typed::Text(text)) = Typed::of(pool.get(index)?, pool)? {
                holds |= self.find_in_text(plan, position, argument, &text, change)?;
            }
        }
        if holds
            && [&change.from, &change.to].iter().any(|it| it.as_text().iter().any(|byte| RECIPE_TAGS.contains(byte)))
        {
            return Err(Error::refused(
                "`from` and `to` cannot contain U+0001 or U+0002 here, because the JVM uses them as markers in a \
                 string concatenation",
            ));
        }
        Ok(holds)
    }

    /// The cases of a `switch` with patterns are arguments of its bootstrap method.
    fn find_in_patterns(
        &mut self,
        plan: &ClassPlan<'_>,
        position: usize,
        arguments: &[Index],
        change: &Change,
    ) -> Result<bool> {
        let (pool, mut holds) = (&plan.class.pool, false);
        for (argument, &index) in arguments.iter().enumerate() {
            if let Some(old) = Typed::of(pool.get(index)?, pool)?
                && let Some(new) = change.applied_to(&old)?
            {
                self.add(plan, position, Operand::Argument(argument), new, 0)?;
                holds = true;
            }
        }
        Ok(holds)
    }

    fn find_in_text(
        &mut self,
        plan: &ClassPlan<'_>,
        position: usize,
        argument: usize,
        text: &[u8],
        change: &Change,
    ) -> Result<bool> {
        let places = change.places_in(text);
        for Range { start, end } in places.iter().cloned() {
            self.add(plan, position, Operand::Text { argument, start }, Typed::Text(change.to.as_text()), end - start)?;
        }
        Ok(!places.is_empty())
    }

    fn add(
        &mut self,
        plan: &ClassPlan<'_>,
        position: usize,
        operand: Operand,
        new: Typed,
        length: usize,
    ) -> Result<()> {
        let edits = self.edits.entry(position).or_default();
        for (&other, edit) in edits.iter() {
            let overlaps = match (operand, other) {
                (Operand::Text { argument, start }, Operand::Text { argument: other_argument, start: other_start }) => {
                    argument == other_argument && start < other_start + edit.length && other_start < start + length
                }
                _ => false,
            };
            if (overlaps || operand == other) && (operand, &new, length) != (other, &edit.new, edit.length) {
                return Err(plan.conflict(edit.rule, "constant"));
            }
        }
        edits.insert(operand, Edit { rule: plan.rule, new, length });
        Ok(())
    }
}

/// The call site's row of `BootstrapMethods`.
pub fn bootstrap_row(plan: &ClassPlan<'_>, call_site: Index) -> Result<Option<BootstrapMethod>> {
    let Constant::InvokeDynamic { bootstrap, .. } = plan.class.pool.get(call_site)? else { return Ok(None) };
    Ok(plan.class.bootstrap_methods()?.into_iter().nth(bootstrap.into()))
}
