//! The types that a Kotlin function has in its source, where the JVM's descriptor hides them: results of suspend
//! functions, value classes and unsigned numbers.

use super::metadata::{DeclaredType, Signature};
use super::{is_suspend, without_hash};
use crate::Result;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{Cursor, FieldType, Flags, Index, Member, MethodType};
use crate::jvm::{Declared, Primitive};
use crate::source::{MAX_NESTING, Subject, added_parameters};

pub const UNIT: &[u8] = b"Lkotlin/Unit;";

/// The standard library's value classes, which need not be on the class path, each with the type of what it holds.
const STANDARD_VALUE_CLASSES: [(&str, &str); 9] = [
    ("kotlin/UByte", "B"),
    ("kotlin/UShort", "S"),
    ("kotlin/UInt", "I"),
    ("kotlin/ULong", "J"),
    ("kotlin/UByteArray", "[B"),
    ("kotlin/UShortArray", "[S"),
    ("kotlin/UIntArray", "[I"),
    ("kotlin/ULongArray", "[J"),
    ("kotlin/Result", "Ljava/lang/Object;"),
];

/// What a method gives its callers.
#[derive(Clone, Debug)]
pub struct DeclaredResult {
    /// The type of what they get. A suspend function's descriptor says only `Object`.
    pub descriptor: Vec<u8>,
    /// Whether that is certain. A class that cannot be found may be a value class.
    pub is_certain: bool,
    /// Whether the descriptor is of a primitive's box that callers open without a test for null.
    pub is_boxed_primitive: bool,
    /// Whether the Kotlin source says that it is never null.
    pub is_never_null: bool,
    pub value_class: Option<ValueClass>,
}

#[derive(Clone, Debug)]
pub struct ValueClass {
    pub name: Vec<u8>,
    /// The descriptor of the value inside it.
    pub underlying: Vec<u8>,
    /// Whether callers get an object of the class, and not that value.
    pub is_boxed: bool,
    pub is_nullable: bool,
    /// Whether the value inside it may be null.
    pub may_hold_null: bool,
    /// Whether it is an unsigned number or an array of them, or holds one.
    pub is_unsigned: bool,
    /// For a `kotlin.Result`, what a success holds.
    pub success: Option<Box<DeclaredResult>>,
}

impl DeclaredResult {
    pub fn plain(descriptor: &[u8]) -> Self {
        Self {
            descriptor: descriptor.to_vec(),
            is_certain: true,
            is_boxed_primitive: false,
            is_never_null: false,
            value_class: None,
        }
    }
}

fn is_unsigned_class(name: &[u8]) -> bool {
    name.starts_with(b"kotlin/U") && STANDARD_VALUE_CLASSES.iter().any(|(known, _)| known.as_bytes() == name)
}

/// Which of a method's values are unsigned numbers, or arrays of them.
#[derive(Clone, Debug, Default)]
pub struct Unsigned {
    /// By their position in the descriptor.
    pub parameters: Vec<usize>,
    pub result: bool,
}

