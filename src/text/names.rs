//! Names and descriptors as Java writes them, to text and back. What would not read back is quoted as it is stored.

use super::lexer::is_printed_label;
use super::literal::quote;
use crate::classfile::descriptor::{PRIMITIVES, descriptor_of};
use crate::classfile::{FieldType, MethodType, mutf8};

/// What a piece of text in the pool is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `"any text"`
    Quoted,
    /// `size`, `<init>` or `java.base`
    Name,
    /// `java.util.List`, `String` or `int[]`
    Class,
    /// A class or package, never shortened.
    FullClass,
    /// `int` or `java.util.List[]`
    Type,
    /// `(int, String): void`
    MethodType,
}

const SHORT_NAMES: [(&str, &str); 2] = [("String", "java/lang/String"), ("Object", "java/lang/Object")];
/// Words that mean something else where a class could stand.
const KEYWORDS: [&str; 6] = ["interface", "none", "null", "top", "uninitialized", "uninitialized-this"];

impl Spelling {
    pub fn write(self, bytes: &[u8]) -> String {
        let plain = match self {
            Self::Quoted => None,
            Self::Name => plain_text(bytes, '.'),
            Self::Class | Self::FullClass if bytes.starts_with(b"[") => plain_type(bytes),
            Self::Class => short_class(bytes),
            Self::FullClass => plain_class(bytes),
            Self::Type => plain_type(bytes),
            Self::MethodType => MethodType::parse(bytes).ok().map(|method| {
                let parameters = Vec::from_iter(method.parameters().map(|it| Self::Type.write(it.bytes())));
                format!("({}): {}", parameters.join(", "), Self::Type.write(method.result().bytes()))
            }),
        };
        plain.unwrap_or_else(|| quote(bytes))
    }

    /// What one unquoted word stands for.
    pub fn read(self, word: &str) -> Option<Vec<u8>> {
        match self {
            Self::Quoted | Self::MethodType => None,
            Self::Name => is_plain(word, &['.']).then(|| mutf8::encode(word).into()),
            Self::Class | Self::FullClass if !word.ends_with("[]") => read_class(word),
            _ => {
                let base = word.trim_end_matches("[]");
                let primitive =
                    PRIMITIVES.iter().find(|(_, keyword)| *keyword == base).map(|&(letter, _)| vec![letter]);
                let mut descriptor = vec![b'['; (word.len() - base.len()) / 2];
                descriptor.extend(primitive.or_else(|| Some(descriptor_of(&read_class(base)?)))?);
                Some(descriptor)
            }
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Quoted => "a quoted string",
            Self::Name => "a name",
            Self::Class | Self::FullClass => "a class, such as `java.util.List`",
            Self::Type => "a type, such as `int`, `String[]` or `java.util.List`",
            Self::MethodType => "parameters and a result, such as `(int, String): void`",
        }
    }
}

fn is_plain(text: &str, separators: &[char]) -> bool {
    let is_letter = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$' | '<' | '>' | '-');
    text.split(separators).all(|part| !part.is_empty() && part.chars().all(is_letter))
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name) || PRIMITIVES.iter().any(|(_, keyword)| *keyword == name)
}

fn plain_text(bytes: &[u8], separator: char) -> Option<String> {
    let text = mutf8::text(bytes);
    let reads_back = is_plain(&text, &[separator]) && mutf8::encode(&text) == bytes;
    (reads_back && !is_printed_label(&text)).then(|| text.replace(separator, "."))
}

fn plain_class(name: &[u8]) -> Option<String> {
    plain_text(name, '/').filter(|name| !is_keyword(name) && SHORT_NAMES.iter().all(|(short, _)| short != name))
}

fn short_class(name: &[u8]) -> Option<String> {
    let short = SHORT_NAMES.iter().find(|(_, full)| full.as_bytes() == name);
    short.map(|&(short, _)| short.into()).or_else(|| plain_class(name))
}

fn plain_type(descriptor: &[u8]) -> Option<String> {
    if descriptor == b"V" {
        return Some("void".into());
    }
    let dimensions = descriptor.iter().take_while(|&&byte| byte == b'[').count();
    let base = FieldType::parse(&descriptor[dimensions..]).ok()?;
    Some(base.keyword().map(String::from).or_else(|| short_class(base.class_name()?))? + &"[]".repeat(dimensions))
}

fn read_class(word: &str) -> Option<Vec<u8>> {
    match SHORT_NAMES.iter().find(|(short, _)| *short == word) {
        Some((_, full)) => Some(full.as_bytes().into()),
        None => {
            (is_plain(word, &['.', '/']) && !is_keyword(word)).then(|| mutf8::encode(&word.replace('.', "/")).into())
        }
    }
}
