//! Which members go from a class: those that the rules match, and those that only served them.

use std::collections::BTreeMap;

use super::Remove;
use crate::Result;
use crate::jvm::{Use, UsePlace, each_use};
use crate::select::Match;
use crate::source::{MethodRole, Subject};
use crate::weave::Selection;

/// What goes from one class, by position, each with the number of the rule that is the cause.
#[derive(Default)]
pub struct Removed {
    pub class: Option<usize>,
    pub fields: BTreeMap<usize, usize>,
    pub methods: BTreeMap<usize, usize>,
}

impl Removed {
    pub fn of(subject: &Subject<'_>, selections: &[Selection<'_, Remove>]) -> Result<Self> {
        let mut removed = Self::default();
        for &Selection { rule, matches, .. } in selections.iter().rev() {
            for matched in matches {
                match *matched {
                    Match::Class => removed.class = Some(rule),
                    Match::Field(field) => _ = removed.fields.insert(field, rule),
                    Match::Method(method) => {
                        removed
                            .methods
                            .extend(subject.implementation(method).into_iter().chain([method]).map(|it| (it, rule)));
                    }
                    _ => {}
                }
            }
        }
        if !removed.fields.is_empty() || !removed.methods.is_empty() {
            removed.add_forwarders(subject)?;
            removed.add_lambda_bodies(subject, |_, _| None)?;
        }
        Ok(removed)
    }

    /// Adds the bridges, accessors and stubs that lead to what goes.
    fn add_forwarders(&mut self, subject: &Subject<'_>) -> Result<()> {
        let (class, mut forwarded) = (subject.class, Vec::new());
        each_use(class, |UsePlace { method, .. }, used| {
            if let Use::Member { member, .. } = used
                && member.owner == class.name
                && subject.role(method) == MethodRole::Forwarder
            {
                let (name, descriptor) = (member.name, member.descriptor);
                forwarded.push((method, class.find_method(name, descriptor), class.find_field(name, descriptor)));
            }
            Ok(())
        })?;
        self.grow(|removed| {
            let causes = forwarded.iter().filter_map(|&(forwarder, method, field)| {
                let rule =
                    method.and_then(|it| removed.methods.get(&it)).or(field.and_then(|it| removed.fields.get(&it)));
                Some((forwarder, *rule?))
            });
            causes.collect()
        });
        Ok(())
    }

    /// Adds the body of each lambda that nothing makes any more. `remover` gives the rule that drops an instruction.
    pub fn add_lambda_bodies(
        &mut self,
        subject: &Subject<'_>,
        remover: impl Fn(usize, u32) -> Option<usize>,
    ) -> Result<()> {
        let lambdas = subject.lambdas()?;
        self.grow(|removed| {
            let mut causes = BTreeMap::new();
            for (lambda, body) in lambdas.iter().filter_map(|lambda| Some((lambda, lambda.body?))) {
                let rule = removed.methods.get(&lambda.method).copied().or(remover(lambda.method, lambda.offset));
                causes.entry(body).and_modify(|cause: &mut Option<_>| *cause = cause.and(rule)).or_insert(rule);
            }
            causes.into_iter().filter_map(|(body, rule)| Some((body, rule?))).collect()
        });
        Ok(())
    }

    /// Adds the methods that `follow` gives, until it gives no new one.
    fn grow(&mut self, follow: impl Fn(&Self) -> Vec<(usize, usize)>) {
        let mut known = None;
        while known.replace(self.methods.len()) != Some(self.methods.len()) {
            follow(self).into_iter().for_each(|(method, rule)| _ = self.methods.entry(method).or_insert(rule));
        }
    }
}
