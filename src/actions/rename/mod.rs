//! `rename`: gives a class or whole packages new names, with every reference to them.
//!
//! Each class rewrites itself in a sweep, last of all, so other rules see only the original names.

mod module;
mod names;
mod packages;
mod strings;
mod texts;

use schemars::JsonSchema;
use serde::Deserialize;

use names::{Names, NewName};

use super::{Keys, Mistake};
use crate::select::{Enclosure, Match, Query, Selector, Targets, describe_class, enclosure};
use crate::weave::{Action, ClassPlan, Renamer, Severity, Stage, Sweep};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct RenameKeys {
    /// The class's new name, such as "app.New", or the package that classes move to, such as "shaded.guava.**".
    #[schemars(with = "String")]
    rename: NewName,
    /// Whether string constants that spell a renamed class's name change too. By default they stay, with a warning.
    rename_strings: Option<bool>,
}

impl Keys for RenameKeys {
    const KEYS: &[&str] = &["rename"];
    const SHARED: &[&str] = &["rename-strings"];
    const TARGETS: Targets = Targets::CLASS;

    fn check(&self, query: &Query) -> Result<(), Mistake> {
        let mut selectors = query.targets.iter().map(|(_, selector)| selector);
        let problem = if !selectors.clone().chain(&query.except).all(|it| it.is_by_name() && !it.has_member()) {
            "`rename` goes by names alone: its `class` and `except` can have no annotation, modifier, `+` or member"
                .into()
        } else if self.rename.is_package || query.only_class().is_some() || selectors.all(Selector::is_whole_packages) {
            return self.rename.name.check_definable().map_err(|reason| Mistake::new("rename", reason));
        } else {
            format!("several classes cannot share one name; to move them to a package, write `{}.**`", self.rename.name)
        };
        Err(Mistake::new("rename", problem))
    }

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        Ok(Some(Box::new(Rename { to: self.rename, strings: self.rename_strings })))
    }
}

struct Rename {
    to: NewName,
    strings: Option<bool>,
}

static SWEEP: Sweep = Sweep { name: "rename", run: sweep };

impl Action for Rename {
    fn name(&self) -> &'static str {
        "rename"
    }

    fn apply(&self, plan: &mut ClassPlan<'_>, _: &[Match]) -> Result<()> {
        let (old, names) = (plan.class.name, Names::new(plan.rules, plan.lookup));
        let wanted = self.to.for_class(&plan.rules.rules[plan.rule].query, old);
        match (names.renamed(old)?, wanted) {
            (Some(renamed), wanted) if renamed.rule != plan.rule && wanted.as_ref() != Some(&renamed.name) => {
                Err(plan.conflict(renamed.rule, "rename"))
            }
            (Some(_), _) => {
                plan.use_up(1);
                Ok(())
            }
            (None, Some(wanted)) if wanted == old => {
                plan.pass_over(Severity::LeftOut, plan.describe_class(), "it has its new name already");
                Ok(())
            }
            (None, Some(_)) => Err(Error::refused("an earlier input has a class of this name, which the rule leaves")),
            (None, None) => Err(Error::refused("a nested class can move only with its outer class")),
        }
    }

    fn sweep(&self) -> Option<&'static Sweep> {
        Some(&SWEEP)
    }

    fn renamer(&self) -> Option<Renamer> {
        Some(|rules, lookup, name| Names::new(rules, lookup).new_name(name))
    }
}

fn sweep(plan: &mut ClassPlan<'_>) -> Result<()> {
    let names = Names::new(plan.rules, plan.lookup);
    if let Some(renamed) = names.renamed(plan.class.name)?.filter(|_| !plan.removals.class)
        && let Some(reason) = objection(plan, &names, &renamed.name)?
    {
        plan.tally.note(Severity::Error, plan.describe_class(), Some(renamed.rule), reason);
        return Ok(());
    }
    strings::rename_class_lookups(plan, &names)?;
    plan.after_writing(Stage::Check, packages::check);
    plan.after_writing(Stage::Rename, texts::rename);
    Ok(())
}

/// Why the class cannot have the name `new`.
fn objection(plan: &ClassPlan<'_>, names: &Names<'_>, new: &[u8]) -> Result<Option<String>> {
    let (old, shown) = (plan.class.name, describe_class(new));
    if plan.lookup.header(new)?.is_some() && names.renamed(new)?.is_none() {
        return Ok(Some(format!("there is already a class {shown}")));
    }
    if let Some((other, rule)) = names.rival(old, new)? {
        return Ok(Some(format!("{} would become {shown} too, by {}", describe_class(&other), plan.rules.rules[rule])));
    }
    // Java 8 takes a nested class's simple name from what follows the name of its outer class.
    let is_within = |name: &[u8], outer: &[u8]| matches!(name.strip_prefix(outer), Some([b'$', ..]));
    if let Some(Enclosure { class: outer, .. }) = enclosure(plan.subject)?
        && is_within(old, outer)
        && let outer = names.new_name(outer)?.unwrap_or(outer.to_vec())
        && !is_within(new, &outer)
    {
        return Ok(Some(format!("a nested class stays in its outer class, as `{}$NAME`", describe_class(&outer))));
    }
    Ok(None)
}
