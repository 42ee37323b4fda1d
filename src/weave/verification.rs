//! `--verify`: checks a class as it is about to be written.
//!
//! The hierarchy knows classes as they came. So a class is checked before it is renamed, and a finding counts only if it
//! still holds with the supertypes as the rules leave them.

use super::class::ClassJob;
use super::{Change, ClassPlan, FrameChoice, Severity, Stage};
use crate::Result;
use crate::classfile::{ClassView, mutf8};
use crate::jvm::Hierarchy;
use crate::select::{Subject, describe_class, describe_field, describe_method};
use crate::verify::{Finding, Verdict, verify_class};

/// What becomes of a class once the rules' edits are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finish {
    Plain,
    /// It is verified if it has changed.
    Verified,
    /// It is new, and is verified in any case.
    VerifiedAsNew,
    /// It is wanted only for its flags and members, under the names that the hierarchy knows.
    Unrenamed,
}

/// The class or member that `finding` is about, as a selector.
pub fn describe_target(class: &[u8], finding: &Finding) -> String {
    match &finding.member {
        Some((name, descriptor)) if finding.method.is_some() => describe_method(class, name, descriptor),
        Some((name, _)) => describe_field(class, name),
        None => describe_class(class),
    }
}

impl ClassJob<'_> {
    /// Runs the steps on the written class, and verifies it if that is asked for.
    pub(super) fn finish(&self, plan: &mut ClassPlan<'_>, change: &mut Change) {
        plan.run_steps(Stage::Check, change);
        let before = matches!(self.finish, Finish::Verified | Finish::VerifiedAsNew).then(|| change.clone());
        if self.finish != Finish::Unrenamed {
            plan.run_steps(Stage::Rename, change);
        }
        if let Some(before) = before
            && let Err(error) = self.verify(plan, &before, change)
        {
            plan.tally.note(Severity::Error, plan.describe_class(), None, format!("it cannot be verified: {error}"));
        }
    }

    fn verify(&self, plan: &mut ClassPlan<'_>, unrenamed: &Change, last: &Change) -> Result<()> {
        let (bytes, renamed) = match (unrenamed, last) {
            (Change::Rewritten(bytes), Change::Rewritten(last)) => {
                (&bytes[..], Some(last).filter(|last| *last != bytes))
            }
            (Change::Unchanged, Change::Rewritten(last)) => (self.class.bytes, Some(last)),
            (_, Change::Unchanged) if self.finish == Finish::VerifiedAsNew => (self.class.bytes, None),
            _ => return Ok(()),
        };
        let Verdict { mut findings, unchecked, .. } = self.verdict_on(bytes)?;
        if let Some(renamed) = renamed.filter(|_| findings.is_empty()) {
            findings = verify_class(renamed, &Hierarchy::new(Vec::new()).lookup())?.findings;
        }
        plan.tally.unchecked.merge(&unchecked);
        for finding in findings {
            let reason = format!("it fails verification: {finding} (in {})", self.input_name);
            plan.tally.note(Severity::Error, describe_target(self.class.name, &finding), None, reason);
        }
        Ok(())
    }

    fn verdict_on(&self, bytes: &[u8]) -> Result<Verdict> {
        let verdict = verify_class(bytes, self.lookup)?;
        if verdict.findings.is_empty() {
            return Ok(verdict);
        }
        let mut woven = Vec::new();
        for parent in
            ClassView::parse(bytes).iter().flat_map(|it| it.super_name.into_iter().chain(it.interface_names()))
        {
            for supertype in self.lookup.supertypes(parent)?.into_iter().flatten() {
                woven.extend(self.woven_input(&supertype.name)?);
            }
        }
        let woven = woven.iter().map(|bytes| ClassView::parse(bytes)).collect::<Result<Vec<_>>>()?;
        self.lookup.assuming(&woven, || verify_class(bytes, self.lookup))
    }

    /// The class with this name as the rules leave it, if it is an input that they change.
    fn woven_input(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some((input_name, bytes)) = self.lookup.input_name(name)?.zip(self.lookup.class(name)?) else {
            return Ok(None);
        };
        let class = ClassView::parse(&bytes).map_err(|error| error.in_member(mutf8::dotted(name)))?;
        let subject = Subject::new(&class, &input_name, self.lookup);
        let job = ClassJob {
            class: &class,
            subject: &subject,
            input_name: &input_name,
            frames: FrameChoice::Patch,
            finish: Finish::Unrenamed,
            ..*self
        };
        Ok(match job.run().outcome.change {
            Change::Rewritten(bytes) => Some(bytes),
            Change::Unchanged | Change::Removed => None,
        })
    }
}
