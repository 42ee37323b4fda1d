//! The verifier's types (JVMS 4.10.1.2) as small numbers, and the table that gives class types their names.

use std::cell::Cell;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::Spare;
use crate::classfile::descriptor::{MAX_DIMENSIONS, descriptor_of, dimensions};
use crate::classfile::{Constants, FieldType, Index, Kind, Label, MethodType, VerificationType, mutf8};
use crate::code::PoolBuilder;
use crate::{Error, Result};

/// The type of a local or stack slot. Within one [`Types`], equal types are equal numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type(u32);

// Each of the first two is added to an offset, and the third to a position in `Types::classes`.
const RETURN_ADDRESSES: u32 = 1 << 16;
const UNINITIALIZED: u32 = 2 << 16;
const CLASSES: u32 = (3 << 16) + 3;

macro_rules! known_classes {
    ($($position:literal $name:ident $text:literal,)*) => {
        impl Type {
            $(pub const $name: Self = Self(CLASSES + $position);)*
        }
        const KNOWN_CLASSES: &[&str] = &[$($text),*];
    };
}

known_classes! {
    0 OBJECT "java/lang/Object",
    1 STRING "java/lang/String",
    2 THROWABLE "java/lang/Throwable",
    3 CLASS "java/lang/Class",
    4 BOOLEAN_ARRAY "[Z",
    5 CHAR_ARRAY "[C",
    6 FLOAT_ARRAY "[F",
    7 DOUBLE_ARRAY "[D",
    8 BYTE_ARRAY "[B",
    9 SHORT_ARRAY "[S",
    10 INT_ARRAY "[I",
    11 LONG_ARRAY "[J",
}

impl Type {
    /// Unusable. It is also what the local after a long or double holds, and the result of a `void` method.
    pub const TOP: Self = Self(0);
    pub const INT: Self = Self(1);
    pub const FLOAT: Self = Self(2);
    pub const LONG: Self = Self(3);
    pub const DOUBLE: Self = Self(4);
    /// The second stack slot of a long or double.
    pub const HIGH_HALF: Self = Self(5);
    pub const UNINITIALIZED_THIS: Self = Self(CLASSES - 3);
    pub const NULL: Self = Self(CLASSES - 2);
    /// An object whose class cannot be worked out, because a class is missing.
    pub const UNKNOWN: Self = Self(CLASSES - 1);

    /// What the `new` at `offset` made.
    pub fn uninitialized(offset: usize) -> Self {
        Self(UNINITIALIZED + offset as u32)
    }

    /// What the `jsr` at `offset` pushed.
    pub fn return_address(offset: usize) -> Self {
        Self(RETURN_ADDRESSES + offset as u32)
    }

    /// The offset of the `new` that made this uninitialised object.
    pub fn new_offset(self) -> Option<usize> {
        u16::try_from(self.0.wrapping_sub(UNINITIALIZED)).ok().map(usize::from)
    }

    /// The offset of the `jsr` that pushed this return address.
    pub fn jsr_offset(self) -> Option<usize> {
        u16::try_from(self.0.wrapping_sub(RETURN_ADDRESSES)).ok().map(usize::from)
    }

    /// The array that `newarray` makes for this operand.
    pub fn primitive_array(element: u8) -> Option<Self> {
        (4..=11).contains(&element).then(|| Self(CLASSES + u32::from(element)))
    }

    pub fn is_wide(self) -> bool {
        self == Self::LONG || self == Self::DOUBLE
    }

    pub fn slots(self) -> usize {
        1 + usize::from(self.is_wide())
    }

    /// Whether this is null or an object, initialised or not.
    pub fn is_reference(self) -> bool {
        self.0 >= UNINITIALIZED
    }

    /// Whether this is null or an initialised object.
    pub fn is_object(self) -> bool {
        self.0 >= Self::NULL.0
    }

    /// Whether this is a class, interface or array type with a name.
    pub fn is_named(self) -> bool {
        self.0 >= CLASSES
    }
}

/// What a call or a field access takes from the stack and gives to it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signature {
    /// The type of the field, the result or the class that the constant names.
    pub value: Type,
    pub parameter_slots: u8,
    pub kind: SignatureKind,
    /// One more than the position of its first parameter in `Types::parameters`, once they have been read.
    parameters: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum SignatureKind {
    #[default]
    Unread,
    Class,
    Field,
    Method,
    Constructor,
}

struct Class {
    name: Range<u32>,
    /// Where the pool holds it, if that is known.
    index: Index,
}

/// The class types that the work on one class has met, and what its constants mean as types.
pub struct Types(Spare<Tables>);

thread_local! {
    static TABLES: Cell<Option<Box<Tables>>> = const { Cell::new(None) };
}

