//! Names in rules that name nothing. A count of matches hides them in a list, in a filter, and where no match is success.
//!
//! `presence` says whether a name is there, mostly from the names of class files alone. Only for one that is not does
//! `nearest` look for what was meant.

mod nearest;
mod presence;

use std::collections::BTreeSet;
use std::path::PathBuf;

use presence::{Presence, VisibleClasses};

use super::hint::hints;
use crate::Result;
use crate::error::{did_you_mean, is_slip};
use crate::jvm::{Among, Hierarchy};
use crate::select::{Query, Selector, Target, Targets};
use crate::weave::{Note, Reshaping, Rule, Severity, Tally, Weaver};

/// A search for a name that is not there may read all inputs, so after this many the rest are left for the next run.
const MAX_ERRORS: usize = 16;

/// What else the rules apply to, beside the inputs of this run.
#[derive(Clone, Copy)]
pub struct Beyond<'b> {
    /// Whether other modules use the rules too, so that a name may be of one of those.
    pub is_shared: bool,
    /// The names of the inputs of partial runs, whose classes are on the class path.
    pub other_inputs: &'b BTreeSet<String>,
}

pub(super) struct NameCheck<'c> {
    classes: VisibleClasses<'c>,
    weaver: &'c Weaver,
    total: &'c Tally,
    beyond: Beyond<'c>,
    notes: Vec<Note>,
}

/// One selector of a rule, with the key that it stands under.
#[derive(Clone, Copy)]
struct Element<'e> {
    rule: usize,
    key: &'static str,
    selector: &'e Selector,
    /// What it may name.
    targets: Targets,
    /// Whether it is enough that it is no slip.
    may_be_spare: bool,
}

impl<'c> NameCheck<'c> {
    pub fn new(
        weaver: &'c Weaver,
        total: &'c Tally,
        inputs: &'c [PathBuf],
        hierarchy: &'c Hierarchy<'c>,
        beyond: Beyond<'c>,
    ) -> Self {
        Self { classes: VisibleClasses::new(inputs, hierarchy, weaver), weaver, total, beyond, notes: Vec::new() }
    }

    pub fn run(mut self) -> Vec<Note> {
        for (number, rule) in self.weaver.rules().iter().enumerate() {
            // A pack lists what many programs lack. The run has reported a class that cannot be read.
            if !rule.is_from_pack() && !self.has_removed_before(number) {
                _ = self.check_rule(number, rule);
            }
        }
        self.notes
    }

    /// Whether an earlier run has removed what the rule names.
    fn has_removed_before(&self, number: usize) -> bool {
        let removes = self.weaver.rules()[number].reshapings().any(|it| matches!(it, Reshaping::Removal));
        removes && self.total.woven_before.contains(&number)
    }

    /// Whether an earlier run's renaming may be why the selector names nothing.
    fn may_be_renamed(&self, selector: &Selector) -> Result<bool> {
        if !self
            .total
            .woven_before
            .iter()
            .any(|&earlier| self.weaver.rules()[earlier].reshapings().any(|it| matches!(it, Reshaping::Name(_))))
        {
            return Ok(false);
        }
        Ok(selector.without_types().is_some()
            || self.classes.named_by(selector, Among::Inputs)?.is_empty()
                && self.classes.named_by(selector, Among::Others)?.is_empty())
    }

    /// Whether it may name a class that a rule generates. That has only members which its superclass has too.
    fn may_be_generated(&self, selector: &Selector) -> Result<bool> {
        Ok(self.weaver.generated_classes().any(|name| selector.matches_class_name(name))
            && self.classes.named_by(selector, Among::Inputs)?.is_empty())
    }

    fn check_rule(&mut self, number: usize, rule: &Rule) -> Result<()> {
        let query = &rule.query;
        let element = |key, selector, targets| Element { rule: number, key, selector, targets, may_be_spare: false };
        for selector in &query.except {
            self.check(Element { may_be_spare: true, ..element("except", selector, Targets::DEFINITIONS) }, false)?;
        }
        self.check_words(number, rule);
        let has_matched = self.total.matches_of(number) > 0;
        // A rule that needs matches and has none is reported as a whole.
        if rule.optional || !has_matched && rule.actions.iter().any(|action| action.needs_matches()) {
            return Ok(());
        }
        for (target, selector) in &query.targets {
            self.check(element(target.key(), selector, (*target).into()), has_matched && query.targets.len() == 1)?;
        }
        for selector in &query.within {
            self.check(element("in", selector, Targets::DEFINITIONS), has_matched && query.within.len() == 1)?;
        }
        for selector in &query.calls {
            self.check(
                element("calls", selector, Targets::CALL | Targets::NEW),
                has_matched && query.calls.len() == 1,
            )?;
        }
        let is_from_proven = has_matched && query.from.len() == 1;
        if !self.beyond.is_shared && !is_from_proven {
            self.check_input_names(number, query)?;
        }
        Ok(())
    }

