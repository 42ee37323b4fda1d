//! What a query that matches nothing may have meant.

use super::selector::Test;
use super::{Match, Query, Selector, Target};
use crate::Result;
use crate::classfile::annotation::annotations;
use crate::classfile::{Constants, Member, MemberRef, mutf8};
use crate::error::distance;
use crate::source::{Subject, describe_class, describe_field, describe_method};

const MAX_HINTS: usize = 3;
/// What it costs, in edits, to name the right class in the wrong package.
const WRONG_PACKAGE: usize = 2;

/// One guess. The least is the likeliest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// The selector with the name of an annotation that is in use.
    Annotation(String),
    /// A sentence on something that has the names that the rule gives, and is left out all the same.
    LeftOut(String),
    /// A selector that is this many edits away.
    Respelt(usize, String),
}

impl Hint {
    /// The best of the hints, as one sentence.
    pub fn summary(mut hints: Vec<Self>) -> Option<String> {
        hints.sort();
        hints.dedup();
        let least = match hints.first()? {
            Self::Annotation(selector) => return Some(format!("did you mean `{selector}`?")),
            Self::LeftOut(sentence) => return Some(sentence.clone()),
            Self::Respelt(cost, _) => *cost,
        };
        let best = hints.iter().take(MAX_HINTS).filter_map(|hint| match hint {
            Self::Respelt(cost, selector) if *cost == least => Some(format!("`{selector}`")),
            _ => None,
        });
        Some(format!("did you mean {}?", Vec::from_iter(best).join(" or ")))
    }
}

impl Query {
    /// Whether the class file at this path may give a hint. It errs towards yes.
    pub fn may_hint_at(&self, entry_path: &str) -> bool {
        self.targets.iter().any(|(target, selector)| {
            let (fixed, rest) = selector.split_owner();
            let mut written = fixed.rsplit(['.', '/', '$']).filter(|part| !part.is_empty());
            let mut parts =
                entry_path.rsplit(['.', '/', '$']).skip(1).take(if rest.is_empty() { 1 } else { usize::MAX });
            let (last, before) = (written.next(), written.next());
            target.is_use_site()
                || selector.subtypes
                || rest.is_empty() && entry_path.contains(&format!("{}/", fixed.replace('.', "/")))
                || last.is_none_or(|last| {
                    parts.any(|part| distance(last, part).is_some() || rest.is_empty() && before == Some(part))
                })
        })
    }

    /// The guesses that one class gives.
    pub fn hints(&self, subject: &Subject<'_>) -> Result<Vec<Hint>> {
        let mut hints = Vec::new();
        for (target, selector) in &self.targets {
            let named = selector.everything_named_loosely(*target, subject)?;
            for found in &named {
                let Some((_, place)) = found.place() else { continue };
                let reason = self.why_not(subject, found)?;
                let reason =
                    reason.or_else(|| subject.member(place).filter(|it| !it.has_code()).map(|_| NO_CODE.to_owned()));
                let what = if target.is_use_site() { "a use in " } else { "" };
                hints.extend(
                    reason.map(|reason| {
                        Hint::LeftOut(format!("{what}{} is left out: {reason}", subject.describe(place)))
                    }),
                );
            }
            for name in names_in(subject, *target) {
                let parents = subject.class.super_name.into_iter().chain(subject.class.interface_names());
                let owners = parents.filter(|_| selector.subtypes && !target.is_use_site()).chain([name.owner]);
                hints.extend(owners.filter_map(|owner| selector.respelt_for(MemberRef { owner, ..name })));
            }
            hints.extend(selector.respelt_annotations(subject)?.into_iter().map(Hint::Annotation));
        }
        hints.sort();
        hints.dedup();
        hints.truncate(MAX_HINTS);
        Ok(hints)
    }
}

/// Why an action that inserts code passes over an abstract or native method.
pub const NO_CODE: &str =
    "it is abstract or native, so it has no code; to select the methods that implement it, write `Type+::method`";

/// The names in a class that a target's selectors are matched against. A class has no member name.
fn names_in<'a>(subject: &Subject<'a>, target: Target) -> Vec<MemberRef<'a>> {
    let class = subject.class;
    let itself = MemberRef { owner: class.name, name: b"", descriptor: b"", is_interface: false };
    let own = |member: &Member<'a>| MemberRef { name: member.name, descriptor: member.descriptor, ..itself };
    let is_used_so = |member: &MemberRef<'_>| match target {
        Target::New => member.name == b"<init>",
        Target::Call => member.name != b"<init>" && member.descriptor.starts_with(b"("),
        _ => !member.descriptor.starts_with(b"("),
    };
    match target {
        Target::Class => vec![itself],
        Target::Uses => class.pool.classes().map(|(_, owner)| MemberRef { owner, ..itself }).collect(),
        Target::Field => class.fields.iter().map(own).collect(),
        Target::Method => class.methods.iter().map(own).collect(),
        _ => class.pool.iter().filter_map(|(index, _)| class.pool.member(index).ok()).filter(is_used_so).collect(),
    }
}

impl Selector {
    /// What has the selector's names, whatever its modifiers and annotations. A selector of wildcards alone names nothing.
    fn everything_named_loosely(&self, target: Target, subject: &Subject<'_>) -> Result<Vec<Match>> {
        let is_vague = self.split_owner().0.is_empty() && self.member.as_ref().is_none_or(|it| it.name.has_wildcard());
        if is_vague && !self.conditions.is_empty() {
            return Ok(Vec::new());
        }
        let mut named = Self { conditions: Vec::new(), ..self.clone() }.everything_named(target.into(), subject)?;
        named.retain(|found| found.is_use() == target.is_use_site());
        Ok(named)
    }