#[derive(Default)]
struct Tables {
    text: Vec<u8>,
    classes: Vec<Class>,
    by_hash: HashMap<u64, Type>,
    by_index: Vec<Signature>,
    /// The parameters of one called method after another.
    parameters: Vec<Type>,
}

impl Types {
    pub fn new() -> Self {
        let mut types = Self(Spare::take(&TABLES));
        let Tables { text, classes, by_hash, by_index, parameters } = &mut *types.0;
        text.clear();
        classes.clear();
        by_hash.clear();
        by_hash.shrink_to(256);
        by_index.clear();
        parameters.clear();
        KNOWN_CLASSES.iter().for_each(|name| _ = types.named(name.as_bytes()));
        types
    }

    /// The type with this internal name or array descriptor.
    pub fn named(&mut self, name: &[u8]) -> Type {
        let mut hash = FixedState::default().hash_one(name);
        loop {
            let Tables { text, classes, by_hash, .. } = &mut *self.0;
            match by_hash.entry(hash) {
                Entry::Vacant(free) => {
                    let (new, start) = (Type(CLASSES + classes.len() as u32), text.len() as u32);
                    text.extend_from_slice(name);
                    classes.push(Class { name: start..text.len() as u32, index: Index::NONE });
                    return *free.insert(new);
                }
                Entry::Occupied(taken) => {
                    let known = *taken.get();
                    if self.name(known) == name {
                        return known;
                    }
                }
            }
            hash = hash.wrapping_add(1);
        }
    }

    /// The internal name or array descriptor; empty for a type that has none.
    pub fn name(&self, of: Type) -> &[u8] {
        let class = self.0.classes.get(of.0.wrapping_sub(CLASSES) as usize);
        class.map_or(&[], |class| &self.0.text[class.name.start as usize..class.name.end as usize])
    }

    /// The type of a value that is declared as `declared`.
    #[inline]
    pub fn declared(&mut self, declared: FieldType<'_>) -> Type {
        match declared.kind() {
            Kind::Int => Type::INT,
            Kind::Long => Type::LONG,
            Kind::Float => Type::FLOAT,
            Kind::Double => Type::DOUBLE,
            Kind::Void => Type::TOP,
            Kind::Reference => self.named(declared.class_name().unwrap_or_default()),
        }
    }

    pub fn is_array(&self, candidate: Type) -> bool {
        self.name(candidate).starts_with(b"[")
    }

    /// The type of the elements, if this is an array of references.
    pub fn element(&mut self, array: Type) -> Option<Type> {
        let ([b'[', b'L', name @ .., b';'] | [b'[', name @ ..]) = self.name(array) else { return None };
        let is_reference = matches!(self.name(array), [_, b'L' | b'[', ..]);
        let name =
            (is_reference && dimensions(name) <= MAX_DIMENSIONS).then(|| SmallVec::<[u8; 128]>::from_slice(name))?;
        Some(self.named(&name))
    }

    /// The named type `element` within this many dimensions of array.
    pub fn array_of(&mut self, element: Type, dimensions: usize) -> Type {
        if dimensions == 0 {
            return element;
        }
        let mut name = descriptor_of(self.name(element));
        name.splice(..0, std::iter::repeat_n(b'[', dimensions));
        self.named(&name)
    }

    /// For how many dimensions both types are arrays of references, and what each holds within them.
    pub fn without_shared_dimensions(&mut self, mut a: Type, mut b: Type) -> (usize, Type, Type) {
        let mut dimensions = 0;
        while let Some(elements) = self.element(a).zip(self.element(b)) {
            ((a, b), dimensions) = (elements, dimensions + 1);
        }
        (dimensions, a, b)
    }

    /// The class that the pool holds at `index`.
    #[inline]
    pub fn class(&mut self, pool: &impl Constants, index: Index) -> Result<Type> {
        match self.0.by_index.get(usize::from(index.0)) {
            Some(known) if known.kind == SignatureKind::Class => Ok(known.value),
            _ => {
                let value = self.named(pool.class_name(index)?);
                self.0.classes[(value.0 - CLASSES) as usize].index = index;
                Ok(self
                    .remember(pool, index, Signature { value, kind: SignatureKind::Class, ..Signature::default() })
                    .value)
            }
        }
    }

    /// The signature of the field, method, call site or dynamic constant at `index`.
    #[inline]
    pub(super) fn signature(&mut self, pool: &impl Constants, index: Index) -> Result<Signature> {
        match self.0.by_index.get(usize::from(index.0)) {
            Some(known) if !matches!(known.kind, SignatureKind::Unread | SignatureKind::Class) => Ok(*known),
            _ => self.read_signature(pool, index),
        }
    }

