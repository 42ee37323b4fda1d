//! A rule, as the weaver needs it.

use crate::select::{Query, Target};
use std::fmt;

use super::{Action, Reshaping, Severity};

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
    /// What begins the name of a built-in rule file.
    pub const PACK_PREFIX: &str = "classweave:";

    /// Whether a class file may be gone afterwards. A method that is removed takes its local classes with it.
    pub fn may_drop_classes(&self) -> bool {
        let has_more_than_fields =
            self.query.targets.iter().any(|(target, _)| matches!(target, Target::Class | Target::Method));
        self.reshapings().any(|reshaping| match reshaping {
            Reshaping::Name(_) => true,
            Reshaping::Removal => has_more_than_fields,
            _ => false,
        })
    }

    pub fn only_observes(&self) -> bool {
        self.actions.iter().all(|action| action.observes())
    }

    /// How grave it is when the rule cannot do what it says.
    pub(super) fn failure(&self) -> Severity {
        if self.only_observes() { Severity::Skipped } else { Severity::Error }
    }

    pub fn is_from_pack(&self) -> bool {
        self.origin.file.starts_with(Self::PACK_PREFIX)
    }

    pub fn reshapings(&self) -> impl Iterator<Item = Reshaping<'_>> {
        self.actions.iter().filter_map(|action| action.reshaping())
    }

    /// Equal for two lists of rules only if they do the same to every class.
    pub(super) fn fingerprint_of_all(rules: &[Self]) -> blake3::Hasher {
        let mut hasher = blake3::Hasher::new();
        for rule in rules {
            hasher.update(&rule.fingerprint).update(&(rule.actions.len() as u64).to_le_bytes());
            hasher.update(&[rule.query.has_other_runs.into(), rule.query.is_shared.into()]);
        }
        hasher
    }
}
