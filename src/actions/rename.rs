//! `rename`: gives a class or whole packages new names, with every reference to them. The weaver does the renaming.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::select::{Query, Selector, Targets};
use crate::weave::keys::class_name::ClassName;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, ClassPlan, Renaming, Reshaping, Selection, Severity};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct RenameKeys {
    /// The class's new name, such as "app.New", or the package that classes move to, such as "shaded.guava.**".
    #[schemars(with = "String")]
    rename: NewName,
    /// Whether strings and settings that look like the name of a renamed class change too. If there are any, the rule
    /// must say.
    rename_strings: Option<bool>,
    /// Whether classes with native methods may be renamed. Set it only if their library works with the new names.
    #[serde(default)]
    rename_native: bool,
    /// Whether the Kotlin and Scala methods that are named after a renamed class change too, so that new code can be
    /// compiled against them. Set it only if all code that calls or overrides them is among the inputs of this run.
    rename_methods: Option<bool>,
}

/// The value of `rename`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct NewName {
    name: ClassName,
    /// Whether it ends in a wildcard.
    is_package: bool,
}

impl TryFrom<String> for NewName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim().replace('/', ".");
        let package = text.strip_suffix(".**").or(text.strip_suffix(".*"));
        Ok(Self { name: package.unwrap_or(&text).to_owned().try_into()?, is_package: package.is_some() })
    }
}

impl Keys for RenameKeys {
    const KEYS: &[&str] = &["rename"];
    const SHARED: &[&str] = &["rename-strings", "rename-native", "rename-methods"];
    const TARGETS: Targets = Targets::CLASS;

    fn check(&self, query: &Query) -> Result<(), Mistake> {
        let mut selectors = query.targets.iter().map(|(_, selector)| selector);
        let problem = if !selectors.clone().chain(&query.except).all(|it| it.is_by_name() && !it.has_member()) {
            "`rename` selects classes by name only, so its `class` and `except` cannot have an annotation, a modifier, \
             `+` or a member"
                .into()
        } else if self.rename.is_package || query.only_class().is_some() || selectors.all(Selector::is_whole_packages) {
            return self.rename.name.check_definable().map_err(|reason| Mistake::new("rename", reason));
        } else {
            format!(
                "several classes cannot be renamed to one name; to move them to a package, write `{}.**`",
                self.rename.name
            )
        };
        Err(Mistake::new("rename", problem))
    }

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let NewName { name, is_package } = self.rename;
        let (strings, methods, takes_native_methods) = (self.rename_strings, self.rename_methods, self.rename_native);
        Ok(Some(Box::new(Rename(Renaming { name: name.0, is_package, strings, methods, takes_native_methods }))))
    }
}

struct Rename(Renaming);

impl Action for Rename {
    fn name(&self) -> &'static str {
        "rename"
    }

    fn reshaping(&self) -> Option<Reshaping<'_>> {
        Some(Reshaping::Name(&self.0))
    }

    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        plan.each_rule(selections, |plan, rename, _| rename.check_outcome(plan));
        Ok(())
    }
}

impl Rename {
    /// Checks that the class gets the name that this rule has for it.
    fn check_outcome(&self, plan: &mut ClassPlan<'_>) -> Result<()> {
        let old = plan.class.name;
        match (plan.program.renamed(old)?, self.0.for_class(&plan.rules.rules[plan.rule].query, old)) {
            (Some(renamed), wanted) if renamed.rule != plan.rule && wanted.as_ref() != Some(&renamed.name) => {
                Err(plan.conflict(renamed.rule, "rename"))
            }
            (Some(_), _) => Ok(()),
            (None, Some(wanted)) if wanted == old => {
                plan.pass_over(Severity::LeftOut, plan.describe_class(), "it has its new name already");
                Ok(())
            }
            (None, Some(_)) => Err(Error::refused(
                "this class cannot be renamed, because an earlier input has a class of the same name that the rule \
                 does not rename",
            )),
            (None, None) => Err(Error::refused(
                "a nested class can be moved only together with its outer class; select the outer class",
            )),
        }
    }
}
