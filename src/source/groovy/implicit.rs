//! The methods that Groovy's runtime calls although the code does not name them.

use memchr::memmem;

use crate::classfile::{ClassView, Constant, Flags};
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
    if memmem::find(user.pool.bytes(), owner).is_none() {
        None
    } else if PROTOCOL.contains(&&*method.name) {
        Some("in a condition, a cast or a loop")
    } else if *method.name == *b"<init>" {
        (has_text(b"createMap") || has_text(b"createList")).then_some("to make an object from a list or a map")
    } else if method.name.strip_prefix(b"set").is_some_and(|property| has_text(property) && has_text(b"createMap")) {
        Some("for a named argument")
    } else {
        let takes_receiver = method.access.has(Flags::STATIC) && !method.descriptor.starts_with(b"()");
        (takes_receiver && has_text(b"use")).then_some("as a category's method")
    }
}
