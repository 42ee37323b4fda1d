//! What scalac does, from 2.12 on and in Scala 3.
//!
//! The code of `object Bank` is in the class `Bank$`, and `Bank` gets a static forwarder to each method. A trait's code
//! is in default methods. Each has a static `f$` beside it, which a forwarder in each class with that trait calls.

use memchr::memmem;

use super::language::Language;
use super::{MethodRole, Subject, only_moves_values};
use crate::Result;
use crate::classfile::{ClassView, Constants, Flags, Instruction, Member, MemberRef, op};
use crate::jvm::Lookup;

pub const OBJECT_SUFFIX: &[u8] = b"$";
pub const SPECIALIZED_SUFFIX: &[u8] = b"$sp";
/// Begins the name of an attribute that each of its classes has.
pub const MARK: &[u8] = b"Scala";
/// Ends the name of the method that holds the code of a value class's method, in its companion.
const EXTENSION: &[u8] = b"$extension";

pub(super) struct Scala;

pub(super) fn wrote(class: &ClassView<'_>) -> bool {
    { class.attributes }.any(|it| matches!(class.pool.utf8(it.name), Ok(b"Scala" | b"ScalaSig")))
}

/// Whether this names a method such as `pay$default$2`, which gives a default argument.
pub(super) fn is_default_getter(name: &[u8]) -> bool {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && name[..name.len() - digits].ends_with(b"$default$")
}

/// The name of the generic class or method behind one such as `apply$mcII$sp`, which is for primitive values.
pub(super) fn unspecialized(name: &[u8]) -> Option<&[u8]> {
    let with_types = name.strip_suffix(SPECIALIZED_SUFFIX)?;
    Some(&with_types[..memmem::rfind(with_types, b"$m")?])
}

/// A method's name in the source. A private one that another class calls has its own class's name in front.
pub(super) fn written_name(name: &[u8]) -> &[u8] {
    let name = name.strip_suffix(EXTENSION).or_else(|| unspecialized(name)).unwrap_or(name);
    match memmem::find(name, b"$$").filter(|&at| at > 0).map(|at| &name[at + 2..]) {
        Some(own) if !own.is_empty() && own != b"$outer" && !own.starts_with(b"super$") => own,
        _ => name,
    }
}

/// Whether the class `declaring` has this method only as a forwarder to the trait `mixin`.
pub fn is_mixed_in(lookup: &Lookup<'_>, declaring: &[u8], method: MemberRef<'_>, mixin: &[u8]) -> Result<bool> {
    let is_accessor = |name: &[u8]| name.strip_suffix(b"$") == Some(method.name);
    if !lookup.members(mixin)?.is_some_and(|members| members.methods.iter().any(|it| is_accessor(&it.name))) {
        return Ok(false);
    }
    let Some(bytes) = lookup.class(declaring)? else { return Ok(false) };
    let class = ClassView::parse(&bytes)?;
    let forwarder = class.find_method(method.name, method.descriptor);
    Ok(forwarder.and_then(|it| Subject::new(&class, "", lookup).mixed_in_from(it)).is_some_and(|from| from == mixin))
}

impl Language for Scala {
    fn role(&self, subject: &Subject<'_>, method: usize) -> Option<MethodRole> {
        let member @ &Member { name, access, .. } = &subject.class.methods[method];
        if is_default_getter(name)
            || name.ends_with(b"$adapted")
            || subject.is_static_stub(method) && subject.only_call(member).is_some_and(|call| call.name == name)
            || self.continues_call(subject, method)
        {
            return Some(MethodRole::Forwarder);
        }
        (access.has(Flags::SYNTHETIC) && memmem::find(name, b"$anonfun$").is_some()).then_some(MethodRole::Lambda)
    }

    fn source_name<'a>(&self, subject: &Subject<'a>, method: usize) -> &'a [u8] {
        written_name(subject.class.methods[method].name)
    }

    fn source_owner<'a>(&self, subject: &Subject<'a>, method: usize) -> Option<&'a [u8]> {
        let is_initializer = subject.class.methods[method].name.starts_with(b"<");
        let name = subject.class.name;
        name.strip_suffix(OBJECT_SUFFIX).or_else(|| unspecialized(name)).filter(|_| !is_initializer)
    }

    fn served_method(&self, subject: &Subject<'_>, stub: usize) -> Option<usize> {
        let (class, stub) = (subject.class, &subject.class.methods[stub]);
        let name = stub.name.strip_suffix(b"$").filter(|_| stub.is_static() && class.is_interface())?;
        let call = subject.only_call(stub).filter(|call| call.name == name && call.owner == class.name)?;
        class.find_method(call.name, call.descriptor)
    }

    fn mixed_in_from(&self, subject: &Subject<'_>, method: usize) -> Option<Vec<u8>> {
        let (class, method) = (subject.class, &subject.class.methods[method]);
        let call = subject.only_call(method).filter(|call| call.name.strip_suffix(b"$") == Some(method.name))?;
        // `override def f() = super.f()` has the same code, but a line of its own, below that of the class.
        let is_written = || {
            let constructors = class.methods.iter().filter(|it| it.name.starts_with(b"<"));
            let class_line = constructors.filter_map(|it| class.first_line(it)).min();
            !method.access.has(Flags::BRIDGE) && class.first_line(method) > class_line
        };
        (call.is_interface && !is_written()).then(|| call.owner.to_vec())
    }

    fn continues_call(&self, subject: &Subject<'_>, method: usize) -> bool {
        self.served_method(subject, method).is_some()
            || self.mixed_in_from(subject, method).is_some()
            || calls_own_extension(subject.class, &subject.class.methods[method])
            || calls_specialized_twin(subject.class, &subject.class.methods[method])
    }
}

/// Whether the method only boxes or unboxes, and calls its generic or specialised form.
fn calls_specialized_twin(class: &ClassView<'_>, method: &Member<'_>) -> bool {
    let Ok(Some(code)) = class.code(method) else { return false };
    let mut calls_twin = false;
    for (_, instruction) in code.instructions().map_while(Result::ok) {
        match instruction {
            Instruction::Invoke(_, called) | Instruction::InvokeInterface(called, _) => {
                let Ok(called) = class.pool.member(called) else { return false };
                if unspecialized(called.name) == Some(method.name) || unspecialized(method.name) == Some(called.name) {
                    calls_twin = true;
                } else if called.owner != b"scala/runtime/BoxesRunTime" {
                    return false;
                }
            }
            Instruction::Simple(op::POP) | Instruction::Type(op::CHECKCAST, _) => {}
            other if only_moves_values(&other) => {}
            _ => return false,
        }
    }
    calls_twin
}

/// Whether this is a method of a boxed value class, which gets the value and hands it to the companion.
fn calls_own_extension(class: &ClassView<'_>, method: &Member<'_>) -> bool {
    let Ok(Some(code)) = class.code(method) else { return false };
    for (_, instruction) in code.instructions().map_while(Result::ok) {
        match instruction {
            Instruction::Invoke(op::INVOKEVIRTUAL, called) if let Ok(called) = class.pool.member(called) => {
                if called.owner != class.name {
                    return called.owner.strip_suffix(OBJECT_SUFFIX) == Some(class.name)
                        && called.name.strip_suffix(EXTENSION) == Some(method.name);
                }
            }
            Instruction::Field(op::GETSTATIC, _) => {}
            other if only_moves_values(&other) => {}
            _ => return false,
        }
    }
    false
}
