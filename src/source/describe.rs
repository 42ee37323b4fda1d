//! Classes and members written as selectors, so that a line of any report can be pasted into a rule.

use super::spelling::{MODIFIER_WORDS, NameKind, primitive_tag};
use super::{added_parameters, kotlin};
use crate::classfile::{FieldType, MethodType};

/// `app.Repo$Page` for `app/Repo$Page`.
pub fn describe_class(name: &[u8]) -> String {
    written(name.len(), |text| push_class(text, name))
}

/// `app.Repo::size`.
pub fn describe_field(owner: &[u8], name: &[u8]) -> String {
    written(owner.len() + 2 + name.len(), |text| push_member(text, owner, name))
}

/// `app.Repo::save(String, app.User[])`. A suspend or composable function has only the parameters of its source.
pub fn describe_method(owner: &[u8], name: &[u8], descriptor: &[u8]) -> String {
    written(owner.len() + name.len() + descriptor.len() + 32, |text| {
        push_member(text, owner, kotlin::without_suspend_impl(name));
        let Ok(method_type) = MethodType::parse(descriptor) else { return };
        let shown = match added_parameters(descriptor) {
            0 => usize::MAX,
            added => method_type.parameters().count() - added,
        };
        let parameters = method_type.parameters().take(shown).skip(kotlin::is_suspend_impl(name).into());
        text.push(b'(');
        for (position, parameter) in parameters.enumerate() {
            if position > 0 {
                text.extend_from_slice(b", ");
            }
            push_type(text, parameter);
        }
        text.push(b')');
    })
}

/// The text is put together as UTF-8, so that a name of the usual kind needs only to be copied.
fn written(capacity: usize, write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut text = Vec::with_capacity(capacity);
    write(&mut text);
    String::from_utf8(text).expect("only whole characters are written")
}

fn push_member(text: &mut Vec<u8>, owner: &[u8], name: &[u8]) {
    push_class(text, owner);
    text.extend_from_slice(b"::");
    push_name(text, name, NameKind::Member);
}

fn push_type(text: &mut Vec<u8>, of: FieldType<'_>) {
    let dimensions = of.bytes().iter().take_while(|&&byte| byte == b'[').count();
    let element = (0..dimensions).fold(of, |array, _| array.element().unwrap_or(array));
    match element.class_name() {
        Some(name) => {
            let simple = name.strip_prefix(b"java/lang/").filter(|simple| !simple.contains(&b'/'));
            push_class(text, simple.unwrap_or(name));
        }
        None => text.extend_from_slice(element.keyword().unwrap_or_default().as_bytes()),
    }
    (0..dimensions).for_each(|_| text.extend_from_slice(b"[]"));
}

fn push_class(text: &mut Vec<u8>, name: &[u8]) {
    let is_keyword = |word: &str| MODIFIER_WORDS.contains(&word) || primitive_tag(word).is_some();
    let may_be_keyword = name.iter().all(u8::is_ascii_lowercase);
    if may_be_keyword && str::from_utf8(name).is_ok_and(is_keyword) {
        return push_quoted(text, name);
    }
    if is_usual_class(name) {
        return text.extend(name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }));
    }
    for (position, part) in name.split(|&byte| byte == b'/').enumerate() {
        if position > 0 {
            text.push(b'.');
        }
        push_name(text, part, NameKind::Class);
    }
}

fn is_usual(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'$')
}

/// Whether every part of the name is of usual bytes. It does not stop early, so that the compiler can vectorise it.
fn is_usual_class(name: &[u8]) -> bool {
    let [first, .., last] = *name else { return false };
    let pairs = name.iter().zip(&name[1..]);
    is_usual(first)
        && is_usual(last)
        && pairs.fold(true, |all, (&byte, &next)| all & (is_usual(byte) | ((byte == b'/') & (next != b'/'))))
}

fn push_name(text: &mut Vec<u8>, name: &[u8], kind: NameKind) {
    if !name.is_empty() && name.iter().all(|&byte| is_usual(byte)) {
        return text.extend_from_slice(name);
    }
    let is_plain =
        |name: &&str| !name.is_empty() && name.trim().len() == name.len() && name.chars().all(|it| kind.is_plain(it));
    match simd_cesu8::mutf8::decode(name).as_deref().ok().filter(is_plain) {
        Some(name) => text.extend_from_slice(name.as_bytes()),
        None => push_quoted(text, name),
    }
}

fn push_quoted(text: &mut Vec<u8>, name: &[u8]) {
    text.push(b'`');
    for character in char::decode_utf16(units(name)) {
        let unit = match character {
            Ok(character) if !character.is_control() && !matches!(character, '`' | '\\' | '\u{2028}' | '\u{2029}') => {
                text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                continue;
            }
            Ok(character) => character as u16,
            Err(lone) => lone.unpaired_surrogate(),
        };
        text.extend_from_slice(format!("\\u{unit:04x}").as_bytes());
    }
    text.push(b'`');
}

/// The UTF-16 units of modified UTF-8 (JVMS 4.4.7), lone surrogates included.
fn units(name: &[u8]) -> impl Iterator<Item = u16> {
    name.chunk_by(|_, next| next & 0xc0 == 0x80).map(|bytes| {
        let lead = bytes[0] & if bytes.len() == 1 { 0xff } else { 0x1f };
        bytes[1..].iter().fold(u16::from(lead), |unit, byte| unit << 6 | u16::from(byte & 0x3f))
    })
}
