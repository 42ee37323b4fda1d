//! Classes and members written as selectors, so that a line of any report can be pasted into a rule.

use std::fmt::Write;

use super::spelling::{MODIFIER_WORDS, NameKind, primitive_tag};
use super::{added_parameters, kotlin};
use crate::classfile::{FieldType, MethodType};

/// `app.Repo$Page` for `app/Repo$Page`.
pub fn describe_class(name: &[u8]) -> String {
    let mut text = String::with_capacity(name.len() + 48);
    push_class(&mut text, name);
    text
}

/// `app.Repo::size`.
pub fn describe_field(owner: &[u8], name: &[u8]) -> String {
    let mut text = describe_class(owner);
    text.push_str("::");
    push_name(&mut text, name, NameKind::Member);
    text
}

/// `app.Repo::save(String, app.User[])`. A suspend or composable function has only the parameters of its source.
pub fn describe_method(owner: &[u8], name: &[u8], descriptor: &[u8]) -> String {
    let mut text = describe_field(owner, kotlin::without_suspend_impl(name));
    let Ok(method_type) = MethodType::parse(descriptor) else { return text };
    let parameters = method_type.parameters();
    let shown = parameters.clone().count() - added_parameters(descriptor);
    text.push('(');
    for (position, parameter) in parameters.take(shown).skip(kotlin::is_suspend_impl(name).into()).enumerate() {
        text.push_str(if position == 0 { "" } else { ", " });
        push_type(&mut text, parameter);
    }
    text.push(')');
    text
}

fn push_type(text: &mut String, of: FieldType<'_>) {
    let dimensions = of.bytes().iter().take_while(|&&byte| byte == b'[').count();
    let element = (0..dimensions).fold(of, |array, _| array.element().unwrap_or(array));
    match element.class_name() {
        Some(name) => {
            let simple = name.strip_prefix(b"java/lang/").filter(|simple| !simple.contains(&b'/'));
            push_class(text, simple.unwrap_or(name));
        }
        None => text.push_str(element.keyword().unwrap_or_default()),
    }
    (0..dimensions).for_each(|_| text.push_str("[]"));
}

fn push_class(text: &mut String, name: &[u8]) {
    let is_keyword = |word: &str| MODIFIER_WORDS.contains(&word) || primitive_tag(word).is_some();
    if !name.contains(&b'/') && str::from_utf8(name).is_ok_and(is_keyword) {
        return push_quoted(text, name);
    }
    for (position, part) in name.split(|&byte| byte == b'/').enumerate() {
        text.push_str(if position == 0 { "" } else { "." });
        push_name(text, part, NameKind::Class);
    }
}

fn push_name(text: &mut String, name: &[u8], kind: NameKind) {
    let is_plain =
        |name: &&str| !name.is_empty() && name.trim().len() == name.len() && name.chars().all(|it| kind.is_plain(it));
    match simd_cesu8::mutf8::decode(name).as_deref().ok().filter(is_plain) {
        Some(name) => text.push_str(name),
        None => push_quoted(text, name),
    }
}

fn push_quoted(text: &mut String, name: &[u8]) {
    text.push('`');
    for character in char::decode_utf16(units(name)) {
        let unit = match character {
            Ok(character) if !character.is_control() && !matches!(character, '`' | '\\' | '\u{2028}' | '\u{2029}') => {
                text.push(character);
                continue;
            }
            Ok(character) => character as u16,
            Err(lone) => lone.unpaired_surrogate(),
        };
        write!(text, "\\u{unit:04x}").expect("a String takes any text");
    }
    text.push('`');
}

/// The UTF-16 units of modified UTF-8 (JVMS 4.4.7), lone surrogates included.
fn units(name: &[u8]) -> impl Iterator<Item = u16> {
    name.chunk_by(|_, next| next & 0xc0 == 0x80).map(|bytes| {
        let lead = bytes[0] & if bytes.len() == 1 { 0xff } else { 0x1f };
        bytes[1..].iter().fold(u16::from(lead), |unit, byte| unit << 6 | u16::from(byte & 0x3f))
    })
}
