//! Checks that what verified and linked without the overlay does so with it.

use std::path::PathBuf;

use memchr::memmem;
use rayon::prelude::*;

use super::Overlay;
use crate::Result;
use crate::classfile::ClassView;
use crate::jvm::{Classes, Declared, Hierarchy, Link, Lookup, User, each_use, link};
use crate::store::{ClassFile, class_files_outside};
use crate::verify::{Finding, verify_among, verify_and_link};
use crate::weave::{Note, Program, Severity, Weaver, describe_target};

impl Overlay {
    /// `before` has the classes without the overlay, and `after` with it.
    pub fn check(
        &self,
        inputs: &[PathBuf],
        excluded: &[PathBuf],
        before: &Hierarchy<'_>,
        after: &Hierarchy<'_>,
        weaver: &Weaver,
    ) -> Result<Vec<Note>> {
        let (old, new) = (before.lookup(), after.lookup());
        let (mut notes, mut words) = (Vec::new(), Vec::new());
        for (name, (bytes, _)) in &self.classes {
            notes.extend(new_faults(old.class(name)?.as_deref(), bytes, &old, &new, weaver)?);
            words.extend(words_of_users(name, &old, &new)?);
        }
        if words.is_empty() {
            return Ok(notes);
        }
        let of_user = |file: &ClassFile| {
            let bytes = &file.read()?;
            let may_be_user = words.iter().any(|word| memmem::find(bytes, word).is_some());
            if !may_be_user || ClassView::parse(bytes).map_or(true, |it| self.classes.contains_key(it.name)) {
                return Ok(Vec::new());
            }
            new_faults(Some(bytes), bytes, &before.lookup(), &after.lookup(), weaver)
        };
        let of_users: Result<Vec<_>> = class_files_outside(inputs, excluded)?.par_iter().map(of_user).collect();
        notes.extend(of_users?.into_iter().flatten());
        Ok(notes)
    }
}

/// Texts of which each class has one that the replacing of this class can break.
fn words_of_users(name: &[u8], old: &Lookup<'_>, new: &Lookup<'_>) -> Result<Vec<Vec<u8>>> {
    let (Some(had), Some(has)) = (old.members(name)?, new.members(name)?) else { return Ok(Vec::new()) };
    let is_kept = |it: &&Declared| {
        let mut all = has.fields.iter().chain(&has.methods);
        all.any(|other| other.name_and_type() == it.name_and_type() && other.access == it.access)
    };
    let lost = had.fields.iter().chain(&had.methods).filter(|it| !is_kept(it));
    let mut words = Vec::from_iter(lost.map(|it| it.name.to_vec()));
    if !words.is_empty() || old.header(name)? != new.header(name)? {
        // A constructor is not inherited, so its users name the class.
        words.retain(|word| !word.starts_with(b"<"));
        words.push(name.to_vec());
    }
    Ok(words)
}

fn new_faults(
    earlier: Option<&[u8]>,
    bytes: &[u8],
    old: &Lookup<'_>,
    new: &Lookup<'_>,
    weaver: &Weaver,
) -> Result<Vec<Note>> {
    let (class, mut found) = faults(bytes, new)?;
    if let Some(earlier) = earlier.filter(|_| !found.is_empty()) {
        let (_, known) = faults(earlier, old)?;
        found.retain(|it| known.iter().all(|other| other.member != it.member));
    }
    if weaver.reshapes() && !found.is_empty() {
        found = weaver.in_program(new, |program| left_by_rules(program, bytes, found))?;
    }
    let note = |finding: Finding| {
        let reason = format!("with the overlay it would fail to verify or link: {finding}");
        Note { severity: Severity::Error, target: describe_target(&class, &finding), rule: None, reason }
    };
    Ok(found.into_iter().map(note).collect())
}

/// Those of a class's faults that no rule mends, as one does that opens a member or removes its user.
fn left_by_rules(program: &Program<'_>, bytes: &[u8], mut found: Vec<Finding>) -> Result<Vec<Finding>> {
    let Ok(class) = ClassView::parse(bytes) else { return Ok(found) };
    let Some(members) = program.members(class.name)? else { return Ok(Vec::new()) };
    let mut faulty = Vec::from_iter(verify_among(bytes, program)?.findings.into_iter().map(|it| it.method));
    each_use(&class, |place, used| {
        let user = User { class: &class, method: &class.methods[place.method] };
        if matches!(link(program, user, used)?, (Link::Broken(error), _) if error.is_certain()) {
            faulty.push(Some(place.method));
        }
        Ok(())
    })?;
    let is_kept =
        |method: usize| members.methods.iter().any(|it| it.name_and_type() == (&class.methods[method]).into());
    found.retain(|it| faulty.contains(&it.method) && it.method.is_none_or(is_kept));
    Ok(found)
}

/// The name of the class, and what is wrong with it.
fn faults(bytes: &[u8], lookup: &Lookup<'_>) -> Result<(Vec<u8>, Vec<Finding>)> {
    let (verdict, links) = verify_and_link(bytes, lookup)?;
    Ok((verdict.class, [verdict.findings, links.within_input, links.to_others].concat()))
}
