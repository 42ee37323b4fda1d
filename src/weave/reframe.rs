//! `--frames`: which methods get their frames computed from scratch, in place of patched.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{ClassPlan, Severity};
use crate::analysis::Computer;
use crate::classfile::Version;
use crate::edit::{ClassEdit, MethodEdit, Written};
use crate::jvm::Classes;
use crate::{ErrorKind, Result};

/// Which stack map frames (the type information that the JVM verifies) to recompute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum FrameChoice {
    /// Recompute none, and adjust the existing frames instead.
    #[default]
    Patch,
    /// Recompute the frames of the methods that change.
    ChangedMethods,
    /// Recompute all frames of the classes that change.
    ChangedClasses,
    /// Recompute the frames of every class.
    All,
}

/// The computing of one class's frames.
pub(super) struct Reframing<'a> {
    pub choice: FrameChoice,
    computer: Option<Box<Computer<'a>>>,
    /// The methods that are done, in order.
    done: Vec<usize>,
}

impl<'a> ClassPlan<'a> {
    /// The code of the method at this position. If its frames are to be computed, it may have come with wrong ones, and
    /// with a wrong `max_locals`, above which new locals go. So they are computed before any edit.
    pub(super) fn read_code(&mut self, method: usize) -> Result<MethodEdit<'a>> {
        if self.reframing.choice != FrameChoice::Patch {
            self.compute(method)?;
        }
        self.edit.code(method)
    }

    /// Replaces the code of the method at this position. Advice with no jumps leaves computed frames as they are, but for
    /// its own locals, so only other edits need them computed again.
    pub(super) fn write_code(&mut self, method: usize, code: &MethodEdit<'_>) -> Result<Written> {
        if self.reframing.choice == FrameChoice::Patch {
            return self.edit.write_code(method, code, None);
        }
        let computer = self.reframing.computer(&self.edit, self.program)?;
        let written = self.edit.write_code(method, code, code.may_change_flow().then_some(computer))?;
        self.reframing.done.push(method);
        Ok(written)
    }

    fn compute(&mut self, method: usize) -> Result<()> {
        let computer = self.reframing.computer(&self.edit, self.program)?;
        self.edit.compute_frames_with(method, computer)
    }

    /// Computes the frames of the chosen methods that were not open for editing. It fails if they fill the pool.
    pub(super) fn compute_other_frames(&mut self) -> Result<()> {
        let Reframing { choice, done, .. } = &mut self.reframing;
        if *choice == FrameChoice::Patch || self.edit.pool.check_room().is_err() {
            return Ok(());
        } else if *choice == FrameChoice::ChangedClasses && !done.is_empty() {
            *choice = FrameChoice::All;
        }
        let (is_for_all, done) = (*choice == FrameChoice::All, std::mem::take(done));
        if self.class.version.major > Version::NEWEST_MAJOR && is_for_all {
            let reason = format!(
                "its stack map frames were not recomputed: class file version {} is newer than classweave knows",
                self.class.version.major
            );
            self.tally.note(Severity::Warning, self.describe_class(), None, reason);
            return Ok(());
        }
        for method in (0..self.edit.methods.len()).filter(|method| done.binary_search(method).is_err()) {
            let is_changed =
                || matches!(self.edit.methods[method].attributes.get(&self.edit.pool, "Code"), Some(Cow::Owned(_)));
            if (is_for_all || is_changed())
                && !self.removals.methods.contains(&method)
                && let Err(error) = self.compute(method)
            {
                self.edit.pool.check_room()?;
                // No frames can mend code that is ill-typed, and the JVM may never be asked to run it.
                let (severity, result) = match error.kind() {
                    ErrorKind::Malformed | ErrorKind::Limit => {
                        (Severity::Skipped, "its stack map frames were left unchanged")
                    }
                    _ => (Severity::Error, "its stack map frames cannot be computed"),
                };
                self.tally.note(severity, self.describe_method(method), None, format!("{result}: {error}"));
            }
        }
        Ok(())
    }
}

impl<'a> Reframing<'a> {
    pub fn new(choice: FrameChoice) -> Self {
        Self { choice, computer: None, done: Vec::new() }
    }

    fn computer(&mut self, edit: &ClassEdit<'_>, classes: &'a dyn Classes) -> Result<&mut Computer<'a>> {
        Ok(match &mut self.computer {
            Some(computer) => computer,
            unmade => unmade.insert(Box::new(edit.frame_computer(classes)?)),
        })
    }
}
