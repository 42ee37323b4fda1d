//! Whether a selector names anything.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Result;
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, mutf8};
use crate::jvm::{Among, Hierarchy, Lookup, OBJECT, has_polymorphic_methods, supertypes};
use crate::select::{Selector, Targets};
use crate::source::{Subject, possible_source_owner, written_annotations};
use crate::store::{ClassFile, visit_classes};
use crate::weave::Weaver;

/// With more classes than this to look into, the inputs are read in parallel and nothing is kept.
pub(super) const FEW_CLASSES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Input,
    /// On the class path or in the JDK.
    Elsewhere,
    /// Nowhere to be seen, but a supertype that cannot be found may have it.
    Unknown,
    Absent,
}

/// The classes that a run can see.
pub(super) struct VisibleClasses<'c> {
    pub inputs: &'c [PathBuf],
    pub hierarchy: &'c Hierarchy<'c>,
    pub lookup: Lookup<'c>,
    weaver: &'c Weaver,
    of_inputs: OnceCell<Result<Vec<Box<[u8]>>>>,
    of_others: OnceCell<Result<Vec<Box<[u8]>>>>,
}

impl<'c> VisibleClasses<'c> {
    pub fn new(inputs: &'c [PathBuf], hierarchy: &'c Hierarchy<'c>, weaver: &'c Weaver) -> Self {
        Self {
            inputs,
            hierarchy,
            lookup: weaver.lookup(hierarchy),
            weaver,
            of_inputs: OnceCell::new(),
            of_others: OnceCell::new(),
        }
    }

    pub fn names(&self, among: Among) -> Result<&[Box<[u8]>]> {
        let known = if among == Among::Inputs { &self.of_inputs } else { &self.of_others };
        known.get_or_init(|| self.hierarchy.class_names(among)).as_deref().map_err(Clone::clone)
    }

    pub fn holds_package(&self, package: &[u8]) -> Result<bool> {
        let holds = |among| self.names(among).map(|names| names.iter().any(|name| package_of(name) == package));
        Ok(holds(Among::Inputs)? || holds(Among::Others)?)
    }

    /// The classes that the selector's type part names.
    pub fn named_by(&self, selector: &Selector, among: Among) -> Result<Vec<Box<[u8]>>> {
        let Some(spelt) = selector.spelt_classes(&self.lookup)? else {
            return Ok(self.names(among)?.iter().filter(|name| selector.matches_class_name(name)).cloned().collect());
        };
        let mut named = Vec::new();
        for header in spelt {
            if self.lookup.input_name(&header.name)?.is_some() == (among == Among::Inputs) {
                named.push(header.name.clone());
            }
        }
        Ok(named)
    }

    pub fn presence(&self, selector: &Selector, targets: Targets) -> Result<Presence> {
        let inputs = self.named_by(selector, Among::Inputs)?;
        let mut has_gap = false;
        if self.any_has_member(inputs.iter().take(FEW_CLASSES), selector, targets, &mut has_gap)? {
            return Ok(Presence::Input);
        }
        let is_anywhere = selector.includes_subtypes() || targets.intersects(Targets::ANY_USE);
        let names_it = |subject: &Subject<'_>| selector.names_something_in(targets, subject);
        let is_in_named_files = || self.any_input(|file| may_be_named(selector, file), names_it);
        if inputs.len() > FEW_CLASSES && is_in_named_files()? {
            return Ok(Presence::Input);
        }
        if inputs.is_empty() || is_anywhere {
            let others = self.named_by(selector, Among::Others)?;
            // A selector that reaches more is not about the class path.
            if self.any_has_member(others.iter().take(16 * FEW_CLASSES), selector, targets, &mut has_gap)? {
                return Ok(Presence::Elsewhere);
            }
        }
        // A subtype may declare what its supertype does not, and a use need not have its class at hand. Otherwise only
        // another version of the class may have it, as in a multi-release jar.
        let may_be_in_any = is_anywhere || self.has_misplaced_classes()?;
        let is_found = if may_be_in_any { self.any_input(|_| true, names_it)? } else { is_in_named_files()? };
        if is_found {
            return Ok(Presence::Input);
        }
        if selector.includes_subtypes()
            && targets.intersects(Targets::USE_SITES)
            && self.subtype_has(selector, targets)?
        {
            return Ok(Presence::Elsewhere);
        }
        Ok(if has_gap { Presence::Unknown } else { Presence::Absent })
    }

