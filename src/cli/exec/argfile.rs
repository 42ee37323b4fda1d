//! The `java` launcher's two ways of writing arguments as text: `@files` and `JDK_JAVA_OPTIONS`.

use std::iter::Peekable;
use std::str::Chars;

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\x0c' | '\n' | '\r')
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// The arguments in a file, or the number of a line with a comment that touches an argument. The launcher drops some
/// or all of such an argument, and how much depends on where its buffer ends.
pub fn words(text: &str) -> Result<Vec<String>, usize> {
    let (mut words, mut rest) = (Vec::new(), text.chars().peekable());
    let mut word: Option<String> = None;
    while let Some(character) = rest.next() {
        match character {
            '#' if word.is_some() => return Err(text.matches('\n').count() + 1 - rest.filter(|&it| it == '\n').count()),
            '#' => while rest.next_if(|&it| !is_line_end(it)).is_some() {},
            '"' | '\'' => read_quoted(&mut rest, character, word.get_or_insert_default()),
            _ if is_space(character) => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word.filter(|last| !last.is_empty()));
    Ok(words)
}

/// The end of the line closes a quotation too, unless a backslash joins the next line to it.
fn read_quoted(rest: &mut Peekable<Chars<'_>>, quote: char, word: &mut String) {
    while let Some(character) = rest.next_if(|&it| !is_line_end(it)) {
        match character {
            _ if character == quote => return,
            '\\' => match rest.next() {
                Some('\n' | '\r') | None => while rest.next_if(|&it| is_space(it)).is_some() {},
                Some('n') => word.push('\n'),
                Some('r') => word.push('\r'),
                Some('t') => word.push('\t'),
                Some('f') => word.push('\x0c'),
                Some(other) => word.push(other),
            },
            _ => word.push(character),
        }
    }
}

/// A file that holds these arguments.
pub fn render(words: &[String]) -> String {
    let escape = |word: &str| word.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\r', r"\r");
    words.iter().map(|word| format!("\"{}\"\n", escape(word))).collect()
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
            prop_assert_eq!(words(&render(&given)), Ok(given));
        }
    }
}
