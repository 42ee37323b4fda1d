//! What each member of a patch is to the target. Whatever a new version of the target could undo in silence is refused.

use super::Addition;
use super::patch::Patch;
use crate::classfile::references::Usage;
use crate::classfile::{
    ClassView, Constant, Constants, Cursor, FieldType, Flags, Index, Instruction, Member, MethodType, mutf8, op,
};
use crate::edit::{ClassEdit, MemberEdit};
use crate::error::did_you_mean;
use crate::jvm::{
    Declaration, NameAndType, OBJECT, Permission, Resolved, Use, Visibility, can_override, can_use_member, each_use,
    missing_class, resolve,
};
use crate::source::{MethodRole, Subject, describe_class, describe_method, kotlin, made};
use crate::weave::{MixinMark, Patching};
use crate::{Error, Result};

const ORIGINAL: &[u8] = b"original$";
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
    pub fn decide(patching: &mut Patching<'_, '_>, patch: &Patch<'_>, adds: &[Addition]) -> Result<Self> {
        let target = patching.subject;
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
        roles.warn(patching, patch)?;
        Ok(roles)
    }

    fn why_spare(&self, patch: &Patch<'_>, addition: &Addition) -> Option<String> {
        let members = patch.class.fields.iter().zip(&self.fields).chain(patch.class.methods.iter().zip(&self.methods));
        let named =
            Vec::from_iter(members.filter(|(member, placed)| addition.names(member, placed)).map(|it| it.1.role));
        let text = &addition.text;
        if named.is_empty() {
            Some(format!("`{text}` in `adds` names nothing in the patch"))
        } else if !named.contains(&Role::Added) {
            Some(format!("`{text}` is in `adds`, but {} has it already", describe_class(patch.target)))
        } else {
            None
        }
    }

    fn warn(&self, patching: &mut Patching<'_, '_>, patch: &Patch<'_>) -> Result<()> {
        let mut used = Vec::new();
        for class in patch.classes() {
            each_use(class, |_, it| {
                used.extend(if let Use::Member { member, .. } = it { Some(NameAndType::from(member)) } else { None });
                Ok(())
            })?;
        }
        for (method, placed) in patch.class.methods.iter().zip(&self.methods) {
            let is_unused = method.access.only(Flags::PRIVATE | Flags::SYNTHETIC) == Flags::PRIVATE
                && !used.contains(&method.into())
                && !CALLED_BY_THE_JDK.contains(&method.name)
                && method.attributes.named(&patch.class.pool, "RuntimeVisibleAnnotations").is_none();
            match placed.role {
                Role::Added if is_unused => {
                    let target = describe_class(patch.target);
                    patching.warn(patch.describe(method), format!("it replaces nothing in {target}, and the patch never calls it"));
                }
                Role::Replaces(position) if patching.subject.is_inline(position) => patching.warn(
                    patch.describe(method),
                    "it replaces a Kotlin inline function: code that is already compiled keeps its copies of the old one",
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

struct Judge<'j, 'a> {
    target: &'j Subject<'j>,
    /// The target with the patches so far.
    edit: &'j ClassEdit<'a>,
    patch: &'j Patch<'j>,
    /// The patch's own class.
    subject: &'j Subject<'j>,
    adds: &'j [Addition],
    /// The target, as a selector.
    shown: String,
}

impl Judge<'_, '_> {
    fn field(&self, field: &Member<'_>, placed: &Placed) -> Result<Role> {
        let (shown, patch) = (&self.shown, self.patch);
        let own = self.position(&self.edit.fields, &placed.name, &placed.descriptor);
        let class = FieldType::parse(field.descriptor)?.class_name().unwrap_or_default();
        let is_singleton = self.subject.is_kotlin() && field.name == b"INSTANCE" && class == patch.class.name;
        // The Compose compiler gives each class a `$stable`.
        if matches!(field.name, b"serialVersionUID" | b"$stable") || is_singleton {
            return Ok(Role::Dropped);
        }
        let is_helper = field.access.has(Flags::SYNTHETIC) && !field.name.starts_with(b"this$");
        if is_helper || kotlin::companion_owner(class) == Some(patch.class.name) {
            return Ok(Role::Added);
        }
        let is_assigned = self.is_assigned(field)?;
        if let Some(position) = own {
            if position >= self.target.class.fields.len() && is_assigned {
                return self.beside_another_patch(field);
            }
            self.check_static(field, self.edit.fields[position].access)?;
            self.check_not_copied(field, Some(&self.edit.fields[position]))?;
            return Ok(Role::StandIn(own));
        }
        if let Some(other) = self.target.class.fields.iter().find(|other| other.name == field.name) {
            return Err(Error::refused(format!(
                "in {shown} this field is of type {}",
                FieldType::parse(other.descriptor)?
            )));
        }
        if let Some(inherited) = self.inherited(placed, false)?.found()
            && can_use_member(self.target.lookup, patch.target, patch.target, inherited)? != Permission::Denied
        {
            self.check_static(field, inherited.access)?;
            self.check_not_copied(field, None)?;
            return Ok(Role::StandIn(None));
        }
        if is_assigned || self.is_listed(field, placed) {
            return Ok(Role::Added);
        }
        let help = help(field.name, &self.target.class.fields);
        Err(Error::refused(format!("{shown} has no such field, and the patch never assigns it{help}")))
    }

    /// Java wants a value for a final field even if it is a stand-in, so null or zero there says nothing.
    fn is_assigned(&self, field: &Member<'_>) -> Result<bool> {
        if field.attributes.named(&self.patch.class.pool, "ConstantValue").is_some() {
            return Ok(true);
        }
        for class in self.patch.classes() {
            for method in &class.methods {
                let mut follows_zero = false;
                for decoded in class.code(method)?.iter().flat_map(|code| code.instructions()) {
                    let (_, instruction) = decoded?;
                    if let Instruction::Field(op::PUTFIELD | op::PUTSTATIC, member) = instruction
                        && let member = class.pool.member(member)?
                        && (member.owner, NameAndType::from(member)) == (self.patch.class.name, field.into())
                        && !(follows_zero && field.access.has(Flags::FINAL) && !has_jumps(class, method)?)
                    {
                        return Ok(true);
                    }
                    follows_zero = is_zero(&instruction);
                }
            }
        }
        Ok(false)
    }

    /// The code of the patch holds copies of a constant, and would not read the target's field.
    fn check_not_copied(&self, field: &Member<'_>, own: Option<&MemberEdit<'_>>) -> Result<()> {
        let (pool, own_pool) = (&self.patch.class.pool, &self.edit.pool);
        let Some(value) = field.attributes.named(pool, "ConstantValue") else { return Ok(()) };
        let own_value = own.and_then(|own| own.attributes.get(own_pool, "ConstantValue"));
        let is_same =
            own_value.map(|own| constant_value(own_pool, own)).transpose()? == Some(constant_value(pool, value)?);
        if is_same || self.subject.is_kotlin() && !field.is_static() {
            return Ok(());
        }
        Err(Error::refused(format!(
            "it stands for a field of {}, but is a constant, whose value the compiler has copied; declare it without \
             `final` and a value, and change a constant with `constant`",
            self.shown
        )))
    }

    fn method(&self, position: usize, placed: &Placed) -> Result<Role> {
        let method = &self.patch.class.methods[position];
        let own = self.position(&self.edit.methods, &placed.name, &placed.descriptor);
        let is_helper = self.subject.role(position) == MethodRole::Lambda
            || method.access.has(Flags::SYNTHETIC)
                && (method.access.has(Flags::PRIVATE) || method.name.starts_with(b"access$"));
        match own {
            _ if method.name.starts_with(b"<") => Ok(Role::Dropped),
            Some(_) if method.name == b"$deserializeLambda$" => Err(Error::refused(format!(
                "the patch and {} both have serialisable lambdas, which one class cannot read back",
                self.shown
            ))),
            _ if is_helper => Ok(Role::Added),
            _ if !method.has_code() => self.stand_in(method, placed, own),
            Some(own) => self.replacement(method, own),
            None => self.addition(method, placed),
        }
    }

    fn stand_in(&self, method: &Member<'_>, placed: &Placed, own: Option<usize>) -> Result<Role> {
        if let Some(name) = method.name.strip_prefix(ORIGINAL) {
            return self.original(method, name, placed);
        }
        let access = match own {
            Some(own) => self.edit.methods[own].access,
            None => match self.inherited(placed, true)? {
                Resolved::Found(inherited) => inherited.access,
                Resolved::Unknown(missing) => return Err(missing_class(&missing, "whether it inherits this method")),
                Resolved::Absent => {
                    let help = help(method.name, &self.target.class.methods);
                    return Err(Error::refused(format!(
                        "it stands for nothing: {} has no such method{help}",
                        self.shown
                    )));
                }
            },
        };
        self.check_static(method, access)?;
        Ok(Role::StandIn(own))
    }

    fn original(&self, method: &Member<'_>, name: &[u8], placed: &Placed) -> Result<Role> {
        let (target, shown) = (self.target.class, describe_method(self.patch.target, name, &placed.descriptor));
        let nothing = |why: String| Err(Error::refused(format!("it stands for nothing: {why}")));
        let Some(position) = target.find_method(name, &placed.descriptor) else {
            return nothing(format!(
                "there is no {shown} with this result, and an inherited method is called by `super`"
            ));
        };
        let replacement = self.patch.class.find_method(name, method.descriptor);
        if !replacement.is_some_and(|it| self.patch.class.methods[it].has_code()) {
            return nothing(format!("the patch does not replace {shown}"));
        }
        let Some(code) = target.code(&target.methods[position])? else {
            return nothing(format!("{shown} has no code"));
        };
        self.check_static(method, target.methods[position].access)?;
        // A state machine begins by testing whether its continuation is its own.
        if kotlin::is_suspend(&placed.descriptor)
            && code.instructions().flatten().take(2).any(|it| it.1.opcode() == op::INSTANCEOF)
        {
            return Err(Error::refused(format!(
                "{shown} is a suspend function, and its old code would resume in the patch; `before`, `after` and \
                 `map-result` follow such a function to its end"
            )));
        }
        Ok(Role::Original(position))
    }

    fn replacement(&self, method: &Member<'_>, position: usize) -> Result<Role> {
        let own = &self.edit.methods[position];
        if method.access.has(Flags::BRIDGE) && own.access.has(Flags::BRIDGE) {
            return Ok(Role::StandIn(Some(position)));
        } else if position >= self.target.class.methods.len() && method.access.has(Flags::PRIVATE) {
            return Ok(Role::Added);
        }
        let mut names = own.attributes.0.iter().filter_map(|(name, _)| self.edit.pool.utf8(*name).ok());
        if let Some(other) = names.find_map(|name| name.strip_prefix(MixinMark::COPIED)) {
            let other = describe_class(other);
            return Err(Error::refused(format!(
                "{other} patches this method of {} too, and only one patch can",
                self.shown
            )));
        }
        self.check_static(method, own.access)?;
        Ok(Role::Replaces(position))
    }

    fn addition(&self, method: &Member<'_>, placed: &Placed) -> Result<Role> {
        let (shown, inherited) = (&self.shown, self.inherited(placed, true)?);
        if let Some(inherited) = inherited.found().filter(|it| !it.access.has(Flags::PRIVATE)) {
            let other = describe_method(&inherited.owner.name, &placed.name, &placed.descriptor);
            let visibility = Visibility::of(inherited.access);
            self.check_static(method, inherited.access)?;
            if Visibility::of(method.access) < visibility {
                return Err(Error::refused(format!("{shown} inherits {other}, so it must be {visibility} too")));
            }
        }
        if method.access.has(Flags::PRIVATE | Flags::SYNTHETIC)
            || self.is_listed(method, placed)
            || self.overrides(method, placed)?
        {
            return Ok(Role::Added);
        }
        if let Resolved::Unknown(missing) = inherited {
            return Err(missing_class(&missing, "whether this method overrides one"));
        }
        let (name, help) = (mutf8::text(method.name), help(method.name, &self.target.class.methods));
        Err(Error::refused(format!(
            "{shown} has no such method to replace or override{help}\n  help: if it is meant to be new, write `adds = [\"{name}\"]`"
        )))
    }

    /// A method may also override through its bridge.
    fn overrides(&self, method: &Member<'_>, placed: &Placed) -> Result<bool> {
        let can = |found: &Declaration| can_override(self.target.lookup, self.patch.target, found);
        if !method.is_static() && self.inherited(placed, true)?.found().map_or(Ok(false), can)? {
            return Ok(true);
        }
        for bridge in self.patch.class.methods.iter().filter(|it| it.access.has(Flags::BRIDGE)) {
            let descriptor = self.patch.translated(bridge.descriptor, Usage::Descriptor)?;
            let bridged = Placed { role: Role::Added, name: bridge.name.to_vec(), descriptor };
            // Where the target has the bridge, that leads to a method of its own, and so not to this one.
            let own = self.position(&self.edit.methods, &bridged.name, &bridged.descriptor);
            let is_bypassed = own.is_some_and(|own| self.edit.methods[own].access.has(Flags::BRIDGE));
            if !is_bypassed
                && calls(&self.patch.class, bridge, method)?
                && self.inherited(&bridged, true)?.found().map_or(Ok(false), can)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What the target would inherit, from its own supertypes or the patch's interfaces.
    fn inherited(&self, placed: &Placed, is_method: bool) -> Result<Resolved> {
        let member = NameAndType { name: &placed.name, descriptor: &placed.descriptor };
        let (target, mut result) = (self.target.class, Resolved::Absent);
        let added = self.patch.class.interface_names().filter(|_| is_method);
        for parent in [target.super_name.unwrap_or(OBJECT)].into_iter().chain(target.interface_names()).chain(added) {
            match resolve(self.target.lookup, parent, member)? {
                // An interface's static methods are its own.
                Resolved::Found(found)
                    if is_method && found.owner.is_interface() && found.access.has(Flags::STATIC) => {}
                Resolved::Found(found) => return Ok(Resolved::Found(found)),
                Resolved::Unknown(missing) => result = Resolved::Unknown(missing),
                Resolved::Absent => {}
            }
        }
        Ok(result)
    }

    fn beside_another_patch(&self, field: &Member<'_>) -> Result<Role> {
        if field.access.has(Flags::PRIVATE) {
            return Ok(Role::Added);
        }
        Err(Error::refused(format!("another patch adds this field to {} too", self.shown)))
    }

    fn check_static(&self, member: &Member<'_>, access: Flags) -> Result<()> {
        if member.is_static() == access.has(Flags::STATIC) {
            return Ok(());
        }
        let (here, there) = if member.is_static() { ("static", "is not") } else { ("not static", "is") };
        Err(Error::refused(format!("it is {here}, and in {} it {there}", self.shown)))
    }

    fn is_listed(&self, member: &Member<'_>, placed: &Placed) -> bool {
        self.adds.iter().any(|addition| addition.names(member, placed))
    }

    /// A helper whose name is taken, as `lambda$run$0` often is, gets another.
    fn choose_name(&self, placed: &mut Placed) {
        let is_method = placed.descriptor.starts_with(b"(");
        let is_taken = |name: &[u8]| match is_method {
            true => self.position(&self.edit.methods, name, &placed.descriptor).is_some(),
            false => self.edit.fields.iter().any(|field| self.edit.pool.utf8(field.name).is_ok_and(|it| it == name)),
        };
        if let Role::Original(position) = placed.role {
            placed.name = made::method_name(self.target.class.methods[position].name, &placed.descriptor, b"original");
        }
        while placed.role == Role::Added && is_taken(&placed.name) {
            placed.name.extend([b"$", self.patch.simple_name()].concat());
        }
    }

    fn position(&self, members: &[MemberEdit<'_>], name: &[u8], descriptor: &[u8]) -> Option<usize> {
        let has = |index: Index, text: &[u8]| self.edit.pool.utf8(index).is_ok_and(|it| it == text);
        members.iter().position(|member| has(member.name, name) && has(member.descriptor, descriptor))
    }
}

/// Whether the instruction pushes null or a zero.
pub fn is_zero(instruction: &Instruction) -> bool {
    matches!(instruction.opcode(), op::ACONST_NULL | op::ICONST_0 | op::LCONST_0 | op::FCONST_0 | op::DCONST_0)
}

fn has_jumps(class: &ClassView<'_>, method: &Member<'_>) -> Result<bool> {
    Ok(class
        .code(method)?
        .is_some_and(|code| code.instructions().flatten().any(|(_, it)| it.targets().next().is_some())))
}

fn calls(class: &ClassView<'_>, caller: &Member<'_>, callee: &Member<'_>) -> Result<bool> {
    let is_it = |(_, instruction)| match instruction {
        Instruction::Invoke(_, index) | Instruction::InvokeInterface(index, _) => {
            class.pool.member(index).is_ok_and(|member| NameAndType::from(member) == callee.into())
        }
        _ => false,
    };
    Ok(class.code(caller)?.is_some_and(|code| code.instructions().flatten().any(is_it)))
}

/// The data of a `ConstantValue`, in a form that compares across pools.
fn constant_value<'p>(pool: &'p impl Constants, data: &[u8]) -> Result<Constant<'p>> {
    match pool.get(Index::read(&mut Cursor::new(data))?)? {
        Constant::String(text) => pool.get(text),
        number => Ok(number),
    }
}

/// What the target has in place of a member that it lacks, as the end of a message.
fn help(name: &[u8], members: &[Member<'_>]) -> String {
    let namesakes = members.iter().filter(|member| member.name == name).filter_map(|member| {
        let result = MethodType::parse(member.descriptor).ok()?.result();
        let shown = describe_method(b"", name, member.descriptor);
        Some(format!("`{}:{result}`", shown.split_once("::")?.1))
    });
    let namesakes = Vec::from_iter(namesakes);
    if !namesakes.is_empty() {
        return format!("; it has {}", namesakes.join(" and "));
    }
    let names = Vec::from_iter(members.iter().map(|member| mutf8::text(member.name)));
    did_you_mean(&mutf8::text(name), names.iter().map(|name| &**name)).map(|it| format!("; {it}")).unwrap_or_default()
}
