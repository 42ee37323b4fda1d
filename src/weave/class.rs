//! The path of one class through the phases.

use super::action::by_type;
use super::patching::Patched;
use super::plan::{Setting, Unobserved};
use super::reach::Exposure;
use super::selection::{Scope, select, with_actions};
use super::shaping::shape_of;
use super::verification::Verification;
use super::{
    Action, Change, ClassPlan, FrameChoice, Outcome, Program, Reshaping, Selection, Severity, Tally, declarations,
    link, rename, verification, virtual_calls,
};
use crate::Result;
use crate::classfile::{ClassView, Version, mutf8};
use crate::edit::{ClassEdit, blank_unused};
use crate::runtime::is_runtime_class;
use crate::source::{Subject, describe_class};

/// A class and the classes that actions made from it, which are yet to be woven.
pub(super) struct Woven {
    pub outcome: Outcome,
    pub generated: Vec<Vec<u8>>,
}

impl Woven {
    /// Adds what was done to the class before the other rules saw it.
    pub fn include(&mut self, patched: &Patched) {
        let Outcome { change, tally, .. } = &mut self.outcome;
        tally.merge(&patched.tally);
        // A patch may take away what its rule matched the class by.
        for &rule in &patched.rules {
            tally.add_matches(rule, u64::from(tally.matches_of(rule) == 0));
        }
        if let (Change::Unchanged, Some(bytes)) = (&change, &patched.bytes) {
            *change = Change::Rewritten(bytes.clone());
        }
        if *change != Change::Removed {
            self.generated.extend_from_slice(&patched.nested);
        }
    }
}

/// One class on its way through the rules.
pub(super) struct ClassJob<'a> {
    pub subject: &'a Subject<'a>,
    pub program: &'a Program<'a>,
    pub frames: FrameChoice,
    pub verification: Verification,
}

/// Why a class has to be woven once more.
enum Retry {
    /// The probes did not fit in the class.
    WithoutProbes(String),
    /// They did not fit in these methods.
    WithoutProbesIn(Vec<(usize, String)>),
    /// The computed frames did not fit.
    WithPatchedFrames(String),
    /// The class has changed, and all frames of changed classes are to be computed.
    WithAllFrames,
}

impl ClassJob<'_> {
    pub fn run(&self) -> Woven {
        let name = self.subject.class.name;
        let mut tally = Tally::default();
        let (change, generated) = self.select_and_weave(&mut tally).unwrap_or_else(|error| {
            tally.note(Severity::Error, describe_class(name), None, error.to_string());
            (Change::Unchanged, Vec::new())
        });
        tally.count_at_least(&self.program.rules.recount.earlier(self.subject.class));
        tally.drop_repeated_notes();
        Woven { outcome: Outcome { name: name.to_vec(), change, tally, ..Outcome::default() }, generated }
    }

    fn select_and_weave(&self, tally: &mut Tally) -> Result<(Change, Vec<Vec<u8>>)> {
        let (subject, program, rules) = (self.subject, self.program, self.program.rules);
        let matches = select(rules, subject, Scope::All, tally);
        let selections = with_actions(rules, subject.class.name, &matches);
        let (shape, notes) = shape_of(program, subject, &selections)?;
        tally.notes.extend(notes);
        let exposure = rules.reach.exposure(program, subject.class)?;
        let is_asked_for = self.frames == FrameChoice::All || self.verification == Verification::Always;
        if selections.is_empty() && shape.is_unchanged() && !exposure.names && !is_asked_for {
            tally.notes.extend(link::check(program, subject, &shape, subject.class, exposure)?);
            return Ok((Change::Unchanged, Vec::new()));
        }
        // Each try that fails asks for less than the last, so this ends.
        let (mut unobserved, mut frames) = (Unobserved::default(), self.frames);
        loop {
            let setting =
                Setting { subject, program, shape: &shape, selections: &selections, unobserved: &unobserved, frames };
            let mut plan = ClassPlan::new(setting, tally.clone());
            let retry = match self.weave(&mut plan, &selections, exposure) {
                Ok(change) => {
                    *tally = plan.tally;
                    return Ok((change, plan.generated));
                }
                Err(retry) => retry,
            };
            drop(plan);
            match retry {
                Retry::WithoutProbes(reason) => unobserved.class = Some(reason),
                Retry::WithoutProbesIn(methods) => unobserved.methods.extend(methods),
                Retry::WithAllFrames => frames = FrameChoice::All,
                Retry::WithPatchedFrames(reason) => {
                    let reason = format!("its stack map frames were not recomputed: {reason}");
                    tally.note(Severity::Skipped, describe_class(subject.class.name), None, reason);
                    frames = FrameChoice::Patch;
                }
            }
        }
    }

    /// The phases, from the shape on.
    fn weave(
        &self,
        plan: &mut ClassPlan<'_>,
        selections: &[Selection<'_, dyn Action>],
        exposure: Exposure,
    ) -> std::result::Result<Change, Retry> {
        if plan.shape.removed_by.is_some() {
            return Ok(Change::Removed);
        }
        let groups = by_type(selections);
        plan.perform(|plan| declarations::apply(plan, exposure));
        for group in &groups {
            plan.act(&group[0], |plan| group[0].action.run_edit(plan, group));
        }
        plan.perform(ClassPlan::mark_if_matches_change);
        for selection in selections {
            plan.act(selection, |plan| selection.action.advise(plan, selection.matches));
        }
        plan.perform(virtual_calls::call_opened_methods_virtually);
        if exposure.names {
            plan.perform(rename::rename_in_code);
        }

        let mut change = write(plan, selections)?;
        for group in &groups {
            plan.start(&group[0]);
            plan.rewrite_bytes(&mut change, |plan, written| group[0].action.run_rewrite(plan, written, group));
        }
        plan.start_own_work();
        if plan.has_dropped_text {
            plan.rewrite(&mut change, blank);
        }
        generate(plan, &mut change, selections);
        if plan.rules.reach.is_anywhere() {
            plan.rewrite(&mut change, |plan, written| link::check_written(plan, written, exposure).map(|()| None));
        }

        let unrenamed = (self.verification != Verification::Never).then(|| change.clone());
        if self.program.rules.renamings.is_any() && (exposure.names || change != Change::Unchanged) {
            plan.rewrite(&mut change, rename::rename);
        }
        if change != Change::Unchanged && plan.reframing.choice == FrameChoice::ChangedClasses {
            return Err(Retry::WithAllFrames);
        }
        if let Some(unrenamed) = unrenamed {
            verification::verify(plan, &unrenamed, &change, self.verification);
        }
        Ok(change)
    }
}

