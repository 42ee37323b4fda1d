//! What a name may hold without backticks. The selector parser reads by these rules, and display names follow them.

use crate::classfile::descriptor::PRIMITIVES;

/// The words that are modifiers in a selector.
pub const MODIFIER_WORDS: [&str; 20] = [
    "public",
    "protected",
    "package",
    "private",
    "static",
    "final",
    "abstract",
    "native",
    "synchronized",
    "varargs",
    "suspend",
    "volatile",
    "transient",
    "interface",
    "enum",
    "annotation",
    "record",
    "synthetic",
    "bridge",
    "lambda",
];

/// What a name names, which decides the characters that it may hold without backticks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Class,
    Member,
}

impl NameKind {
    /// Whether the character stands for itself in such a name.
    pub fn is_plain(self, character: char) -> bool {
        match character {
            ' ' | '<' | '>' | '+' | '!' | '@' | '#' | '?' => self == Self::Member,
            '/' => self == Self::Class,
            '.' | '*' | '{' | '}' | ',' | '(' | ')' | '[' | ']' | ':' | ';' | '`' | '\\' | '"' => false,
            _ => !character.is_whitespace() && !character.is_control(),
        }
    }
}

/// The descriptor letter of `int`, `void` and the like.
pub fn primitive_tag(word: &str) -> Option<u8> {
    PRIMITIVES.iter().find(|(_, keyword)| *keyword == word).map(|&(tag, _)| tag)
}
