//! A user's own code as an action of the weaver.

use crate::classfile::ClassView;
use crate::edit::ClassEdit;
use crate::jvm::Lookup;
use crate::select::Match;
use crate::weave::{Action, ClassPlan, Selection};
use crate::{Error, Result};

/// Your own change to a class, which a [`Pipeline`](crate::Pipeline) runs on many threads and only where it must.
///
/// A result is reused until the class, the [`settings`](Self::settings), your program's executable or an answer from
/// the [lookup](Context::lookup) changes. So it must depend on nothing else.
pub trait Transform: Send + Sync + 'static {
    /// Whatever the result depends on that is not compiled into your program, such as options and the content of
    /// files, in any form. Empty if there is nothing.
    fn settings(&self) -> String;

    /// Changes `class` in any way but its name. An error fails the run, and names the class.
    fn transform(&self, class: &mut ClassEdit<'_>, context: &Context<'_>) -> Result<()>;
}

/// What a [`Transform`] knows about the class in hand.
#[non_exhaustive]
pub struct Context<'c> {
    /// The class before this transform: after the rules and the transforms before it, though not yet renamed.
    pub class: &'c ClassView<'c>,
    /// The positions of the methods that the selector matched, abstract ones too; none if it selects classes.
    pub methods: &'c [usize],
    /// The other classes, as they were before the run.
    pub lookup: &'c Lookup<'c>,
}

pub(super) struct Custom(pub Box<dyn Transform>);

impl Action for Custom {
    fn name(&self) -> &'static str {
        "transform"
    }

    /// What a transform adds is stripped too, if a rule asks for that.
    fn is_first(&self) -> bool {
        true
    }

    /// A transform may move and remove members, which actions may not, so it gets the class once that is written.
    fn rewrite(
        plan: &mut ClassPlan<'_>,
        written: &[u8],
        selections: &[Selection<'_, Self>],
    ) -> Result<Option<Vec<u8>>> {
        let written = &ClassView::parse(written)?;
        let mut latest: Option<Vec<u8>> = None;
        for selection in selections {
            plan.rule = selection.rule;
            let reread = latest.as_deref().map(ClassView::parse).transpose()?;
            latest = run(plan, reread.as_ref().unwrap_or(written), selection)?.or(latest);
        }
        Ok(latest)
    }
}

fn run(plan: &mut ClassPlan<'_>, class: &ClassView<'_>, selection: &Selection<'_, Custom>) -> Result<Option<Vec<u8>>> {
    let is_on_class = selection.matches.contains(&Match::Class);
    let matched = selection.matches.iter().filter_map(|matched| match matched {
        Match::Method(method) => Some(*method),
        Match::Lambda(lambda) => lambda.body,
        _ => None,
    });
    let position_now =
        |method: usize| class.find_method(plan.class.methods[method].name, plan.class.methods[method].descriptor);
    let mut methods = Vec::from_iter(matched.filter_map(position_now));
    methods.sort_unstable();
    methods.dedup();
    if methods.is_empty() && !is_on_class {
        return Ok(None);
    }
    let mut edit = ClassEdit::of(class);
    selection.action.0.transform(&mut edit, &Context { class, methods: &methods, lookup: plan.lookup })?;
    if edit.is_same_as(class) {
        return Ok(None);
    }
    if edit.name()? != class.name {
        return Err(Error::refused(
            "a transform cannot rename a class; use a `rename` rule, which also updates the classes that refer to it",
        ));
    }
    edit.keep_serial_id(&ClassEdit::of(class), plan.lookup)?;
    let is_kept = |old| edit.methods.iter().any(|new| new.is_same_as(old));
    plan.tally.methods_changed += class.methods.iter().filter(|&old| !is_kept(old)).count() as u64;
    edit.write().map(Some)
}
