//! What each rule matches and skips, by input.

use std::fmt;

use serde::Serialize;

use super::mention::Mention;
use super::{Idle, Trial, verdicts};
use crate::Result;
use crate::classfile::ClassView;
use crate::source::Subject;
use crate::store::{Origin, visit_classes};
use crate::weave::{Note, Rule, Severity, Source, Tally};

/// The result of `explain`. It displays as text, and serialises as the JSON form.
#[derive(Serialize)]
pub struct Listing {
    rules: Vec<RuleListing>,
    not_in_force: Vec<Idle>,
    /// What is wrong with the inputs, whatever the rules.
    notes: Vec<Remark>,
    would_fail: bool,
}

#[derive(Serialize)]
struct RuleListing {
    name: String,
    origin: String,
    actions: Vec<&'static str>,
    matches: u64,
    inputs: Vec<InputListing>,
    /// On the rule as a whole.
    notes: Vec<Remark>,
}

#[derive(Serialize)]
struct InputListing {
    input: String,
    matches: Vec<Mention>,
    notes: Vec<Remark>,
}

#[derive(Serialize)]
struct Remark {
    level: &'static str,
    #[serde(skip_serializing_if = "String::is_empty")]
    target: String,
    reason: String,
}

/// What the rules do in one class file.
struct Findings {
    origin: Origin,
    mentions: Vec<(usize, Mention)>,
    tally: Tally,
}

impl Trial<'_> {
    /// Weaves every class that a rule may change, and keeps only what there is to say about it.
    pub fn listing(&self) -> Result<Listing> {
        let is_wanted = |origin: &Origin| self.weaver.may_change(source(origin));
        let classes = visit_classes(self.inputs, is_wanted, |origin, bytes| self.findings(origin, bytes))?;
        let rules = self.weaver.rules().iter().map(RuleListing::new).collect();
        let mut listing = Listing { rules, not_in_force: self.idle.clone(), notes: Vec::new(), would_fail: false };
        let mut total = Tally::default();
        for Findings { origin, mentions, mut tally } in classes {
            for (rule, mention) in mentions {
                listing.rules[rule].input(&origin).matches.push(mention);
            }
            tally.notes.drain(..).for_each(|note| listing.add(note, Some(&origin)));
            total.merge(&tally);
        }
        listing.rules.iter_mut().enumerate().for_each(|(number, rule)| rule.matches = total.matches_of(number));
        verdicts(&self.weaver, &total, self.inputs, self.hierarchy)
            .into_iter()
            .for_each(|note| listing.add(note, None));
        Ok(listing)
    }

    fn findings(&self, origin: &Origin, bytes: &[u8]) -> Result<Findings> {
        let lookup = self.hierarchy.lookup();
        let outcome = self.weaver.weave(bytes, source(origin), &lookup);
        let mut mentions = Vec::new();
        let classes = std::iter::once(bytes).chain(outcome.generated.iter().map(|(_, bytes)| &bytes[..]));
        for class in classes.filter(|_| !outcome.tally.matches.is_empty()).flat_map(ClassView::parse) {
            let subject = Subject::new(&class, origin.input_name(), &lookup);
            for (rule, matches) in self.weaver.matches(&subject) {
                for found in &matches {
                    mentions.extend(Mention::of(&subject, found)?.map(|mention| (rule, mention)));
                }
            }
        }
        Ok(Findings { origin: origin.clone(), mentions, tally: outcome.tally })
    }
}

pub(super) fn source(origin: &Origin) -> Source<'_> {
    Source { input_name: origin.input_name(), entry_path: origin.entry() }
}

pub(super) fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::LeftOut | Severity::Skipped => "skipped",
        Severity::Warning => "warning",
        Severity::Error => "error",
    }
}

impl Listing {
    fn add(&mut self, note: Note, origin: Option<&Origin>) {
        self.would_fail |= note.severity == Severity::Error;
        let target = origin.filter(|_| note.target.is_empty()).map_or(note.target, Origin::to_string);
        let notes = match (note.rule, origin) {
            (Some(rule), Some(origin)) => &mut self.rules[rule].input(origin).notes,
            (Some(rule), None) => &mut self.rules[rule].notes,
            (None, _) => &mut self.notes,
        };
        notes.push(Remark { level: level(note.severity), target, reason: note.reason });
    }
}

impl RuleListing {
    fn new(rule: &Rule) -> Self {
        let actions = rule.actions.iter().map(|action| action.name()).collect();
        Self {
            name: rule.name.clone(),
            origin: rule.origin.to_string(),
            actions,
            matches: 0,
            inputs: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn input(&mut self, origin: &Origin) -> &mut InputListing {
        let at = self.inputs.iter().rposition(|listed| listed.input == origin.input_name()).unwrap_or_else(|| {
            self.inputs.push(InputListing {
                input: origin.input_name().to_owned(),
                matches: Vec::new(),
                notes: Vec::new(),
            });
            self.inputs.len() - 1
        });
        &mut self.inputs[at]
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rules.is_empty() && self.not_in_force.is_empty() {
            writeln!(f, "There are no rules.")?;
        }
        self.rules.iter().try_for_each(|rule| write!(f, "{rule}"))?;
        self.not_in_force.iter().try_for_each(|idle| writeln!(f, "{idle}"))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        if self.would_fail { writeln!(f, "A run would fail.") } else { Ok(()) }
    }
}

impl fmt::Display for RuleListing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, origin, actions, matches, inputs, notes } = self;
        let plural = if *matches == 1 { "" } else { "es" };
        writeln!(f, "rule {name:?} ({origin}): {}: {matches} match{plural}", actions.join(", "))?;
        for listed in inputs {
            writeln!(f, "  {}", listed.input.escape_debug())?;
            listed.matches.iter().try_for_each(|mention| writeln!(f, "    {mention}"))?;
            listed.notes.iter().try_for_each(|note| writeln!(f, "    {note}"))?;
        }
        notes.iter().try_for_each(|note| writeln!(f, "  {note}"))
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.target.is_empty() { "" } else { ": " };
        write!(f, "{}: {}{separator}{}", self.level, self.target, self.reason)
    }
}
