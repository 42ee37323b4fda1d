//! The methods that Groovy's runtime calls although the code does not name them.

use memchr::memmem;

use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{ClassView, Constant, Constants, Flags, Instruction, MethodType};
use crate::jvm::Declared;

/// For a condition, a cast, a `switch`, a loop, and a member that is not found.
const PROTOCOL: [&[u8]; 9] = [
    b"asBoolean",
    b"asType",
    b"isCase",
    b"iterator",
    b"methodMissing",
    b"propertyMissing",
    b"invokeMethod",
    b"getProperty",
    b"setProperty",
];

/// How the Groovy class `user` may reach a method of the class `owner` without naming it, if it may.
pub fn implicit_use(user: &ClassView<'_>, owner: &[u8], method: &Declared) -> Option<&'static str> {
    let has_text = |wanted: &[u8]| {
        user.pool.iter().any(|(index, it)| {
            matches!(it, Constant::Utf8(_)) && user.pool.utf8(index).is_ok_and(|it| it.eq_ignore_ascii_case(wanted))
        })
    };
    let descriptor = descriptor_of(owner);
    if !user.pool.classes().any(|(_, name)| name == owner) && memmem::find(user.pool.bytes(), &descriptor).is_none() {
        None
    } else if PROTOCOL.contains(&&*method.name) {
        Some("in a condition, a cast or a loop")
    } else if *method.name == *b"<init>" {
        makes_from_literal(user, owner, method).then_some("to make an object from a list or a map")
    } else if method.name.strip_prefix(b"set").is_some_and(|property| has_text(property) && has_text(b"createMap")) {
        Some("for a named argument")
    } else {
        let takes_receiver = method.access.has(Flags::STATIC) && !method.descriptor.starts_with(b"()");
        (takes_receiver && has_text(b"use")).then_some("as a category's method")
    }
}

/// Whether a list or a map is written out and then cast to the class `owner`, or a map is all that a constructor gets.
fn makes_from_literal(user: &ClassView<'_>, owner: &[u8], constructor: &Declared) -> bool {
    let pool = &user.pool;
    let name_of = |instruction: &Instruction| match *instruction {
        Instruction::Invoke(_, it) | Instruction::InvokeInterface(it, _) | Instruction::InvokeDynamic(it) => {
            pool.signature(it).ok()
        }
        _ => None,
    };
    let converts = |literal: &[u8], next: &Instruction| match (next, name_of(next)) {
        (Instruction::Constant(class), _) => pool.class_name(*class).is_ok_and(|name| name == owner),
        (_, Some((b"cast", descriptor))) => {
            MethodType::parse(descriptor).is_ok_and(|it| it.result().class_name() == Some(owner))
        }
        (_, Some((b"init" | b"callConstructor", _))) => literal == b"createMap" && *constructor.descriptor == *b"()V",
        _ => false,
    };
    user.methods.iter().filter_map(|method| user.code(method).ok()?).any(|code| {
        let instructions = Vec::from_iter(code.instructions().map_while(Result::ok).map(|(_, it)| it));
        instructions.windows(2).any(|pair| {
            matches!(name_of(&pair[0]), Some((literal @ (b"createList" | b"createMap"), _)) if converts(literal, &pair[1]))
        })
    })
}
