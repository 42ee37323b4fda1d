//! What each member of a patch is to the target. Whatever a new version of the target could undo in silence is refused.
//!
//! `fields` and `methods` decide on one member at a time, with the questions that they share in `judge`.

mod fields;
mod judge;
mod methods;

pub use fields::is_zero;
use judge::Judge;

use super::patch::Patch;
use super::{Addition, Mixin};
use crate::Result;
use crate::classfile::references::Usage;
use crate::classfile::{Flags, Member};
use crate::jvm::{NameAndType, Use, each_use};
use crate::source::{Subject, describe_class, describe_method, kotlin};
use crate::weave::Patching;

/// The private methods that the JDK looks up by name.
const CALLED_BY_THE_JDK: [&[u8]; 6] =
    [b"readObject", b"writeObject", b"readObjectNoData", b"readResolve", b"writeReplace", b"$deserializeLambda$"];

/// Positions are those in the target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is not copied: an initialiser, or something that only made the patch a class of its own.
    Dropped,
    /// It stands for a member that the target declares, or else inherits.
    StandIn(Option<usize>),
    Replaces(usize),
    /// It stands for the code that this method had.
    Original(usize),
    Added,
}

/// A member of the patch, with the name and descriptor that it has in the target.
pub struct Placed {
    pub role: Role,
    pub name: Vec<u8>,
    pub descriptor: Vec<u8>,
}

/// In the order of the patch's members.
pub struct Roles {
    pub fields: Vec<Placed>,
    pub methods: Vec<Placed>,
}

impl Roles {
    pub(super) fn decide(patching: &mut Patching<'_, '_>, patch: &Patch<'_>, rule: &Mixin) -> Result<Self> {
        let (target, adds) = (patching.subject, &rule.adds);
        let subject = Subject::new(&patch.class, target.input, target.lookup);
        let judge =
            Judge { target, edit: &patching.edit, patch, subject: &subject, adds, shown: describe_class(patch.target) };
        let (mut roles, mut errors) = (Self { fields: Vec::new(), methods: Vec::new() }, Vec::new());
        let methods = patch.class.methods.iter().enumerate().map(|(position, method)| (Some(position), method));
        for (position, member) in patch.class.fields.iter().map(|field| (None, field)).chain(methods) {
            let descriptor = patch.translated(member.descriptor, Usage::Descriptor)?;
            let mut placed = Placed { role: Role::Dropped, name: member.name.to_vec(), descriptor };
            match position.map_or_else(|| judge.field(member, &placed), |position| judge.method(position, &placed)) {
                Ok(role) => placed.role = role,
                Err(error) => errors.push((patch.describe(member), error.to_string())),
            }
            judge.choose_name(&mut placed);
            (if position.is_some() { &mut roles.methods } else { &mut roles.fields }).push(placed);
        }
        if errors.is_empty() {
            errors.extend(
                adds.iter().filter_map(|it| Some((describe_class(patch.class.name), roles.why_spare(patch, it)?))),
            );
        }
        errors.into_iter().for_each(|(member, reason)| patching.refuse(member, reason));
        roles.check_effect(patching, patch, rule)?;
        Ok(roles)
    }

    fn why_spare(&self, patch: &Patch<'_>, addition: &Addition) -> Option<String> {
        let members = patch.class.fields.iter().zip(&self.fields).chain(patch.class.methods.iter().zip(&self.methods));
        let named =
            Vec::from_iter(members.filter(|(member, placed)| addition.names(member, placed)).map(|it| it.1.role));
        let text = &addition.text;
        if named.is_empty() {
            Some(format!("`{text}` is listed in `adds`, but the patch has no such member"))
        } else if !named.contains(&Role::Added) {
            Some(format!(
                "`{text}` is listed in `adds`, but {} has it already; to use or replace the existing member, take it \
                 out of `adds`",
                describe_class(patch.target)
            ))
        } else {
            None
        }
    }

    /// Finds the methods that would not do what they were written for.
    fn check_effect(&self, patching: &mut Patching<'_, '_>, patch: &Patch<'_>, rule: &Mixin) -> Result<()> {
        let mut used = Vec::new();
        for class in patch.classes() {
            each_use(class, |_, it| {
                used.extend(if let Use::Member { member, .. } = it { Some(NameAndType::from(member)) } else { None });
                Ok(())
            })?;
        }
        let companion = [patch.class.name, kotlin::COMPANION].concat();
        let target_companion = patching.subject.lookup.members(&[patch.target, kotlin::COMPANION].concat())?;
        for method in patch.nested.iter().filter(|it| it.name == companion).flat_map(|it| &it.methods) {
            if !method.access.has(Flags::SYNTHETIC) && !used.contains(&method.into()) && !method.name.starts_with(b"<")
            {
                let reason = "the patch never calls this function, and functions of a patch's companion object do not \
                    replace anything; write a separate patch for the target's companion object";
                let shown = describe_method(&companion, method.name, method.descriptor);
                // kotlinc also writes getters that nothing calls.
                if target_companion.iter().flat_map(|it| &it.methods).any(|it| *it.name == *method.name) {
                    patching.refuse(shown, reason);
                } else {
                    patching.warn(shown, reason);
                }
            }
        }
        for (method, placed) in patch.class.methods.iter().zip(&self.methods) {
            let is_unused = method.access.only(Flags::PRIVATE | Flags::SYNTHETIC) == Flags::PRIVATE
                && !used.contains(&method.into())
                && !rule.adds.iter().any(|addition| addition.names(method, placed))
                && !CALLED_BY_THE_JDK.contains(&method.name)
                && method.attributes.named(&patch.class.pool, "RuntimeVisibleAnnotations").is_none();
            match placed.role {
                Role::Added if is_unused => {
                    let target = describe_class(patch.target);
                    patching.refuse(
                        patch.describe(method),
                        format!(
                            "this method replaces nothing in {target}, and the patch never calls it; check its name \
                             and parameter types, or list it in `adds` if it is meant to be new"
                        ),
                    );
                }
                Role::Replaces(position) if patching.subject.is_inline(position) && !rule.keeps_copies => patching.refuse(
                    patch.describe(method),
                    "this method replaces a Kotlin inline function, so callers that are already compiled keep their \
                     copies of the old code; if that is acceptable, set `keep-copies = true`",
                ),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Addition {
    fn names(&self, member: &Member<'_>, placed: &Placed) -> bool {
        [member.descriptor, &placed.descriptor].iter().any(|it| self.selector.matches_member(member.name, it))
    }
}
