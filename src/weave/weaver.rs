//! The rules of a run, ready to be applied to any class from any thread.

use super::class::ClassJob;
use super::facts::Question;
use super::selection::{Scope, select};
use super::verification::Verification;
use super::{Change, EntryPoint, FrameChoice, Note, Outcome, Program, Reshaping, Rule, RuleBook, Severity, Tally};
use crate::classfile::view::MAGIC;
use crate::classfile::{ClassView, Flags};
use crate::jvm::{Answer, Hierarchy, Lookup};
use crate::runtime::is_runtime_class;
use crate::select::{Match, QueryIndex};
use crate::source::{Subject, enclosing_names, made};
use crate::{Error, Result};

/// How many times a generated class may lead to another.
const MAX_GENERATIONS: usize = 8;

/// The options that decide what becomes of a class.
#[derive(Clone, Debug, Default)]
pub struct WeaveOptions {
    pub variants: Vec<String>,
    /// Leaves out observing actions, except in rules that ask to stay.
    pub production: bool,
    /// Which frames are computed from scratch.
    pub frames: FrameChoice,
    /// Verifies each class that changes; a finding is an error.
    pub verify: bool,
}

/// Where a class file was found.
#[derive(Clone, Copy, Debug)]
pub struct ClassOrigin<'s> {
    /// The file name of the input that holds it.
    pub input_name: &'s str,
    /// Its path within that input.
    pub entry_path: &'s str,
}

/// Applies rules to classes.
pub struct Weaver {
    rules: RuleBook,
    frames: FrameChoice,
    verify: bool,
}

impl Weaver {
    /// Keeps the rules and actions that `options` leave in force.
    pub fn new(mut rules: Vec<Rule>, options: &WeaveOptions) -> Self {
        for rule in rules.iter_mut().filter(|rule| options.production && !rule.production) {
            rule.actions.retain(|action| !action.observes());
        }
        let is_for_variant =
            |rule: &Rule| rule.variants.is_empty() || rule.variants.iter().any(|it| options.variants.contains(it));
        rules.retain(|rule| is_for_variant(rule) && !rule.actions.is_empty());
        Self { rules: RuleBook::new(rules), frames: options.frames, verify: options.verify }
    }

    /// The rules in force. Tallies and notes number them in this order.
    pub fn rules(&self) -> &[Rule] {
        &self.rules.rules
    }

