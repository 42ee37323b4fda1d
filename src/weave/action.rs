//! What an action is to the weaver.

use std::any::Any;

use super::{ClassPlan, RuleBook};
use crate::Result;
use crate::jvm::Lookup;
use crate::select::Match;

/// One thing that a rule does to what it matches.
pub trait Action: Any + Send + Sync {
    /// The rule key, for messages.
    fn name(&self) -> &'static str;

    /// Records in `plan` what to do to the rule's matches in one class. An error is reported against the class;
    /// `ClassPlan::fail` reports against one member and lets the action carry on.
    fn apply(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()>;

    /// An observing action is left out of production builds, and where it cannot be applied that is only a warning.
    /// Every other action fails closed.
    fn observes(&self) -> bool {
        false
    }

    /// Whether the action puts calls into code. Such an action leaves hook classes alone, and a method that has no
    /// code is not a match for it.
    fn inserts_code(&self) -> bool {
        false
    }

    /// The internal names of the classes that inserted code calls. No action inserts code into them or into the
    /// classes nested in them.
    fn hook_classes(&self) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// Work that every class needs, matched or not, while any rule has this kind of action.
    fn sweep(&self) -> Option<&'static Sweep> {
        None
    }

    /// Removal wins, so an action that removes is applied before all others.
    fn removes(&self) -> bool {
        false
    }

    /// Whether it is a mistake for the rule to match nothing.
    fn needs_matches(&self) -> bool {
        true
    }

    /// How to learn classes' new names, if this kind of action gives any.
    fn renamer(&self) -> Option<Renamer> {
        None
    }
}

/// Gives the internal name that the rules give to a class, if it is a new one.
pub type Renamer = fn(&RuleBook, &Lookup<'_>, &[u8]) -> Result<Option<Vec<u8>>>;

/// Lets each class adapt to, or object to, what rules do to other classes. It runs once for a class however many rules
/// ask for it, after every rule's `apply`. Since a class learns of others only through its lookup, the cache stays right.
pub struct Sweep {
    pub name: &'static str,
    pub run: fn(&mut ClassPlan<'_>) -> Result<()>,
}

/// Marks a method as having had an action, so that weaving it again does not stack another copy.
///
/// The mark is an empty attribute with this name. It holds no pool index, so other tools can copy it safely.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record(Vec<u8>);

impl Record {
    /// `key` is equal for two actions exactly when applying both would do the same thing twice.
    pub fn new(key: &str) -> Self {
        Self(crate::classfile::mutf8::encode(&format!("classweave:{key}")).into_owned())
    }

    pub(super) fn attribute_name(&self) -> &[u8] {
        &self.0
    }
}
