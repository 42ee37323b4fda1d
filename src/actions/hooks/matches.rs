//! Turns each of a rule's matches into a joint.

use super::joint::{Joint, Joints};
use super::{call, lambda};
use crate::Result;
use crate::select::Match;
use crate::source::made;
use crate::weave::editing::use_site::{describe_lambda, describe_site};
use crate::weave::{ClassPlan, Severity};

/// Calls `weave` for each match that has not had this action, and reports what it fails at.
/// `settings` are equal for two actions of one name exactly when they do the same.
pub fn each_joint<'a>(
    plan: &mut ClassPlan<'a>,
    matches: &[Match],
    (name, settings): (&str, &str),
    mut weave: impl FnMut(&mut ClassPlan<'a>, &Joint<'_>) -> Result<()>,
) {
    // With other annotations, the same words pass other values.
    let annotations = plan.rules.rules[plan.rule].query.annotations().filter(|_| settings.contains("annotation."));
    let key = format!("{name} {}", made::digest(&Vec::from_iter(annotations.chain([settings]).map(str::as_bytes))));
    let mut joints = Joints::new(plan.class, key, &mut weave);
    for matched in matches {
        let (holder, woven) = match matched {
            &Match::Method(method) => (method, joints.method(plan, method)),
            Match::Site(site) => (site.method, call::hook_call(plan, site, &mut joints)),
            Match::Lambda(made) => (made.method, lambda::hook_lambda(plan, made, &mut joints)),
            _ => continue,
        };
        if let Err(error) = woven {
            let reason = match matched {
                Match::Site(site) => format!("{}: {error}", describe_site(plan.class, site)),
                Match::Lambda(lambda) => format!("{}: {error}", describe_lambda(plan.class, lambda)),
                _ => error.to_string(),
            };
            plan.note(Severity::Error, plan.describe_method(holder), reason);
        }
    }
}
