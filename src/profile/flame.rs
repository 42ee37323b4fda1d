//! The stacks of a profile as the boxes of a flame graph, and as folded text.

use std::fmt::Write;

use super::{Profile, add};

/// The name of a box that holds the time of the stacks that the runtime dropped.
pub(super) const FOLDED: &str = "[short stacks]";

impl Profile {
    /// For each stack, the time of its dropped children: what is neither its own nor that of a listed child.
    pub(super) fn folded_times(&self) -> Vec<u64> {
        if self.dropped.stacks == 0 {
            return vec![0; self.stacks.len()];
        }
        let mut known: Vec<_> = self.stacks.iter().map(|stack| stack.self_ns).collect();
        for stack in &self.stacks {
            if let Some(parent) = stack.parent {
                add(&mut known[parent], stack.total_ns);
            }
        }
        self.stacks.iter().zip(known).map(|(stack, known)| stack.total_ns.saturating_sub(known)).collect()
    }

    /// One line for each stack, `outer;inner NANOSECONDS`, as flamegraph.pl and speedscope read them.
    pub fn folded(&self) -> String {
        let mut text = String::new();
        for (stack, folded) in self.stacks.iter().zip(self.folded_times()) {
            let callers = std::iter::successors(Some(stack), |stack| stack.parent.map(|parent| &self.stacks[parent]));
            let mut names: Vec<_> = callers.map(|stack| self.methods[stack.method].name.as_str()).collect();
            names.reverse();
            let path = names.join(";");
            if stack.self_ns > 0 {
                let _ = writeln!(text, "{path} {}", stack.self_ns);
            }
            if folded > 0 {
                let _ = writeln!(text, "{path};{FOLDED} {folded}");
            }
        }
        text
    }
}
