//! `forbid`: fails the run, listing every use.

mod position;

use std::borrow::Cow;
use std::collections::BTreeSet;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use position::position;

use crate::Result;
use crate::classfile::Flags;
use crate::error::one_line;
use crate::jvm::{Use, each_use};
use crate::select::{ClassMention, Match, Targets};
use crate::source::{Definition, MethodRole, describe_class};
use crate::weave::editing::use_site::describe_use;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, ClassPlan, MixinMark, Selection, Severity};

#[derive(Deserialize, JsonSchema)]
pub struct ForbidKeys {
    /// Fail the run if the inputs use what the rule selects, and list every use. Give `true`, or a reason to print with
    /// each use.
    forbid: Ban,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected `true`, `false` or the reason as a string")]
enum Ban {
    Switch(bool),
    Reason(String),
}

impl JsonSchema for Ban {
    fn schema_name() -> Cow<'static, str> {
        "Ban".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["boolean", "string"] })
    }
}

impl Keys for ForbidKeys {
    const KEYS: &[&str] = &["forbid"];
    const TARGETS: Targets = Targets::ANY_USE;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let reason = match self.forbid {
            Ban::Switch(false) => return Ok(None),
            Ban::Switch(true) => None,
            // A finding is one line, however the reason is wrapped in the rule file.
            Ban::Reason(text) => Some(one_line(&Vec::from_iter(text.split_whitespace()).join(" ")).to_string()),
        };
        match reason.as_deref() {
            Some("") => Err(Mistake::new("forbid", "the reason is empty; write `true` to give none")),
            Some(word @ ("true" | "false")) => Err(Mistake::new(
                "forbid",
                format!("write `{word}` without quotes; a string here is the reason to print with each forbidden use"),
            )),
            _ => Ok(Some(Box::new(Forbid { reason }))),
        }
    }
}

struct Forbid {
    reason: Option<String>,
}

impl Action for Forbid {
    fn name(&self) -> &'static str {
        "forbid"
    }

    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        plan.each_rule(selections, |plan, forbid, matches| {
            for matched in matches {
                let (holder, offset, what) = match matched {
                    Match::Site(site) => {
                        (Definition::Method(site.method), Some(site.offset), describe_use(plan.class, site))
                    }
                    Match::Mention(mention) => (mention.holder, mention.offset, describe_mention(mention)),
                    _ => continue,
                };
                if !is_removed(plan, holder, offset)? {
                    let position = position(plan.class, holder, offset);
                    let reason = forbid.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                    plan.note(
                        Severity::Error,
                        plan.subject.describe(holder),
                        format!("{position}: {what} is forbidden{reason}"),
                    );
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

fn describe_mention(mention: &ClassMention) -> String {
    let place = if mention.offset.is_some() { "" } else { " in its declaration" };
    format!("the use of {}{place}", describe_class(&mention.class))
}

fn is_removed(plan: &ClassPlan<'_>, holder: Definition, offset: Option<u32>) -> Result<bool> {
    let removals = &plan.removals;
    Ok(match holder {
        Definition::Class => false,
        Definition::Field(field) => removals.fields.contains(&field),
        Definition::Method(method) => {
            removals.methods.contains(&method)
                || offset.is_some_and(|offset| removals.code.contains(&(method, offset)))
                || is_lambda_of_dropped_code(plan, method)?
        }
    })
}

/// `returns` and `mixin` leave the lambdas of a body that they replace, and nothing makes those any more.
fn is_lambda_of_dropped_code(plan: &ClassPlan<'_>, body: usize) -> Result<bool> {
    let class = plan.class;
    // Other classes may call one that is not private.
    let is_own_lambda = |method: usize| {
        plan.subject.role(method) == MethodRole::Lambda && class.methods[method].access.has(Flags::PRIVATE)
    };
    let is_patched = MixinMark::find(MixinMark::PATCHED, class.attributes, &class.pool).is_some();
    if !is_own_lambda(body) || !is_patched && plan.removals.code.is_empty() {
        return Ok(false);
    }
    let mut uses = Vec::new();
    each_use(class, |place, used| {
        if let Use::Member { member, .. } = used
            && member.owner == class.name
            && !plan.removals.code.contains(&(place.method, place.offset))
        {
            uses.extend(class.find_method(member.name, member.descriptor).map(|callee| (place.method, callee)));
        }
        Ok(())
    })?;
    let (mut reaching, mut waiting) = (BTreeSet::from([body]), vec![body]);
    while let Some(method) = waiting.pop() {
        let users = uses.iter().filter(|&&(_, callee)| callee == method).map(|&(user, _)| user);
        waiting.extend(users.filter(|&user| reaching.insert(user)));
    }
    Ok(reaching.into_iter().all(is_own_lambda))
}
