//! Numbers and quoted strings, to text and back.

use std::fmt::Write;

use crate::classfile::mutf8;

/// A constant that is written as in Java: `1`, `1L`, `1.0f`, `1.0` or `true`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Int,
    Long,
    Float,
    Double,
    Boolean,
}

const NAMED: [(&str, Literal, u64); 8] = [
    ("false", Literal::Boolean, 0),
    ("true", Literal::Boolean, 1),
    ("Float.NaN", Literal::Float, 0x7fc0_0000),
    ("Float.POSITIVE_INFINITY", Literal::Float, 0x7f80_0000),
    ("Float.NEGATIVE_INFINITY", Literal::Float, 0xff80_0000),
    ("Double.NaN", Literal::Double, 0x7ff8 << 48),
    ("Double.POSITIVE_INFINITY", Literal::Double, 0x7ff0 << 48),
    ("Double.NEGATIVE_INFINITY", Literal::Double, 0xfff0 << 48),
];

impl Literal {
    /// The size of a value in the pool.
    pub fn size(self) -> usize {
        if matches!(self, Self::Long | Self::Double) { 8 } else { 4 }
    }

    /// `None` for a value that has no literal, such as an unusual NaN.
    pub fn write(self, bits: u64) -> Option<String> {
        if let Some((name, ..)) = NAMED.iter().find(|named| (named.1, named.2) == (self, bits)) {
            return Some((*name).into());
        }
        match self {
            Self::Int => Some((bits as i32).to_string()),
            Self::Long => Some(format!("{}L", bits as i64)),
            Self::Float => Some(f32::from_bits(bits as u32)).filter(|it| it.is_finite()).map(|it| format!("{it:?}f")),
            Self::Double => Some(f64::from_bits(bits)).filter(|it| it.is_finite()).map(|it| format!("{it:?}")),
            Self::Boolean => None,
        }
    }

    /// What `word` is written as, whether or not it is valid.
    pub fn of(word: &str) -> Option<Self> {
        if let Some(&(_, kind, _)) = NAMED.iter().find(|(name, ..)| *name == word) {
            return Some(kind);
        }
        let digits = word.trim_start_matches(['-', '+']);
        digits.starts_with(|first: char| first.is_ascii_digit() || first == '.').then(|| match word {
            _ if word.ends_with(['L', 'l']) => Self::Long,
            _ if digits.starts_with("0x") => Self::Int,
            _ if word.ends_with(['f', 'F']) => Self::Float,
            _ if word.contains(['.', 'e', 'E', 'd', 'D']) => Self::Double,
            _ => Self::Int,
        })
    }

    /// The bits of the value, if `word` is a valid literal of this kind.
    pub fn read(self, word: &str) -> Option<u64> {
        if let Some(&(_, kind, bits)) = NAMED.iter().find(|(name, ..)| *name == word) {
            return (kind == self).then_some(bits);
        }
        // As in Java, hexadecimal may fill the sign bit.
        let whole = |digits: &str, bits: u32| {
            let end = 1i128 << if digits.starts_with("0x") { bits } else { bits - 1 };
            integer(digits).filter(|value| (-(1 << (bits - 1))..end).contains(value)).map(|value| value as u64)
        };
        let decimal = word.trim_end_matches(['f', 'F', 'd', 'D']).replace('_', "");
        match Self::of(word).filter(|&kind| kind == self)? {
            Self::Int => whole(word, 32),
            Self::Long => whole(&word[..word.len() - 1], 64),
            Self::Float => decimal.parse::<f32>().ok().filter(|it| it.is_finite()).map(|it| it.to_bits().into()),
            Self::Double => decimal.parse::<f64>().ok().filter(|it| it.is_finite()).map(f64::to_bits),
            Self::Boolean => None,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Int => "an int, such as 12; a long is written 12L",
            Self::Long => "a long, such as 12L",
            Self::Float => "a float, such as 1.5f",
            Self::Double => "a double, such as 1.5",
            Self::Boolean => "`true` or `false`",
        }
    }
}

/// A decimal or hexadecimal number, which may have a sign and underscores.
pub fn integer(word: &str) -> Option<i128> {
    if !word.contains(['x', '_']) {
        return word.parse().ok();
    }
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
    u64::from_str_radix(&digits.replace('_', ""), radix).ok().map(|value| sign * i128::from(value))
}

const ESCAPES: [(char, char); 8] =
    [('n', '\n'), ('t', '\t'), ('r', '\r'), ('b', '\u{8}'), ('f', '\u{c}'), ('"', '"'), ('\\', '\\'), ('\'', '\'')];

/// Any bytes as a quoted string. What is not printable is escaped, and what is not modified UTF-8 becomes `\xNN`.
pub fn quote(mut bytes: &[u8]) -> String {
    let mut quoted = String::with_capacity(bytes.len() + 2);
    quoted.push('"');
    while let Some(&byte) = bytes.first() {
        if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
            quoted.push(byte.into());
            bytes = &bytes[1..];
        } else if let Some((character, rest)) = printable(bytes) {
            quoted.push(character);
            bytes = rest;
        } else if let Some((unit, rest)) = code_unit(bytes) {
            let _ = match ESCAPES.iter().find(|(_, meant)| *meant as u16 == unit) {
                Some((letter, _)) => write!(quoted, "\\{letter}"),
                None => write!(quoted, "\\u{unit:04x}"),
            };
            bytes = rest;
        } else {
            let _ = write!(quoted, "\\x{byte:02x}");
            bytes = &bytes[1..];
        }
    }
    quoted.push('"');
    quoted
}