    /// `has_matched` says that the element as a whole is known to name something.
    fn check(&mut self, element: Element<'_>, has_matched: bool) -> Result<()> {
        if !has_matched && !self.check_names(element)? {
            return Ok(());
        }
        for choice in element.selector.choices() {
            let may_be_spare = element.may_be_spare || choice.is_fragment;
            self.check_names(Element { selector: &choice.selector, may_be_spare, ..element })?;
        }
        // One that is not wanted works as an `except` does.
        for (annotation, _) in element.selector.annotation_classes().filter(|(_, is_wanted)| !is_wanted) {
            self.check_annotation(Element { selector: &annotation, may_be_spare: true, ..element })?;
        }
        Ok(())
    }

    /// Says whether all is well.
    fn check_names(&mut self, element: Element<'_>) -> Result<bool> {
        let Element { selector, targets, may_be_spare, .. } = element;
        let known = self.notes.len();
        for (annotation, _) in selector.annotation_classes().filter(|(_, is_wanted)| *is_wanted) {
            self.check_annotation(Element { selector: &annotation, ..element })?;
        }
        if self.notes.len() > known || !self.is_judged(selector)? {
            return Ok(self.notes.len() == known);
        }
        let is_to_be_woven = Targets::DEFINITIONS.contains(targets) && !may_be_spare && !selector.includes_subtypes();
        match self.classes.presence(selector, targets)? {
            Presence::Elsewhere if is_to_be_woven && !self.beyond.is_shared && self.beyond.other_inputs.is_empty() => {
                let reason = "matches only on the class path, but classweave changes only its inputs; add that jar or \
                    directory to the inputs";
                self.report(element, Severity::Warning, reason, None);
            }
            Presence::Input | Presence::Elsewhere => {}
            Presence::Unknown => {
                if let Some(meant) = self.classes.slip_from(selector, targets)? {
                    self.report_slip(element, &meant);
                }
            }
            Presence::Absent if may_be_spare => match self.classes.slip_from(selector, targets)? {
                Some(meant) => self.report_slip(element, &meant),
                None if selector.is_pattern() || self.weaver.rules()[element.rule].optional => {}
                None => self.report(
                    element,
                    Severity::Warning,
                    "was not found in the inputs or on the class path",
                    self.help(element)?,
                ),
            },
            Presence::Absent => self.report(
                element,
                self.gravity(element.rule),
                "was not found in the inputs or on the class path",
                self.help(element)?,
            ),
        }
        Ok(self.notes.len() == known)
    }

    fn check_annotation(&mut self, element: Element<'_>) -> Result<()> {
        if !self.is_judged(element.selector)? || self.classes.has_annotation(element.selector)? {
            return Ok(());
        }
        let (slip, nearest) = self.classes.annotations_near(element.selector)?;
        match slip {
            Some(meant) if element.may_be_spare => self.report_slip(element, &meant),
            _ if element.may_be_spare => {}
            _ => {
                let help = nearest.map(|meant| format!("did you mean `{meant}`?"));
                self.report(element, self.gravity(element.rule), "names an annotation that was not found", help);
            }
        }
        Ok(())
    }

    fn is_judged(&self, selector: &Selector) -> Result<bool> {
        let errors = self.notes.iter().filter(|note| note.severity == Severity::Error).count();
        if errors >= MAX_ERRORS || self.may_be_generated(selector)? || self.may_be_renamed(selector)? {
            return Ok(false);
        }
        match selector.only_package() {
            _ if !self.beyond.is_shared => Ok(true),
            Some(package) => self.classes.holds_package(&package),
            None => Ok(false),
        }
    }

