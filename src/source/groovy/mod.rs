//! What groovyc does.
//!
//! A trait's code is in static methods of the class `Name$Trait$Helper`, which a bridge in each class with that trait
//! calls. A default argument gives an overload. `dispatch` finds the calls that go by name, and `implicit` those
//! that have none.

mod dispatch;
mod implicit;
mod operands;

pub use implicit::implicit_use;

use super::dynamic::DynamicUse;
use super::language::Language;
use super::{MethodRole, Subject};
use crate::Result;
use crate::classfile::annotation::{ElementValue, annotations};
use crate::classfile::{ClassView, Constants, FieldType, Flags, Instruction, Member, MethodType};

pub(super) const TRAIT_HELPER: &[u8] = b"$Trait$Helper";
/// Each class with a dynamic call names something in this package.
pub const RUNTIME_PACKAGE: &[u8] = b"org/codehaus/groovy/";

/// Holds the methods that Groovy gives to every object, such as `println`.
pub const DEFAULT_METHODS: &[u8] = b"org/codehaus/groovy/runtime/DefaultGroovyMethods";
/// Has its own versions of some of those.
pub const SCRIPT: &[u8] = b"groovy/lang/Script";

pub(super) struct Groovy;

pub(super) fn wrote(class: &ClassView<'_>) -> bool {
    class.methods.iter().any(|method| method.name == b"$getStaticMetaClass")
}

impl Language for Groovy {
    fn role(&self, subject: &Subject<'_>, method: usize) -> Option<MethodRole> {
        let (class, member) = (subject.class, &subject.class.methods[method]);
        // What has a line was written by someone, even if a transformation has moved it.
        if member.is_static_initializer() || !member.has_code() || class.first_line(member).is_some() {
            return None;
        }
        let is_forwarder = member.access.has(Flags::SYNTHETIC)
            || matches!(member.name, b"getMetaClass" | b"setMetaClass")
            || self.mixed_in_from(subject, method).is_some()
            || self.continues_call(subject, method);
        is_forwarder.then_some(MethodRole::Forwarder)
    }

    fn source_owner<'a>(&self, subject: &Subject<'a>, method: usize) -> Option<&'a [u8]> {
        let method = &subject.class.methods[method];
        subject.class.name.strip_suffix(TRAIT_HELPER).filter(|_| !method.name.starts_with(b"<"))
    }

    fn takes_receiver(&self, subject: &Subject<'_>, method: usize) -> bool {
        let Some(owner) = self.source_owner(subject, method) else { return false };
        let method = &subject.class.methods[method];
        let first = MethodType::parse(method.descriptor).ok().and_then(|it| it.parameters().next());
        method.is_static() && first.and_then(FieldType::class_name) == Some(owner)
    }

    fn mixed_in_from(&self, subject: &Subject<'_>, method: usize) -> Option<Vec<u8>> {
        const BRIDGE: &[u8] = b"Lorg/codehaus/groovy/transform/trait/Traits$TraitBridge;";
        let pool = &subject.class.pool;
        let all = annotations(subject.class.methods[method].attributes, pool).ok()?;
        let bridge = all.iter().find(|it| pool.utf8(it.descriptor).is_ok_and(|name| name == BRIDGE))?;
        let &ElementValue::Class(mixin) = bridge.element(pool, b"traitClass")? else { return None };
        Some([FieldType::parse(pool.utf8(mixin).ok()?).ok()?.class_name()?, TRAIT_HELPER].concat())
    }

    fn continues_call(&self, subject: &Subject<'_>, method: usize) -> bool {
        let (class, method) = (subject.class, &subject.class.methods[method]);
        class.first_line(method).is_none() && calls_fuller_overload(class, method)
    }

    fn dynamic_uses(&self, subject: &Subject<'_>) -> Result<Vec<DynamicUse>> {
        dispatch::find_all(subject.class)
    }
}

/// A closure's `call` counts as an overload of the `doCall` that holds its code.
fn calls_fuller_overload(class: &ClassView<'_>, method: &Member<'_>) -> bool {
    let Ok(Some(code)) = class.code(method) else { return false };
    code.instructions().map_while(Result::ok).any(|(_, instruction)| {
        let Instruction::Invoke(_, called) = instruction else { return false };
        class.pool.member(called).is_ok_and(|called| {
            let is_overload = called.name == method.name && called.descriptor.len() > method.descriptor.len();
            called.owner == class.name && (is_overload || method.name == b"call" && called.name == b"doCall")
        })
    })
}
