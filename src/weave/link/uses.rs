//! Checks that each use in a class's code still links, and leads where it did.

use foldhash::HashMap;

use super::LinkCheck;
use super::cause::describe;
use crate::Result;
use crate::classfile::{Flags, MemberRef};
use crate::jvm::{Classes, Declaration, Link, LinkError, Use, UsePlace, User, Visibility, each_use, is_virtual, link};
use crate::source::{describe_class, describe_method};
use crate::verify::verify_among;

/// A use of a member that may have gone wrong.
struct SuspectUse<'u> {
    place: UsePlace,
    member: MemberRef<'u>,
    /// What it led to before, and what it leads to now.
    old: Option<Declaration>,
    new: Option<Declaration>,
}

impl<'c> LinkCheck<'c> {
    pub(super) fn uses(&mut self) -> Result<()> {
        let class = self.class;
        let (mut is_affected, mut needing_receivers) = (HashMap::default(), Vec::new());
        each_use(class, |place, used| {
            let user = User { class, method: &class.methods[place.method] };
            let (Use::Class { name: owner, .. } | Use::Member { member: MemberRef { owner, .. }, .. }) = used;
            if !is_affected.contains_key(owner) {
                is_affected.insert(owner, self.is_affected(owner)?);
            }
            if !is_affected[owner] {
                return Ok(());
            }
            let ((before, old), (after, new)) = (link(&self.before, user, used)?, link(&self.after, user, used)?);
            let Use::Member { member, .. } = used else { return self.class_use(place, owner, &before, &after) };
            let used = SuspectUse { place, member, old, new };
            match after {
                _ if self.check_removal(&used, &after)? || self.check_hiding(&used)? => {}
                _ if after == before => {}
                Link::Broken(error) => self.refuse_member_use(&used, error)?,
                Link::NeedsReceiver => needing_receivers.push(used),
                Link::Sound | Link::Unknown(_) => {}
            }
            Ok(())
        })?;
        self.check_receivers(&needing_receivers)
    }