    fn help(&self, Element { selector, targets, .. }: Element<'_>) -> Result<Option<String>> {
        if let Some(meant) = self.classes.nearest(selector, targets)? {
            return Ok(Some(format!("did you mean `{meant}`?")));
        }
        // Source code may leave this package out, so people do in rules too.
        if let Ok(meant) = Selector::parse(&format!("java.lang.{selector}"))
            && self.classes.presence(&meant, targets)? != Presence::Absent
        {
            return Ok(Some(format!("did you mean `{meant}`?")));
        }
        let target = [Target::Class, Target::Method]
            .into_iter()
            .chain(targets.each())
            .find(|&target| targets.contains(target.into()) && (target != Target::Class || !selector.has_member()));
        let query = Query::new(target.unwrap_or(Target::Method), selector.clone());
        if let Some(hint) = hints(&[&query], self.classes.inputs, self.classes.hierarchy).pop().flatten() {
            return Ok(Some(hint));
        }
        let by_name = selector.without_types().map(|by_name| self.classes.presence(&by_name, targets)).transpose()?;
        Ok(by_name
            .filter(|&it| it != Presence::Absent)
            .map(|_| "a member of that name exists, but with different types".to_owned()))
    }

    fn check_input_names(&mut self, rule: usize, query: &Query) -> Result<()> {
        if query.from.is_empty() {
            return Ok(());
        }
        let names = &self.classes.hierarchy.input_names()? | self.beyond.other_inputs;
        for glob in query.from.iter().filter(|glob| !names.iter().any(|name| glob.is_match(name))) {
            let written = glob.glob().glob();
            let help = did_you_mean(written, names.iter().map(String::as_str)).unwrap_or_else(|| {
                let shown = Vec::from_iter(names.iter().take(5).map(|name| format!("`{}`", name.escape_debug())));
                format!("the inputs are {}{}", shown.join(", "), if names.len() > 5 { " and more" } else { "" })
            });
            self.note(
                rule,
                self.gravity(rule),
                format!("`{written}` in `from` does not match the file name of any input"),
                Some(help),
            );
        }
        Ok(())
    }

    /// The words that an action looks for in names, such as those of `redact`.
    fn check_words(&mut self, number: usize, rule: &Rule) {
        let sightings = self.total.sightings.iter().filter(|sighting| sighting.rule == number);
        for (key, word) in rule.actions.iter().flat_map(|action| action.sought_words()) {
            let seen = sightings.clone().filter(|sighting| sighting.word == *word);
            if seen.clone().all(|sighting| sighting.near.is_some())
                && let Some(meant) = seen.filter_map(|sighting| sighting.near.as_ref()).next()
            {
                let reason = format!("`{word}` in `{key}` was not found, and looks like a typo");
                self.note(number, Severity::Error, reason, Some(format!("did you mean `{}`?", meant.escape_debug())));
            }
        }
    }

    /// A name that is not there only makes `log` and `time` show less.
    fn gravity(&self, rule: usize) -> Severity {
        if self.weaver.rules()[rule].only_observes() { Severity::Warning } else { Severity::Error }
    }

    fn report_slip(&mut self, element: Element<'_>, meant: &Selector) {
        let severity = if element.key == "except" { Severity::Error } else { self.gravity(element.rule) };
        let reason = "was not found, and looks like a typo";
        self.report(element, severity, reason, Some(format!("did you mean `{meant}`?")));
    }

    fn report(&mut self, element: Element<'_>, severity: Severity, problem: &str, help: Option<String>) {
        let otherwise = (!element.may_be_spare).then(|| "if that is expected, add `optional = true`".to_owned());
        let reason = format!("`{}` in `{}` {problem}", element.selector, element.key);
        self.note(element.rule, severity, reason, help.or(otherwise));
    }

    fn note(&mut self, rule: usize, severity: Severity, mut reason: String, help: Option<String>) {
        reason.extend(help.map(|help| format!("\n  help: {help}")));
        self.notes.push(Note { severity, target: String::new(), rule: Some(rule), reason });
    }
}

/// The first of the variants in `written` that is not among the `known` and is a slip away from one, with that one.
pub fn misspelt_variant<'v>(
    written: impl IntoIterator<Item = &'v String>,
    known: &[&'v String],
) -> Option<(&'v str, &'v str)> {
    let mut unknown = written.into_iter().filter(|name| !known.contains(name));
    unknown.find_map(|name| Some((name.as_str(), known.iter().find(|meant| is_slip(name, meant))?.as_str())))
}
