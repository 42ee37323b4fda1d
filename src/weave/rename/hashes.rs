//! The new hashes in the names of the Kotlin functions that take or return a renamed value class.
//!
//! A call does not show the types behind a hash, so they are read from the metadata of all the inputs. The same hash
//! then gets the same replacement wherever it occurs, which keeps calls, overrides and bridges together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::Result;
use crate::classfile::{ClassView, Constant, Constants, Flags};
use crate::jvm::Among;
use crate::source::kotlin::{self, ErasedType, HashedFunction, HashedTypes, NameHash, hashes_in};
use crate::source::{Ancestry, enclosing_names};
use crate::weave::Program;
use crate::weave::facts::Question;

/// A class that cannot be found may be a value class. Both are tried for up to this many classes of one function.
const MOST_UNKNOWN: usize = 10;

#[derive(Hash)]
pub(in crate::weave) struct NewHashes {
    /// `None` for one that should change and cannot.
    by_old: BTreeMap<NameHash, Option<NameHash>>,
}

impl Program<'_> {
    /// `None` if no value class is renamed along with its functions.
    pub(in crate::weave) fn new_hashes(&self) -> Result<Option<Arc<NewHashes>>> {
        if !self.rules.renamings.takes_methods {
            return Ok(None);
        }
        self.facts.hashes.ask(self.before, Question::Hashes, b"", || self.apart(b"", NewHashes::of))
    }

    /// The method's name with its new hash. A descriptor may follow the name.
    pub(super) fn rehashed(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut new: Option<Vec<u8>> = None;
        for (at, old) in hashes_in(name) {
            // A class may be named after the function that it is in, and keeps that name.
            if !name[..at].iter().any(|byte| b"./".contains(byte))
                && let Some(hashes) = self.new_hashes()?
                && let Some(Some(hash)) = hashes.by_old.get(&old)
            {
                new.get_or_insert_with(|| name.to_vec())[at..][..hash.len()].copy_from_slice(hash);
            }
        }
        Ok(new)
    }

    /// Whether the method's name has a hash that should change and cannot.
    pub(super) fn has_stale_hash(&self, name: &[u8]) -> Result<bool> {
        let Some((_, old)) = hashes_in(name).last() else { return Ok(false) };
        Ok(self.new_hashes()?.is_some_and(|hashes| hashes.by_old.get(&old) == Some(&None)))
    }

    /// Whether the class has a hash of a renamed value class, which it need not otherwise name.
    pub(in crate::weave) fn has_old_hash(&self, class: &ClassView<'_>) -> Result<bool> {
        if !self.rules.renamings.takes_methods {
            return Ok(false);
        }
        for (_, constant) in class.pool.iter() {
            if let Constant::Utf8(text) = constant
                && (self.rehashed(text)?.is_some() || self.has_stale_hash(text)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl NewHashes {
    fn of(program: &Program<'_>) -> Result<Option<Self>> {
        let names = program.before.hierarchy().class_names(Among::Inputs)?;
        let mut renamed = BTreeSet::new();
        for name in &names {
            // A damaged class is reported where it is woven.
            if program.work_out_name(name)?.is_some_and(|it| it.methods == Some(true))
                && is_value_class(program, name) == Some(true)
            {
                renamed.insert(name.to_vec());
            }
        }
        if renamed.is_empty() {
            return Ok(None);
        }
        let (mut by_old, mut fixed) = (BTreeMap::new(), hashes_of_outside_callees(program)?);
        for name in &names {
            let Ok(Some(bytes)) = program.before.class(name) else { continue };
            let Ok(class) = ClassView::parse(&bytes) else { continue };
            fixed.extend(fixed_hashes(program, &class)?);
            for function in declared_functions(program, &class) {
                let mut types = function.parameters.iter().chain([&function.result]).flatten();
                if types.any(|it| renamed.contains(&kotlin::internal_name(&it.class))) {
                    let known: &mut Option<NameHash> = by_old.entry(function.hash).or_default();
                    if known.is_none() {
                        *known = new_hash(program, &function)?;
                    }
                }
            }
        }
        by_old.retain(|old, new| Some(*old) != *new);
        by_old.iter_mut().filter(|(old, _)| fixed.contains(*old)).for_each(|(_, new)| *new = None);
        Ok(Some(Self { by_old }))
    }
}

/// `None` if the class cannot be found.
fn is_value_class(program: &Program<'_>, name: &[u8]) -> Option<bool> {
    let members = program.before.members(name).ok()??;
    Some(members.methods.iter().any(|it| *it.name == *b"box-impl"))
}

fn declared_functions(program: &Program<'_>, class: &ClassView<'_>) -> Vec<HashedFunction> {
    if class.methods.iter().all(|method| hashes_in(method.name).next().is_none()) {
        return Vec::new();
    }
    let outer = Vec::from_iter(enclosing_names(class.name).skip(1).filter_map(|it| program.before.class(it).ok()?));
    kotlin::hashed_functions(class, &Vec::from_iter(outer.iter().filter_map(|it| ClassView::parse(it).ok())))
}

/// The hashes that a class shares with code that is not woven: a native library, or a class outside the inputs.
fn fixed_hashes(program: &Program<'_>, class: &ClassView<'_>) -> Result<Vec<NameHash>> {
    let natives = class.methods.iter().filter(|method| method.access.has(Flags::NATIVE));
    let mut fixed = Vec::from_iter(natives.flat_map(|method| hashes_in(method.name)).map(|(_, hash)| hash));
    let used = class.pool.iter().filter_map(|(index, constant)| match constant {
        Constant::Method { .. } | Constant::InterfaceMethod { .. } => class.pool.member(index).ok(),
        _ => None,
    });
    let declared = class.methods.iter().map(|method| (class.name, method.name));
    for (owner, name) in declared.chain(used.map(|method| (method.owner, method.name))) {
        if let Some((_, hash)) = hashes_in(name).last()
            && is_declared_outside(program, owner, name)?
        {
            fixed.push(hash);
        }
    }
    Ok(fixed)
}

/// The hashes of the hooks and replacements that lie outside the inputs, which only woven code calls.
fn hashes_of_outside_callees(program: &Program<'_>) -> Result<BTreeSet<NameHash>> {
    let mut hashes = BTreeSet::new();
    for callee in program.rules.rules.iter().flat_map(|rule| &rule.actions).flat_map(|action| action.callees()) {
        if let Some(class) = callee.class.find(program.before)?
            && program.before.input_name(&class.name)?.is_none()
            && let Some(members) = program.before.members(&class.name)?
        {
            hashes.extend(members.methods.iter().flat_map(|method| hashes_in(&method.name)).map(|(_, hash)| hash));
        }
    }
    Ok(hashes)
}

/// Also if that depends on a class that cannot be found.
fn is_declared_outside(program: &Program<'_>, owner: &[u8], method: &[u8]) -> Result<bool> {
    let lookup = program.before;
    if lookup.input_name(owner)?.is_none() {
        return Ok(true);
    }
    let Ancestry { found, missing } = Ancestry::of(owner, lookup)?;
    // Java's own classes have no such functions, and need not be at hand.
    if missing.iter().any(|class| !class.starts_with(b"java/")) {
        return Ok(true);
    }
    for header in found {
        if lookup.input_name(&header.name)?.is_none()
            && lookup.members(&header.name)?.is_some_and(|members| members.methods.iter().any(|it| *it.name == *method))
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `None` if no reading of the function's types gives its old hash, as under the scheme of Kotlin's own library.
fn new_hash(program: &Program<'_>, function: &HashedFunction) -> Result<Option<NameHash>> {
    let Some(mut types) = hashed_types(program, function) else { return Ok(None) };
    for of in types.parameters.iter_mut().chain([&mut types.result]).flatten() {
        let old = kotlin::internal_name(&of.class);
        if let Some(new) = program.new_name(&old)? {
            of.class = kotlin::class_id(&of.class, &new);
        }
    }
    Ok(Some(types.hash()))
}

/// Whether the result and the added parameters count depends on the kind of function, so the old hash is the judge.
fn hashed_types(program: &Program<'_>, function: &HashedFunction) -> Option<HashedTypes> {
    let (mut certain, mut unknown) = (BTreeSet::new(), BTreeSet::new());
    for of in function.parameters.iter().chain([&function.result]).flatten() {
        match is_value_class(program, &kotlin::internal_name(&of.class)) {
            Some(true) => certain.insert(&of.class),
            None if !kotlin::is_built_in(&of.class) => unknown.insert(&of.class),
            _ => continue,
        };
    }
    for choice in 0..1_usize << unknown.len().min(MOST_UNKNOWN) {
        let chosen = unknown.iter().take(MOST_UNKNOWN).enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
        let value_classes = Vec::from_iter(chosen.map(|(_, class)| class).chain(&certain).copied());
        let hashed = |of: &Option<ErasedType>| of.clone().filter(|it| value_classes.contains(&&it.class));
        for result in [None, hashed(&function.result)] {
            let mut types = HashedTypes { parameters: function.parameters.iter().map(hashed).collect(), result };
            for _ in 0..=function.added {
                if types.hash() == function.hash {
                    return Some(types);
                }
                types.parameters.push(None);
            }
        }
    }
    None
}
