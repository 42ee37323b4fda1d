//! `forbid`: fails the run, listing every use.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::select::Targets;
use crate::weave::editing::use_site::{describe_site, sites};
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, ClassPlan, Selection, Severity};

#[derive(Deserialize, JsonSchema)]
pub struct ForbidKeys {
    /// Fail the run if there is any such use, and list them all.
    forbid: bool,
}

impl Keys for ForbidKeys {
    const KEYS: &[&str] = &["forbid"];
    const TARGETS: Targets = Targets::USE_SITES;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        Ok(self.forbid.then(|| Box::new(Forbid) as _))
    }
}

struct Forbid;

impl Action for Forbid {
    fn name(&self) -> &'static str {
        "forbid"
    }

    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        plan.each_rule(selections, |plan, _, matches| {
            for site in sites(matches) {
                if !plan.removals.covers(site) {
                    let reason = format!("{} is forbidden", describe_site(plan.class, site));
                    plan.note(Severity::Error, plan.describe_method(site.method), reason);
                }
            }
            Ok(())
        });
        Ok(())
    }

    fn needs_matches(&self) -> bool {
        false
    }
}
