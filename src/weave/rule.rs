//! Rules, and the ordered set of them that a run applies.

use std::any::Any;
use std::fmt;

use super::{Action, Renamer, Severity, Sweep};
use crate::Result;
use crate::classfile::ClassView;
use crate::jvm::Lookup;
use crate::select::{Index, Match, Query, Subject};

/// Targets, filters and actions.
pub struct Rule {
    /// The rule's `name`, or else its first selector.
    pub name: String,
    pub origin: Origin,
    pub query: Query,
    /// Outermost first.
    pub actions: Vec<Box<dyn Action>>,
    pub optional: bool,
    pub expect: Option<u64>,
    pub production: bool,
    /// Empty if the rule applies to every variant.
    pub variants: Vec<String>,
    /// Equal for two rules only if they do the same to every class. It leaves out where the rule is written.
    pub fingerprint: [u8; 32],
}

/// Where a rule is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub file: String,
    pub line: usize,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rule {:?} ({})", self.name, self.origin)
    }
}

impl Rule {
    pub(super) fn only_observes(&self) -> bool {
        self.actions.iter().all(|action| action.observes())
    }

    /// How grave it is when the rule cannot do what it says.
    pub(super) fn failure(&self) -> Severity {
        if self.only_observes() { Severity::Skipped } else { Severity::Error }
    }

    fn action<A: Action>(&self) -> Option<&A> {
        self.actions.iter().find_map(|action| (&**action as &dyn Any).downcast_ref())
    }
}

/// The rules of a run, numbered in order, with what is worked out once for all of them.
pub struct RuleBook {
    pub rules: Vec<Rule>,
    pub(super) index: Index,
    /// Each with the first rule that asks for it.
    pub(super) sweeps: Vec<(usize, &'static Sweep)>,
    pub(super) renamer: Option<Renamer>,
    hook_classes: Vec<Vec<u8>>,
}

/// What one rule with an action of type `A` matches in a class.
pub struct Selection<'r, A> {
    pub rule: usize,
    pub action: &'r A,
    pub matches: Vec<Match>,
}

impl RuleBook {
    pub(super) fn new(rules: Vec<Rule>) -> Self {
        let (mut sweeps, mut hook_classes) = (Vec::<(usize, &Sweep)>::new(), Vec::new());
        for (number, rule) in rules.iter().enumerate() {
            for action in &rule.actions {
                hook_classes.extend(action.hook_classes());
                let sweep = action.sweep().filter(|sweep| sweeps.iter().all(|(_, known)| known.name != sweep.name));
                sweeps.extend(sweep.map(|sweep| (number, sweep)));
            }
        }
        hook_classes.sort_unstable();
        hook_classes.dedup();
        let renamer = rules.iter().flat_map(|rule| &rule.actions).find_map(|action| action.renamer());
        Self { index: Index::new(rules.iter().map(|rule| &rule.query)), rules, sweeps, renamer, hook_classes }
    }

    /// Whether this is a class that inserted code calls, or is nested in one.
    pub fn is_hook_class(&self, name: &[u8]) -> bool {
        self.hook_classes.iter().any(|hook| matches!(name.strip_prefix(&hook[..]), Some([] | [b'$', ..])))
    }

    /// The rules that have an action of type `A`, with their numbers.
    pub fn with_action<A: Action>(&self) -> impl Iterator<Item = (usize, &Rule, &A)> {
        self.rules.iter().enumerate().filter_map(|(number, rule)| Some((number, rule, rule.action()?)))
    }

    /// Whether a rule with an action of type `A` may match in the class of this name. It reads no class.
    pub fn may_reach<A: Action>(&self, class_name: &[u8]) -> bool {
        let mut candidates = Vec::new();
        self.index.candidates(class_name, &mut candidates);
        candidates.into_iter().any(|rule| self.rules[rule].action::<A>().is_some())
    }

    /// What the rules with an action of type `A` match in `subject`, in rule order.
    pub fn select<A: Action>(&self, subject: &Subject<'_>, class: &ClassView<'_>) -> Result<Vec<Selection<'_, A>>> {
        let (mut candidates, mut selections) = (Vec::new(), Vec::new());
        self.index.candidates_in(class, &mut candidates);
        for rule in candidates {
            let Some(action) = self.rules[rule].action() else { continue };
            let mut matches = Vec::new();
            self.rules[rule].query.select(subject, &mut matches)?;
            if !matches.is_empty() {
                selections.push(Selection { rule, action, matches });
            }
        }
        Ok(selections)
    }

    /// Gives `inspect` another class and what the rules with an action of type `A` match in it.
    /// `None` if no such rule matches there, or the class is not among the inputs.
    pub fn select_in<A: Action, T>(
        &self,
        lookup: &Lookup<'_>,
        class_name: &[u8],
        inspect: impl FnOnce(&ClassView<'_>, &[Selection<'_, A>]) -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.may_reach::<A>(class_name) {
            return Ok(None);
        }
        let Some(input_name) = lookup.input_name(class_name)? else { return Ok(None) };
        let Some(bytes) = lookup.class(class_name)? else { return Ok(None) };
        let class = ClassView::parse(&bytes)?;
        let selections = self.select::<A>(&Subject::new(&class, &input_name, lookup), &class)?;
        (!selections.is_empty()).then(|| inspect(&class, &selections)).transpose()
    }
}