    /// Whether a subtype on the class path or in the JDK declares the member. The named type's own package comes first.
    fn subtype_has(&self, selector: &Selector, targets: Targets) -> Result<bool> {
        let (package, mut names) = (selector.only_package(), Vec::from_iter(self.names(Among::Others)?));
        names.sort_by_key(|name| Some(package_of(name)) != package.as_deref());
        for name in names {
            // One class that cannot be read is no reason to stop looking.
            let Ok(all) = supertypes(&self.lookup, name) else { continue };
            if all.iter().flatten().any(|header| selector.matches_class_name(&header.name))
                && self.lookup.members(name)?.is_some_and(|members| selector.names_member_of(targets, &members))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the paths of the inputs' class files do not give their names, as in a folder that is no root of classes.
    /// A few are tried.
    fn has_misplaced_classes(&self) -> Result<bool> {
        let names = self.names(Among::Inputs)?;
        for name in names.iter().step_by(names.len().div_ceil(16).max(1)) {
            if !name.ends_with(b"module-info") && self.lookup.header(name)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn any_has_member<'n>(
        &self,
        classes: impl Iterator<Item = &'n Box<[u8]>>,
        selector: &Selector,
        targets: Targets,
        has_gap: &mut bool,
    ) -> Result<bool> {
        let is_inherited = selector.includes_subtypes() || targets.intersects(Targets::USE_SITES - Targets::NEW);
        for class in classes {
            if !selector.has_member()
                || targets.intersects(Targets::CALL) && is_polymorphic(selector, class, &self.lookup)?
            {
                return Ok(true);
            }
            let owners = if is_inherited { supertypes(&self.lookup, class)? } else { Vec::new() };
            *has_gap |= owners.iter().any(|owner| owner.as_ref().is_err_and(|missing| **missing != *OBJECT));
            for owner in [class].into_iter().chain(owners.iter().flatten().map(|header| &header.name)) {
                if self.lookup.members(owner)?.is_some_and(|members| selector.names_member_of(targets, &members)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// An annotation's own class is often on no class path at run time.
    pub fn has_annotation(&self, annotation: &Selector) -> Result<bool> {
        let is_used = |subject: &Subject<'_>| {
            Ok(annotations_in(subject.class)?.iter().any(|name| annotation.matches_class_name(name)))
        };
        Ok(!self.named_by(annotation, Among::Inputs)?.is_empty()
            || !self.named_by(annotation, Among::Others)?.is_empty()
            || self.any_input(|_| true, is_used)?)
    }

    fn any_input(
        &self,
        is_wanted: impl Fn(&ClassFile) -> bool + Sync,
        holds: impl Fn(&Subject<'_>) -> Result<bool> + Sync,
    ) -> Result<bool> {
        let is_found = AtomicBool::new(false);
        let is_still_wanted = |file: &ClassFile| !is_found.load(Ordering::Relaxed) && is_wanted(file);
        self.each_input(is_still_wanted, |subject| {
            is_found.fetch_or(holds(subject)?, Ordering::Relaxed);
            Ok(())
        })?;
        Ok(is_found.into_inner())
    }

    /// What cannot be read gives nothing, since the run has reported it.
    pub fn each_input<T: Send + Default>(
        &self,
        is_wanted: impl Fn(&ClassFile) -> bool + Sync,
        read: impl Fn(&Subject<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (hierarchy, weaver) = (self.hierarchy, self.weaver);
        visit_classes(self.inputs, is_wanted, |file, bytes| {
            let lookup = weaver.lookup(hierarchy);
            let patched = weaver.patched(bytes, file.input_name(), &lookup);
            let bytes = patched.as_deref().unwrap_or(bytes);
            let result = ClassView::parse(bytes).and_then(|it| read(&Subject::new(&it, file.input_name(), &lookup)));
            Ok(result.unwrap_or_default())
        })
    }
}

/// Whether the selector's type part matches an end of the class file's path.
pub(super) fn may_be_named(selector: &Selector, file: &ClassFile) -> bool {
    let entry = file.entry();
    let path = mutf8::encode(entry.trim_end_matches(".class"));
    let is_named =
        |name| [name].into_iter().chain(possible_source_owner(name)).any(|it| selector.matches_class_name(it));
    (0..path.len()).any(|at| (at == 0 || path[at - 1] == b'/') && is_named(&path[at..]))
}

/// A call of such a method has the types of its arguments, and not those that are declared (JVMS 2.9.3).
fn is_polymorphic(selector: &Selector, class: &[u8], lookup: &Lookup<'_>) -> Result<bool> {
    let Some(by_name) = selector.without_types().filter(|_| has_polymorphic_methods(class)) else {
        return Ok(false);
    };
    Ok(lookup.members(class)?.is_some_and(|members| by_name.names_member_of(Targets::CALL, &members)))
}

/// The internal names of the annotations on a class and its members.
pub(super) fn annotations_in<'c>(class: &ClassView<'c>) -> Result<Vec<&'c [u8]>> {
    let mut names = Vec::new();
    for attributes in class.fields.iter().chain(&class.methods).map(|it| it.attributes).chain([class.attributes]) {
        for annotation in written_annotations(attributes, &class.pool)? {
            if let [b'L', name @ .., b';'] = class.pool.utf8(annotation.descriptor)? {
                names.push(name);
            }
        }
    }
    Ok(names)
}
