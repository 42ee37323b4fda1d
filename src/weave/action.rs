//! What an action is to the weaver.

use std::any::Any;
use std::borrow::Cow;

use super::keys::class_name::ClassName;
use super::{ClassPlan, PatchStage, Patching, Program, Renaming, Shaping};
use crate::Result;
use crate::classfile::ClassView;
use crate::select::Match;

/// One thing that a rule does to what it matches.
///
/// The methods from `patch` on are the phases, in their order. Those without `self` are called once for a class, with
/// the matches of all the rules that have this kind of action. An error is reported against the class, while
/// `ClassPlan::fail` reports against one member and lets the action carry on.
pub trait Action: Phases + Send + Sync {
    /// The rule key, for messages.
    fn name(&self) -> &'static str;

    /// An observing action is left out of production builds, and where it cannot be applied that is only a warning.
    /// Every other action fails closed.
    fn observes(&self) -> bool {
        false
    }

    /// Whether the action puts calls into code. Such an action leaves alone the classes of all such actions'
    /// callees and those nested in them, and a method that has no code is not a match for it.
    fn inserts_code(&self) -> bool {
        false
    }

    /// The user's methods that woven code calls.
    fn callees(&self) -> Vec<Callee<'_>> {
        Vec::new()
    }

    /// Whether it is a mistake for the rule to match nothing.
    fn needs_matches(&self) -> bool {
        true
    }

    /// What a match must hold to count, for the message when none does.
    fn sought_content(&self) -> Option<String> {
        None
    }

    /// The words that it looks for in the names of what it matches, each with its key. It records a
    /// [`Sighting`](super::Sighting) for each name that has one or nearly does, so that a slip in a word is found.
    fn sought_words(&self) -> Vec<(&'static str, &str)> {
        Vec::new()
    }

    /// Whether it goes before the other kinds of action in each phase. They go in the order of their first rules.
    fn is_first(&self) -> bool {
        false
    }

    /// What it may change that other classes depend on.
    fn reshaping(&self) -> Option<Reshaping<'_>> {
        None
    }

    /// When it patches the class, if it does.
    fn patch_stage(&self) -> Option<PatchStage> {
        None
    }

    /// Changes the class before the other rules match it. It may also be called for a class that is not being woven.
    fn patch(&self, _patching: &mut Patching<'_, '_>, _matches: &[Match]) -> Result<()> {
        Ok(())
    }

    /// Decides what the class will look like to others. It may also be called for a class that is not being woven.
    fn shape(_shaping: &mut Shaping<'_>, _selections: &[Selection<'_, Self>]) -> Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Changes the class's own instructions and tables.
    fn edit(_plan: &mut ClassPlan<'_>, _selections: &[Selection<'_, Self>]) -> Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Puts code around methods and calls. This is done rule by rule, since an earlier rule's advice is the outer.
    fn advise(&self, _plan: &mut ClassPlan<'_>, _matches: &[Match]) -> Result<()> {
        Ok(())
    }

    /// Looks at the class's bytes once they are written, and may give others. Most actions do not, so they come unparsed.
    fn rewrite(
        _plan: &mut ClassPlan<'_>,
        _written: &[u8],
        _selections: &[Selection<'_, Self>],
    ) -> Result<Option<Vec<u8>>>
    where
        Self: Sized,
    {
        Ok(None)
    }

    /// The class that [`Reshaping::NewClass`] promises, made from the one that the rule matches. `None` if an earlier
    /// run has made it.
    fn generate(&self, _program: &Program<'_>, _matched: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

/// A method of the user's that woven code calls.
pub struct Callee<'c> {
    pub class: &'c ClassName,
    /// `None` if it has the name of what it replaces.
    pub method: Option<Cow<'c, [u8]>>,
    pub role: CalleeRole,
}

/// When woven code calls a method.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CalleeRole {
    /// Each time, beside the code that was there.
    Beside,
    /// Each time, and the code that was there may not run.
    Instead,
    /// Only when something is thrown.
    Sometimes,
}

/// A kind of change that other classes can notice.
#[derive(Clone, Copy)]
pub enum Reshaping<'r> {
    /// `restricts` says whether code that only uses a match, and does not extend it, could be broken.
    Flags {
        restricts: bool,
    },
    Removal,
    /// These interfaces are added.
    Interfaces(&'r [ClassName]),
    /// The subclasses of a class whose `new` is matched come to extend this one.
    Superclass(&'r ClassName),
    /// The members and interfaces of this patch class are added.
    Mixin(&'r ClassName),
    Name(&'r Renaming),
    /// A class of this name is generated.
    NewClass(&'r ClassName),
}

/// What one rule matches in a class, with one of its actions.
pub struct Selection<'s, A: ?Sized> {
    pub rule: usize,
    pub action: &'s A,
    pub matches: &'s [Match],
}

/// Leads from an action of any type to the phases of that type. The selections are all of actions of that type.
pub trait Phases: Any {
    fn run_shape(&self, shaping: &mut Shaping<'_>, selections: &[Selection<'_, dyn Action>]) -> Result<()>;

    fn run_edit(&self, plan: &mut ClassPlan<'_>, selections: &[Selection<'_, dyn Action>]) -> Result<()>;

    fn run_rewrite(
        &self,
        plan: &mut ClassPlan<'_>,
        written: &[u8],
        selections: &[Selection<'_, dyn Action>],
    ) -> Result<Option<Vec<u8>>>;
}

impl<A: Action> Phases for A {
    fn run_shape(&self, shaping: &mut Shaping<'_>, selections: &[Selection<'_, dyn Action>]) -> Result<()> {
        A::shape(shaping, &of_type(selections))
    }

    fn run_edit(&self, plan: &mut ClassPlan<'_>, selections: &[Selection<'_, dyn Action>]) -> Result<()> {
        A::edit(plan, &of_type(selections))
    }

    fn run_rewrite(
        &self,
        plan: &mut ClassPlan<'_>,
        written: &[u8],
        selections: &[Selection<'_, dyn Action>],
    ) -> Result<Option<Vec<u8>>> {
        A::rewrite(plan, written, &of_type(selections))
    }
}

/// The selections whose action is an `A`.
pub(super) fn of_type<'s, A: Action>(selections: &[Selection<'s, dyn Action>]) -> Vec<Selection<'s, A>> {
    let typed = |&Selection { rule, action, matches }: &Selection<'s, dyn Action>| {
        Some(Selection { rule, action: (action as &dyn Any).downcast_ref()?, matches })
    };
    selections.iter().filter_map(typed).collect()
}

/// The selections in groups of one type of action, in the order in which the groups take their turns.
pub(super) fn by_type<'s>(selections: &[Selection<'s, dyn Action>]) -> Vec<Vec<Selection<'s, dyn Action>>> {
    let type_of = |action: &dyn Action| (action as &dyn Any).type_id();
    let mut groups: Vec<Vec<Selection<'s, dyn Action>>> = Vec::new();
    for &Selection { rule, action, matches } in selections {
        let selection = Selection { rule, action, matches };
        match groups.iter_mut().find(|group| type_of(group[0].action) == type_of(action)) {
            Some(group) => group.push(selection),
            None => groups.push(vec![selection]),
        }
    }
    groups.sort_by_key(|group| !group[0].action.is_first());
    groups
}
