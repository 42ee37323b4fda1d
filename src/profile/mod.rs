//! Timing profiles as the runtime writes them: reading, merging and showing them.

mod durations;
mod flame;
mod page;
mod since;
mod table;

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};
use durations::Durations;
pub use table::{Column, View};

/// The format versions that this release reads. The second only adds fields.
const VERSIONS: [u64; 2] = [1, 2];

/// From this share of the measured time on, the probes' cost can mislead. `ProfileText.java` has the same.
const MISLEADING_PERCENT: u64 = 10;

/// Twice the depth to which the runtime records.
const MAX_DEPTH: usize = 4096;

/// What one or more runs of a timed program recorded.
#[derive(Debug, Default)]
pub struct Profile {
    methods: Vec<ProfiledMethod>,
    /// Parents come before their children.
    stacks: Vec<Stack>,
    dropped: Dropped,
    /// The runs that it is of, as far as their files tell.
    runs: BTreeSet<String>,
    /// About what one timed call cost.
    probe_ns: u64,
    method_index: HashMap<String, usize>,
    stack_index: HashMap<(Option<usize>, usize), usize>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
struct ProfiledMethod {
    #[serde(rename = "method")]
    name: String,
    calls: u64,
    total_ns: u64,
    self_ns: u64,
    max_ns: u64,
    /// Only a suspend function or one that returns a future has a running time beside its total.
    #[serde(skip_serializing_if = "Option::is_none")]
    running_ns: Option<u64>,
    /// Whether some of its calls were neither counted nor timed.
    #[serde(default)]
    muted: bool,
    /// The sum of the durations in `durations`.
    #[serde(default, skip_serializing)]
    ended_ns: u64,
    #[serde(default, skip_serializing)]
    durations: Durations,
}

impl ProfiledMethod {
    fn mean_ns(&self) -> Option<u64> {
        self.ended_ns.checked_div(self.durations.count())
    }

    fn percentile_ns(&self, percent: u8) -> Option<u64> {
        self.durations.percentile(percent).map(|nanos| nanos.min(self.max_ns))
    }
}

/// One method on one stack. In JSON it is an array of these fields.
#[derive(Clone, Copy, Debug, Deserialize)]
struct Stack {
    parent: Option<usize>,
    method: usize,
    total_ns: u64,
    self_ns: u64,
}

/// What the runtime left out to stay within its memory.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
struct Dropped {
    stacks: u64,
    deep_calls: u64,
    lost_calls: u64,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `version` and `methods`")]
struct ProfileHeader {
    version: u64,
}

#[derive(Deserialize)]
struct File {
    run: Option<String>,
    #[serde(default)]
    probe_ns: u64,
    methods: Vec<ProfiledMethod>,
    stacks: Option<Vec<Stack>>,
    #[serde(default)]
    dropped: Dropped,
}

impl Profile {
    /// Adds the profile in a file to this one.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let bytes = std::fs::read(path).map_err(|cause| Error::io(path, cause))?;
        self.add_json(&String::from_utf8_lossy(&bytes)).map_err(|error| error.in_file(path.display()))
    }

    fn add_json(&mut self, text: &str) -> Result<()> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let not_a_profile = |cause| Error::malformed(format!("not a classweave profile: {cause}"));
        let ProfileHeader { version } = serde_json::from_str(text).map_err(not_a_profile)?;
        if !VERSIONS.contains(&version) {
            return Err(Error::malformed(format!(
                "the profile has version {version}; this classweave reads {VERSIONS:?}"
            )));
        }
        let File { run, probe_ns, methods, stacks, dropped } = serde_json::from_str(text).map_err(not_a_profile)?;
        let stacks = stacks.unwrap_or_else(|| methods.iter().enumerate().map(Stack::alone).collect());
        check(&stacks, methods.len())?;

        let methods: Vec<_> = methods.into_iter().map(|method| self.add_method(method)).collect();
        let mut merged = Vec::with_capacity(stacks.len());
        for stack in stacks {
            let parent = stack.parent.map(|parent| merged[parent]);
            merged.push(self.add_stack(Stack { parent, method: methods[stack.method], ..stack }));
        }
        self.runs.extend(run);
        self.probe_ns = self.probe_ns.max(probe_ns);
        add(&mut self.dropped.stacks, dropped.stacks);
        add(&mut self.dropped.deep_calls, dropped.deep_calls);
        add(&mut self.dropped.lost_calls, dropped.lost_calls);
        Ok(())
    }

