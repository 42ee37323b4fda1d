//! Checks that what verified and linked without the overlay does so with it.

use std::path::PathBuf;

use memchr::memmem;
use rayon::prelude::*;

use super::Overlay;
use crate::Result;
use crate::classfile::ClassView;
use crate::jvm::{Declared, Hierarchy, Lookup};
use crate::store::{ClassFile, class_files_outside};
use crate::verify::{Finding, broken_links, verify_class};
use crate::weave::{Note, Severity, describe_target};

impl Overlay {
    /// `before` has the classes without the overlay, and `after` with it.
    pub fn check(
        &self,
        inputs: &[PathBuf],
        excluded: &[PathBuf],
        before: &Hierarchy<'_>,
        after: &Hierarchy<'_>,
        severity: Severity,
    ) -> Result<Vec<Note>> {
        let (old, new) = (before.lookup(), after.lookup());
        let (mut notes, mut words) = (Vec::new(), Vec::new());
        for (name, (bytes, _)) in &self.classes {
            notes.extend(new_faults(old.class(name)?.as_deref(), bytes, &old, &new, severity)?);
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
            new_faults(Some(bytes), bytes, &before.lookup(), &after.lookup(), severity)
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
    severity: Severity,
) -> Result<Vec<Note>> {
    let (class, mut found) = faults(bytes, new)?;
    if let Some(earlier) = earlier.filter(|_| !found.is_empty()) {
        let (_, known) = faults(earlier, old)?;
        found.retain(|it| known.iter().all(|other| other.member != it.member));
    }
    let note = |finding: Finding| {
        let reason = format!("with the overlay it would fail to verify or link: {finding}");
        Note { severity, target: describe_target(&class, &finding), rule: None, reason }
    };
    Ok(found.into_iter().map(note).collect())
}

/// The name of the class, and what is wrong with it.
fn faults(bytes: &[u8], lookup: &Lookup<'_>) -> Result<(Vec<u8>, Vec<Finding>)> {
    let verdict = verify_class(bytes, lookup)?;
    if !verdict.findings.is_empty() {
        return Ok((verdict.class, verdict.findings));
    }
    let links = broken_links(bytes, lookup)?;
    Ok((verdict.class, links.within_input.into_iter().chain(links.to_others).collect()))
}
