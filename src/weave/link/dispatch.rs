//! Checks that a virtual call on an object of a class still finds a body, and the one that it found before.

use foldhash::HashSet;

use super::LinkCheck;
use super::cause::{Addition, describe};
use super::overriding::Supertypes;
use crate::Result;
use crate::classfile::Flags;
use crate::classfile::view::package_of;
use crate::jvm::{
    Classes, Declaration, NameAndType, OBJECT, Selected, Visibility, declared_in, is_virtual, missing_class, resolve,
    select_method, supertypes,
};
use crate::source::describe_class;

impl LinkCheck<'_> {
    pub(super) fn dispatch(&mut self, supertypes: &Supertypes, method: NameAndType<'_>) -> Result<()> {
        let known = self.errors.len();
        for (header, addition) in &supertypes.added {
            if let Some(promise) = declared_in(&self.after, header, method)?.filter(|it| is_virtual(it.access)) {
                self.new_promise(addition, &promise, method)?;
            }
            if self.errors.len() > known {
                return Ok(());
            }
        }
        let mut kinds_seen = HashSet::default();
        for header in &supertypes.old {
            let Some(promise) = declared_in(&self.after, header, method)?.filter(|it| is_virtual(it.access)) else {
                continue;
            };
            // Calls through two superclasses fare alike, unless their packages matter.
            let old_flags = self.declared_before(&header.name, method)?.map(|old| old.access.only(Flags::VISIBILITY));
            let kind = (promise.access.only(Flags::VISIBILITY), old_flags, package_of(&header.name));
            if !header.is_interface() && !self.program.rules.renamings.is_any() && !kinds_seen.insert(kind) {
                continue;
            }
            self.old_promise(&promise, method)?;
            if self.errors.len() > known {
                return Ok(());
            }
        }
        self.promise_of_missing_class(supertypes, method)
    }

    fn is_concrete(&self) -> bool {
        !self.class.access.has(Flags::ABSTRACT) && !self.original.class.access.has(Flags::ABSTRACT)
    }

    /// For a method that an added supertype declares.
    fn new_promise(&mut self, addition: &Addition, promise: &Declaration, method: NameAndType<'_>) -> Result<()> {
        let own = self.class.name;
        let is_own_addition = *addition.class == *own;
        let declared = self.after.members(own)?.and_then(|members| Some(members.find(method)?.access));
        let is_unfit = |access: Flags| !access.has(Flags::PUBLIC) || access.has(Flags::STATIC);
        let problem = match select_method(&self.after, own, promise, method)? {
            _ if !is_own_addition && !self.is_concrete() => return Ok(()),
            _ if is_own_addition && promise.owner.is_interface() && declared.is_some_and(is_unfit) => {
                "the class's own method is not a public instance method".to_owned()
            }
            Selected::Method(_) => return Ok(()),
            Selected::NotPublic(_) => "the class's own method is not a public instance method".to_owned(),
            Selected::Conflict => "it would inherit two default methods for it".to_owned(),
            Selected::Unknown(missing) => missing_class(&missing, "which methods it has").to_string(),
            Selected::Abstract if !self.is_concrete() && self.had(method)? => return Ok(()),
            Selected::Abstract => "it has no such method".to_owned(),
        };
        let promised = describe(&promise.owner.name, method);
        let place = if is_own_addition { String::new() } else { format!(" in {}", describe_class(own)) };
        let reason = match addition.is_superclass {
            true if promise.access.has(Flags::ABSTRACT) => {
                format!("{}: {promised} is abstract{place}", addition.cannot())
            }
            true => format!("{}: it could not implement {promised}{place}: {problem}", addition.cannot()),
            false => format!("it cannot implement {promised}{place}: {problem}"),
        };
        self.refuse(describe_class(&addition.class), addition.supertype.rule, reason);
        Ok(())
    }

    /// Whether the class had the method before, with a body or as a promise for its subclasses to keep.
    fn had(&self, method: NameAndType<'_>) -> Result<bool> {
        Ok(resolve(&self.before, self.class.name, method)?.found().is_some_and(|found| is_virtual(found.access)))
    }

    /// For a method that one of the class's old supertypes declares.
    fn old_promise(&mut self, promise: &Declaration, method: NameAndType<'_>) -> Result<()> {
        let own = self.class.name;
        let Some(old) = self.declared_before(&promise.owner.name, method)? else { return Ok(()) };
        let has_lambdas = self.class.is_interface() && self.was_functional()?;
        if !self.is_concrete() && !has_lambdas {
            return Ok(());
        }
        // A call of a private method ran that very method.
        let before = if is_virtual(old.access) {
            select_method(&self.before, own, &old, method)?
        } else {
            Selected::Method(old)
        };
        let after = select_method(&self.after, own, promise, method)?;
        match (&before, &after) {
            (Selected::Method(old), Selected::Method(new)) if old.owner.name != new.owner.name => {
                self.other_body(promise, method, old, new)
            }
            (_, Selected::Method(_)) => Ok(()),
            (Selected::Method(old), _) => self.no_body(promise, method, old, &after),
            // It failed before too, or a missing class decides.
            _ => Ok(()),
        }
    }

    /// A removed method gives way to an inherited one, and an added supertype is there to bring its own.
    fn other_body(
        &mut self,
        promise: &Declaration,
        method: NameAndType<'_>,
        old: &Declaration,
        new: &Declaration,
    ) -> Result<()> {
        let own = self.class.name;
        let (old_change, new_change) =
            (self.member_change(&old.owner.name, method)?, self.member_change(&new.owner.name, method)?);
        if old_change.as_ref().is_some_and(|change| change.new.is_none())
            || self.addition_of(own, &new.owner.name)?.is_some()
        {
            return Ok(());
        }
        let (class, promised) = (describe_class(own), describe(&promise.owner.name, method));
        match (old_change, new_change) {
            (_, Some(change)) => {
                let reason = format!("after the change, it would unintentionally implement {promised} in {class}");
                self.refuse(describe(&new.owner.name, method), change.rule, reason);
            }
            // The class that declares the method reports that it no longer overrides.
            (Some(_), None) if !promise.owner.is_interface() && old.owner.name != promise.owner.name => {}
            (Some(change), None) if old.owner.name != promise.owner.name => {
                self.refuse(
                    describe(&old.owner.name, method),
                    change.rule,
                    format!("the change would stop it from implementing {promised} in {class}"),
                );
            }
            _ => {
                let reason = format!(
                    "after the change, a call of {promised} on this class would run a different method, {}",
                    describe(&new.owner.name, method)
                );
                self.refuse(class, self.any_cause(method)?, reason);
            }
        }
        Ok(())
    }

    fn no_body(
        &mut self,
        promise: &Declaration,
        method: NameAndType<'_>,
        old: &Declaration,
        after: &Selected,
    ) -> Result<()> {
        let own = self.class.name;
        let (class, promised) = (describe_class(own), describe(&promise.owner.name, method));
        let user = if self.class.is_interface() { format!("a lambda for {class}") } else { class.clone() };
        let lack = match after {
            Selected::Conflict => "would inherit two default methods for it",
            _ => "would be left with an abstract method",
        };
        let target = describe(&old.owner.name, method);
        if let Some(change) = self.member_change(&old.owner.name, method)? {
            let reason = match change.new {
                None => format!("it cannot be removed: {user} {lack}"),
                Some(new) if *old.owner.name == *own && Visibility::of(new) > Visibility::Private => {
                    format!("it must stay public to implement {promised}")
                }
                Some(_) => format!("the change would stop it from implementing {promised} in {class}"),
            };
            self.refuse(target, change.rule, reason);
        } else if let Selected::NotPublic(found) = after
            && let Some(change) = self.member_change(&found.owner.name, method)?
        {
            let reason = format!("after the change, it would unintentionally implement {promised} in {class}");
            self.refuse(describe(&found.owner.name, method), change.rule, reason);
        } else if let Some(addition) = self.any_addition(own)? {
            let reason = format!("{}: calls of {promised} on {user} would no longer run {target}", addition.cannot());
            self.refuse(describe_class(&addition.class), addition.supertype.rule, reason);
        } else {
            self.refuse(
                class,
                self.any_cause(method)?,
                format!("after the change, calls of {promised} on this class would no longer run {target}"),
            );
        }
        Ok(())
    }

    /// A class that cannot be found may declare a removed method abstract.
    fn promise_of_missing_class(&mut self, supertypes: &Supertypes, method: NameAndType<'_>) -> Result<()> {
        let own = self.class.name;
        let Some(missing) = supertypes.missing.as_ref().filter(|missing| ***missing != *OBJECT && self.is_concrete())
        else {
            return Ok(());
        };
        if let Some(old) = resolve(&self.before, own, method)?.found().filter(|old| is_virtual(old.access))
            && let Some(change) = self.member_change(&old.owner.name, method)?.filter(|change| change.new.is_none())
            && resolve(&self.after, own, method)?.found().is_none_or(|new| new.access.has(Flags::ABSTRACT))
        {
            let (class, missing) = (describe_class(own), describe_class(missing));
            let reason = format!(
                "it cannot be removed: {class} may need it to implement a method of {missing}, which is not on the \
                 class path"
            );
            self.refuse(describe(&old.owner.name, method), change.rule, reason);
        }
        Ok(())
    }

    /// Whether this interface had exactly one abstract method, so that lambdas may implement it. With bridges that one
    /// has several descriptors.
    fn was_functional(&self) -> Result<bool> {
        let mut names = HashSet::default();
        for header in supertypes(&self.before, self.class.name)?.into_iter().flatten() {
            for method in self.before.members(&header.name)?.iter().flat_map(|members| &members.methods) {
                let declaration = Declaration { owner: header.clone(), access: method.access };
                if method.access.has(Flags::ABSTRACT)
                    && let Selected::Abstract =
                        select_method(&self.before, self.class.name, &declaration, method.name_and_type())?
                    && resolve(&self.before, OBJECT, method.name_and_type())?.found().is_none()
                {
                    names.insert(method.name.clone());
                }
            }
        }
        Ok(names.len() == 1)
    }
}
