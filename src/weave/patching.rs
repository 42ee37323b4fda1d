//! The phase before all others, in which a class becomes what the other rules take it to be.
//!
//! A class is patched from its own bytes and from the other classes as they came, so no patch waits for another. The
//! class that is being woven is patched on the spot. Any other is patched when a `Lookup` is first asked for it, and the
//! result is shared between threads.

use std::sync::Arc;

use super::facts::Question;
use super::reshaping::RuleSubset;
use super::selection::{Scope, select};
use super::{Reshaping, Rule, RuleBook, Severity, Tally};
use crate::Result;
use crate::classfile::ClassView;
use crate::edit::{ClassEdit, blank_unused};
use crate::jvm::{Header, Lookup, Members, PatchedClass, Patches};
use crate::source::{Subject, describe_class, enclosing_names};

/// The rules of one stage match what the earlier stage has left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatchStage {
    Members,
    Annotations,
}

/// One stage of one class's patching.
pub struct Patching<'p, 'a> {
    /// The class as the stage found it. Its lookup gives the other classes with no patches.
    pub subject: &'a Subject<'a>,
    pub rules: &'a RuleBook,
    /// The number of the rule that is being applied.
    pub rule: usize,
    /// Members keep their positions, and new ones go at the end.
    pub edit: ClassEdit<'a>,
    /// New classes, whose names begin with that of this one and a `$`.
    pub nested: &'p mut Vec<Vec<u8>>,
    pub tally: &'p mut Tally,
}

impl Patching<'_, '_> {
    pub fn refuse(&mut self, target: String, reason: impl Into<String>) {
        self.tally.note(Severity::Error, target, Some(self.rule), reason);
    }

    pub fn warn(&mut self, target: String, reason: impl Into<String>) {
        self.tally.note(Severity::Warning, target, Some(self.rule), reason);
    }

    pub fn has_failed(&self) -> bool {
        self.tally.notes.iter().any(|note| note.severity == Severity::Error)
    }
}

/// What the patches make of one class.
#[derive(Default)]
pub(super) struct Patched {
    /// `None` if the class is as it was.
    pub bytes: Option<Vec<u8>>,
    pub nested: Vec<Vec<u8>>,
    /// The rules that matched, by stage and then by number.
    pub rules: Vec<usize>,
    /// The notes, and the number of methods that changed.
    pub tally: Tally,
}

/// A patched class as other classes see it.
#[derive(Hash)]
pub(super) struct PatchFact {
    /// The class, and then those that came along.
    classes: Vec<Arc<PatchedClass>>,
    /// The first rule that gives it a mixin.
    pub mixin_rule: Option<usize>,
}

/// The rules that patch.
pub(super) struct PatchRules {
    pub all: RuleSubset,
    mixins: RuleSubset,
}

impl PatchRules {
    pub fn new(rules: &[Rule]) -> Self {
        Self {
            all: RuleSubset::of(rules, |rule| rule.actions.iter().any(|action| action.patch_stage().is_some())),
            mixins: RuleSubset::new(rules, |it| matches!(it, Reshaping::Mixin(_))),
        }
    }

    pub fn has_mixins(&self) -> bool {
        !self.mixins.is_empty()
    }
}

impl RuleBook {
    /// For a lookup, if there is anything to patch.
    pub(super) fn patches(&self) -> Option<&dyn Patches> {
        (!self.patching.all.is_empty()).then_some(self)
    }

    /// Whether some rule has the class with this internal name as its `mixin`.
    pub fn is_patch_class(&self, name: &[u8]) -> bool {
        let is_it = |it| matches!(it, Reshaping::Mixin(patch) if patch.spellings().any(|spelling| spelling == name));
        self.rules.iter().flat_map(Rule::reshapings).any(is_it)
    }

    /// Applies the patches to a class of the input with this name. What goes wrong is in the notes.
    pub(super) fn patch(&self, class: &ClassView<'_>, input: &str, lookup: &Lookup<'_>) -> Patched {
        let mut patched = Patched::default();
        if self.patching.all.is_empty() || !self.patching.all.may_match(class.name) {
            return patched;
        }
        let result = lookup.with_patches(None, |unpatched| -> Result<()> {
            for stage in [PatchStage::Members, PatchStage::Annotations] {
                let earlier = patched.bytes.take();
                let view = earlier.as_deref().map(ClassView::parse).transpose()?;
                let subject = Subject::new(view.as_ref().unwrap_or(class), input, unpatched);
                patched.bytes = self.run_stage(stage, &subject, &mut patched)?.or(earlier);
            }
            Ok(())
        });
        if let Err(error) = result {
            patched.tally.note(
                Severity::Error,
                describe_class(class.name),
                patched.rules.last().copied(),
                error.to_string(),
            );
        }
        if patched.bytes.is_none() {
            patched.nested.clear();
        }
        patched
    }