impl Subject<'_> {
    fn kotlin_signature(&self, method: usize) -> Option<&Signature> {
        let metadata = self.metadata()?;
        let Member { name, descriptor, .. } =
            self.class.methods[self.language().served_method(self, method).unwrap_or(method)];
        metadata.signature(self.class, name, descriptor).or_else(|| {
            // A constructor that takes a value class is listed by its stub.
            let stub = [descriptor.strip_suffix(b")V")?, b"Lkotlin/jvm/internal/DefaultConstructorMarker;)V"].concat();
            metadata.signature(self.class, name, &stub)
        })
    }

    pub fn unsigned_values(&self, method: usize) -> Unsigned {
        let Some(signature) = self.kotlin_signature(method) else { return Unsigned::default() };
        let is_unsigned = |declared: &DeclaredType| {
            declared.internal_name().is_some_and(|name| matches!(self.holds_unsigned(name), Ok(true)))
        };
        let descriptor = self.class.methods[method].descriptor;
        let count = MethodType::parse(descriptor).map_or(0, |it| it.parameters().count());
        let positions = (0..count.saturating_sub(added_parameters(descriptor))).rev();
        let parameters = positions.zip(signature.parameters.iter().rev()).filter(|(_, it)| is_unsigned(it));
        // A stub for default arguments has others at its end.
        let is_stub = self.class.methods[method].name.ends_with(super::DEFAULT_STUB);
        let parameters = parameters.filter(|_| !is_stub).map(|(position, _)| position).collect();
        Unsigned { parameters, result: is_unsigned(&signature.result) }
    }

    pub fn declared_result(&self, method: usize) -> Result<DeclaredResult> {
        let method = self.language().served_method(self, method).unwrap_or(method);
        let member = &self.class.methods[method];
        let erased = MethodType::parse(member.descriptor)?.result();
        let declared = self.kotlin_signature(method).map(|signature| &signature.result);
        let Some(resumed) = self.suspend_declaration(member).and_then(|it| self.resumed_type(it)) else {
            let mut result = DeclaredResult::plain(erased.bytes());
            result.is_never_null = is_never_null(declared);
            if let Some(name) = declared.and_then(DeclaredType::internal_name) {
                result.value_class = self.value_class(&name, declared, erased.class_name() == Some(&name))?;
            }
            return Ok(result);
        };
        let mut result = self.boxed_result(&resumed, declared)?;
        if let Some(value_class) = &mut result.value_class
            && is_suspend(member.descriptor)
            && self.returns_unboxed(member, value_class)?
        {
            value_class.is_boxed = false;
            result.descriptor.clone_from(&value_class.underlying);
        }
        Ok(result)
    }

    /// A result that is given as an object of the type with this descriptor.
    fn boxed_result(&self, descriptor: &[u8], declared: Option<&DeclaredType>) -> Result<DeclaredResult> {
        let (of_type, mut result) = (FieldType::parse(descriptor)?, DeclaredResult::plain(descriptor));
        result.is_never_null = is_never_null(declared);
        result.is_boxed_primitive = Primitive::in_box(of_type).is_some() && declared.is_none_or(|it| !it.is_nullable);
        if let Some(name) = of_type.class_name().filter(|name| !name.starts_with(b"java/") && descriptor != UNIT) {
            result.value_class = self.value_class(name, declared, true)?;
            result.is_certain =
                result.value_class.is_some() || name.starts_with(b"[") || self.lookup.header(name)?.is_some();
        }
        Ok(result)
    }

    fn value_class(&self, name: &[u8], declared: Option<&DeclaredType>, is_boxed: bool) -> Result<Option<ValueClass>> {
        let underlying = match STANDARD_VALUE_CLASSES.iter().find(|(known, _)| known.as_bytes() == name) {
            Some((_, underlying)) => underlying.as_bytes().to_vec(),
            None => {
                let members = self.lookup.members(name)?;
                let boxing = members.iter().flat_map(|it| &it.methods).find(|it| *it.name == *b"box-impl");
                let Some(boxing) = boxing else { return Ok(None) };
                let Some(underlying) = MethodType::parse(&boxing.descriptor)?.parameters().next() else {
                    return Ok(None);
                };
                underlying.bytes().to_vec()
            }
        };
        let argument = declared.and_then(|it| it.first_argument.as_deref()).filter(|_| name == b"kotlin/Result");
        let success = match argument.and_then(DeclaredType::usual_descriptor) {
            Some(descriptor) => Some(Box::new(self.boxed_result(&as_object(&descriptor)?, argument)?)),
            None => None,
        };
        let is_nullable = declared.is_some_and(|it| it.is_nullable);
        let held = self.held_type(name)?;
        let may_hold_null = held.map_or(name == b"kotlin/Result", |held| !is_never_null(Some(&held)));
        let (name, is_unsigned) = (name.to_vec(), self.holds_unsigned(name.to_vec())?);
        Ok(Some(ValueClass { name, underlying, is_boxed, is_nullable, may_hold_null, is_unsigned, success }))
    }

    /// A suspend function returns a value class's object without its box, unless it overrides one with another result.
    fn returns_unboxed(&self, method: &Member<'_>, value_class: &ValueClass) -> Result<bool> {
        if Primitive::of(FieldType::parse(&value_class.underlying)?).is_some()
            || value_class.is_nullable && value_class.may_hold_null
        {
            return Ok(false);
        } else if method.access.has(Flags::STATIC | Flags::PRIVATE) {
            return Ok(true);
        }
        // The result is a part of the hash in the name.
        let own_count = MethodType::parse(method.descriptor)?.parameters().count();
        for header in self.ancestry()?.found.iter().skip(1) {
            let Some(members) = self.lookup.members(&header.name)? else { continue };
            let is_overridden = |other: &Declared| {
                *other.name != *method.name
                    && without_hash(&other.name) == without_hash(method.name)
                    && is_suspend(&other.descriptor)
                    && MethodType::parse(&other.descriptor).is_ok_and(|it| it.parameters().count() == own_count)
            };
            if members.methods.iter().any(is_overridden) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The type that the source gives to the value inside a class, if that is a value class and can be found.
    fn held_type(&self, name: &[u8]) -> Result<Option<DeclaredType>> {
        let members = self.lookup.members(name)?;
        let boxing = members.iter().flat_map(|it| &it.methods).find(|it| *it.name == *b"box-impl");
        let Some(boxing) = boxing else { return Ok(None) };
        let Some(underlying) = MethodType::parse(&boxing.descriptor)?.parameters().next() else { return Ok(None) };
        let descriptor = [b"(", underlying.bytes(), b")", underlying.bytes()].concat();
        let held = self.visit(name, |declaring| {
            let constructor = declaring.class.find_method(b"constructor-impl", &descriptor);
            Ok(constructor.and_then(|it| declaring.kotlin_signature(it)?.parameters.first().cloned()))
        });
        Ok(held?.flatten())
    }

    /// Value classes can hold each other.
    fn holds_unsigned(&self, mut name: Vec<u8>) -> Result<bool> {
        for _ in 0..MAX_NESTING {
            if name.starts_with(b"kotlin/") || name.starts_with(b"java/") {
                break;
            }
            let Some(held) = self.held_type(&name)?.and_then(|held| held.internal_name()) else { break };
            name = held;
        }
        Ok(is_unsigned_class(&name))
    }

    /// The method whose signature has the result of this one, if this is a suspend function or lambda.
    fn suspend_declaration<'m>(&'m self, method: &'m Member<'m>) -> Option<&'m Member<'m>> {
        if method.name == b"invokeSuspend" {
            return self.class.methods.iter().find(|it| it.name == b"invoke" && is_suspend(it.descriptor));
        }
        is_suspend(method.descriptor).then_some(method)
    }

    fn resumed_type(&self, method: &Member<'_>) -> Option<Vec<u8>> {
        let pool = &self.class.pool;
        let signature = Index::read(&mut Cursor::new(method.attributes.named(pool, "Signature")?)).ok()?;
        resumed_with(pool.utf8(signature).ok()?)
    }
}