    fn read_signature(&mut self, pool: &impl Constants, index: Index) -> Result<Signature> {
        let (name, descriptor) = pool.signature(index)?;
        let signature = if descriptor.starts_with(b"(") {
            let method = MethodType::parse(descriptor)?;
            let kind = if name == b"<init>" { SignatureKind::Constructor } else { SignatureKind::Method };
            let value = self.declared(method.result());
            Signature { value, parameter_slots: method.parameter_slots() as u8, kind, parameters: None }
        } else {
            let value = self.declared(FieldType::parse(descriptor)?);
            Signature { value, kind: SignatureKind::Field, ..Signature::default() }
        };
        Ok(self.remember(pool, index, signature))
    }

    /// The position, for [`parameter`](Self::parameter), of the first parameter of the method or call site at `index`.
    #[inline]
    pub(super) fn first_parameter(&mut self, pool: &impl Constants, index: Index) -> Result<usize> {
        let signature = self.signature(pool, index)?;
        if let Some(known) = signature.parameters {
            return Ok(known.get() as usize - 1);
        }
        let first = self.0.parameters.len();
        for parameter in MethodType::parse(pool.signature(index)?.1)?.parameters() {
            let declared = self.declared(parameter);
            self.0.parameters.push(declared);
        }
        self.remember(pool, index, Signature { parameters: NonZeroU32::new(first as u32 + 1), ..signature });
        Ok(first)
    }

    pub(super) fn parameter(&self, position: usize) -> Type {
        self.0.parameters[position]
    }

    fn remember(&mut self, pool: &impl Constants, index: Index, signature: Signature) -> Signature {
        if self.0.by_index.len() <= usize::from(index.0) {
            self.0.by_index.resize(pool.count().into(), Signature::default());
        }
        self.0.by_index[usize::from(index.0)] = signature;
        signature
    }

    /// The type that a stored frame means by `stored`.
    pub fn load(&mut self, pool: &impl Constants, stored: VerificationType) -> Result<Type> {
        Ok(match stored {
            VerificationType::Top => Type::TOP,
            VerificationType::Int => Type::INT,
            VerificationType::Float => Type::FLOAT,
            VerificationType::Double => Type::DOUBLE,
            VerificationType::Long => Type::LONG,
            VerificationType::Null => Type::NULL,
            VerificationType::UninitializedThis => Type::UNINITIALIZED_THIS,
            VerificationType::Object(index) => self.class(pool, index)?,
            VerificationType::Uninitialized(new) => Type::uninitialized(new.0 as usize),
        })
    }

    /// How a stored frame names `entry`.
    pub(super) fn store(&mut self, pool: &mut PoolBuilder<'_>, entry: Type) -> Result<VerificationType> {
        Ok(match entry {
            Type::TOP => VerificationType::Top,
            Type::INT => VerificationType::Int,
            Type::FLOAT => VerificationType::Float,
            Type::DOUBLE => VerificationType::Double,
            Type::LONG => VerificationType::Long,
            Type::NULL => VerificationType::Null,
            Type::UNINITIALIZED_THIS => VerificationType::UninitializedThis,
            _ if entry.is_named() => {
                let position = (entry.0 - CLASSES) as usize;
                if self.0.classes[position].index == Index::NONE {
                    self.0.classes[position].index = pool.add_class(self.name(entry));
                }
                VerificationType::Object(self.0.classes[position].index)
            }
            _ => {
                let unnamed = || Error::malformed(format!("a frame cannot hold {}", self.describe(entry)));
                VerificationType::Uninitialized(Label(entry.new_offset().ok_or_else(unnamed)? as u32))
            }
        })
    }

    /// The type in words, for a message.
    pub fn describe(&self, described: Type) -> String {
        let word = match described {
            Type::TOP => "no usable value",
            Type::INT => "int",
            Type::FLOAT => "float",
            Type::LONG => "long",
            Type::DOUBLE => "double",
            Type::HIGH_HALF => "half of a long or double",
            Type::UNINITIALIZED_THIS => "the uninitialised this",
            Type::NULL => "null",
            Type::UNKNOWN => "an object",
            _ if described.is_named() => {
                let name = self.name(described);
                let array = FieldType::parse(name).ok().filter(|_| self.is_array(described));
                return array.map_or_else(|| mutf8::dotted(name), |array| array.to_string());
            }
            _ => match described.new_offset() {
                Some(offset) => return format!("the uninitialised object from offset {offset}"),
                None => "a return address",
            },
        };
        word.to_owned()
    }

    /// The error for finding one type where another is needed.
    #[cold]
    pub fn mismatch(&self, wanted: Type, found: Type) -> Error {
        self.unexpected(&self.describe(wanted), found)
    }

    #[cold]
    pub fn unexpected(&self, wanted: &str, found: Type) -> Error {
        Error::malformed(format!("expected {wanted}, found {}", self.describe(found)))
    }
}