    /// Whether a change can bear on this class's uses of `owner` and of the members that it has or inherits.
    fn is_affected(&self, owner: &[u8]) -> Result<bool> {
        let own = self.class.name;
        if owner.starts_with(b"[") {
            return Ok(false);
        }
        // Two classes that move together may leave the host of their nest behind.
        if owner != own && self.before.same_package(own, owner)? && self.moved_by(own)?.is_some() {
            return Ok(true);
        }
        for header in self.changeable_lineage(owner)? {
            if self.in_shape(&header.name, |_| Some(()))?.is_some() || self.mover(own, &header.name)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn user(&self, place: UsePlace) -> String {
        let method = &self.class.methods[place.method];
        describe_method(self.class.name, method.name, method.descriptor)
    }

    fn class_use(&mut self, place: UsePlace, name: &[u8], before: &Link, after: &Link) -> Result<()> {
        let (&Link::Broken(error), true) = (after, after != before) else { return Ok(()) };
        let (user, flags) = (self.user(place), self.class_flags(name)?);
        if error == LinkError::AbstractClass {
            let reason = format!("it cannot be abstract: {user} creates an instance of it");
            self.refuse(describe_class(name), flags.map(|flags| flags.rule), reason);
            return Ok(());
        }
        self.refuse_hidden_class(user, name, "uses it")
    }

    /// For a class that `user`, which is this class or one of its methods, can no longer name.
    pub(super) fn refuse_hidden_class(&mut self, user: String, name: &[u8], how: &str) -> Result<()> {
        let was_public = self.before.header(name)?.is_some_and(|header| header.access.has(Flags::PUBLIC));
        match self.class_flags(name)?.filter(|_| was_public) {
            Some(flags) => self.refuse(describe_class(name), flags.rule, format!("it must stay public: {user} {how}")),
            None => {
                let rule = self.mover(self.class.name, name)?;
                self.refuse(user, rule, parted(&describe_class(name), Visibility::Package));
            }
        }
        Ok(())
    }

    /// Says whether the member is removed. A call of a removed override is fine if it comes to an inherited method.
    fn check_removal(&mut self, used: &SuspectUse<'_>, after: &Link) -> Result<bool> {
        let Some(old) = &used.old else { return Ok(false) };
        let change = self.member_change(&old.owner.name, used.member.into())?;
        let Some(change) = change.filter(|change| change.new.is_none()) else { return Ok(false) };
        let stands_in = used.new.as_ref().is_some_and(|new| {
            is_virtual(old.access)
                && is_virtual(new.access)
                && (new.access.has(Flags::PUBLIC) || Visibility::of(new.access) == Visibility::of(old.access))
                && (old.access.has(Flags::ABSTRACT) || !new.access.has(Flags::ABSTRACT))
        });
        if !change.name_and_type().is_method() || !stands_in || *after != Link::Sound {
            let reason = format!("it cannot be removed: {} uses it", self.user(used.place));
            self.refuse(describe(&old.owner.name, used.member.into()), change.rule, reason);
        }
        Ok(true)
    }

    /// Says whether a member of an added supertype has come between the use and what it led to. One that overrides may.
    fn check_hiding(&mut self, used: &SuspectUse<'_>) -> Result<bool> {
        let (Some(old), Some(new)) = (&used.old, &used.new) else { return Ok(false) };
        let is_override = used.member.descriptor.starts_with(b"(") && is_virtual(old.access) && is_virtual(new.access);
        if old.owner.name == new.owner.name || is_override {
            return Ok(false);
        }
        let Some(addition) = self.addition_of(used.member.owner, &new.owner.name)? else { return Ok(false) };
        let [old, new] = [old, new].map(|it| describe(&it.owner.name, used.member.into()));
        let reason = format!("{}: {} would then use {new} instead of {old}", addition.cannot(), self.user(used.place));
        self.refuse(describe_class(&addition.class), addition.supertype.rule, reason);
        Ok(true)
    }

    fn refuse_member_use(&mut self, used: &SuspectUse<'_>, error: LinkError) -> Result<()> {
        let (user, member) = (self.user(used.place), used.member.into());
        let Some(found) = &used.new else { return self.refuse_lost_member(used) };
        let (owner, visibility) = (&*found.owner.name, Visibility::of(found.access));
        let is_of_access = matches!(error, LinkError::Inaccessible | LinkError::ProtectedHandle);
        let change = self.member_change(owner, member)?;
        let change = change.filter(|change| !is_of_access || visibility < Visibility::of(change.old));
        let target = describe(owner, member);
        if error == LinkError::HiddenHandle {
            self.refuse_hidden_class(user, owner, "uses it")?;
        } else if let Some(change) = change {
            let reason = match error {
                LinkError::StaticMismatch => format!("`static` cannot be added or removed: {user} uses it"),
                LinkError::FinalField | LinkError::LateFinalField => format!("it cannot be final: {user} assigns it"),
                _ => format!("it cannot be {visibility}: {user} uses it"),
            };
            self.refuse(target, change.rule, reason);
        } else if let Some(addition) = self.addition_of(used.member.owner, owner)? {
            let reason = format!("{}: {user} would then refer to {target}, which it cannot use", addition.cannot());
            self.refuse(describe_class(&addition.class), addition.supertype.rule, reason);
        } else if let Some(rule) = self.mover(self.class.name, owner)?.or(self.moved_by(self.class.name)?) {
            self.refuse(user, rule, parted(&target, visibility));
        } else {
            self.refuse_lost_member(used)?;
        }
        Ok(())
    }

    /// For a member that the class which the use names no longer inherits.
    fn refuse_lost_member(&mut self, used: &SuspectUse<'_>) -> Result<()> {
        let (user, named, member) = (self.user(used.place), used.member.owner, used.member.into());
        if let Some((owner, change)) = self.nearest_change(named, member)? {
            let what = change.new.map_or("removed".to_owned(), |new| Visibility::of(new).to_string());
            self.refuse(describe(&owner, member), change.rule, format!("it cannot be {what}: {user} uses it"));
        } else {
            let generator = self.program.rules.reshaping.generator_of(named).map(|(rule, _)| rule);
            let rule = self.any_addition(named)?.map(|addition| addition.supertype.rule).or(generator);
            self.refuse(
                user,
                rule,
                format!("it uses {}, which it could no longer use after the change", describe(named, member)),
            );
        }
        Ok(())
    }

    /// These uses are of protected members of a superclass that has come to be in another package.
    fn check_receivers(&mut self, uses: &[SuspectUse<'_>]) -> Result<()> {
        if uses.is_empty() {
            return Ok(());
        }
        for finding in verify_among(self.class.bytes, self.program)?.findings {
            let is_there = |used: &&SuspectUse<'_>| {
                finding.method == Some(used.place.method) && finding.offset.map(u32::from) == Some(used.place.offset)
            };
            if let Some(used) = uses.iter().find(is_there) {
                self.refuse_member_use(used, LinkError::Inaccessible)?;
            }
        }
        Ok(())
    }
}

fn parted(used: &str, visibility: Visibility) -> String {
    format!(
        "it uses {used}, which is {visibility} and would end up in another package; move the two classes together, or \
         widen the access with an `access` rule"
    )
}
