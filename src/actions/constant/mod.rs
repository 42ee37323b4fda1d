//! `constant`: replaces a number or a string in a method's code, or as a field's value.
//!
//! `value` is what a rule looks for and puts there. `code` finds it among the instructions, however it is encoded, and
//! leaves out the numbers that `bookkeeping` knows to be a compiler's own. `rewrite` then replaces it. `field` does
//! the same for a field.

mod bookkeeping;
mod code;
mod field;
mod rewrite;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use code::MethodScan;
use value::{Change, Value};

use crate::Result;
use crate::select::{Match, Targets};
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, ClassPlan, Mark, Rule, Selection, Severity};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct ConstantKeys {
    /// A number or a string to replace, as in { from = 30000, to = 5000 }.
    constant: Change,
    /// Change a compile-time constant or a Kotlin inline function although compiled code keeps copies of the old one.
    #[serde(default)]
    keep_copies: bool,
}

impl Keys for ConstantKeys {
    const KEYS: &[&str] = &["constant"];
    const SHARED: &[&str] = &["keep-copies"];
    const TARGETS: Targets = Targets::METHOD.union(Targets::FIELD);

    fn into_action(self, targets: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        let change = self.constant.checked().map_err(|message| Mistake::new("constant", message))?;
        if matches!(change.from, Value::Integer(0 | 1)) && targets.contains(Targets::METHOD) {
            let message = "0 and 1 cannot be replaced in a method, because bytecode also uses them for `false` and \
                `true`; replace the whole method with `mixin` instead";
            return Err(Mistake::new("constant", message));
        }
        Ok(Some(Box::new(Constant { change, keeps_copies: self.keep_copies })))
    }
}

struct Constant {
    change: Change,
    keeps_copies: bool,
}

impl Action for Constant {
    fn name(&self) -> &'static str {
        "constant"
    }

    fn sought_content(&self) -> Option<String> {
        Some(self.change.from.to_string())
    }

    /// One instruction may hold several texts, so the changes of all rules to a method are made together.
    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        let mut scans = BTreeMap::new();
        plan.each_rule(selections, |plan, constant, matches| constant.find(plan, matches, &mut scans));
        for (method, scan) in scans {
            scan.refuse_doubts(plan);
            if let Err(error) = scan.apply(plan) {
                plan.fail(plan.describe_method(method), &error);
            }
        }
        Ok(())
    }
}

impl Constant {
    /// Whether the rules say what becomes of the copies of a compile-time constant.
    fn settles_copies(&self, plan: &ClassPlan<'_>) -> bool {
        let changes_copies = |rule: &Rule| {
            rule.query.kinds().contains(Targets::METHOD)
                && rule.actions.iter().any(|action| action.sought_content() == self.sought_content())
        };
        self.keeps_copies || plan.rules.rules.iter().any(changes_copies)
    }

    /// Only what holds the value counts as a match. A member that the rule names must hold it in one of its overloads.
    fn find<'a>(
        &self,
        plan: &mut ClassPlan<'a>,
        matches: &[Match],
        scans: &mut BTreeMap<usize, MethodScan<'a>>,
    ) -> Result<()> {
        let (subject, rule) = (plan.subject, &plan.rules.rules[plan.rule]);
        let hosts = (0..plan.class.methods.len()).map(|method| subject.host(method)).collect::<Result<Vec<_>>>()?;
        let (mut holding, mut lacking) = (BTreeSet::new(), BTreeMap::new());
        for matched in matches {
            let Some((_, place)) = matched.place() else { continue };
            let holds = match *matched {
                Match::Field(field) => field::replace(plan, field, &self.change, self.settles_copies(plan), scans),
                Match::Method(method) => {
                    // Its code includes its lambdas, and whatever else has been moved out of it.
                    let mut parts = (0..hosts.len()).filter(|&part| part == method || hosts[part] == method);
                    parts.try_fold(false, |holds, part| Ok(self.find_in(plan, part, scans)? || holds))
                }
                Match::Lambda(lambda) if let Some(body) = lambda.body => self.find_in(plan, body, scans),
                _ => Ok(false),
            };
            let name = subject.member(place).map(|member| member.name);
            match holds {
                Ok(true) => _ = holding.insert(name),
                Ok(false) => {
                    plan.tally.discount(plan.rule);
                    if !rule.optional && rule.query.spells_definition(subject, place) {
                        lacking.entry(name).or_insert(place);
                    }
                }
                Err(error) => plan.fail(subject.describe(place), &error),
            }
        }
        for (_, place) in lacking.into_iter().filter(|(name, _)| !holding.contains(name)) {
            plan.note(
                Severity::Error,
                subject.describe(place),
                format!("the value {} does not occur in it", self.change.from),
            );
        }
        Ok(())
    }

    /// Says whether the method holds the value, or did before an earlier run replaced it.
    fn find_in<'a>(
        &self,
        plan: &mut ClassPlan<'a>,
        method: usize,
        scans: &mut BTreeMap<usize, MethodScan<'a>>,
    ) -> Result<bool> {
        let mark = Mark::new(&format!("constant {}", self.change.digest()));
        if plan.has_mark(method, &mark) {
            return Ok(true);
        }
        let holds = MethodScan::of(scans, plan, method)?.find(plan, &self.change)?;
        if holds {
            plan.add_mark(method, &mark);
        }
        Ok(holds)
    }
}