/// The first UTF-16 unit, if it is in the one form that JVMS 4.4.7 gives it.
fn code_unit(bytes: &[u8]) -> Option<(u16, &[u8])> {
    let low = |byte: u8| u16::from(byte & 0x3f);
    match *bytes {
        [byte @ 1..0x80, ref rest @ ..] => Some((byte.into(), rest)),
        [0xc0, 0x80, ref rest @ ..] => Some((0, rest)),
        [first @ 0xc2..0xe0, second @ 0x80..0xc0, ref rest @ ..] => Some((low(first) << 6 | low(second), rest)),
        [first @ 0xe0..0xf0, second @ 0x80..0xc0, third @ 0x80..0xc0, ref rest @ ..] => {
            let unit = u16::from(first) << 12 | low(second) << 6 | low(third);
            (unit >= 0x800).then_some((unit, rest))
        }
        _ => None,
    }
}

fn printable(bytes: &[u8]) -> Option<(char, &[u8])> {
    let (first, rest) = code_unit(bytes)?;
    let (character, rest) = match char::from_u32(first.into()) {
        Some(character) => (character, rest),
        None => code_unit(rest).and_then(|(low, rest)| Some((char::decode_utf16([first, low]).next()?.ok()?, rest)))?,
    };
    (character.escape_debug().len() == 1).then_some((character, rest))
}

/// The bytes that a quoted string stands for, or what is wrong with it.
pub fn unquote(quoted: &str) -> Result<Vec<u8>, &'static str> {
    const BAD_ESCAPE: &str = r#"this string has a bad escape; the escapes are \n \t \r \b \f \" \' \\ \uXXXX and \xXX"#;
    let (mut bytes, mut rest) = (Vec::with_capacity(quoted.len()), &quoted[1..]);
    loop {
        let end = memchr::memchr2(b'"', b'\\', rest.as_bytes()).ok_or("this string has no closing quote")?;
        bytes.extend_from_slice(&mutf8::encode(&rest[..end]));
        let Some(escape) = rest[end..].strip_prefix('\\') else { return Ok(bytes) };
        let size = match escape.bytes().next() {
            Some(b'u') => 5,
            Some(b'x') => 3,
            _ => 1,
        };
        let (escape, after) = escape.split_at_checked(size).ok_or(BAD_ESCAPE)?;
        let value = u16::from_str_radix(&escape[1..], 16).ok().filter(|_| !escape.contains('+'));
        match (size, value) {
            (5, Some(unit)) => put_code_unit(&mut bytes, unit),
            (3, Some(byte)) => bytes.push(byte as u8),
            _ => bytes.push(ESCAPES.iter().find(|(letter, _)| escape.starts_with(*letter)).ok_or(BAD_ESCAPE)?.1 as u8),
        }
        rest = after;
    }
}

fn put_code_unit(bytes: &mut Vec<u8>, unit: u16) {
    let tail = |bits: u16| 0x80 | (bits & 0x3f) as u8;
    match unit {
        1..0x80 => bytes.push(unit as u8),
        0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(unit)]),
        _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(unit >> 6), tail(unit)]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn strings_show_what_is_printable_and_escape_the_rest() {
        assert_eq!(quote(&mutf8::encode("é😀'\"\n\0\u{1b}\u{202e}")), r#""é😀'\"\n\u0000\u001b\u202e""#);
        assert_eq!(quote(b"\xed\xa0\x80 \xc1\x81 \0"), r#""\ud800 \xc1\x81 \x00""#);
        for bad in [r#""\q""#, r#""\u12""#, r#""\u+123""#, r#""\é""#, r#""open"#, r#""open\"#] {
            assert!(unquote(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn numbers_must_fit() {
        assert_eq!(Literal::Int.read("0xffff_ffff"), Some(0xffff_ffff));
        assert_eq!(Literal::Int.read("2147483648"), None);
        assert_eq!(Literal::Long.read("-9223372036854775808L"), Some(1 << 63));
        assert_eq!(Literal::Float.read("1e39f"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_bytes_survive_quoting(noise: Vec<u8>, units: Vec<u16>, text: String) {
            let mut bytes = [&noise[..], &mutf8::encode(&text)].concat();
            units.into_iter().for_each(|unit| put_code_unit(&mut bytes, unit));
            prop_assert_eq!(unquote(&quote(&bytes)), Ok(bytes));
        }

        #[test]
        fn any_literal_reads_back(bits: u64) {
            for kind in [Literal::Int, Literal::Long, Literal::Float, Literal::Double] {
                let mask = u64::MAX >> (64 - 8 * kind.size());
                if let Some(word) = kind.write(bits & mask) {
                    prop_assert_eq!(kind.read(&word).map(|read| read & mask), Some(bits & mask));
                }
            }
        }
    }
}