    fn add_method(&mut self, method: ProfiledMethod) -> usize {
        let name = printable(&method.name);
        let index = *self.method_index.entry(name.clone()).or_insert(self.methods.len());
        if index == self.methods.len() {
            self.methods.push(ProfiledMethod { name, ..ProfiledMethod::default() });
        }
        let sum = &mut self.methods[index];
        add(&mut sum.calls, method.calls);
        add(&mut sum.total_ns, method.total_ns);
        add(&mut sum.self_ns, method.self_ns);
        sum.max_ns = sum.max_ns.max(method.max_ns);
        sum.muted |= method.muted;
        add(&mut sum.ended_ns, method.ended_ns);
        sum.durations.add(&method.durations);
        if let Some(running) = method.running_ns {
            add(sum.running_ns.get_or_insert(0), running);
        }
        index
    }

    fn add_stack(&mut self, stack: Stack) -> usize {
        let index = *self.stack_index.entry((stack.parent, stack.method)).or_insert(self.stacks.len());
        if let Some(sum) = self.stacks.get_mut(index) {
            add(&mut sum.total_ns, stack.total_ns);
            add(&mut sum.self_ns, stack.self_ns);
        } else {
            self.stacks.push(stack);
        }
        index
    }

    /// A sentence for each kind of thing that the runtime left out.
    fn omissions(&self) -> Vec<String> {
        let Dropped { stacks, deep_calls, lost_calls } = self.dropped;
        let kinds = [
            (stacks, "short stacks were folded into their callers in the flame graph; the table has their calls"),
            (
                deep_calls,
                "calls were nested too deeply to be timed; they are counted, and their callers include their time",
            ),
            (lost_calls, "calls were not counted, for lack of memory"),
        ];
        let dropped = kinds.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}."));
        self.muting().into_iter().chain(self.overhead()).chain(dropped).collect()
    }

    fn muting(&self) -> Option<String> {
        let count = self.methods.iter().filter(|method| method.muted).count();
        (count > 0).then(|| {
            format!(
                "Muted as too short to measure: {count} of the methods. Their timing was stopped, so each had at least \
                 the calls shown after >=, and the rest of its time is included in that of its callers."
            )
        })
    }

    fn overhead(&self) -> Option<String> {
        let sum = |figure: fn(&ProfiledMethod) -> u64| self.methods.iter().map(figure).fold(0, u64::saturating_add);
        let (cost, measured) = (sum(|it| it.calls).saturating_mul(self.probe_ns), sum(|it| it.self_ns));
        (cost >= 1_000_000 && cost.saturating_mul(100) >= measured.saturating_mul(MISLEADING_PERCENT)).then(|| {
            format!(
                "The probes themselves took about {} of the {} measured, so short methods and their callers look slower \
                 than they are.",
                table::duration(cost),
                table::duration(measured)
            )
        })
    }
}

impl Stack {
    /// Stands in for a method in a profile that has no stacks.
    fn alone((index, method): (usize, &ProfiledMethod)) -> Self {
        Self { parent: None, method: index, total_ns: method.self_ns, self_ns: method.self_ns }
    }
}

fn check(stacks: &[Stack], methods: usize) -> Result<()> {
    let mut depths: Vec<usize> = Vec::with_capacity(stacks.len());
    for (index, stack) in stacks.iter().enumerate() {
        if stack.method >= methods {
            return Err(Error::malformed(format!(
                "stack {index} refers to method {}, but there are only {methods} methods",
                stack.method
            )));
        }
        let Some(above) = stack.parent.map_or(Some(&0), |parent| depths.get(parent)).copied() else {
            return Err(Error::malformed(format!("stack {index} does not come after its parent")));
        };
        if above == MAX_DEPTH {
            return Err(Error::limit(format!("stack {index} is more than {MAX_DEPTH} deep")));
        }
        depths.push(above + 1);
    }
    Ok(())
}

fn add(sum: &mut u64, more: u64) {
    *sum = sum.saturating_add(more);
}

/// Escapes what would end a line, steer a terminal or divide a folded stack. No JVM name has a semicolon.
fn printable(name: &str) -> String {
    let mut shown = String::with_capacity(name.len());
    for character in name.chars() {
        if character.is_control() || character == ';' {
            shown.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            shown.push(character);
        }
    }
    shown
}

#[cfg(test)]
mod tests;
