//! What happened between two profiles of one run.

use super::{Dropped, Profile, ProfiledMethod, Stack};
use crate::{Error, Result};

impl Profile {
    /// The part of this profile that `earlier` does not have.
    pub fn since(&self, earlier: &Self) -> Result<Self> {
        let refuse =
            |cause: &str| Err(Error::usage(format!("--since needs an earlier profile of the same run: {cause}")));
        if !earlier.runs.is_subset(&self.runs) {
            return refuse("the program was restarted, or its counts were reset, between the two");
        }
        let now = |old: &ProfiledMethod| self.method_index.get(&old.name).map(|&index| &self.methods[index]);
        let has_fallen =
            |old: &&ProfiledMethod| now(old).is_none_or(|new| new.calls < old.calls || new.ended_ns < old.ended_ns);
        if let Some(old) = earlier.methods.iter().find(has_fallen) {
            return refuse(&format!(
                "this one has more calls of {} than the later one; check that the two are not swapped",
                old.name
            ));
        }

        let mut between =
            Self { probe_ns: self.probe_ns, dropped: self.dropped.since(earlier.dropped), ..Self::default() };
        let mut methods = Vec::new();
        for method in &self.methods {
            let old = earlier.method_index.get(&method.name).copied();
            let change = old.map_or_else(|| method.clone(), |old| method.since(&earlier.methods[old]));
            let has_run = change.calls > 0 || change.total_ns > 0;
            methods.push((old, has_run.then(|| between.add_method(change))));
        }
        // For each stack, its position in `earlier` and in the result.
        let mut stacks: Vec<(Option<usize>, Option<usize>)> = Vec::new();
        for stack in &self.stacks {
            let (old_method, method) = methods[stack.method];
            let (old_parent, parent) = (stack.parent.map(|it| stacks[it].0), stack.parent.map(|it| stacks[it].1));
            let old = match (old_parent, old_method) {
                (Some(None), _) | (_, None) => None,
                (_, Some(method)) => earlier.stack_index.get(&(old_parent.flatten(), method)).copied(),
            };
            let (old_total, old_self) =
                old.map_or((0, 0), |old| (earlier.stacks[old].total_ns, earlier.stacks[old].self_ns));
            let (total_ns, self_ns) =
                (stack.total_ns.saturating_sub(old_total), stack.self_ns.saturating_sub(old_self));
            let kept = method.filter(|_| total_ns > 0 && parent != Some(None));
            stacks.push((
                old,
                kept.map(|method| between.add_stack(Stack { parent: parent.flatten(), method, total_ns, self_ns })),
            ));
        }
        Ok(between)
    }
}

impl ProfiledMethod {
    fn since(&self, old: &Self) -> Self {
        let mut durations = self.durations.clone();
        durations.subtract(&old.durations);
        let total_ns = self.total_ns.saturating_sub(old.total_ns);
        // The longest call is known exactly only if it is a new record.
        let ended_ns = self.ended_ns.saturating_sub(old.ended_ns);
        let estimate = durations.percentile(100).max(ended_ns.checked_div(durations.count()));
        let longest = if self.max_ns > old.max_ns { None } else { estimate };
        Self {
            name: self.name.clone(),
            calls: self.calls - old.calls,
            total_ns,
            self_ns: self.self_ns.saturating_sub(old.self_ns),
            max_ns: longest.unwrap_or(self.max_ns).min(self.max_ns).min(total_ns.max(ended_ns)),
            running_ns: self.running_ns.map(|running| running.saturating_sub(old.running_ns.unwrap_or_default())),
            muted: self.muted,
            ended_ns,
            durations,
        }
    }
}

impl Dropped {
    fn since(self, old: Self) -> Self {
        // A stack that was dropped earlier is missing from both.
        Self {
            stacks: self.stacks,
            deep_calls: self.deep_calls.saturating_sub(old.deep_calls),
            lost_calls: self.lost_calls.saturating_sub(old.lost_calls),
        }
    }
}
