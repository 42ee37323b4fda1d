//! Kotlin's calls that leave out default arguments.
//!
//! Such a call goes to `f$default`, which calls `f`. An action on calls of `f` works on that inner call, and so misses
//! the outer one if the rule does not reach the class that declares `f`.

use super::{DefaultStubs, Match, Query, Selector, Target};
use crate::Result;
use crate::jvm::Truth;
use crate::source::{Definition, Subject, describe_field, kotlin};

impl Query {
    /// The calls that would escape the rule, each as the method that holds it and what to tell the user.
    pub(super) fn missed_calls(
        &self,
        target: Target,
        selector: &Selector,
        subject: &Subject<'_>,
    ) -> Result<Vec<(usize, Match)>> {
        let mut missed = Vec::new();
        // A rule on whole classes takes what it can get.
        if target != Target::Call
            || self.default_stubs == DefaultStubs::Same
            || self.is_sweeping()
            || !subject.is_kotlin()
        {
            return Ok(missed);
        }
        for found in selector.uses(target, subject, DefaultStubs::Same)? {
            let stub = found.site.member(&subject.class.pool)?;
            if found.truth != Truth::Yes || !stub.name.ends_with(kotlin::DEFAULT_STUB) {
                continue;
            }
            let declaring = found.site.declaring.as_deref().unwrap_or(stub.owner);
            let input = subject.lookup.input_name(declaring)?;
            let is_woven = input.as_ref().map_or(self.has_other_runs, |input| self.covers_input(input));
            let mut is_reached = is_woven && self.may_hold_uses(declaring);
            for (_, other) in self.targets.iter().filter(|(target, _)| *target == Target::Call) {
                is_reached |= other.matches_reference(subject, stub, DefaultStubs::Distinct)? == Truth::Yes;
            }
            if is_reached {
                continue;
            }
            let is_doubtful = self.is_shared && input.is_none() && self.may_hold_uses(declaring);
            let reason = format!(
                "a call here leaves out default arguments, so it goes through `{}`, whose own code the rule does not \
                 reach{}; add that selector to the rule's `call` (for `redirect`, the replacement then needs an \
                 overload that takes `(..., int, Object)`), or leave this method out with `except`",
                describe_field(stub.owner, stub.name),
                if is_doubtful { " unless that class is woven with the same rules" } else { "" }
            );
            let target = subject.describe(Definition::Method(found.site.method));
            let miss = if is_doubtful { Match::Doubtful { target, reason } } else { Match::Skipped { target, reason } };
            missed.push((found.site.method, miss));
        }
        Ok(missed)
    }
}
