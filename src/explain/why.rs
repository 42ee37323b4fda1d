//! Each rule's verdict on the definitions and uses that one selector names.

use std::fmt;

use serde::Serialize;

use super::hint::hints;
use super::listing::level;
use super::mention::Mention;
use super::{Idle, Trial};
use crate::classfile::ClassView;
use crate::select::{Match, NO_CODE, Query, QueryIndex, Selector, Target, Targets};
use crate::source::Subject;
use crate::store::{ClassFile, visit_classes};
use crate::weave::{Note, Rule};
use crate::{Error, Result};

/// The result of `explain --why`. It displays as text, and serialises as the JSON form.
#[derive(Serialize)]
pub struct Verdicts {
    members: Vec<Judged>,
    not_in_force: Vec<Idle>,
}

#[derive(Serialize)]
struct Judged {
    input: String,
    #[serde(flatten)]
    mention: Mention,
    rules: Vec<RuleVerdict>,
}

#[derive(Serialize)]
struct RuleVerdict {
    name: String,
    origin: String,
    matched: bool,
    /// Why not; or for a match, what stands in the way of its actions.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Trial<'_> {
    /// Judges the definitions that `selector` names, and its uses of the kinds that some rule aims at.
    pub fn why(&self, selector: &Selector) -> Result<Verdicts> {
        let aimed_at: Targets = self.weaver.rules().iter().map(|rule| rule.query.kinds()).collect();
        let targets = if aimed_at.is_empty() { Targets::CLASS } else { aimed_at };
        let definitions = if selector.has_member() { Targets::METHOD | Targets::FIELD } else { Targets::CLASS };
        let kinds = definitions | targets & Targets::ANY_USE;
        let query =
            Query { targets: kinds.each().map(|target| (target, selector.clone())).collect(), ..Query::default() };
        let index = QueryIndex::new([&query]);
        let is_wanted = |file: &ClassFile| index.may_match_path(file.input_name(), &file.entry());
        let by_class =
            visit_classes(self.inputs, is_wanted, |file, bytes| self.judge_class(selector, targets, file, bytes))?;
        let members = Vec::from_iter(by_class.into_iter().flatten());
        if members.is_empty() {
            let query = Query {
                targets: [&query.targets[..], &[(Target::Method, selector.clone())]].concat(),
                ..Query::default()
            };
            let hint = hints(&[&query], self.inputs, self.hierarchy).pop().flatten();
            let help = hint.map_or(String::new(), |hint| format!("\n  help: {hint}"));
            return Err(Error::refused(format!(
                "`{selector}` does not match any class or member in the inputs that a rule could apply to{help}"
            )));
        }
        Ok(Verdicts { members, not_in_force: self.idle.clone() })
    }

    fn judge_class(
        &self,
        selector: &Selector,
        targets: Targets,
        file: &ClassFile,
        bytes: &[u8],
    ) -> Result<Vec<Judged>> {
        let lookup = self.weaver.lookup(self.hierarchy);
        let patched = self.weaver.patched(bytes, file.input_name(), &lookup);
        let Ok(class) = ClassView::parse(patched.as_deref().unwrap_or(bytes)) else { return Ok(Vec::new()) };
        let subject = Subject::new(&class, file.input_name(), &lookup);
        let named = selector.everything_named(targets, &subject)?;
        if named.is_empty() {
            return Ok(Vec::new());
        }
        let notes = self.weave(file, bytes).tally.notes;
        let matches = self.weaver.matches(&subject);
        let mut judged = Vec::new();
        for candidate in &named {
            let Some(mention) = Mention::of(&subject, candidate)? else { continue };
            let mut rules = Vec::new();
            for (number, rule) in self.weaver.rules().iter().enumerate() {
                let is_it = |found: &Match| {
                    found == candidate
                        || matches!((found, candidate), (Match::Lambda(lambda), &Match::Method(body)) if lambda.body == Some(body))
                };
                let matched = matches.iter().any(|(matching, found)| *matching == number && found.iter().any(is_it));
                let place = mention.within.as_ref().unwrap_or(&mention.target);
                let note = notes.iter().find(|note| note.rule == Some(number) && note.target == *place);
                rules.push(verdict(rule, &subject, candidate, matched, note)?);
            }
            judged.push(Judged { input: file.input_name().to_owned(), mention, rules });
        }
        Ok(judged)
    }
}

fn verdict(
    rule: &Rule,
    subject: &Subject<'_>,
    candidate: &Match,
    matched: bool,
    note: Option<&Note>,
) -> Result<RuleVerdict> {
    let reason = if matched {
        note.map(|note| format!("{}: {}", level(note.severity), note.reason))
    } else {
        let passed_over = rule.query.why_not(subject, candidate)?.or_else(|| note.map(|note| note.reason.clone()));
        passed_over.or_else(|| {
            let has_no_code = matches!(*candidate, Match::Method(method) if subject.implementation(method).is_none());
            Some(
                if has_no_code {
                    NO_CODE
                } else {
                    "inserted code calls this class, so no code is inserted into it, to avoid endless recursion"
                }
                .to_owned(),
            )
        })
    };
    Ok(RuleVerdict { name: rule.name.clone(), origin: rule.origin.to_string(), matched, reason })
}

impl fmt::Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Judged { input, mention, rules } in &self.members {
            writeln!(f, "{mention} ({})", input.escape_debug())?;
            for RuleVerdict { name, origin, matched, reason } in rules {
                write!(f, "  rule {name:?} ({origin}): {}", if *matched { "matched" } else { "not matched" })?;
                reason.as_ref().map_or(Ok(()), |reason| write!(f, ": {reason}"))?;
                writeln!(f)?;
            }
        }
        self.not_in_force.iter().try_for_each(|idle| writeln!(f, "{idle}"))
    }
}
