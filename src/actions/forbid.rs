//! `forbid`: fails the run, listing every use.

use schemars::JsonSchema;
use serde::Deserialize;

use super::editing::use_site::{describe_site, sites};
use super::{Keys, Mistake};
use crate::Result;
use crate::select::{Match, Targets};
use crate::weave::{Action, ClassPlan, Severity};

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

    fn apply(&self, plan: &mut ClassPlan<'_>, matches: &[Match]) -> Result<()> {
        for site in sites(matches) {
            if !plan.removals.covers(site) {
                let reason = format!("{} is forbidden", describe_site(plan.class, site));
                plan.note(Severity::Error, plan.describe_method(site.method), reason);
            }
        }
        Ok(())
    }

    fn needs_matches(&self) -> bool {
        false
    }
}
