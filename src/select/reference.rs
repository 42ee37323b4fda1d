//! Whether a selector matches a member that code refers to, perhaps through a class that only inherits it.

use super::subtype::{certain, either, named_classes};
use super::{Selector, Site, SiteForm, Target, site};
use crate::Result;
use crate::classfile::{Constant, Constants, Flags, Index, MemberRef};
use crate::jvm::{self, Declaration, Lookup, OBJECT, Resolved, Truth};
use crate::source::{
    Ancestry, Definition, MethodRole, Subject, is_helper_name, kotlin, own_lambda_body, possible_source_names,
    possible_source_owner, scala,
};

/// A use that a selector matches, or might match but for a missing class.
pub(super) struct MatchedUse {
    pub site: Site,
    pub truth: Truth,
}

/// Whether `f$default`, which Kotlin calls to fill in default arguments, counts as `f`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DefaultStubs {
    /// It has another signature, so an action that works on the call's arguments cannot take it for `f`.
    #[default]
    Distinct,
    /// It counts.
    Same,
}

impl Selector {
    /// The uses of this kind in the class. Its code is read only if the pool holds a member that matches.
    pub(super) fn uses(&self, target: Target, subject: &Subject<'_>, stubs: DefaultStubs) -> Result<Vec<MatchedUse>> {
        let class = subject.class;
        let mut members: Vec<(Index, Truth)> = Vec::new();
        for (index, constant) in class.pool.iter() {
            let is_of_kind = match constant {
                Constant::Field { .. } => matches!(target, Target::Read | Target::Write),
                Constant::Method { .. } | Constant::InterfaceMethod { .. } => {
                    target == if class.pool.signature(index)?.0 == b"<init>" { Target::New } else { Target::Call }
                }
                _ => false,
            };
            if is_of_kind {
                let truth = self.matches_reference(subject, class.pool.member(index)?, stubs)?;
                members.extend((truth != Truth::No).then_some((index, truth)));
            }
        }
        if members.is_empty() || subject.is_continuation() {
            return Ok(Vec::new());
        }
        let truth_of = |index: Index| members.binary_search_by_key(&index, |member| member.0).map(|at| &members[at].1);
        let mut uses = Vec::new();
        for mut site in site::find(class, |index| truth_of(index).is_ok())? {
            let Ok(truth) = truth_of(site.reference).cloned() else { continue };
            if site.kind.target() != target || self.continues_a_use(subject, &site, stubs)? {
                continue;
            }
            if let Resolved::Found(Declaration { owner, .. }) = resolve(subject.lookup, site.member(&class.pool)?)? {
                site.declaring = Some(owner.name.clone());
            }
            uses.push(MatchedUse { site, truth });
        }
        Ok(uses)
    }

    /// Whether a site only carries on from another that the selector matches, so that one use would count twice.
    fn continues_a_use(&self, subject: &Subject<'_>, site: &Site, stubs: DefaultStubs) -> Result<bool> {
        let (holder, member) = (&subject.class.methods[site.method], site.member(&subject.class.pool)?);
        if site.form == SiteForm::SuperConstructor {
            return Ok(self.matches_owner(subject)? == Truth::Yes);
        }
        if subject.continues_call(site.method)
            && (holder.name != member.name || self.matches_member(holder.name, holder.descriptor))
        {
            return Ok(true);
        }
        let is_default_stub =
            holder.name.strip_suffix(kotlin::DEFAULT_STUB) == Some(member.name) && member.owner == subject.class.name;
        let is_static_stub = holder.name == member.name
            && possible_source_owner(member.owner) == Some(subject.class.name)
            && subject.role(site.method) == MethodRole::Forwarder;
        Ok(is_default_stub && stubs == DefaultStubs::Same || is_static_stub && self.owner.matches(subject.class.name))
    }

    pub(super) fn matches_reference(
        &self,
        subject: &Subject<'_>,
        member: MemberRef<'_>,
        stubs: DefaultStubs,
    ) -> Result<Truth> {
        let is_plain_match = self.matches_member(member.name, member.descriptor)
            || self.matches_as_polymorphic(subject.lookup, member)?;
        let may_be_mangled = !is_plain_match
            && self.member.as_ref().is_some_and(|it| {
                member.name.contains(&b'$')
                    && possible_source_names(member.name).iter().any(|name| it.matches_name(name))
            });
        if !is_plain_match && !may_be_mangled || self.is_compiler_call(subject, member, stubs) {
            return Ok(Truth::No);
        }
        let owner =
            either(self.matches_referred_owner(subject.lookup, member)?, || self.matches_companion(subject, member))?;
        if owner == Truth::No || is_plain_match && self.conditions.is_empty() {
            return Ok(owner);
        }
        Ok(match self.matches_declaration(subject, member, stubs)? {
            Truth::Yes => owner,
            other => other,
        })
    }

    /// A call of a method such as `MethodHandle::invokeExact` has a descriptor of its own, and is of that method still.
    fn matches_as_polymorphic(&self, lookup: &Lookup<'_>, member: MemberRef<'_>) -> Result<bool> {
        let declared = jvm::signature_polymorphic(lookup, member.owner, member.name)?;
        Ok(declared.is_some_and(|method| self.matches_member(&method.name, &method.descriptor)))
    }

