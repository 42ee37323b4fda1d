//! Which locals are read again before they are overwritten. The others need no type in a frame.

use foldhash::HashMap;

use super::listing::slots_of;
use super::{Budget, DecodedCode};
use crate::Result;
use crate::classfile::op;

const GROUP: usize = u64::BITS as usize;

/// Worked out when first asked for, 64 locals at a time.
#[derive(Default)]
pub(super) struct Liveness {
    /// For each group of locals, those that are live before each position.
    groups: HashMap<usize, Vec<u64>>,
    budget: Budget,
}

impl Liveness {
    pub fn is_live(&mut self, listing: &DecodedCode, position: usize, slot: usize) -> Result<bool> {
        let group = slot / GROUP;
        if !self.groups.contains_key(&group) {
            self.groups.insert(group, solve(listing, group, &mut self.budget)?);
        }
        Ok(self.groups[&group][position] >> (slot % GROUP) & 1 == 1)
    }
}

fn solve(listing: &DecodedCode, group: usize, budget: &mut Budget) -> Result<Vec<u64>> {
    let mut live = vec![0u64; listing.instructions.len() + 1];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        budget.spend(live.len() * (GROUP + listing.catches.len()))?;
        for (position, listed) in listing.instructions.iter().enumerate().rev() {
            let next = listed.instruction.falls_through().then_some(position + 1);
            let after = listing.targets(position).chain(next).fold(0, |all, successor| all | live[successor]);
            let slots = slots_of(&listed.instruction).into_iter().flatten().filter(|slot| slot / GROUP == group);
            let touched = slots.fold(0, |all, slot| all | 1 << (slot % GROUP));
            let is_store = matches!(listed.instruction.opcode(), op::ISTORE..=op::ASTORE);
            let own = if is_store { after & !touched } else { after | touched };
            let before = listing.covering(position).fold(own, |all, catch| all | live[catch.target]);
            has_changed |= std::mem::replace(&mut live[position], before) != before;
        }
    }
    Ok(live)
}
