//! A parsed selector, and what it can tell from names and descriptors alone.

use std::fmt;
use std::ops::Range;

use super::glob::Glob;
use super::modifier::Modifier;
use super::signature::{ParameterPattern, TypePattern, parameters_match};
use crate::classfile::{FieldType, MethodType};
use crate::source::{added_parameters, kotlin};

/// A pattern for classes or members, such as `public app.**::find*(String, ..)`.
#[derive(Clone, Debug)]
pub struct Selector {
    pub(super) text: Box<str>,
    /// Where the text has the type, and the member's name.
    pub(super) owner_span: Range<usize>,
    pub(super) name_span: Range<usize>,
    pub(super) conditions: Vec<Condition>,
    pub(super) owner: Glob,
    /// Whether `+` follows the owner.
    pub(super) subtypes: bool,
    pub(super) member: Option<MemberPattern>,
    /// Whether it sees the class file as the JVM does, with no regard for what the source said.
    pub(super) is_raw: bool,
}

/// An annotation or modifier that must be present, or absent.
#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub test: Test,
    pub wanted: bool,
    /// Whether `+` follows an annotation, so that those which are annotated with it count too.
    pub is_composed: bool,
    pub text: Box<str>,
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    Annotation(Glob),
    Modifier(Modifier),
}

/// What follows `::`.
#[derive(Clone, Debug)]
pub(super) struct MemberPattern {
    pub name: Glob,
    pub parameters: Option<Vec<ParameterPattern>>,
    pub result: Option<TypePattern>,
    /// Whether the types were written as the JVM has them.
    pub is_descriptor: bool,
}

impl Selector {
    pub(super) fn new(text: &str, conditions: Vec<Condition>) -> Self {
        Self {
            text: text.into(),
            owner_span: 0..0,
            name_span: 0..0,
            conditions,
            owner: Glob::everything(),
            subtypes: false,
            member: None,
            is_raw: false,
        }
    }

    /// Selects by the JVM's names, as access files do: compiler-made members count, and Kotlin's source names do not.
    #[must_use]
    pub fn raw(self) -> Self {
        Self { is_raw: true, ..self }
    }

    /// Whether the type part matches this internal name. `+`, annotations and modifiers play no part.
    pub fn matches_class_name(&self, name: &[u8]) -> bool {
        self.owner.matches(name)
    }

    /// Whether names and descriptors alone decide what it matches: it has no `+`, annotation or modifier.
    pub fn is_by_name(&self) -> bool {
        !self.subtypes && self.conditions.is_empty()
    }

    /// Whether it is written as `package.*` or `package.**`.
    pub(crate) fn is_whole_packages(&self) -> bool {
        let before_stars = self.text.trim_end().trim_end_matches('*');
        self.owner.has_wildcard() && (before_stars.is_empty() || before_stars.ends_with(['.', '/']))
    }

    /// The package, with its closing slash, that all the names which it matches begin with.
    pub(crate) fn base_package(&self) -> Vec<u8> {
        let shared = self.owner.fixed_ends().map(|(start, _)| start).reduce(|mut shared, other| {
            shared.truncate(shared.iter().zip(&other).take_while(|(first, second)| first == second).count());
            shared
        });
        let mut base = shared.unwrap_or_default();
        base.truncate(base.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1));
        base
    }

    /// Whether there is a `::` part.
    pub fn has_member(&self) -> bool {
        self.member.is_some()
    }

    /// Whether the `::` part, if any, matches a field or method of this name and descriptor.
    pub fn matches_member(&self, name: &[u8], descriptor: &[u8]) -> bool {
        self.member.as_ref().is_none_or(|member| {
            (member.matches_name(name) || member.matches_name(kotlin::without_hash(name)))
                && member.matches_type(descriptor)
        })
    }

    /// Whether a modifier such as `synthetic` says that members made by a compiler are what it is about.
    pub(super) fn mentions_compiler_made(&self) -> bool {
        self.modifiers().any(|(modifier, _)| modifier.marks_compiler_made())
    }

    /// Whether it takes forwarders as it does other methods.
    pub(super) fn takes_forwarders(&self) -> bool {
        self.is_raw || self.modifiers().any(|(modifier, wanted)| wanted && modifier.marks_compiler_made())
    }

    pub(super) fn modifiers(&self) -> impl Iterator<Item = (Modifier, bool)> {
        self.conditions.iter().filter_map(|condition| match condition.test {
            Test::Modifier(modifier) => Some((modifier, condition.wanted)),
            Test::Annotation(_) => None,
        })
    }

    /// Whether the member's name is written out, with no wildcard.
    pub(crate) fn spells_member(&self, name: &[u8]) -> bool {
        self.member.as_ref().is_some_and(|member| member.name.spells(name))
    }
}

impl MemberPattern {
    pub fn of_type(name: Glob, method_type: MethodType<'_>) -> Self {
        let parameters = method_type.parameters().map(|parameter| ParameterPattern::One(TypePattern::exact(parameter)));
        Self {
            name,
            parameters: Some(parameters.collect()),
            result: Some(TypePattern::exact(method_type.result())),
            is_descriptor: true,
        }
    }

    /// A wildcard leaves out `<init>` and `<clinit>`.
    pub fn matches_name(&self, name: &[u8]) -> bool {
        if name.starts_with(b"<") { self.name.spells(name) } else { self.name.matches(name) }
    }

    /// A suspend or composable function matches by its declared parameters, or by all if the next one is named.
    pub fn matches_type(&self, descriptor: &[u8]) -> bool {
        if self.parameters.is_none() && self.result.is_none() {
            return true;
        }
        let result_matches = |actual| self.result.as_ref().is_none_or(|result| result.matches(actual));
        if !descriptor.starts_with(b"(") {
            return self.parameters.is_none() && FieldType::parse(descriptor).is_ok_and(result_matches);
        }
        let Ok(method_type) = MethodType::parse(descriptor) else { return false };
        let all = method_type.parameters();
        result_matches(method_type.result())
            && self.parameters.as_ref().is_none_or(|patterns| {
                let added = if self.is_descriptor { 0 } else { added_parameters(descriptor) };
                if added == 0 {
                    return parameters_match(patterns, all);
                }
                let declared = all.clone().count() - added;
                let names = |next| {
                    patterns
                        .iter()
                        .any(|it| matches!(it, ParameterPattern::One(it) if !it.is_any() && it.matches(next)))
                };
                parameters_match(patterns, all.clone().take(declared))
                    || all.clone().nth(declared).is_some_and(names) && parameters_match(patterns, all)
            })
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim())
    }
}
