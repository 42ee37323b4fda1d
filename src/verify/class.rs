//! The checks of a whole class, in order: its constants, its declaration, its fields, its methods.

use super::attributes::{Owner, check_attributes};
use super::code::{CodeVerifier, Mode};
use super::constants::check_pool;
use super::declarations::{self, repeats};
use super::judge::Examiner;
use super::links::{BrokenLinks, broken_links};
use super::{Finding, Verdict, require};
use crate::analysis::Types;
use crate::classfile::{ClassView, Flags, Member, Version};
use crate::jvm::{Classes, Lookup, Overlay};
use crate::{Error, ErrorKind, Result};

/// Verifies the class file `bytes`, with `lookup` answering for other classes.
///
/// What is wrong with the class is in the verdict. An error means that the class path or the JDK cannot be read.
pub fn verify_class(bytes: &[u8], lookup: &Lookup<'_>) -> Result<Verdict> {
    verify_among(bytes, lookup)
}

pub fn verify_among(bytes: &[u8], others: &dyn Classes) -> Result<Verdict> {
    ClassView::parse(bytes).map_or_else(|cause| Ok(unreadable(&cause)), |class| verify_parsed(&class, others))
}

/// Verifies a class and, if it passes, finds the references in its code that would not link.
pub fn verify_and_link(bytes: &[u8], lookup: &Lookup<'_>) -> Result<(Verdict, BrokenLinks)> {
    let class = match ClassView::parse(bytes) {
        Ok(class) => class,
        Err(cause) => return Ok((unreadable(&cause), BrokenLinks::default())),
    };
    let verdict = verify_parsed(&class, lookup)?;
    let links = if verdict.findings.is_empty() { broken_links(&class, lookup)? } else { BrokenLinks::default() };
    Ok((verdict, links))
}

fn unreadable(cause: &Error) -> Verdict {
    Verdict { findings: vec![Finding::of_class(cause)], ..Verdict::default() }
}

fn verify_parsed(class: &ClassView<'_>, others: &dyn Classes) -> Result<Verdict> {
    let is_newer_than_known = class.version.major > Version::NEWEST_MAJOR;
    let mut verdict = Verdict { class: class.name.to_vec(), is_newer_than_known, ..Verdict::default() };
    // Every later check relies on the pool.
    let is_module = class.access.has(Flags::MODULE) && class.version >= Version::JAVA_9;
    match declarations::check_version(class.version).and_then(|()| check_pool(class)) {
        Err(cause) => verdict.findings.push(Finding::of_class(&cause)),
        Ok(()) if is_module => {}
        Ok(()) => check_class(class, &Overlay::new(others, class), &mut verdict)?,
    }
    Ok(verdict)
}

fn check_class<'e>(class: &'e ClassView<'e>, classes: &'e dyn Classes, verdict: &mut Verdict) -> Result<()> {
    let mut types = Types::new();
    let mut examiner = Examiner::new(class, &mut types, classes)?;
    let declared = declarations::check_class(class)
        .and_then(|()| check_attributes(class, Owner::Class, class.attributes))
        .and_then(|()| examiner.check_supertypes());
    verdict.findings.extend(fault(declared)?.map(|cause| Finding::of_class(&cause)));
    let of_field = |field: &Member<'_>| {
        declarations::check_field(class, field)?;
        check_attributes(class, Owner::Field(field), field.attributes)
    };
    verdict
        .findings
        .extend(faults(&class.fields, of_field)?.iter().map(|(at, cause)| Finding::of_field(class, *at, cause)));

    let mut verifier = CodeVerifier::new(examiner, types);
    let mut check_methods = |mode| {
        faults(&class.methods, |method| {
            declarations::check_method(class, method)?;
            check_attributes(class, Owner::Method, method.attributes)?;
            verifier.examiner.check_override(method)?;
            verifier.check(method, mode)
        })
    };
    let mut found = check_methods(if class.version >= Version::JAVA_6 { Mode::Checking } else { Mode::Inference })?;
    // A class of version 50 whose frames are wrong or absent gets a second chance (JVMS 4.10).
    if !found.is_empty() && class.version.major == Version::JAVA_6.major {
        found = check_methods(Mode::Inference)?;
    }
    verdict.findings.extend(found.iter().map(|(at, cause)| Finding::of_method(class, *at, cause)));
    verdict.unchecked = verifier.examiner.unchecked;
    Ok(())
}

/// The position of each member that is repeated or fails `check`, with the cause.
fn faults<'m>(members: &[Member<'m>], mut check: impl FnMut(&Member<'m>) -> Result<()>) -> Result<Vec<(usize, Error)>> {
    let mut repeated = repeats(members.iter().map(|member| (member.name, member.descriptor))).peekable();
    let mut check = |position, member| {
        require!(repeated.next_if_eq(&position).is_none(), "it is declared twice");
        check(member)
    };
    let checked = members.iter().enumerate().map(|(at, member)| Ok(fault(check(at, member))?.map(|cause| (at, cause))));
    checked.filter_map(Result::transpose).collect()
}

/// Parts what is wrong with the class from a failure to read another.
fn fault(checked: Result<()>) -> Result<Option<Error>> {
    match checked {
        Err(error) if error.kind() == ErrorKind::Io => Err(error),
        checked => Ok(checked.err()),
    }
}
