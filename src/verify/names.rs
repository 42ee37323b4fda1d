//! The forms of text, names and descriptors (JVMS 4.2, 4.3, 4.4.7), which depend on the class file's version.
//!
//! Nearly all names are valid, so the searches here do not stop early, which lets the compiler vectorise them.

use super::require;
use crate::classfile::descriptor::{MAX_DIMENSIONS, dimensions};
use crate::classfile::{FieldType, Kind, MethodType, Version, mutf8};
use crate::{Error, Result};

/// Whether `text` is modified UTF-8: characters of one to three bytes, none of them zero.
pub fn is_text(mut text: &[u8], version: Version) -> bool {
    if text.iter().fold(true, |is_ascii, byte| is_ascii & matches!(byte, 1..=0x7F)) {
        return true;
    }
    // Up to version 47, HotSpot lets a character take more bytes than it needs.
    let may_be_overlong = version.major <= 47;
    loop {
        text = match text {
            [] => return true,
            [1..=0x7F, rest @ ..] | [0xC0, 0x80, rest @ ..] => rest,
            [0xC0 | 0xC1, ..] | [0xE0, ..0xA0, ..] if !may_be_overlong => return false,
            [0xC0..=0xDF, 0x80..=0xBF, rest @ ..] | [0xE0..=0xEF, 0x80..=0xBF, 0x80..=0xBF, rest @ ..] => rest,
            _ => return false,
        };
    }
}

/// Before version 49, names are made of Java identifiers. Every character beyond ASCII is taken for a letter.
fn suits_version(name: &[u8], version: Version) -> bool {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'/' | 0x80..);
    version >= Version::JAVA_5 || name.iter().all(is_part) && !name.first().is_some_and(u8::is_ascii_digit)
}

fn is_unqualified(name: &[u8]) -> bool {
    !name.is_empty() && !name.iter().fold(false, |found, byte| found | matches!(byte, b'.' | b';' | b'[' | b'/'))
}

/// The name of a field or a local variable.
pub fn check_field_name(name: &[u8], version: Version) -> Result<()> {
    require!(is_unqualified(name) && suits_version(name, version), "{:?} is not a valid name", mutf8::text(name));
    Ok(())
}

/// What a class constant holds: an internal name, or an array's descriptor.
pub fn check_class_name(name: &[u8], version: Version) -> Result<()> {
    if name.starts_with(b"[") {
        return check_field_type(name, version);
    }
    let has_empty_part = matches!(name, [] | [b'/', ..] | [.., b'/'])
        || name.iter().zip(&name[1..]).fold(false, |found, (&a, &b)| found | ((a == b'/') & (b == b'/')));
    let is_valid = !has_empty_part && memchr::memchr3(b'.', b';', b'[', name).is_none() && suits_version(name, version);
    require!(is_valid, "{:?} is not a valid class name", mutf8::text(name));
    Ok(())
}

pub fn check_field_type(descriptor: &[u8], version: Version) -> Result<()> {
    check_type(FieldType::parse(descriptor)?, version)
}

fn check_type(checked: FieldType<'_>, version: Version) -> Result<()> {
    let dimensions = dimensions(checked.bytes());
    require!(dimensions <= MAX_DIMENSIONS, "an array type has {dimensions} dimensions, and the JVM allows 255");
    match &checked.bytes()[dimensions..] {
        [b'L', b'[', ..] => Err(Error::malformed("a descriptor names an array as a class")),
        [b'L', name @ .., b';'] => check_class_name(name, version),
        _ => Ok(()),
    }
}

pub fn check_method_type(descriptor: &[u8], version: Version) -> Result<MethodType<'_>> {
    let method = MethodType::parse(descriptor)?;
    method.parameters().chain([method.result()]).try_for_each(|part| check_type(part, version))?;
    Ok(method)
}

pub fn check_method<'d>(name: &[u8], descriptor: &'d [u8], version: Version) -> Result<MethodType<'d>> {
    let method = check_method_type(descriptor, version)?;
    if matches!(name, b"<init>" | b"<clinit>") {
        require!(method.result().kind() == Kind::Void, "{} must return void", mutf8::text(name));
    } else {
        let is_valid = is_unqualified(name) && !name.iter().any(|byte| matches!(byte, b'<' | b'>'));
        require!(is_valid && suits_version(name, version), "{:?} is not a valid method name", mutf8::text(name));
    }
    Ok(method)
}
