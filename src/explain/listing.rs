//! What each rule matches and skips, by input.

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;

use super::mention::Mention;
use super::spool::{Mentions, Spool};
use super::{Idle, Trial};
use crate::classfile::ClassView;
use crate::source::Subject;
use crate::store::{ClassFile, in_batches};
use crate::weave::{Note, Rule, Severity, Tally};
use crate::{Error, Result};

/// The result of `explain`. It is written as text, and serialises as the JSON form.
#[derive(Serialize)]
pub struct Explanation {
    rules: Vec<RuleListing>,
    not_in_force: Vec<Idle>,
    /// What is wrong with the inputs, whatever the rules.
    notes: Vec<Remark>,
    would_fail: bool,
    #[serde(skip)]
    spool: Spool,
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
    matches: Mentions,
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
struct Explained {
    /// By the number of the rule.
    mentions: Vec<(usize, Vec<Mention>)>,
    tally: Tally,
}

impl Trial<'_> {
    /// Weaves every class that a rule may change, and keeps only what there is to say about it. A check of the same
    /// inputs gives the `verdicts` on the rules as a whole, and the `errors` that would fail a run.
    pub fn listing(&self, verdicts: &[Note], errors: &[String]) -> Result<Explanation> {
        let rules = self.weaver.rules().iter().map(RuleListing::new).collect();
        let (not_in_force, would_fail) = (self.idle.clone(), !errors.is_empty());
        let mut listing = Explanation { rules, not_in_force, notes: Vec::new(), would_fail, spool: Spool::new() };
        let files = self.files_that_may_change()?;
        let mut has_error = verdicts.iter().any(|note| note.severity == Severity::Error);
        for (file, explained) in in_batches(&files, |file| (file, self.explain(file))) {
            let Explained { mentions, tally } = explained.map_err(|error| error.in_file(file))?;
            for (rule, mentions) in mentions {
                let listed = listing.rules[rule].input(file, &listing.spool);
                listed.matches.extend(&mentions).map_err(|cause| Error::io(std::env::temp_dir(), cause))?;
            }
            tally.matches.iter().for_each(|&(rule, count)| listing.rules[rule].matches += count);
            has_error |= tally.notes.iter().any(|note| note.severity == Severity::Error);
            tally.notes.into_iter().for_each(|note| listing.add(note, Some(file)));
        }
        verdicts.iter().for_each(|note| listing.add(note.clone(), None));
        // The error is then of something that is no class, such as a service file.
        if !has_error {
            let remark = |error: &String| Remark { level: "error", target: String::new(), reason: error.clone() };
            listing.notes.extend(errors.iter().map(remark));
        }
        Ok(listing)
    }

    fn explain(&self, file: &ClassFile) -> Result<Explained> {
        let (bytes, lookup) = (&file.read()?[..], self.weaver.lookup(self.hierarchy));
        let outcome = self.weave(file, bytes);
        let patched = self.weaver.patched(bytes, file.input_name(), &lookup);
        let bytes = patched.as_deref().unwrap_or(bytes);
        let mut mentions = Vec::new();
        let classes = std::iter::once(bytes).chain(outcome.generated.iter().map(|(_, bytes)| &bytes[..]));
        for class in classes.filter(|_| !outcome.tally.matches.is_empty()).flat_map(ClassView::parse) {
            let subject = Subject::new(&class, file.input_name(), &lookup);
            for (rule, matches) in self.weaver.matches(&subject) {
                let found = matches.iter().filter_map(|found| Mention::of(&subject, found).transpose());
                mentions.push((rule, found.collect::<Result<_>>()?));
            }
        }
        Ok(Explained { mentions, tally: outcome.tally })
    }
}

pub(super) fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::LeftOut | Severity::Skipped => "skipped",
        Severity::Warning => "warning",
        Severity::Error => "error",
    }
}

impl Explanation {
    fn add(&mut self, note: Note, file: Option<&ClassFile>) {
        let target = file.filter(|_| note.target.is_empty()).map_or(note.target, ClassFile::to_string);
        let notes = match (note.rule, file) {
            (Some(rule), Some(file)) => &mut self.rules[rule].input(file, &self.spool).notes,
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

    fn input(&mut self, file: &ClassFile, spool: &Spool) -> &mut InputListing {
        let at = self.inputs.iter().rposition(|listed| listed.input == file.input_name()).unwrap_or_else(|| {
            self.inputs.push(InputListing {
                input: file.input_name().to_owned(),
                matches: spool.new_list(),
                notes: Vec::new(),
            });
            self.inputs.len() - 1
        });
        &mut self.inputs[at]
    }
}

impl Explanation {
    pub fn write_text(&self, f: &mut dyn Write) -> io::Result<()> {
        if self.rules.is_empty() && self.not_in_force.is_empty() {
            writeln!(f, "There are no rules.")?;
        }
        self.rules.iter().try_for_each(|rule| rule.write_text(f))?;
        self.not_in_force.iter().try_for_each(|idle| writeln!(f, "{idle}"))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        if self.would_fail { writeln!(f, "A run would fail.") } else { Ok(()) }
    }
}

impl RuleListing {
    fn write_text(&self, f: &mut dyn Write) -> io::Result<()> {
        let Self { name, origin, actions, matches, inputs, notes } = self;
        let plural = if *matches == 1 { "" } else { "es" };
        writeln!(f, "rule {name:?} ({origin}): {}: {matches} match{plural}", actions.join(", "))?;
        for listed in inputs {
            writeln!(f, "  {}", listed.input.escape_debug())?;
            listed.matches.try_for_each(|mention| writeln!(f, "    {mention}"))?;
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
