//! Checks that no use which Groovy resolves by name leads to a member that is removed.

use super::LinkCheck;
use super::cause::describe;
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::OBJECT;
use crate::select::Selector;
use crate::source::{
    Candidate, Definition, DynamicKind, DynamicUse, Receiver, describe_class, enclosing_names, groovy,
};
use crate::weave::Reshaping;

impl LinkCheck<'_> {
    pub(super) fn dynamic_uses(&mut self) -> Result<()> {
        let uses = self.original.dynamic_uses()?;
        if uses.is_empty() {
            return Ok(());
        }
        let (class, losing) = (self.original.class, self.classes_losing_members()?);
        for used in uses {
            let holder = &class.methods[used.method];
            if self.shape.flags_of(holder.into(), holder.access).is_none() {
                continue;
            }
            let user = self.original.describe(Definition::Method(used.method));
            if let Some((member, rule)) = self.removed_candidate(used, used.receiver_class())? {
                self.refuse(member, rule, format!("it cannot be removed: {user} uses it by name"));
            } else if let Some((member, rule)) = self.possibly_removed(used, &losing)? {
                let reason = format!(
                    "it cannot be removed: {user} uses a member of that name dynamically, on an object that may be of \
                     this class"
                );
                self.refuse(member, rule, reason);
            }
        }
        losing.iter().try_for_each(|owner| self.implicit_uses(owner))
    }

    fn implicit_uses(&mut self, owner: &[u8]) -> Result<()> {
        let (user, Some(members)) = (self.original.class, self.program.before.members(owner)?) else { return Ok(()) };
        for method in &members.methods {
            if let Some(change) = self.member_change(owner, method.name_and_type())?.filter(|it| it.new.is_none())
                && let Some(how) = groovy::implicit_use(user, owner, method)
            {
                let reason = format!("it cannot be removed: {} may call it {how}", describe_class(user.name));
                self.refuse(describe(owner, method.name_and_type()), change.rule, reason);
            }
        }
        Ok(())
    }

    /// The classes that lose a member, among those that this one mentions and those that a rule spells out.
    fn classes_losing_members(&self) -> Result<Vec<Box<[u8]>>> {
        let class = self.original.class;
        let mut names = Vec::from_iter(enclosing_names(class.name).map(Box::<[u8]>::from));
        names.extend(class.pool.iter().filter_map(|(index, _)| class.pool.class_name(index).ok()).map(Box::from));
        for (_, selector) in self.removing_selectors() {
            names.extend(selector.spelt_classes(self.program.before)?.iter().flatten().map(|it| it.name.clone()));
        }
        names.sort();
        names.dedup();
        let mut losing = Vec::new();
        for name in names.into_iter().filter(|name| !name.starts_with(b"[")) {
            if self.in_shape(&name, |shape| Some(shape.members().iter().any(|it| it.new.is_none())))? == Some(true) {
                losing.push(name);
            }
        }
        Ok(losing)
    }

    fn removing_selectors(&self) -> impl Iterator<Item = (usize, &Selector)> {
        let rules = self.program.rules.rules.iter().enumerate();
        let removing = rules.filter(|(_, rule)| rule.reshapings().any(|it| matches!(it, Reshaping::Removal)));
        removing.flat_map(|(number, rule)| {
            let definitions = rule.query.targets.iter().filter(|(target, _)| !target.is_use_site());
            definitions.map(move |(_, selector)| (number, selector))
        })
    }

    /// A removed member that the use may lead to if its receiver is of this class, and the rule that removes it.
    fn removed_candidate(&self, used: &DynamicUse, class: &[u8]) -> Result<Option<(String, usize)>> {
        let (mut removed, mut kept) = (Vec::new(), Vec::new());
        for Candidate { owner, member } in used.candidates_in(class, self.program.before)? {
            match self.member_change(&owner, member.name_and_type())?.filter(|change| change.new.is_none()) {
                Some(change) => removed.push((owner, change)),
                None if !member.access.has(Flags::ABSTRACT) => kept.push(member),
                None => {}
            }
        }
        // A call of a removed override goes to the inherited method.
        removed.retain(|(_, change)| kept.iter().all(|it| it.name_and_type() != change.name_and_type()));
        Ok(removed.first().map(|(owner, change)| (describe(owner, change.name_and_type()), change.rule)))
    }

    fn possibly_removed(&self, used: &DynamicUse, losing: &[Box<[u8]>]) -> Result<Option<(String, usize)>> {
        if matches!(used.receiver, Receiver::Class(_)) {
            return Ok(None);
        }
        for class in losing {
            if used.may_be_on(class, self.program.before)?
                && let Some(found) = self.removed_candidate(used, class)?
            {
                return Ok(Some(found));
            }
        }
        // The classes of a rule with a wildcard cannot be listed, so the member's name has to do.
        let mut names = used.method_names();
        names.extend((used.kind != DynamicKind::Call).then(|| used.name.to_vec()));
        for (rule, selector) in self.removing_selectors().filter(|_| used.receiver_class() == OBJECT) {
            if names.iter().any(|name| selector.spells_member(name))
                && selector.spelt_classes(self.program.before)?.is_none()
            {
                return Ok(Some((selector.to_string(), rule)));
            }
        }
        Ok(None)
    }
}