    fn run_stage(&self, stage: PatchStage, subject: &Subject<'_>, patched: &mut Patched) -> Result<Option<Vec<u8>>> {
        let (class, Patched { nested, tally, rules, .. }) = (subject.class, patched);
        // The matches are counted, and their faults reported, with those of all other rules.
        let selected = select(self, subject, Scope::Patch(stage), &mut Tally::default());
        if selected.is_empty() {
            return Ok(None);
        }
        let mut patching = Patching { subject, rules: self, rule: 0, edit: ClassEdit::of(class), nested, tally };
        for (rule, matches) in &selected {
            patching.rule = *rule;
            rules.push(*rule);
            for action in self.rules[*rule].actions.iter().filter(|action| action.patch_stage() == Some(stage)) {
                if let Err(error) = action.patch(&mut patching, matches) {
                    patching.refuse(describe_class(class.name), error.to_string());
                }
            }
        }
        if patching.has_failed() || patching.edit.is_same_as(class) {
            return Ok(None);
        }
        let mut edit = patching.edit;
        edit.keep_serial_id(&ClassEdit::of(class), subject.lookup)?;
        let kept = class.methods.iter().zip(&edit.methods).filter(|(old, new)| new.is_same_as(old)).count();
        tally.methods_changed += (edit.methods.len() - kept) as u64;
        // What was replaced must not be left to read in the pool.
        Ok(Some(blank_unused(&ClassView::parse(&edit.write()?)?)?.bytes))
    }

    /// What the patches make of the class with this name, if they change it.
    pub(super) fn patch_fact(&self, name: &[u8], asking: &Lookup<'_>) -> Result<Option<Arc<PatchFact>>> {
        if !self.patching.all.may_match(name) {
            return Ok(None);
        }
        let work = || self.work_out_patch(name, &asking.hierarchy().lookup());
        self.facts.about(asking.hierarchy()).patches.ask(asking, Question::Patch, name, work)
    }

    /// What is refused is reported where the class itself is woven.
    fn work_out_patch(&self, name: &[u8], lookup: &Lookup<'_>) -> Result<Option<PatchFact>> {
        let Some(input_name) = lookup.input_name(name)? else { return Ok(None) };
        let Some(bytes) = lookup.class(name)? else { return Ok(None) };
        let Patched { bytes: Some(bytes), nested, rules, .. } =
            self.patch(&ClassView::parse(&bytes)?, &input_name, lookup)
        else {
            return Ok(None);
        };
        let mut classes = Vec::new();
        for bytes in [bytes].into_iter().chain(nested) {
            let class = ClassView::parse(&bytes)?;
            let (header, members) = (Arc::new(Header::of(&class)), Arc::new(Members::of(&class)));
            let input_name = Arc::clone(&input_name);
            classes.push(Arc::new(PatchedClass { bytes: bytes.into(), header, members, input_name }));
        }
        let is_mixin = |&rule: &usize| self.rules[rule].patches_in(PatchStage::Members);
        Ok(Some(PatchFact { classes, mixin_rule: rules.into_iter().find(is_mixin) }))
    }

    /// The patching that changes the class with this name, or that brings it along.
    pub(super) fn patch_behind(&self, name: &[u8], asking: &Lookup<'_>) -> Result<Option<Arc<PatchFact>>> {
        let hosts = enclosing_names(name).skip(1).filter(|outer| self.patching.mixins.may_match(outer));
        for host in [name].into_iter().chain(hosts) {
            if let Some(fact) = self.patch_fact(host, asking)?.filter(|fact| fact.class(name).is_some()) {
                return Ok(Some(fact));
            }
        }
        Ok(None)
    }
}

impl PatchFact {
    fn class(&self, name: &[u8]) -> Option<&Arc<PatchedClass>> {
        self.classes.iter().find(|class| *class.header.name == *name)
    }
}

impl Patches for RuleBook {
    fn patched(&self, name: &[u8], asking: &Lookup<'_>) -> Result<Option<Arc<PatchedClass>>> {
        Ok(self.patch_behind(name, asking)?.and_then(|fact| fact.class(name).cloned()))
    }
}

impl Rule {
    pub(super) fn patches_in(&self, stage: PatchStage) -> bool {
        self.actions.iter().any(|action| action.patch_stage() == Some(stage))
    }
}
