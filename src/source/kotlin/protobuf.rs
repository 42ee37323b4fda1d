//! The wire format of Protocol Buffers, with no schema, so that fields of newer compilers are kept as they are.

/// The fields of a message, in their order, each with its number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<(u64, Value)>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Value {
    Number(u64),
    /// A text, a message or packed numbers.
    Bytes(Vec<u8>),
    Fixed64([u8; 8]),
    Fixed32([u8; 4]),
}

impl Message {
    /// `None` if the bytes are no message.
    pub fn parse(mut bytes: &[u8]) -> Option<Self> {
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let tag = read_number(&mut bytes)?;
            let value = match tag & 7 {
                0 => Value::Number(read_number(&mut bytes)?),
                1 => Value::Fixed64(bytes.split_off(..8)?.try_into().ok()?),
                2 => Value::Bytes(read_delimited(&mut bytes)?.to_vec()),
                5 => Value::Fixed32(bytes.split_off(..4)?.try_into().ok()?),
                _ => return None,
            };
            fields.push((tag >> 3, value));
        }
        Some(Self(fields))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for (field, value) in &self.0 {
            let wire_type = match value {
                Value::Number(_) => 0,
                Value::Fixed64(_) => 1,
                Value::Bytes(_) => 2,
                Value::Fixed32(_) => 5,
            };
            write_number(&mut out, field << 3 | wire_type);
            match value {
                Value::Number(number) => write_number(&mut out, *number),
                Value::Bytes(bytes) => write_delimited(&mut out, bytes),
                Value::Fixed64(bytes) => out.extend(bytes),
                Value::Fixed32(bytes) => out.extend(bytes),
            }
        }
        out
    }

    fn values(&self, field: u64) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |(number, _)| *number == field).map(|(_, value)| value)
    }

    pub fn has(&self, field: u64) -> bool {
        self.values(field).next().is_some()
    }

    pub fn number(&self, field: u64) -> Option<u64> {
        self.values(field)
            .filter_map(|value| if let Value::Number(number) = value { Some(*number) } else { None })
            .last()
    }

    /// A repeated number, packed or not.
    pub fn numbers(&self, field: u64) -> Vec<u64> {
        let mut numbers = Vec::new();
        for value in self.values(field) {
            match value {
                Value::Number(number) => numbers.push(*number),
                Value::Bytes(packed) => {
                    let mut rest = &packed[..];
                    numbers.extend(std::iter::from_fn(|| read_number(&mut rest)));
                }
                _ => {}
            }
        }
        numbers
    }

    pub fn texts(&self, field: u64) -> impl Iterator<Item = &[u8]> {
        self.values(field).filter_map(|value| if let Value::Bytes(bytes) = value { Some(&bytes[..]) } else { None })
    }

    pub fn messages(&self, field: u64) -> impl Iterator<Item = Self> {
        self.texts(field).filter_map(Self::parse)
    }

    pub fn message(&self, field: u64) -> Option<Self> {
        self.messages(field).next()
    }

    pub fn remove(&mut self, field: u64) {
        self.0.retain(|(number, _)| *number != field);
    }

    pub fn set_number(&mut self, field: u64, number: u64) {
        self.remove(field);
        self.0.push((field, Value::Number(number)));
    }

    pub fn set_numbers(&mut self, field: u64, numbers: &[u64]) {
        if numbers == self.numbers(field) {
            return;
        }
        self.remove(field);
        let mut packed = Vec::new();
        numbers.iter().for_each(|&number| write_number(&mut packed, number));
        if !packed.is_empty() {
            self.add_text(field, &packed);
        }
    }

    pub fn add_text(&mut self, field: u64, text: &[u8]) {
        self.0.push((field, Value::Bytes(text.to_vec())));
    }

    pub fn add_message(&mut self, field: u64, message: &Self) {
        self.0.push((field, Value::Bytes(message.to_bytes())));
    }

    /// Lets `edit` change each message in the field, and drops those for which it returns false.
    pub fn retain_messages(&mut self, field: u64, mut edit: impl FnMut(&mut Self) -> bool) {
        self.0.retain_mut(|(number, value)| {
            let Value::Bytes(bytes) = value else { return true };
            if *number != field {
                return true;
            }
            let Some(mut message) = Self::parse(bytes) else { return true };
            let is_kept = edit(&mut message);
            *bytes = message.to_bytes();
            is_kept
        });
    }
}

fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

fn write_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Reads a length and that many bytes.
pub fn read_delimited<'b>(bytes: &mut &'b [u8]) -> Option<&'b [u8]> {
    let length = usize::try_from(read_number(bytes)?).ok()?;
    bytes.split_off(..length)
}

pub fn write_delimited(out: &mut Vec<u8>, bytes: &[u8]) {
    write_number(out, bytes.len() as u64);
    out.extend(bytes);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_written_is_read_back(number: u64, numbers: Vec<u64>, text: Vec<u8>) {
            let mut message = Message::default();
            message.set_number(1, number);
            message.set_numbers(100, &numbers);
            message.add_text(3, &text);
            let read = Message::parse(&message.to_bytes()).unwrap();
            prop_assert_eq!((read.number(1), read.numbers(100)), (Some(number), numbers));
            prop_assert_eq!(read.texts(3).next(), Some(&text[..]));
        }

        #[test]
        fn any_bytes_are_refused_or_keep_their_fields(bytes in prop::collection::vec(any::<u8>(), 0..12)) {
            if let Some(message) = Message::parse(&bytes) {
                prop_assert_eq!(Message::parse(&message.to_bytes()), Some(message));
            }
        }
    }
}
