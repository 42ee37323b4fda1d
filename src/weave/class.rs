//! The path of one class: select, apply, sweep, write.

use super::plan::Unobserved;
use super::selection::select;
use super::verification::Finish;
use super::{Change, ClassPlan, FrameChoice, Outcome, RuleBook, Severity};
use crate::classfile::{ClassView, Version};
use crate::edit::{ClassEdit, MemberEdit};
use crate::jvm::Lookup;
use crate::select::{Match, Subject, describe_class};
use crate::{Result, runtime};

/// A class and the classes that actions made from it, which are yet to be woven.
pub(super) struct Woven {
    pub outcome: Outcome,
    pub generated: Vec<Vec<u8>>,
}

/// One class on its way through the rules.
pub(super) struct ClassJob<'a> {
    pub class: &'a ClassView<'a>,
    pub subject: &'a Subject<'a>,
    pub input_name: &'a str,
    pub lookup: &'a Lookup<'a>,
    pub rules: &'a RuleBook,
    pub frames: FrameChoice,
    pub finish: Finish,
}

impl ClassJob<'_> {
    pub fn run(&self) -> Woven {
        let mut outcome = Outcome { name: self.class.name.to_vec(), ..Outcome::default() };
        let selections = select(self.rules, self.subject, &mut outcome.tally);
        let has_work = self.frames == FrameChoice::All || self.finish == Finish::VerifiedAsNew;
        if selections.is_empty() && self.rules.sweeps.is_empty() && !has_work {
            return Woven { outcome, generated: Vec::new() };
        }
        // Each failed try takes the probes out of where they did not fit, so this ends.
        let (mut unobserved, mut frames) = (Unobserved::default(), self.frames);
        let (change, tally, generated, passed_over) = loop {
            let mut plan = ClassPlan::new(self.class, self.subject, self.lookup, self.rules, &unobserved);
            plan.reframing.choice = frames;
            let was_observed = self.apply(&mut plan, &selections);
            let no_room = plan.close_methods();
            if let Err(full) = plan.compute_other_frames() {
                let reason = format!("its frames are not computed: {full}");
                outcome.tally.note(Severity::Skipped, plan.describe_class(), None, reason);
                frames = FrameChoice::Patch;
                continue;
            }
            let mut written = self.write(&mut plan);
            if let Ok(change) = &mut written {
                self.finish(&mut plan, change);
            }
            let ClassPlan { mut tally, generated, reframing, passed_over, .. } = plan;
            match written {
                Err(error) if was_observed => unobserved.class = Some(error.to_string()),
                Err(error) => {
                    let rule =
                        selections.iter().map(|(rule, _)| *rule).find(|&rule| !self.rules.rules[rule].only_observes());
                    tally.note(Severity::Error, describe_class(self.class.name), rule, error.to_string());
                    break (Change::Unchanged, tally, generated, passed_over);
                }
                Ok(_) if !no_room.is_empty() => unobserved.methods.extend(no_room),
                Ok(Change::Rewritten(_)) if reframing.choice == FrameChoice::ChangedClasses => {
                    frames = FrameChoice::All
                }
                Ok(change) => break (change, tally, generated, passed_over),
            }
        };
        outcome.change = change;
        outcome.tally.merge(&tally);
        outcome.tally.discount(&passed_over);
        Woven { outcome, generated }
    }

    /// Lets every action plan its work, and says whether an observing one did.
    fn apply(&self, plan: &mut ClassPlan<'_>, selections: &[(usize, Vec<Match>)]) -> bool {
        let (is_hook_class, mut was_observed) = (self.rules.is_hook_class(self.class.name), false);
        let actions = selections.iter().flat_map(|(rule, matches)| {
            let actions = self.rules.rules[*rule].actions.iter();
            actions.filter(|action| !(is_hook_class && action.inserts_code())).map(move |it| (*rule, it, matches))
        });
        let removing = actions.clone().filter(|(_, action, _)| action.removes());
        for (rule, action, matches) in removing.chain(actions.filter(|(_, action, _)| !action.removes())) {
            (plan.rule, plan.action, plan.is_observing) = (rule, action.name(), action.observes());
            if let Some(reason) = plan.unobserved.class.as_ref().filter(|_| action.observes()) {
                plan.note(Severity::Skipped, plan.describe_class(), reason);
                continue;
            }
            was_observed |= action.observes();
            plan.may_reshape |= !action.observes();
            if let Err(error) = action.apply(plan, matches) {
                plan.fail(plan.describe_class(), &error);
            }
        }
        for &(rule, sweep) in &self.rules.sweeps {
            (plan.rule, plan.action, plan.is_observing, plan.may_reshape) = (rule, sweep.name, false, true);
            if let Err(error) = (sweep.run)(plan) {
                plan.fail(plan.describe_class(), &error);
            }
        }
        if self.class.version.major > Version::NEWEST_MAJOR && !selections.is_empty() {
            let reason = format!("its version, {}, is newer than classweave knows", self.class.version.major);
            plan.tally.note(Severity::Warning, plan.describe_class(), None, reason);
        }
        was_observed
    }

    fn write(&self, plan: &mut ClassPlan<'_>) -> Result<Change> {
        if plan.removals.class {
            return Ok(Change::Removed);
        }
        let pairs = self.class.methods.iter().zip(&plan.edit.methods).enumerate();
        let changed =
            pairs.filter(|(at, (old, new))| plan.removals.methods.contains(at) || !new.is_same_as(old)).count();
        let remove = |members: &mut Vec<MemberEdit<'_>>, &position: &usize| drop(members.remove(position));
        plan.removals.fields.iter().rev().for_each(|position| remove(&mut plan.edit.fields, position));
        plan.removals.methods.iter().rev().for_each(|position| remove(&mut plan.edit.methods, position));
        plan.edit.pool.check_room()?;
        if changed == 0 && plan.edit.is_same_as(self.class) {
            return Ok(Change::Unchanged);
        }
        if plan.may_reshape {
            plan.edit.keep_serial_id(&ClassEdit::of(self.class), self.lookup)?;
        }
        plan.tally.methods_changed += changed as u64;
        plan.tally.needs_runtime |= plan.edit.pool.added_classes().any(is_runtime_class);
        plan.edit.write().map(Change::Rewritten)
    }
}

/// Whether this is one of the runtime's own classes, which no rule may touch.
pub(super) fn is_runtime_class(name: &[u8]) -> bool {
    matches!(name.strip_prefix(runtime::PACKAGE.as_bytes()), Some([b'/', ..]))
}
