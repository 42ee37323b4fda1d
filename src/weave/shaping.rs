//! The first phase: the actions decide a class's [`Shape`] from its bytes and their matches.

use std::collections::BTreeMap;

use super::action::by_type;
use super::keys::class_name::ClassName;
use super::{Action, MemberChange, Note, Program, RuleBook, Selection, Severity, Shape};
use crate::Result;
use crate::classfile::Flags;
use crate::jvm::NameAndType;
use crate::source::{Definition, Enclosing, Subject, enclosure};

/// A shape in the making. Since [`Program`] is made of shapes, only the classes as they came can be asked about here.
pub struct Shaping<'s> {
    pub subject: &'s Subject<'s>,
    pub rules: &'s RuleBook,
    pub shape: Shape,
    members: BTreeMap<Definition, MemberChange>,
    notes: Vec<Note>,
}

/// The shape of a class in which the rules have these matches, and the notes on what they cannot do to it.
pub(super) fn shape_of(
    program: &Program<'_>,
    subject: &Subject<'_>,
    selections: &[Selection<'_, dyn Action>],
) -> Result<(Shape, Vec<Note>)> {
    let (shape, members, notes) = Default::default();
    let mut shaping = Shaping { subject, rules: program.rules, shape, members, notes };
    shaping.shape.removed_by = removed_with_outer(program, subject)?;
    if selections.iter().any(|selection| selection.action.reshaping().is_some()) {
        for group in by_type(selections) {
            if let Err(error) = group[0].action.run_shape(&mut shaping, &group) {
                shaping.refuse(Definition::Class, group[0].rule, error.to_string());
            }
        }
    }
    let Shaping { mut shape, members, notes, .. } = shaping;
    shape.set_members(members);
    Ok((shape, notes))
}

/// The rule that removes the class or the method that this class is declared in.
fn removed_with_outer(program: &Program<'_>, subject: &Subject<'_>) -> Result<Option<usize>> {
    if !program.rules.reshaping.may_remove_outer_of(subject.class.name) {
        return Ok(None);
    }
    // An outer class has a shorter name, so this ends even if damaged classes enclose each other.
    let is_shorter = |outer: &Enclosing<'_>| outer.class.len() < subject.class.name.len();
    let Some(Enclosing { class, method }) = enclosure(subject)?.filter(is_shorter) else { return Ok(None) };
    let Some(outer) = program.shape(class)? else { return Ok(None) };
    let method = method.and_then(|(name, descriptor)| outer.member(NameAndType { name, descriptor }));
    Ok(outer.removed_by.or(method.filter(|change| change.new.is_none()).map(|change| change.rule)))
}

impl Shaping<'_> {
    pub fn remove(&mut self, definition: Definition, rule: usize) {
        match definition {
            Definition::Class => self.shape.removed_by = Some(rule),
            member => self.change(member, rule, None),
        }
    }

    /// Whether the definition goes, alone or with its class.
    pub fn is_removed(&self, definition: Definition) -> bool {
        self.shape.removed_by.is_some() || self.members.get(&definition).is_some_and(|change| change.new.is_none())
    }

    /// Gives a member new flags, unless it is removed.
    pub fn set_flags(&mut self, member: Definition, rule: usize, new: Flags) {
        if !self.is_removed(member) {
            self.change(member, rule, Some(new));
        }
    }

    pub fn refuse(&mut self, definition: Definition, rule: usize, reason: impl Into<String>) {
        self.note(Severity::Error, definition, rule, reason);
    }

    pub fn note(&mut self, severity: Severity, definition: Definition, rule: usize, reason: impl Into<String>) {
        let target = self.subject.describe(definition);
        self.notes.push(Note { severity, target, rule: Some(rule), reason: reason.into() });
    }

    /// The internal name of the class that a rule calls `name`, if it is there or a rule generates it.
    pub fn find(&self, name: &ClassName) -> Result<Option<Box<[u8]>>> {
        if self.rules.reshaping.generator_of(&name.0).is_some() {
            return Ok(Some(name.0.as_slice().into()));
        }
        Ok(name.find(self.subject.lookup)?.map(|header| header.name.clone()))
    }

    fn change(&mut self, definition: Definition, rule: usize, new: Option<Flags>) {
        let Some(member) = self.subject.member(definition) else { return };
        let (name, descriptor) = (member.name.into(), member.descriptor.into());
        self.members.insert(definition, MemberChange { rule, definition, name, descriptor, old: member.access, new });
    }
}
