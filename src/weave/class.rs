//! The path of one class: select, apply, sweep, write.

use super::plan::Unobserved;
use super::verification::Finish;
use super::{Change, ClassPlan, FrameChoice, Outcome, Rule, RuleBook, Severity, Tally};
use crate::classfile::{ClassView, Flags, Version};
use crate::edit::{ClassEdit, MemberEdit};
use crate::hierarchy::Lookup;
use crate::select::{Item, Match, Subject, describe_class, describe_method};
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
        let selections = self.select(&mut outcome.tally);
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

    /// The matches of each rule that has any.
    pub fn select(&self, tally: &mut Tally) -> Vec<(usize, Vec<Match>)> {
        tally.add_used_up(self.class, self.rules);
        let mut candidates = Vec::new();
        self.rules.index.candidates_in(self.class, &mut candidates);
        let selections = candidates.into_iter().filter_map(|rule| {
            let mut matches = Vec::with_capacity(self.class.methods.len());
            if let Err(error) = self.rules.rules[rule].query.select(self.subject, &mut matches) {
                tally.note(
                    self.rules.rules[rule].failure(),
                    describe_class(self.class.name),
                    Some(rule),
                    error.to_string(),
                );
                return None;
            }
            matches.retain(|matched| self.counts(rule, matched, tally));
            tally.add_matches(rule, matches.len() as u64);
            (!matches.is_empty()).then_some((rule, matches))
        });
        selections.collect()
    }

    /// Whether the rule can act on this match. If not, and the user could expect it to, that is noted.
    fn counts(&self, number: usize, matched: &Match, tally: &mut Tally) -> bool {
        let rule = &self.rules.rules[number];
        let (severity, target, reason) = match matched {
            Match::Skipped { target, reason } => (rule.failure(), target.clone(), reason.clone()),
            Match::Unknown { target, missing } => {
                let reason =
                    format!("cannot tell whether it matches: {missing} is not among the inputs or on the class path");
                (rule.failure(), target.clone(), reason)
            }
            _ if !rule.actions.iter().any(|action| action.inserts_code()) => return true,
            &Match::Method(method) if let Some((severity, reason)) = self.disappointment(rule, method) => {
                tally.note(severity, self.subject.describe(Item::Method(method)), Some(number), reason);
                return rule.actions.iter().any(|action| !action.inserts_code());
            }
            _ if self.rules.is_hook_class(self.class.name) => {
                return rule.actions.iter().any(|action| !action.inserts_code());
            }
            &Match::Method(method) if self.subject.is_inline(method) => {
                let method = &self.class.methods[method];
                let severity = if rule.query.is_sweeping() { Severity::LeftOut } else { rule.failure() };
                let reason =
                    "it is a Kotlin inline function: callers hold copies of it, and would copy inserted code too";
                (severity, describe_method(self.class.name, method.name, method.descriptor), reason.to_owned())
            }
            &Match::Method(method) if self.subject.implementation(method).is_none() => {
                return rule.actions.iter().any(|action| !action.inserts_code());
            }
            _ => return true,
        };
        tally.note(severity, target, Some(number), reason);
        false
    }

    /// Why no code goes into a method that the rule singles out. Passing over it in silence would leave it unguarded.
    fn disappointment(&self, rule: &Rule, method: usize) -> Option<(Severity, &'static str)> {
        let (query, member) = (&rule.query, &self.class.methods[method]);
        let is_annotated = || query.asks_for_annotation_of(self.subject, method);
        let is_singled_out = || is_annotated() || query.spells(self.subject, method);
        if member.access.has(Flags::NATIVE) && is_singled_out() {
            Some((rule.failure(), "it is native, and has no code; a `call` rule reaches its callers"))
        } else if member.access.has(Flags::ABSTRACT) && is_annotated() {
            let reason = "it has no code, and its implementations do not inherit its annotation; annotate those, and \
                add `!abstract` to the selector";
            Some((rule.failure(), reason))
        } else if self.rules.is_hook_class(self.class.name) && is_singled_out() {
            Some((Severity::Skipped, "inserted code calls its class, so none is inserted there"))
        } else {
            None
        }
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
