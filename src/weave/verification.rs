//! `--verify`: checks a class as it is about to be written, in the program as the rules leave it.
//!
//! That program knows classes by their old names, so a class is checked before it is renamed, and then for its format.

use super::{Change, ClassPlan, Severity};
use crate::Result;
use crate::jvm::Hierarchy;
use crate::source::{describe_class, describe_field, describe_method};
use crate::verify::{Finding, Verdict, verify_among, verify_class};

/// When a class is verified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verification {
    Never,
    IfChanged,
    Always,
}

/// The class or member that `finding` is about, as a selector.
pub fn describe_target(class: &[u8], finding: &Finding) -> String {
    match &finding.member {
        Some((name, descriptor)) if finding.method.is_some() => describe_method(class, name, descriptor),
        Some((name, _)) => describe_field(class, name),
        None => describe_class(class),
    }
}

pub(super) fn verify(plan: &mut ClassPlan<'_>, unrenamed: &Change, last: &Change, when: Verification) {
    let (bytes, renamed) = match (unrenamed, last) {
        (Change::Rewritten(bytes), Change::Rewritten(last)) => (&bytes[..], Some(last).filter(|last| *last != bytes)),
        (Change::Unchanged, Change::Rewritten(last)) => (plan.class.bytes, Some(last)),
        (_, Change::Unchanged) if when == Verification::Always => (plan.class.bytes, None),
        _ => return,
    };
    if let Err(error) = report_findings(plan, bytes, renamed.map(Vec::as_slice)) {
        plan.tally.note(Severity::Error, plan.describe_class(), None, format!("it cannot be verified: {error}"));
    }
}

fn report_findings(plan: &mut ClassPlan<'_>, bytes: &[u8], renamed: Option<&[u8]>) -> Result<()> {
    let Verdict { mut findings, unchecked, .. } = verify_among(bytes, plan.program)?;
    if let Some(renamed) = renamed.filter(|_| findings.is_empty()) {
        findings = verify_class(renamed, &Hierarchy::new(Vec::new()).lookup())?.findings;
    }
    plan.tally.unchecked.merge(&unchecked);
    for finding in findings {
        let reason = format!("it fails verification: {finding} (in {})", plan.subject.input);
        plan.tally.note(Severity::Error, describe_target(plan.class.name, &finding), None, reason);
    }
    Ok(())
}