    /// Equal for two weavers only if they do the same to every class.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hasher = Rule::fingerprint_of_all(self.rules());
        hasher.update(&[self.frames as u8, self.verify.into()]).finalize().into()
    }

    /// The new internal name of a class that the rules rename.
    pub fn renamed(&self, name: &[u8], lookup: &Lookup<'_>) -> Result<Option<Vec<u8>>> {
        self.in_program(lookup, |program| program.new_name(name))
    }

    /// Whether any rule changes what other classes can see of a class.
    pub(crate) fn reshapes(&self) -> bool {
        self.rules.reach.is_anywhere()
    }

    /// The classes that rules make woven classes call or extend, by their final internal names.
    pub(crate) fn added_dependencies(&self, lookup: &Lookup<'_>) -> Result<Vec<Vec<u8>>> {
        let of_each: Result<Vec<_>> = self.rules().iter().map(|rule| self.dependencies_of(rule, lookup)).collect();
        Ok(of_each?.concat())
    }

    /// One rule's share of the [added dependencies](Self::added_dependencies).
    pub(crate) fn dependencies_of(&self, rule: &Rule, lookup: &Lookup<'_>) -> Result<Vec<Vec<u8>>> {
        let mut names = Vec::new();
        for action in &rule.actions {
            let interfaces = if let Some(Reshaping::Interfaces(added)) = action.reshaping() { added } else { &[] };
            for name in action.callees().into_iter().map(|callee| callee.class).chain(interfaces) {
                let Some(found) = name.find(lookup)? else { continue };
                names.push(found.name.to_vec());
            }
            if let Some(Reshaping::Mixin(patch)) = action.reshaping()
                && let Some(patch) = patch.find(lookup)?
            {
                names.extend(classes_named_by(&patch.name, lookup)?);
            }
        }
        names.into_iter().map(|name| Ok(self.renamed(&name, lookup)?.unwrap_or(name))).collect()
    }

    /// The internal names of the classes that rules generate.
    pub fn generated_classes(&self) -> impl Iterator<Item = &[u8]> {
        self.rules.reshaping.generated_classes()
    }

    /// Whether any rule renames classes.
    pub fn renames(&self) -> bool {
        self.rules.renamings.is_any()
    }

    /// The error, if the rules leave the class with this internal name unfit for what `file` names it for.
    pub fn check_entry_point(
        &self,
        file: &str,
        class: &[u8],
        entry: EntryPoint<'_>,
        lookup: &Lookup<'_>,
    ) -> Result<Option<Note>> {
        if !self.rules.reach.is_anywhere() {
            return Ok(None);
        }
        self.in_program(lookup, |program| program.check_entry_point(file, class, entry))
    }

    pub(crate) fn in_program<T>(&self, lookup: &Lookup<'_>, work: impl FnOnce(&Program<'_>) -> T) -> T {
        lookup.with_patches(self.rules.patches(), |lookup| work(&Program::new(&self.rules, lookup)))
    }

    /// A lookup that gives classes as the rules match them: with their patches.
    pub fn lookup<'l>(&'l self, hierarchy: &'l Hierarchy<'_>) -> Lookup<'l> {
        hierarchy.patched_lookup(self.rules.patches())
    }

    /// The class as the rules match it, if patches change it.
    pub fn patched(&self, bytes: &[u8], input_name: &str, lookup: &Lookup<'_>) -> Option<Vec<u8>> {
        self.rules.patches()?;
        self.rules.patch(&ClassView::parse(bytes).ok()?, input_name, lookup).bytes
    }

    /// Whether asking again would give the same answer.
    pub fn still_holds(&self, answer: &Answer, hierarchy: &Hierarchy<'_>) -> bool {
        let Some(question) = Question::ALL.into_iter().find(|question| question.depth() == answer.depth) else {
            return hierarchy.still_holds(answer);
        };
        let lookup = self.lookup(hierarchy);
        let program = Program::new(&self.rules, &lookup);
        let is_answered = match question {
            Question::Shape => program.reshaped(&answer.class).is_ok(),
            Question::AddedMembers => self.rules.reach.added_members(&program).is_ok(),
            Question::Patch => self.rules.patch_fact(&answer.class, &lookup).is_ok(),
            Question::Recursion => program.reentries(&answer.class).is_ok(),
            Question::Hashes => program.new_hashes().is_ok(),
            Question::Relocation => program.relocation().is_ok(),
        };
        drop(program);
        is_answered && lookup.into_answers().contains(answer)
    }

    /// If not, the class file at `source` can be copied without being read.
    pub fn may_change(&self, source: ClassOrigin<'_>) -> bool {
        self.frames == FrameChoice::All
            || self.rules.reach.is_anywhere()
            || self.bears_on_modules() && source.entry_path.ends_with("module-info.class")
            || made::is_made(source.entry_path.as_bytes())
            || self.rules.index.may_match_path(source.input_name, source.entry_path)
    }

    fn bears_on_modules(&self) -> bool {
        self.rules.reach.is_anywhere() || self.generated_classes().next().is_some()
    }

    /// Applies the rules to one class file. What goes wrong is in the outcome's notes.
    pub fn weave(&self, bytes: &[u8], source: ClassOrigin<'_>, lookup: &Lookup<'_>) -> Outcome {
        let woven = lookup.with_patches(self.rules.patches(), |lookup| self.weave_generation(bytes, source, lookup, 0));
        woven.unwrap_or_else(|cause| self.unreadable(bytes, source, &cause))
    }

    fn weave_generation(
        &self,
        bytes: &[u8],
        source: ClassOrigin<'_>,
        lookup: &Lookup<'_>,
        generation: usize,
    ) -> Result<Outcome> {
        let class = ClassView::parse(bytes)?;
        if class.access.has(Flags::MODULE) && !self.bears_on_modules() || is_runtime_class(class.name) {
            return Ok(Outcome { name: class.name.to_vec(), ..Outcome::default() });
        }
        if generation == 0 && is_left_over(class.name, lookup)? {
            return Ok(Outcome { name: class.name.to_vec(), change: Change::Removed, ..Outcome::default() });
        }
        let patched = self.rules.patch(&class, source.input_name, lookup);
        let class = patched.bytes.as_deref().map_or(Ok(class), ClassView::parse)?;
        let subject = Subject::new(&class, source.input_name, lookup);
        let verification = match generation {
            _ if !self.verify => Verification::Never,
            0 if patched.bytes.is_none() => Verification::IfChanged,
            _ => Verification::Always,
        };
        let program = Program::new(&self.rules, lookup);
        let mut woven = ClassJob { subject: &subject, program: &program, frames: self.frames, verification }.run();
        woven.include(&patched);
        let mut outcome = woven.outcome;
        if let (Change::Rewritten(bytes), true) = (&outcome.change, self.renames()) {
            outcome.renamed = Some(ClassView::parse(bytes)?.name).filter(|&name| name != class.name).map(Vec::from);
        }
        outcome.tally.needs_runtime |= class.pool.classes().any(|(_, name)| is_runtime_class(name));
        if generation == MAX_GENERATIONS && !woven.generated.is_empty() {
            return Err(Error::limit(format!(
                "generated classes cause further classes to be generated more than {MAX_GENERATIONS} levels deep"
            )));
        }
        for bytes in woven.generated {
            let child = self.weave_generation(&bytes, source, lookup, generation + 1)?;
            outcome.tally.merge(&child.tally);
            let name = child.renamed.unwrap_or(child.name);
            match child.change {
                Change::Unchanged => outcome.generated.push((name, bytes)),
                Change::Rewritten(bytes) => outcome.generated.push((name, bytes)),
                Change::Removed => {}
            }
            outcome.generated.extend(child.generated);
        }
        Ok(outcome)
    }

    /// What each rule would act on in the class, by the rule's number.
    pub fn matches(&self, subject: &Subject<'_>) -> Vec<(usize, Vec<Match>)> {
        select(&self.rules, subject, Scope::All, &mut Tally::default())
    }

    /// A damaged class is copied, unless a rule that fails closed might have matched it.
    fn unreadable(&self, bytes: &[u8], source: ClassOrigin<'_>, cause: &Error) -> Outcome {
        let might_match = |rule: &Rule| {
            !rule.only_observes() && QueryIndex::new([&rule.query]).may_match_path(source.input_name, source.entry_path)
        };
        let mut outcome = Outcome::default();
        let (severity, rule, result) =
            match self.rules().iter().position(might_match).filter(|_| bytes.starts_with(&MAGIC)) {
                Some(rule) => (Severity::Error, Some(rule), "the rule might match this class, so it cannot be skipped"),
                None => (Severity::Warning, None, "the file is copied unchanged"),
            };
        outcome.tally.note(severity, String::new(), rule, format!("{cause}; {result}"));
        outcome
    }
}

/// The other classes that a class and its nested classes name.
fn classes_named_by(outer: &[u8], lookup: &Lookup<'_>) -> Result<Vec<Vec<u8>>> {
    let (mut parts, mut others, mut done) = (vec![outer.to_vec()], Vec::new(), 0);
    while let Some(part) = parts.get(done) {
        done += 1;
        let Some(bytes) = lookup.class(part)? else { continue };
        for (_, name) in ClassView::parse(&bytes)?.pool.classes().filter(|(_, name)| !name.starts_with(b"[")) {
            let list = if enclosing_names(name).any(|it| it == outer) { &mut parts } else { &mut others };
            if !list.iter().any(|known| known == name) {
                list.push(name.to_vec());
            }
        }
    }
    Ok(others)
}

/// Whether an earlier run made this class for one that has since been compiled again, and no longer uses it.
fn is_left_over(class: &[u8], lookup: &Lookup<'_>) -> Result<bool> {
    let Some(host) = made::host_class(class) else { return Ok(false) };
    if lookup.input_name(host)?.is_none() {
        return Ok(false);
    }
    let Some(bytes) = lookup.class(host)? else { return Ok(false) };
    Ok(ClassView::parse(&bytes)?.pool.classes().all(|(_, name)| name != class))
}
