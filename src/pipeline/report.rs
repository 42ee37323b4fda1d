//! What a run did, in the form that `--report` writes.

use serde::Serialize;

use super::Options;
use super::findings::Findings;
use crate::error::one_line;
use crate::verify::Unchecked;
use crate::weave::{Note, Severity, Weaver};

/// Counts and messages. A run that reused earlier work reports the same as a clean one, but for `transformed`.
#[derive(Clone, Debug, Default, Serialize)]
#[must_use = "a run with errors has written nothing"]
#[non_exhaustive]
pub struct Report {
    /// Whether the output was brought up to date. If not, it is as it was, and `errors` says why.
    pub succeeded: bool,
    /// Class files, in nested archives too.
    pub classes: ClassCounts,
    /// Methods.
    pub methods: MethodCounts,
    /// The rules in force, in order.
    pub rules: Vec<RuleCount>,
    /// What a rule matched and left alone.
    pub skipped: Vec<Skipped>,
    /// Each names its file, member or rule.
    pub warnings: Vec<String>,
    /// Each names its file, member or rule.
    pub errors: Vec<String>,
    /// For each missing class, how many of the checks of `--verify` it prevented.
    pub unchecked: Unchecked,
    /// How many files of the output were written or deleted.
    #[serde(skip)]
    pub files_changed: usize,
    /// How many files of the overlays took the place of others.
    #[serde(skip)]
    pub files_replaced: usize,
    /// How many of them were new.
    #[serde(skip)]
    pub files_added: usize,
    /// How many files named `.class` could not be read as classes.
    #[serde(skip)]
    pub unreadable: u64,
    /// Why the cache could not be kept, which costs the next run time and nothing else.
    #[serde(skip)]
    pub cache_trouble: Option<String>,
    /// The notes on the rules as a whole, which are among the warnings and errors too.
    #[serde(skip)]
    pub(crate) verdicts: Vec<Note>,
}

/// How many classes a run met, changed and worked on.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct ClassCounts {
    /// In the inputs.
    pub seen: u64,
    /// Those that the rules changed or removed.
    pub changed: u64,
    /// Those that were worked on in this run, and not reused.
    pub transformed: u64,
}

/// How many methods a run changed.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct MethodCounts {
    /// Those that differ from the input.
    pub changed: u64,
}

/// How often a rule matched.
#[derive(Clone, Debug, Serialize)]
pub struct RuleCount {
    /// The rule's `name`, or else its first selector.
    pub name: String,
    /// Over all inputs.
    pub matches: u64,
}

/// A match that was left alone.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    /// The class or member, as a selector.
    pub target: String,
    /// The rule's name.
    pub rule: Option<String>,
    /// Why.
    pub reason: String,
}

impl Report {
    pub(super) fn new(findings: Findings, verdicts: Vec<Note>, weaver: &Weaver, options: &Options) -> Self {
        let Findings { seen, changed, unreadable, transformed, tally, notes } = findings;
        let count = |(number, rule): (usize, &crate::weave::Rule)| RuleCount {
            name: rule.name.clone(),
            matches: tally.matches_of(number),
        };
        let mut report = Self {
            classes: ClassCounts { seen, changed, transformed },
            methods: MethodCounts { changed: tally.methods_changed },
            rules: weaver.rules().iter().enumerate().map(count).collect(),
            unchecked: tally.unchecked.clone(),
            unreadable,
            ..Self::default()
        };
        let mut notes = Vec::from_iter(notes.into_iter().chain(verdicts.iter().map(|it| (String::new(), it.clone()))));
        // Only the first warnings are shown, and those about the user's own rules matter most.
        notes.sort_by_key(|(_, note)| note.rule.is_some_and(|rule| weaver.rules()[rule].is_from_pack()));
        for (place, note) in notes {
            report.add(&place, note, weaver);
        }
        report.verdicts = verdicts;
        // A fault in a rule's hook is met again in every class that the rule matches.
        let mut seen = std::collections::HashSet::new();
        report.errors.retain(|error| seen.insert(error.clone()));
        if options.most_unreadable.is_some_and(|most| unreadable > most) {
            report.errors.push(
                "a class file has become unreadable since the last build, perhaps because it is still being written"
                    .to_owned(),
            );
        }
        if options.strict && report.errors.is_empty() && !report.warnings.is_empty() {
            report.errors.push("there are warnings, and `--strict` treats them as errors".to_owned());
        }
        report.succeeded = report.errors.is_empty();
        report
    }

    fn add(&mut self, place: &str, note: Note, weaver: &Weaver) {
        let rule = note.rule.and_then(|number| weaver.rules().get(number));
        let message = || {
            let subject = one_line(if note.target.is_empty() { place } else { &note.target });
            let parts = [&*rule.map(ToString::to_string).unwrap_or_default(), &subject, &note.reason];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
        };
        match note.severity {
            Severity::LeftOut => {}
            Severity::Skipped | Severity::Warning => self.warnings.push(message()),
            Severity::Error => self.errors.push(message()),
        }
        if note.severity <= Severity::Skipped {
            let target = if note.target.is_empty() { place.to_owned() } else { note.target };
            self.skipped.push(Skipped { target, rule: rule.map(|rule| rule.name.clone()), reason: note.reason });
        }
    }
}
