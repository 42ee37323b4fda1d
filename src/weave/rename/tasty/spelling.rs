//! TASTy has names as the source spells them. For the JVM, scalac writes `+` as `$plus`.

const OPERATORS: [(char, &str); 18] = [
    ('~', "$tilde"),
    ('=', "$eq"),
    ('<', "$less"),
    ('>', "$greater"),
    ('!', "$bang"),
    ('#', "$hash"),
    ('%', "$percent"),
    ('^', "$up"),
    ('&', "$amp"),
    ('|', "$bar"),
    ('*', "$times"),
    ('/', "$div"),
    ('+', "$plus"),
    ('-', "$minus"),
    (':', "$colon"),
    ('\\', "$bslash"),
    ('?', "$qmark"),
    ('@', "$at"),
];

pub fn for_jvm(name: &str) -> String {
    let mut encoded = String::new();
    for character in name.chars() {
        match OPERATORS.iter().find(|(operator, _)| *operator == character) {
            Some((_, word)) => encoded.push_str(word),
            // A signature has brackets after the name of an array's element.
            None if character.is_alphanumeric() || "_$[]".contains(character) => encoded.push(character),
            None => encoded.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("$u{unit:04X}"))),
        }
    }
    encoded
}

pub fn for_source(name: &str) -> String {
    OPERATORS.iter().fold(name.to_owned(), |name, (operator, word)| name.replace(word, &operator.to_string()))
}
