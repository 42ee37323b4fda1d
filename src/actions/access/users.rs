//! Checks that a class's code can still use the classes and members whose flags change.

use foldhash::HashMap;

use super::others::Others;
use super::planned::{Break, MemberChange, Planned};
use crate::Result;
use crate::actions::jvm::uses::{Use, each_use};
use crate::actions::jvm::visibility::{Visibility, can_use_class, nest_host, same_package};
use crate::classfile::{Flags, MemberRef, op};
use crate::jvm::{Resolved, Truth};
use crate::select::{Item, Subject, describe_class};

pub fn check(subject: &Subject<'_>, others: &Others<'_>) -> Result<Vec<Break>> {
    let (mut breaks, mut plans_above, mut instantiated) = (Vec::new(), HashMap::default(), Vec::new());
    each_use(subject.class, |method, found| {
        let user = User { subject, others, method };
        match found {
            Use::Class { name, is_instantiated } => {
                instantiated.extend(is_instantiated.then_some((method, name)));
                breaks.extend(user.class(name, is_instantiated)?);
            }
            Use::Member { member, opcode, is_handle } => {
                if !plans_above.contains_key(member.owner) {
                    plans_above.insert(member.owner, others.planned_from(std::iter::once(member.owner))?);
                }
                for planned in &plans_above[member.owner] {
                    let Some(change) = planned.member(member.name, member.descriptor) else { continue };
                    let is_new = member.name == b"<init>" && instantiated.contains(&(method, member.owner));
                    breaks.extend(user.member(planned, change, &Usage { member, opcode, is_handle, is_new })?);
                }
            }
        }
        Ok(())
    })?;
    Ok(breaks)
}

/// One method, as a user of other things.
struct User<'u, 'a> {
    subject: &'u Subject<'a>,
    others: &'u Others<'u>,
    method: usize,
}

struct Usage<'u> {
    member: MemberRef<'u>,
    opcode: u8,
    is_handle: bool,
    /// Whether a constructor is called for a new object, and not as `super(...)`.
    is_new: bool,
}

impl User<'_, '_> {
    fn class(&self, name: &[u8], is_instantiated: bool) -> Result<Option<Break>> {
        let Some(planned) = self.others.planned(name)? else { return Ok(None) };
        let Some(change) = &planned.class else { return Ok(None) };
        let is_usable = |access| can_use_class(self.subject.class.name, name, access);
        let problem = match change.new {
            new if is_usable(change.old) && !is_usable(new) => format!("it cannot be hidden: {} uses it", self.name()),
            new if is_instantiated && new.has(Flags::ABSTRACT) => {
                format!("it cannot be abstract: {} makes one", self.name())
            }
            _ => return Ok(None),
        };
        Ok(Some(Break { target: describe_class(name), rule: change.rule, reason: problem }))
    }

    fn member(&self, planned: &Planned, change: &MemberChange, usage: &Usage<'_>) -> Result<Option<Break>> {
        let visibility = Visibility::of(change.new);
        let writes = matches!(usage.opcode, op::PUTFIELD | op::PUTSTATIC);
        let reason = if change.old.has(Flags::STATIC) != change.new.has(Flags::STATIC) {
            format!("whether it is static cannot change: {} uses it", self.name())
        } else if writes && change.new.without(change.old).has(Flags::FINAL) && !self.initializes(planned, usage) {
            format!("it cannot be final: {} assigns it", self.name())
        } else if visibility < Visibility::of(change.old) && !self.can_use(planned, change.new, usage)? {
            format!("it cannot be {visibility}: {} uses it", self.name())
        } else {
            return Ok(None);
        };
        Ok(self.reaches(planned, usage)?.then(|| planned.broken_by(change, reason)))
    }

    /// Whether the reference leads to the member of `planned`, and not to one that a subclass declares.
    fn reaches(&self, planned: &Planned, usage: &Usage<'_>) -> Result<bool> {
        let MemberRef { owner, name, descriptor, .. } = usage.member;
        let resolved = if descriptor.starts_with(b"(") {
            self.others.lookup.resolve_method(owner, name, descriptor)?
        } else {
            self.others.lookup.resolve_field(owner, name, descriptor)?
        };
        Ok(!matches!(resolved, Resolved::Found { owner, .. } if owner.name != planned.name))
    }

    /// Only its own class's initialiser may assign a final field (JVMS 6.5, `putfield` and `putstatic`).
    fn initializes(&self, planned: &Planned, usage: &Usage<'_>) -> bool {
        let method = &self.subject.class.methods[self.method];
        let is_initializer =
            if usage.opcode == op::PUTSTATIC { method.is_static_initializer() } else { method.is_constructor() };
        is_initializer && !usage.is_handle && *self.subject.class.name == *planned.name
    }

    fn can_use(&self, planned: &Planned, access: Flags, usage: &Usage<'_>) -> Result<bool> {
        let class = self.subject.class;
        let extends = |subclass, ancestor| {
            Ok::<_, crate::Error>(self.others.lookup.is_subtype(subclass, ancestor)? == Truth::Yes)
        };
        Ok(match Visibility::of(access) {
            Visibility::Public => true,
            Visibility::Private => *nest_host(class)? == *planned.nest_host,
            _ if same_package(class.name, &planned.name) => true,
            Visibility::Package => false,
            // From another package, a protected instance member may be used only on the user's own kind (JVMS 4.10.1.8).
            Visibility::Protected => {
                let is_on_self = access.has(Flags::STATIC) || usage.opcode == op::INVOKESPECIAL && !usage.is_new;
                extends(class.name, &planned.name)? && (is_on_self || extends(usage.member.owner, class.name)?)
            }
        })
    }

    fn name(&self) -> String {
        self.subject.describe(Item::Method(self.method))
    }
}
