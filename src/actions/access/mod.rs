//! `access`: sets and clears the flags of classes, fields and methods.
//!
//! `words` reads the key, and `change` holds what a rule or an entry of an access file asks for. `demands` adds up all
//! that is asked of each member of a class, and `legality` refuses flags that it cannot have. The weaver sets the flags,
//! and its link check answers for the other classes.

mod change;
mod demands;
mod legality;
mod words;

use schemars::JsonSchema;
use serde::Deserialize;

pub use change::FlagChange;
use words::Words;

use crate::Result;
use crate::select::{Match, Targets};
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, ClassPlan, Reshaping, Selection, Severity, Shaping};

#[derive(Deserialize, JsonSchema)]
pub struct AccessKeys {
    /// Modifiers to add, or with `!` to remove, such as "public !final". Write `package` for package-private.
    #[schemars(with = "String")]
    access: Words,
}

impl Keys for AccessKeys {
    const KEYS: &[&str] = &["access"];
    const TARGETS: Targets = Targets::CLASS.union(Targets::METHOD).union(Targets::FIELD);

    fn into_action(self, targets: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        self.access.check_targets(targets).map_err(|reason| Mistake::new("access", reason))?;
        Ok(Some(Box::new(Access(FlagChange::Words(self.access)))))
    }
}

pub struct Access(pub FlagChange);

impl Action for Access {
    fn name(&self) -> &'static str {
        "access"
    }

    fn reshaping(&self) -> Option<Reshaping<'_>> {
        Some(Reshaping::Flags { restricts: self.0.may_restrict() })
    }

    fn shape(shaping: &mut Shaping<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        demands::set_flags(shaping, selections)
    }

    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        plan.each_rule(selections, |plan, _, matches| {
            for matched in matches {
                if let Match::Lambda(lambda) = matched {
                    let reason = "a lambda in this method implements the selected method, and a lambda has no flags to \
                        change";
                    plan.note(Severity::LeftOut, plan.describe_method(lambda.method), reason);
                }
            }
            Ok(())
        });
        Ok(())
    }
}
