//! The stacks of a profile as the boxes of a flame graph, and as folded text.

use std::cmp::Reverse;
use std::fmt::Write;

use super::{Profile, Stack, add};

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
    ///
    /// Each line repeats its callers, which for a large program comes to gigabytes. So the shortest stacks are folded
    /// into their callers until the text has about `max_bytes`; the second result says how many were.
    pub fn folded(&self, max_bytes: usize) -> (String, usize) {
        let mut folded = self.folded_times();
        let times = self.subtree_times(&folded);
        let is_listed = self.longest_stacks(&times, max_bytes);
        for (index, stack) in self.stacks.iter().enumerate().filter(|(index, _)| !is_listed[*index]) {
            stack.parent.into_iter().for_each(|parent| add(&mut folded[parent], times[index]));
        }
        let mut text = String::new();
        for (index, stack) in self.stacks.iter().enumerate().filter(|(index, _)| is_listed[*index]) {
            let path = self.path(stack);
            if stack.self_ns > 0 {
                let _ = writeln!(text, "{path} {}", stack.self_ns);
            }
            if folded[index] > 0 {
                let _ = writeln!(text, "{path};{FOLDED} {}", folded[index]);
            }
        }
        (text, is_listed.iter().filter(|is_listed| !**is_listed).count())
    }

    fn path(&self, stack: &Stack) -> String {
        let callers = std::iter::successors(Some(stack), |stack| stack.parent.map(|parent| &self.stacks[parent]));
        let mut names: Vec<_> = callers.map(|stack| self.methods[stack.method].name.as_str()).collect();
        names.reverse();
        names.join(";")
    }

    /// The width of each stack's box, which is never less than that of a child.
    fn subtree_times(&self, folded: &[u64]) -> Vec<u64> {
        let mut times = folded.to_vec();
        for (index, stack) in self.stacks.iter().enumerate().rev() {
            add(&mut times[index], stack.self_ns);
            let time = times[index];
            stack.parent.into_iter().for_each(|parent| add(&mut times[parent], time));
        }
        times
    }

    /// Marks the outermost stacks, and as many of the others as fit, longest first.
    fn longest_stacks(&self, times: &[u64], max_bytes: usize) -> Vec<bool> {
        let mut lengths: Vec<usize> = Vec::with_capacity(self.stacks.len());
        for stack in &self.stacks {
            lengths.push(stack.parent.map_or(0, |parent| lengths[parent]) + self.methods[stack.method].name.len() + 1);
        }
        let mut order: Vec<_> = (0..self.stacks.len()).collect();
        // The sort is stable, so a parent stays ahead of a child that is as wide.
        order.sort_by_key(|&index| Reverse(times[index]));
        let (mut is_listed, mut bytes) = (vec![false; order.len()], 0usize);
        for index in order {
            // A stack has up to two lines.
            bytes = bytes.saturating_add(2 * lengths[index]);
            is_listed[index] = bytes <= max_bytes || self.stacks[index].parent.is_none();
        }
        is_listed
    }
}
