//! Keeping the characters that steer a terminal, or reorder what it shows, out of all that is printed.

use std::borrow::Cow;
use std::io::{self, Write};

fn steers(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // Unicode's `Bidi_Control` characters, and its separators of lines and paragraphs.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}

fn replace(text: &str, escape: impl Fn(char) -> String) -> Cow<'_, str> {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n');
    if text.bytes().all(is_plain) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) {
            shown += &escape(character);
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

/// For a message.
pub fn printable(text: &str) -> Cow<'_, str> {
    replace(text, |character| character.escape_default().to_string())
}

/// For a result. `\uXXXX` keeps its meaning in a JSON string, a listing's string and a selector's backticks.
pub fn escaped(text: &str) -> Cow<'_, str> {
    replace(text, |character| format!("\\u{:04x}", u32::from(character)))
}

/// Passes text on [`escaped`].
pub struct Escaping<W> {
    sink: W,
    /// The start of a character whose rest is yet to be written.
    unfinished: Vec<u8>,
}

impl<W> Escaping<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, unfinished: Vec::new() }
    }
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut whole = std::mem::take(&mut self.unfinished);
        whole.extend(bytes);
        let cut = whole.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        self.unfinished = whole.split_off(whole.len() - cut);
        self.sink.write_all(escaped(&String::from_utf8_lossy(&whole)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn json_keeps_its_meaning_however_it_is_cut(text in "[aé😀\\\\\u{1b}\u{7f}\u{9b}\u{202e}\u{2067}]{0,9}", step in 1..5_usize) {
            let mut writer = Escaping::new(Vec::new());
            serde_json::to_vec(&text).unwrap().chunks(step).for_each(|chunk| writer.write_all(chunk).unwrap());
            let printed = String::from_utf8(writer.sink).unwrap();
            prop_assert!(printed.chars().all(|it| it.is_ascii_graphic() || "é😀".contains(it)));
            prop_assert_eq!(serde_json::from_str::<String>(&printed).unwrap(), text);
        }
    }
}
