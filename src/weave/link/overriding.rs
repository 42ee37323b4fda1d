//! Checks that each method of a class overrides what it did before, and nothing else.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use super::LinkCheck;
use super::cause::{Addition, describe};
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::{
    Classes, Declaration, Header, NameAndType, Resolved, Visibility, can_override, declared_in, is_virtual,
    overridden_final, overrides, resolve, supertypes,
};
use crate::source::describe_class;

/// Methods by name and descriptor.
type Methods = BTreeSet<(Box<[u8]>, Box<[u8]>)>;

/// The supertypes of a class after the rules.
pub(super) struct Supertypes {
    pub own: Arc<Header>,
    /// Those that it had before.
    pub old: Vec<Arc<Header>>,
    /// Those that come with a supertype that a rule adds.
    pub added: Vec<(Arc<Header>, Addition)>,
    /// The first that cannot be found.
    pub missing: Option<Box<[u8]>>,
}

impl LinkCheck<'_> {
    pub(super) fn inherited_methods(&mut self) -> Result<()> {
        let methods = self.methods_in_question()?;
        if methods.is_empty() {
            return Ok(());
        }
        let Some(supertypes) = self.supertypes_after()? else { return Ok(()) };
        for (name, descriptor) in &methods {
            let (method, known) = (NameAndType { name, descriptor }, self.errors.len());
            self.overriding(&supertypes, method)?;
            // One error for a method says enough.
            if self.errors.len() == known {
                self.dispatch(&supertypes, method)?;
            }
        }
        Ok(())
    }

    fn supertypes_after(&self) -> Result<Option<Supertypes>> {
        let name = self.class.name;
        let Some(own) = self.after.header(name)? else { return Ok(None) };
        let before =
            HashSet::from_iter(supertypes(&self.before, name)?.into_iter().flatten().map(|it| it.name.clone()));
        let mut found = Supertypes { own, old: Vec::new(), added: Vec::new(), missing: None };
        for supertype in supertypes(&self.after, name)?.into_iter().skip(1) {
            match supertype {
                Err(missing) => _ = found.missing.get_or_insert(missing),
                Ok(header) if before.contains(&header.name) => found.old.push(header),
                Ok(header) => found.added.extend(self.addition_of(name, &header.name)?.map(|it| (header, it))),
            }
        }
        Ok(Some(found))
    }

    /// The methods whose overriding may differ in this class, in a way that the check of its superclass does not show.
    fn methods_in_question(&self) -> Result<Methods> {
        let lineage = self.changeable_lineage(self.class.name)?;
        let mut methods = Methods::new();
        let mut is_moved = false;
        for header in &lineage {
            is_moved |= self.mover(self.class.name, &header.name)?.is_some();
            self.in_shape(&header.name, |shape| {
                let changed =
                    shape.members().iter().filter(|change| !change.old.has(Flags::STATIC) || change.new.is_some());
                methods.extend(changed.map(|change| (change.name.clone(), change.descriptor.clone())));
                Some(())
            })?;
            for addition in self.additions_to(&header.name)? {
                for added in supertypes(&self.after, &addition.supertype.name)?.into_iter().flatten() {
                    if self.addition_of(&header.name, &added.name)?.is_some() {
                        self.add_methods_of(&added.name, |_| true, &mut methods)?;
                    }
                }
            }
        }
        for header in lineage.iter().filter(|_| is_moved) {
            self.add_methods_of(&header.name, |access| !access.has(Flags::VISIBILITY | Flags::STATIC), &mut methods)?;
        }
        let adds_promises = self.adds_promises(&lineage);
        let own = self.after.members(self.class.name)?;
        methods.retain(|(name, descriptor)| {
            let method = NameAndType { name, descriptor };
            let is_own =
                self.shape.member(method).is_some() || own.as_ref().is_some_and(|own| own.find(method).is_some());
            method.is_method() && !method.is_initializer() && (adds_promises || is_own)
        });
        Ok(methods)
    }

    /// Whether the class must have bodies for methods that its superclass need not.
    fn adds_promises(&self, lineage: &[Arc<Header>]) -> bool {
        let is_checked =
            |header: &Arc<Header>| Some(&*header.name) == self.class.super_name && !header.access.has(Flags::ABSTRACT);
        !self.class.interfaces.is_empty() || self.shape.superclass.is_some() || !lineage.iter().any(is_checked)
    }

    fn add_methods_of(&self, class: &[u8], is_wanted: impl Fn(Flags) -> bool, methods: &mut Methods) -> Result<()> {
        for method in self.after.members(class)?.iter().flat_map(|members| &members.methods) {
            if is_wanted(method.access) {
                methods.insert((method.name.clone(), method.descriptor.clone()));
            }
        }
        Ok(())
    }

    /// The method as `class` declared it before the rules.
    pub(super) fn declared_before(&self, class: &[u8], method: NameAndType<'_>) -> Result<Option<Declaration>> {
        self.before.header(class)?.map_or(Ok(None), |header| declared_in(&self.before, &header, method))
    }

    fn overriding(&mut self, supertypes: &Supertypes, method: NameAndType<'_>) -> Result<()> {
        let own = self.class.name;
        let Some(new) = declared_in(&self.after, &supertypes.own, method)? else { return Ok(()) };
        let Some(old) = self.declared_before(own, method)? else { return Ok(()) };
        if is_virtual(new.access)
            && let Resolved::Found(inherited) = overridden_final(&self.after, own, method)?
            && !(is_virtual(old.access) && overridden_final(&self.before, own, method)?.found().is_some())
        {
            return self.refuse_overriding(&inherited, method, OverrideChange::OverridesFinal);
        }
        // An interface is added for the methods that implement it, and a superclass to override the old one's.
        for (header, _) in supertypes.added.iter().filter(|(header, _)| !header.is_interface()) {
            if let Some(inherited) = declared_in(&self.after, header, method)?
                && overrides(&self.after, &new, &inherited, method)?
                && !self.did_override(method)?
            {
                return self.refuse_overriding(&inherited, method, OverrideChange::Starts);
            }
        }
        for header in &supertypes.old {
            let Some(inherited) = declared_in(&self.after, header, method)? else { continue };
            let after = overrides(&self.after, &new, &inherited, method)?;
            let Some(inherited_before) = self.declared_before(&header.name, method)? else { continue };
            match (overrides(&self.before, &old, &inherited_before, method)?, after) {
                (false, true) => return self.refuse_overriding(&inherited, method, OverrideChange::Starts),
                (true, false) => return self.refuse_overriding(&inherited, method, OverrideChange::Ends),
                _ => {}
            }
        }
        if let Some((missing, change)) = supertypes.missing.as_ref().zip(self.shape.member(method))
            && is_virtual(old.access)
            && Visibility::of(new.access) < Visibility::of(old.access)
        {
            let reason = format!(
                "its visibility cannot be reduced: it may override a method of {}, which is not on the class path",
                describe_class(missing)
            );
            self.refuse(describe(own, method), change.rule, reason);
        }
        Ok(())
    }

    fn did_override(&self, method: NameAndType<'_>) -> Result<bool> {
        let Some(superclass) = self.original.class.super_name else { return Ok(false) };
        Ok(match resolve(&self.before, superclass, method)? {
            Resolved::Found(inherited) => can_override(&self.before, self.class.name, &inherited)?,
            Resolved::Absent => false,
            Resolved::Unknown(_) => true,
        })
    }

    fn refuse_overriding(
        &mut self,
        inherited: &Declaration,
        method: NameAndType<'_>,
        difference: OverrideChange,
    ) -> Result<()> {
        let (own_class, owner) = (self.class.name, &*inherited.owner.name);
        let (own, other) = (describe(own_class, method), describe(owner, method));
        let verb = if difference == OverrideChange::Ends { "no longer" } else { "unintentionally" };
        if let Some(addition) = self.addition_of(own_class, owner)? {
            let problem = match difference {
                OverrideChange::OverridesFinal => "is final".to_owned(),
                _ if *addition.class == *own_class => "would be overridden unintentionally".to_owned(),
                _ => format!("would be overridden unintentionally in {}", describe_class(own_class)),
            };
            let reason = format!("{}: {other} {problem}", addition.cannot());
            self.refuse(describe_class(&addition.class), addition.supertype.rule, reason);
        } else if let Some(change) = self.member_change(owner, method)? {
            let reason = match difference {
                OverrideChange::OverridesFinal => format!("it cannot be final: {own} would override it"),
                _ => format!("after the change, {own} would {verb} override it"),
            };
            self.refuse(other, change.rule, reason);
        } else {
            let rule = self.shape.member(method).map(|change| change.rule);
            let rule = rule.or(self.mover(own_class, owner)?).or(self.any_cause(method)?);
            self.refuse(own, rule, format!("after the change, it would {verb} override {other}"));
        }
        Ok(())
    }

    /// A rule that changes the method in a supertype, or moves one.
    pub(super) fn any_cause(&self, method: NameAndType<'_>) -> Result<Option<usize>> {
        if let Some((_, change)) = self.nearest_change(self.class.name, method)? {
            return Ok(Some(change.rule));
        }
        let lineage = self.changeable_lineage(self.class.name)?;
        lineage.iter().find_map(|header| self.moved_by(&header.name).transpose()).transpose()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OverrideChange {
    Starts,
    Ends,
    OverridesFinal,
}