    /// The type as written, up to its first wildcard or brace, and the rest.
    fn split_owner(&self) -> (&str, &str) {
        let written = &self.text[self.owner_span.clone()];
        written.split_at(written.find(['*', '{']).unwrap_or(written.len()))
    }

    /// The selector with the few changes that would make it name this class or member.
    fn respelt_for(&self, actual: MemberRef<'_>) -> Option<Hint> {
        let (before, after) = (&self.text[..self.owner_span.start], &self.text[self.owner_span.end..]);
        let written = &self.text[self.owner_span.clone()];
        if !self.has_member() && written.len() > actual.name.len() && written.ends_with(&*mutf8::text(actual.name)) {
            let member = describe_field(actual.owner, actual.name);
            if member.replace("::", ".") == written {
                return Some(Hint::Respelt(0, format!("{before}{member}")));
            }
        }
        let (owner_cost, owner) = self.respelt_owner(actual.owner)?;
        let (member_cost, member) = self.respelt_member(actual)?;
        let plus = if self.subtypes { "+" } else { "" };
        let after = member.map_or(after.to_owned(), |member| format!("{plus}::{member}"));
        (owner_cost + member_cost > 0)
            .then(|| Hint::Respelt(owner_cost + member_cost, format!("{before}{owner}{after}").trim().to_owned()))
    }

    /// The selector with each annotation of the class or its members that is near one that it asks for.
    fn respelt_annotations(&self, subject: &Subject<'_>) -> Result<Vec<String>> {
        let class = subject.class;
        let mut respelt = Vec::new();
        for condition in self.conditions.iter().filter(|condition| condition.wanted) {
            let Test::Annotation(pattern) = &condition.test else { continue };
            let members = class.fields.iter().chain(&class.methods).map(|member| member.attributes);
            for attributes in members.chain([class.attributes]) {
                for annotation in annotations(attributes, &class.pool)? {
                    let [b'L', name @ .., b';'] = class.pool.utf8(annotation.descriptor)? else { continue };
                    let described = describe_class(name);
                    if !pattern.matches(name)
                        && distance(simple_name(&condition.text), simple_name(&described)).is_some()
                    {
                        respelt.push(self.to_string().replacen(&*condition.text, &format!("@{described}"), 1));
                    }
                }
            }
        }
        Ok(respelt)
    }

    fn respelt_owner(&self, class: &[u8]) -> Option<(usize, String)> {
        let (fixed, rest) = self.split_owner();
        if self.owner.matches(class) {
            return Some((0, format!("{fixed}{rest}")));
        }
        let described = describe_class(class);
        let (fixed, actual) = (fixed.replace(['/', '$'], "."), described.replace('$', "."));
        if rest.is_empty() && described.starts_with(&format!("{fixed}.")) {
            // A package's name alone is read as a class's.
            return Some((1, format!("{fixed}.**")));
        } else if rest.is_empty() {
            let (written_simple, actual_simple) = (simple_name(&fixed), simple_name(&actual));
            let is_in_other_package = written_simple.eq_ignore_ascii_case(actual_simple).then_some(WRONG_PACKAGE);
            let is_near = distance(written_simple, actual_simple).and_then(|_| distance(&fixed, &actual));
            return Some((is_near.into_iter().chain(is_in_other_package).min()?.max(1), described));
        }
        let start = Vec::from_iter(actual.split_inclusive('.').take(fixed.matches('.').count())).concat();
        let (package, partial) = fixed.split_at(fixed.rfind('.').map_or(0, |dot| dot + 1));
        let cost = distance(package, &start)?;
        let deeper = if partial.is_empty() && rest == "*" { "**".to_owned() } else { format!("**.{partial}{rest}") };
        let spellings = [(cost, format!("{start}{partial}{rest}")), (cost + 1, format!("{start}{deeper}"))];
        let names_class = |text: &str| Self::parse(text).is_ok_and(|selector| selector.owner.matches(class));
        spellings.into_iter().find(|(_, text)| names_class(text)).map(|(cost, text)| (cost.max(1), text))
    }

    /// What should follow `::`, if that has to change.
    fn respelt_member(&self, actual: MemberRef<'_>) -> Option<(usize, Option<String>)> {
        if self.matches_member(actual.name, actual.descriptor) {
            return Some((0, None));
        }
        let pattern = self.member.as_ref()?;
        let written = &self.text[self.name_span.clone()];
        let name_cost =
            if pattern.matches_name(actual.name) { 0 } else { distance(written, &mutf8::text(actual.name))?.max(1) };
        let type_cost = usize::from(!pattern.matches_type(actual.descriptor));
        let shows_parameters = pattern.parameters.is_some() && actual.descriptor.starts_with(b"(");
        let member = if shows_parameters {
            describe_method(b"C", actual.name, actual.descriptor)
        } else {
            describe_field(b"C", actual.name)
        };
        Some((name_cost + type_cost, member.strip_prefix("C::").map(str::to_owned)))
    }
}

fn simple_name(name: &str) -> &str {
    name.rsplit(['.', '$', '@']).next().unwrap_or(name)
}
