//! Whether a method of the patch replaces one of the target's, stands for one, or is new.

use super::judge::{Judge, help};
use super::{Placed, Role};
use crate::classfile::references::Usage;
use crate::classfile::{ClassView, Constants, Flags, Instruction, Member, MethodType, mutf8, op};
use crate::jvm::{Declaration, NameAndType, Resolved, Visibility, can_override, missing_class};
use crate::source::{MethodRole, describe_class, describe_method, enclosing_names, kotlin};
use crate::weave::MixinMark;
use crate::{Error, Result};

const ORIGINAL: &[u8] = b"original$";

impl Judge<'_, '_> {
    pub fn method(&self, position: usize, placed: &Placed) -> Result<Role> {
        let method = &self.patch.class.methods[position];
        let own = self.position(&self.edit.methods, &placed.name, &placed.descriptor);
        let is_helper = self.subject.role(position) == MethodRole::Lambda
            || method.access.has(Flags::SYNTHETIC)
                && (method.access.has(Flags::PRIVATE) || method.name.starts_with(b"access$"))
            || self.subject.is_kotlin() && is_kotlin_helper(method);
        match own {
            _ if method.name.starts_with(b"<") => Ok(Role::Dropped),
            Some(_) if method.name == b"$deserializeLambda$" => Err(Error::refused(format!(
                "the patch and {} both have serialisable lambdas, and the merged class could not deserialise both sets",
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
                        "a native or abstract method in a patch must refer to a method of the target, but {} has no \
                         such method{help}",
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
        let nothing = |why: String| {
            Err(Error::refused(format!("an `original$` method must refer to code that the patch replaces, but {why}")))
        };
        let Some(position) = target.find_method(name, &placed.descriptor) else {
            return nothing(format!(
                "the target declares no {shown} with this return type; to call an inherited method, use `super`"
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
        // A state machine tests whether its continuation is its own, which is of a nested class.
        let tests_continuation = |(_, instruction)| match instruction {
            Instruction::Type(op::INSTANCEOF, class) => {
                target.pool.class_name(class).is_ok_and(|name| enclosing_names(name).any(|it| it == target.name))
            }
            _ => false,
        };
        if kotlin::is_suspend(&placed.descriptor) && code.instructions().flatten().any(tests_continuation) {
            return Err(Error::refused(format!(
                "{shown} is a suspend function, and after suspending, its original code would resume in the patch's \
                 method; wrap it with `before`, `after` or `map-result` instead"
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
        self.check_not_forwarder(position)?;
        let mut names = own.attributes.0.iter().filter_map(|(name, _)| self.edit.pool.utf8(*name).ok());
        if let Some(other) = names.find_map(|name| name.strip_prefix(MixinMark::COPIED)) {
            let other = describe_class(other);
            return Err(Error::refused(format!(
                "{other} also replaces this method of {}, and a method can be replaced by only one patch",
                self.shown
            )));
        }
        self.check_static(method, own.access)?;
        Ok(Role::Replaces(position))
    }

    /// Most callers go straight to the method that a forwarder leads to, and would keep the old code.
    fn check_not_forwarder(&self, position: usize) -> Result<()> {
        let Some(own) = self.target.class.methods.get(position) else { return Ok(()) };
        let Some(call) = self.target.only_call(own).filter(|call| call.name == own.name) else { return Ok(()) };
        if self.target.is_static_stub(position) {
            let (shown, holder) = (&self.shown, describe_class(call.owner));
            return Err(Error::refused(format!(
                "in {shown} this method only passes the call on to {holder}, so most callers would not see the change; \
                 patch that class instead"
            )));
        }
        if own.access.has(Flags::BRIDGE) && call.owner == self.target.class.name {
            let result = MethodType::parse(call.descriptor)?.result();
            let real = describe_method(call.owner, call.name, call.descriptor);
            return Err(Error::refused(format!(
                "in {} this method is only a compiler-generated bridge to {real}, which returns {result}; give the \
                 patch's method those parameter and return types",
                self.shown
            )));
        }
        Ok(())
    }

    fn addition(&self, method: &Member<'_>, placed: &Placed) -> Result<Role> {
        let (shown, inherited) = (&self.shown, self.inherited(placed, true)?);
        if let Some(inherited) = inherited.found().filter(|it| !it.access.has(Flags::PRIVATE)) {
            let other = describe_method(&inherited.owner.name, &placed.name, &placed.descriptor);
            let visibility = Visibility::of(inherited.access);
            self.check_static(method, inherited.access)?;
            if Visibility::of(method.access) < visibility {
                return Err(Error::refused(format!(
                    "{shown} inherits {other}, so the patch's method that overrides it must be {visibility} too"
                )));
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
}

/// The body of an open suspend function, or a local function. Either belongs to the code around it.
fn is_kotlin_helper(method: &Member<'_>) -> bool {
    let is_local_function = method.access.only(Flags::PRIVATE | Flags::STATIC) == Flags::PRIVATE | Flags::STATIC
        && method.name.contains(&b'$')
        && !method.name.ends_with(kotlin::DEFAULT_STUB);
    method.has_code() && (is_local_function || kotlin::is_suspend_impl(method.name))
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
