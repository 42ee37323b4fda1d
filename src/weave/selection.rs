//! What the rules match in one class, and which of those matches they can act on.

use super::{Action, PatchStage, Rule, RuleBook, Selection, Severity, Tally, Undecided};
use crate::classfile::{ClassView, Flags};
use crate::select::Match;
use crate::source::{Definition, Subject, describe_class, describe_method};

/// Which rules are asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    /// Those that have a part in the class's shape.
    Shape,
    Patch(PatchStage),
}

/// The matches of each rule that has any, by the rule's number. They are counted in `tally`.
pub(super) fn select(
    rules: &RuleBook,
    subject: &Subject<'_>,
    scope: Scope,
    tally: &mut Tally,
) -> Vec<(usize, Vec<Match>)> {
    let class = subject.class;
    let mut candidates = Vec::new();
    match scope {
        Scope::All => rules.index.candidates_in(class, &mut candidates),
        Scope::Shape => candidates = rules.reshaping.shaping.candidates_in(class),
        Scope::Patch(stage) => {
            candidates = rules.patching.all.candidates_in(class);
            candidates.retain(|&rule| rules.rules[rule].patches_in(stage));
        }
    }
    if !candidates.is_empty() && rules.recount.earlier(class).is_done {
        // The class may have been in another input then.
        candidates.retain(|&rule| !rules.rules[rule].query.from.is_empty());
    }
    let is_hook_class = !candidates.is_empty() && rules.is_hook_class(class.name);
    Selecting { rules, subject, class, is_hook_class }.select(candidates, tally)
}

/// Pairs the matches with each of their rule's actions that applies to the class with this name.
pub(super) fn with_actions<'s>(
    rules: &'s RuleBook,
    class: &[u8],
    matches: &'s [(usize, Vec<Match>)],
) -> Vec<Selection<'s, dyn Action>> {
    let is_hook_class = !matches.is_empty() && rules.is_hook_class(class);
    let mut selections = Vec::new();
    for (rule, matches) in matches {
        for action in rules.rules[*rule].actions.iter().filter(|action| !(is_hook_class && action.inserts_code())) {
            selections.push(Selection { rule: *rule, action: &**action, matches });
        }
    }
    selections
}

struct Selecting<'a> {
    rules: &'a RuleBook,
    subject: &'a Subject<'a>,
    class: &'a ClassView<'a>,
    is_hook_class: bool,
}

impl Selecting<'_> {
    fn select(&self, candidates: Vec<usize>, tally: &mut Tally) -> Vec<(usize, Vec<Match>)> {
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
            self.warn_of_composed_annotations(rule, &matches, tally);
            matches.retain(|matched| self.counts(rule, matched, tally));
            tally.add_matches(rule, matches.len() as u64);
            (!matches.is_empty()).then_some((rule, matches))
        });
        selections.collect()
    }

    /// Frameworks treat an annotation that is annotated with another as that one, and a user may expect a rule to.
    fn warn_of_composed_annotations(&self, rule: usize, matches: &[Match], tally: &mut Tally) {
        let Some(composed) = &self.rules.composed[rule] else { return };
        let mut wider = Vec::new();
        // The rule's own query reports what cannot be read.
        _ = composed.select(self.subject, &mut wider);
        wider.retain(|found| !matches.contains(found));
        for (target, definition) in wider.iter().filter_map(Match::place) {
            let query = &self.rules.rules[rule].query;
            let reason = match query.composed_annotation_of(self.subject, definition).filter(|_| !target.is_use_site())
            {
                Some((name, written)) => format!(
                    "this is not matched, although its annotation @{} is itself annotated `{written}`; write \
                     `{written}+` to match it, or leave it out with `except`",
                    describe_class(&name)
                ),
                None => "something in this class is not matched, although its annotation is itself annotated with the \
                    rule's; write `+` after the rule's annotation to match it"
                    .to_owned(),
            };
            tally.note(Severity::Warning, self.subject.describe(definition), Some(rule), reason);
        }
    }

    /// Whether the rule can act on this match. If not, and the user could expect it to, that is noted.
    fn counts(&self, number: usize, matched: &Match, tally: &mut Tally) -> bool {
        let rule = &self.rules.rules[number];
        let (severity, target, reason) = match matched {
            Match::Skipped { target, reason } => (rule.failure(), target.clone(), reason.clone()),
            Match::Doubtful { target, reason } => (Severity::Warning, target.clone(), reason.clone()),
            Match::Unknown { target, missing } => {
                tally.add_undecided(&Undecided {
                    rule: number,
                    missing: missing.clone(),
                    first: target.clone(),
                    count: 1,
                });
                return false;
            }
            _ if !rule.actions.iter().any(|action| action.inserts_code()) => return true,
            &Match::Method(method) if let Some((severity, reason)) = self.why_no_code(rule, method) => {
                tally.note(severity, self.subject.describe(Definition::Method(method)), Some(number), reason);
                return rule.actions.iter().any(|action| !action.inserts_code());
            }
            _ if self.is_hook_class => {
                return rule.actions.iter().any(|action| !action.inserts_code());
            }
            &Match::Method(method) if self.subject.is_inline(method) => {
                let method = &self.class.methods[method];
                let is_by_design = rule.query.is_sweeping() || rule.is_from_pack() && rule.only_observes();
                let severity = if is_by_design { Severity::LeftOut } else { rule.failure() };
                let reason = "this is a Kotlin inline function, so its callers run their own copies of it, and any \
                    that are compiled later would copy the inserted code too";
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
    fn why_no_code(&self, rule: &Rule, method: usize) -> Option<(Severity, &'static str)> {
        let (query, member) = (&rule.query, &self.class.methods[method]);
        let is_annotated = || query.asks_for_annotation_of(self.subject, method);
        let is_singled_out = || is_annotated() || query.spells(self.subject, method);
        if member.access.has(Flags::NATIVE) && is_singled_out() {
            Some((
                rule.failure(),
                "this method is native, so it has no code to change; to instrument the calls of it, use the target \
                 `call`",
            ))
        } else if member.access.has(Flags::ABSTRACT) && is_annotated() {
            let reason = "this method is abstract, so it has no code, and its implementations do not inherit its \
                annotation; annotate the implementations, and add `!abstract` to the selector";
            Some((rule.failure(), reason))
        } else if self.is_hook_class && is_singled_out() {
            Some((
                rule.failure(),
                "inserted code calls this class, so no code is inserted into it, to avoid endless recursion; move the \
                 hook to another class, or leave this method out with `except`",
            ))
        } else {
            None
        }
    }
}