fn write(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, dyn Action>]) -> std::result::Result<Change, Retry> {
    let class = plan.class;
    if class.version.major > Version::NEWEST_MAJOR && !selections.is_empty() {
        let reason = format!(
            "its class file version, {}, is newer than this classweave knows; check the result, or upgrade classweave",
            class.version.major
        );
        plan.tally.note(Severity::Warning, plan.describe_class(), None, reason);
    }
    let no_room = plan.close_methods();
    plan.compute_other_frames().map_err(|full| Retry::WithPatchedFrames(full.to_string()))?;
    let failing_closed = selections.iter().find(|selection| !selection.action.observes());
    let is_observed = plan.unobserved.class.is_none() && selections.iter().any(|it| it.action.observes());
    match write_edits(plan, failing_closed.is_some() || selections.is_empty()) {
        Err(error) if is_observed => Err(Retry::WithoutProbes(error.to_string())),
        Err(error) => {
            let rule = failing_closed.map(|selection| selection.rule);
            plan.tally.note(Severity::Error, plan.describe_class(), rule, error.to_string());
            Ok(Change::Unchanged)
        }
        Ok(_) if !no_room.is_empty() => Err(Retry::WithoutProbesIn(no_room)),
        Ok(change) => Ok(change),
    }
}

/// `may_change_members` is false if only probes have been at work, which leave a class's serial version alone.
fn write_edits(plan: &mut ClassPlan<'_>, may_change_members: bool) -> Result<Change> {
    let (class, removals) = (plan.class, &plan.removals);
    let pairs = class.methods.iter().zip(&plan.edit.methods).enumerate();
    let changed = pairs.filter(|(at, (old, new))| removals.methods.contains(at) || !new.is_same_as(old)).count();
    for (members, removed) in [(&mut plan.edit.fields, &removals.fields), (&mut plan.edit.methods, &removals.methods)] {
        let mut positions = 0..;
        members.retain(|_| positions.next().is_none_or(|position| !removed.contains(&position)));
    }
    plan.edit.pool.check_room()?;
    if changed == 0 && plan.edit.is_same_as(class) {
        return Ok(Change::Unchanged);
    }
    if may_change_members && !plan.edit.declares_the_same_as(class) {
        plan.edit.keep_serial_id(&ClassEdit::of(class), plan.lookup)?;
    }
    plan.tally.methods_changed += changed as u64;
    plan.tally.needs_runtime |= plan.edit.pool.added_classes().any(is_runtime_class);
    plan.edit.write().map(Change::Rewritten)
}

/// Takes out of a changed class the texts that it no longer uses.
fn blank(plan: &mut ClassPlan<'_>, written: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    if written.bytes == plan.class.bytes {
        return Ok(None);
    }
    let blanked = blank_unused(written)?;
    // What such an attribute held before is most likely its own.
    if !blanked.held_by.is_empty() && blanked.held_by.len() > blank_unused(plan.class)?.held_by.len() {
        for attribute in blanked.held_by {
            let name = mutf8::text(attribute);
            let reason = format!(
                "some strings that are no longer used stay in the class file, because the unknown attribute {name:?} \
                 may refer to them"
            );
            plan.tally.note(Severity::Warning, plan.describe_class(), None, reason);
        }
    }
    Ok(Some(blanked.bytes))
}

/// New classes are made from the written one, so that what other rules did to it counts.
fn generate(plan: &mut ClassPlan<'_>, change: &mut Change, selections: &[Selection<'_, dyn Action>]) {
    for selection in selections {
        let Some(Reshaping::NewClass(name)) = selection.action.reshaping() else { continue };
        plan.start(selection);
        match plan.rules.generator_of(&name.0).filter(|&first| first != selection.rule) {
            Some(first) => {
                let reason =
                    format!("{} also generates {name}; give the two classes different names", plan.rules.rules[first]);
                plan.note(Severity::Error, plan.describe_class(), reason);
            }
            None => plan.rewrite(change, |plan, written| {
                plan.generated.extend(selection.action.generate(plan.program, written)?);
                Ok(None)
            }),
        }
    }
    plan.start_own_work();
}