/// A type parameter may stand for a type that allows null.
fn is_never_null(declared: Option<&DeclaredType>) -> bool {
    declared.is_some_and(|it| !it.is_nullable && it.internal_name().is_some())
}

fn as_object(descriptor: &[u8]) -> Result<Vec<u8>> {
    Ok(match descriptor {
        b"V" => UNIT.to_vec(),
        b"Lkotlin/Array;" => FieldType::OBJECT.bytes().to_vec(),
        _ => {
            Primitive::of(FieldType::parse(descriptor)?).map_or(descriptor.to_vec(), |it| descriptor_of(it.box_class()))
        }
    })
}

/// The descriptor of `T` in a signature whose last parameter is a `Continuation<? super T>`.
fn resumed_with(signature: &[u8]) -> Option<Vec<u8>> {
    let parameters = signature.strip_suffix(b">;)Ljava/lang/Object;")?;
    let mut depth = 1;
    let opening = parameters.iter().rposition(|&byte| {
        depth += i32::from(byte == b'>') - i32::from(byte == b'<');
        depth == 0
    })?;
    let argument = &parameters[opening + 1..];
    let argument = argument.strip_prefix(b"-").unwrap_or(argument);
    let descriptor = match memchr::memchr(b'<', argument) {
        Some(_) if argument.contains(&b'.') => return None,
        Some(end) => [&argument[..end], b";"].concat(),
        None => argument.to_vec(),
    };
    FieldType::parse(&descriptor).is_ok().then_some(descriptor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_is_the_last_continuation_s_type_argument() {
        for (argument, descriptor) in [
            ("-La/B;", Some("La/B;")),
            ("-La/L<+La/B;>;", Some("La/L;")),
            ("-[I", Some("[I")),
            ("-TT;", None),
            ("-[TT;", None),
            ("*", None),
        ] {
            let signature = format!("(La/F<-La/C;>;Lkotlin/coroutines/Continuation<{argument}>;)Ljava/lang/Object;");
            assert_eq!(resumed_with(signature.as_bytes()), descriptor.map(Vec::from));
        }
    }
}
