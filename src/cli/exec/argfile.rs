//! The `java` launcher's two ways of writing arguments as text: `@files` and `JDK_JAVA_OPTIONS`.
//!
//! The launcher splits a file as bytes, and only then decodes the arguments. The order matters in Japanese and Chinese
//! code pages, where the second byte of a character may be a backslash.

use std::iter::Peekable;

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\x0c' | '\n' | '\r')
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The arguments in a file, or the number of a line with a comment that touches an argument. The launcher drops some
/// or all of such an argument, and how much depends on where its buffer ends.
pub fn words(text: &[u8]) -> Result<Vec<Vec<u8>>, usize> {
    let (mut words, mut rest) = (Vec::new(), text.iter().copied().peekable());
    let mut word: Option<Vec<u8>> = None;
    while let Some(byte) = rest.next() {
        match byte {
            b'#' if word.is_some() => return Err(text[..text.len() - rest.len()].split(|&it| it == b'\n').count()),
            b'#' => while rest.next_if(|&it| !is_line_end(it)).is_some() {},
            b'"' | b'\'' => read_quoted(&mut rest, byte, word.get_or_insert_default()),
            _ if is_space(byte.into()) => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.extend(word.filter(|last| !last.is_empty()));
    Ok(words)
}

/// The end of the line closes a quotation too, unless a backslash joins the next line to it.
fn read_quoted(rest: &mut Peekable<impl Iterator<Item = u8>>, quote: u8, word: &mut Vec<u8>) {
    while let Some(byte) = rest.next_if(|&it| !is_line_end(it)) {
        match byte {
            _ if byte == quote => return,
            b'\\' => match rest.next() {
                Some(b'\n' | b'\r') | None => while rest.next_if(|&it| is_space(it.into())).is_some() {},
                Some(b'n') => word.push(b'\n'),
                Some(b'r') => word.push(b'\r'),
                Some(b't') => word.push(b'\t'),
                Some(b'f') => word.push(b'\x0c'),
                Some(other) => word.push(other),
            },
            _ => word.push(byte),
        }
    }
}

/// A file that holds these arguments.
pub fn render(words: &[Vec<u8>]) -> Vec<u8> {
    let mut text = Vec::new();
    for word in words {
        text.push(b'"');
        for &byte in word {
            match byte {
                b'\\' | b'"' => text.extend([b'\\', byte]),
                b'\n' => text.extend(br"\n"),
                b'\r' => text.extend(br"\r"),
                _ => text.push(byte),
            }
        }
        text.extend(b"\"\n");
    }
    text
}

/// The arguments in the variable, which has quotes but neither escapes nor comments. `None` if a quote stays open.
pub fn words_of_variable(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match quote {
            Some(open) if character == open => quote = None,
            None if matches!(character, '"' | '\'') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            None if is_space(character) => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_arguments_survive_a_file(given in prop::collection::vec("[an#@é \t\r\n\"'\\\\]{0,6}", 0..5)) {
            let given = Vec::from_iter(given.into_iter().map(String::into_bytes));
            prop_assert_eq!(words(&render(&given)), Ok(given));
        }
    }
}