    /// Whether a wildcard has met a compiler's own call: to a lambda's body, or to a stub that holds the real use.
    fn is_compiler_call(&self, subject: &Subject<'_>, member: MemberRef<'_>, stubs: DefaultStubs) -> bool {
        let is_made = || {
            member.name.starts_with(b"access$")
                || member.name.ends_with(kotlin::DEFAULT_STUB) && stubs == DefaultStubs::Distinct
                || kotlin::is_suspend_impl(member.name)
                || own_lambda_body(subject.class, member).is_some()
        };
        (is_helper_name(member.name) || member.name.contains(&b'$') && is_made())
            && !self.spells_member(member.name)
            && !self.takes_forwarders()
    }

    /// Kotlin calls a `@JvmStatic` function on the companion object, and not in the class that it is static in.
    fn matches_companion(&self, subject: &Subject<'_>, member: MemberRef<'_>) -> Result<Truth> {
        if !possible_source_owner(member.owner).is_some_and(|outer| self.owner.matches(outer)) {
            return Ok(Truth::No);
        }
        let is_static = subject.visit(member.owner, |companion| {
            let method = companion.class.find_method(member.name, member.descriptor);
            Ok(method
                .map(|method| companion.host(method))
                .transpose()?
                .is_some_and(|it| self.matches_jvm_static(companion, it)))
        });
        Ok(is_static?.map_or_else(|| Truth::Unknown(member.owner.into()), certain))
    }

    /// A member belongs to the class that the code names, to the one that declares it, and to those between.
    pub(super) fn matches_referred_owner(&self, lookup: &Lookup<'_>, member: MemberRef<'_>) -> Result<Truth> {
        let owner = if member.owner.starts_with(b"[") { OBJECT } else { member.owner };
        if self.owner.matches(owner) {
            return Ok(Truth::Yes);
        }
        if self.subtypes {
            return Ancestry::of(owner, lookup)?.includes(&self.owner, lookup);
        }
        if member.name == b"<init>" {
            return Ok(Truth::No);
        }
        // The cheapest questions come first: most calls are of classes that cannot inherit from the named ones.
        let named = named_classes(&self.owner, lookup)?;
        if named.is_some_and(|named| named.iter().all(|class| class.access.has(Flags::FINAL))) {
            return Ok(Truth::No);
        }
        let ancestry = Ancestry::of(owner, lookup)?;
        let inherits = ancestry.includes(&self.owner, lookup)?;
        if inherits == Truth::No {
            return Ok(Truth::No);
        }
        let resolved = resolve(lookup, member)?;
        for named in ancestry.names().filter(|name| self.owner.matches(name)) {
            if let Some(found) = resolved.found()
                && scala::is_mixed_in(lookup, &found.owner.name, member, named)?
            {
                return Ok(Truth::Yes);
            }
        }
        match resolved {
            Resolved::Found(Declaration { owner: declaring, .. }) if *declaring.name == *owner => Ok(Truth::No),
            Resolved::Found(Declaration { owner: declaring, .. }) => {
                let mut named = ancestry.names().filter(|name| self.owner.matches(name));
                named.try_fold(Truth::No, |truth, name| either(truth, || lookup.is_subtype(name, &declaring.name)))
            }
            Resolved::Absent => Ok(Truth::No),
            Resolved::Unknown(_) if self.lacks(lookup, member)? => Ok(Truth::No),
            Resolved::Unknown(_) => Ok(inherits),
        }
    }

    /// Whether the classes that the selector names are known to have no such member to hand down.
    fn lacks(&self, lookup: &Lookup<'_>, member: MemberRef<'_>) -> Result<bool> {
        let Some(named) = named_classes(&self.owner, lookup)? else { return Ok(false) };
        for class in named {
            match resolve(lookup, MemberRef { owner: &class.name, ..member })? {
                Resolved::Absent => {}
                Resolved::Found(Declaration { access, .. }) if access.has(Flags::PRIVATE) => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Annotations, modifiers and Kotlin's source names are found where the member is declared.
    fn matches_declaration(&self, subject: &Subject<'_>, member: MemberRef<'_>, stubs: DefaultStubs) -> Result<Truth> {
        let declaring = match resolve(subject.lookup, member)? {
            Resolved::Found(Declaration { owner, .. }) => owner,
            Resolved::Absent => return Ok(Truth::No),
            Resolved::Unknown(missing) => return Ok(Truth::Unknown(missing)),
        };
        let fits = subject.visit(&declaring.name, |declaring| {
            let item = match declaring.class.find_method(member.name, member.descriptor) {
                Some(method) if stubs == DefaultStubs::Same => Some(Definition::Method(declaring.host(method)?)),
                Some(method) => Some(Definition::Method(method)),
                None => declaring.class.find_field(member.name, member.descriptor).map(Definition::Field),
            };
            let Some(item) = item.filter(|&item| self.member_miss(declaring, item).is_none()) else { return Ok(false) };
            Ok(self.condition_miss(declaring, item, true)?.is_none())
        });
        Ok(certain(fits? == Some(true)))
    }
}

fn resolve(lookup: &Lookup<'_>, member: MemberRef<'_>) -> Result<Resolved> {
    jvm::resolve(lookup, member.owner, member.into())
}
