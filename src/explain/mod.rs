//! A run that writes nothing, and tells what each rule matches and skips, and why.

mod changes;
mod hint;
mod listing;
mod mention;
mod slips;
mod spool;
mod verdicts;
mod why;

pub use slips::{Beyond, misspelt_variant};
pub use verdicts::verdicts;

use std::path::PathBuf;

use crate::Result;
use crate::jvm::Hierarchy;
use crate::store::{ClassFile, class_files};
use crate::weave::{ClassOrigin, Origin, Outcome, Rule, WeaveOptions, Weaver};

/// What there is to explain: rules, and the classes to try them on.
pub struct Trial<'a> {
    inputs: &'a [PathBuf],
    hierarchy: &'a Hierarchy<'a>,
    weaver: Weaver,
    /// The rules that are not in force.
    idle: Vec<Idle>,
}

/// A rule that the options leave out.
#[derive(Clone, serde::Serialize)]
struct Idle {
    name: String,
    origin: String,
    reason: String,
}

impl<'a> Trial<'a> {
    pub fn new(rules: Vec<Rule>, options: &WeaveOptions, inputs: &'a [PathBuf], hierarchy: &'a Hierarchy<'a>) -> Self {
        let as_idle = |rule: &Rule| {
            let reason = if rule.actions.is_empty() {
                "its actions are switched off".to_owned()
            } else if !rule.variants.is_empty() && !rule.variants.iter().any(|name| options.variants.contains(name)) {
                format!("it needs --variant {}", rule.variants.join(" or "))
            } else {
                "--production leaves out `log` and `time`".to_owned()
            };
            (rule.origin.clone(), Idle { name: rule.name.clone(), origin: rule.origin.to_string(), reason })
        };
        let all: Vec<(Origin, Idle)> = rules.iter().map(as_idle).collect();
        let weaver = Weaver::new(rules, options);
        let mut in_force = weaver.rules().iter().peekable();
        let is_idle = |(origin, idle): &(Origin, Idle)| {
            in_force.next_if(|rule| rule.origin == *origin && rule.name == idle.name).is_none()
        };
        let idle = all.into_iter().filter(is_idle).map(|(_, idle)| idle).collect();
        Self { inputs, hierarchy, weaver, idle }
    }

    fn files_that_may_change(&self) -> Result<Vec<ClassFile>> {
        let mut files = class_files(self.inputs)?;
        files.retain(|file| {
            self.weaver.may_change(ClassOrigin { input_name: file.input_name(), entry_path: &file.entry() })
        });
        Ok(files)
    }

    fn weave(&self, file: &ClassFile, bytes: &[u8]) -> Outcome {
        let entry_path = &file.entry();
        self.weaver.weave(
            bytes,
            ClassOrigin { input_name: file.input_name(), entry_path },
            &self.hierarchy.lookup_from(entry_path),
        )
    }
}

impl std::fmt::Display for Idle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "rule {:?} ({}): not active: {}", self.name, self.origin, self.reason)
    }
}
