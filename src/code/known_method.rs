//! Static methods that inserted code calls again and again, worked out at compile time.

/// A static method of a class, not of an interface. Declare it as a `static`: a pool remembers it by its address.
#[derive(Debug)]
pub struct KnownMethod {
    pub(super) owner: &'static str,
    pub(super) name: &'static str,
    pub(super) descriptor: &'static str,
    /// The stack slots that a call takes and gives.
    pub(super) effect: (u16, u16),
}

impl KnownMethod {
    /// The method with this name and descriptor, of the class with the internal name `owner`.
    pub const fn new(owner: &'static str, name: &'static str, descriptor: &'static str) -> Self {
        let bytes = descriptor.as_bytes();
        let (mut at, mut pops) = (1, 0);
        while bytes[at] != b')' {
            pops += slots(bytes[at]);
            while bytes[at] == b'[' {
                at += 1;
            }
            let is_class = bytes[at] == b'L';
            while is_class && bytes[at] != b';' {
                at += 1;
            }
            at += 1;
        }
        Self { owner, name, descriptor, effect: (pops, slots(bytes[at + 1])) }
    }
}

const fn slots(first_letter: u8) -> u16 {
    match first_letter {
        b'V' => 0,
        b'J' | b'D' => 2,
        _ => 1,
    }
}
