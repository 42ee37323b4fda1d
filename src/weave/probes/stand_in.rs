//! A rule's `returns`, as a value of the type that the source of a method declares.

use super::declared::in_kotlin_declaration;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{FieldType, Kind, MemberRef, MethodType, op};
use crate::code::Coder;
use crate::jvm::{OBJECT, Primitive};
use crate::source::Subject;
use crate::source::kotlin::{DeclaredResult, UNIT, ValueClass};
use crate::weave::editing::convert::wrap;
use crate::weave::keys::literal::Literal;
use crate::{Error, Result};

/// What `method`, which the subject declares or calls, gives its callers.
pub fn declared_result(subject: &Subject<'_>, method: MemberRef<'_>) -> Result<DeclaredResult> {
    let erased = MethodType::parse(method.descriptor)?.result();
    let declared = match erased.kind() {
        Kind::Void => None,
        _ => in_kotlin_declaration(subject, method, |declaring, method| declaring.declared_result(method))?,
    };
    Ok(declared.unwrap_or_else(|| DeclaredResult::plain(erased.bytes())))
}

/// Whether the result can be given with no `returns`.
pub fn needs_no_value(result: &DeclaredResult) -> bool {
    result.descriptor == UNIT || result.descriptor == b"V"
}

/// Pushes `literal` as such a result; nothing for `void`.
pub fn push_result(code: &mut Coder<'_, '_>, literal: &Literal, result: &DeclaredResult) -> Result<()> {
    if result.descriptor == b"V" {
        return Ok(());
    }
    let wanted = FieldType::parse(&result.descriptor)?;
    if let Some(value_class) = &result.value_class {
        return push_value_class(code, literal, value_class);
    } else if result.descriptor == UNIT {
        let unit = MemberRef { owner: b"kotlin/Unit", name: b"INSTANCE", descriptor: UNIT, is_interface: false };
        code.with_member(op::GETSTATIC, unit);
    } else if let Some(primitive) = Primitive::in_box(wanted).filter(|_| result.is_boxed_primitive) {
        literal.push(code, primitive.value())?;
        wrap(code, primitive);
    } else if result.is_never_null && matches!(literal, Literal::Null) {
        return Err(Error::refused(format!(
            "null cannot be used here, because the Kotlin source declares this {wanted} as non-null"
        )));
    } else if let (true, &Literal::Zero { allows_null }) = (result.is_never_null, literal) {
        push_empty(code, wanted, allows_null)?;
    } else {
        literal.push(code, wanted)?;
    }
    Ok(())
}

/// The zero of a type that is never null. A collection is a new one, since the caller may add to it.
fn push_empty(code: &mut Coder<'_, '_>, wanted: FieldType<'_>, allows_null: bool) -> Result<()> {
    if let Some(primitive) = Primitive::in_box(wanted) {
        wrap(code.zero(primitive.value().kind()), primitive);
        return Ok(());
    }
    let class: &[u8] = match wanted.class_name() {
        Some(b"java/lang/String" | b"java/lang/CharSequence") => b"java/lang/String",
        Some(b"java/lang/Iterable" | b"java/util/Collection" | b"java/util/List") => b"java/util/ArrayList",
        Some(b"java/util/Set") => b"java/util/LinkedHashSet",
        Some(b"java/util/Map") => b"java/util/LinkedHashMap",
        _ if wanted.element().is_some() => {
            code.int(0).new_array(wanted);
            return Ok(());
        }
        _ if allows_null || wanted.kind() != Kind::Reference => {
            code.zero(wanted.kind());
            return Ok(());
        }
        _ => {
            return Err(Error::refused(format!(
                "the Kotlin source declares this {wanted} as non-null, and that type has no zero or empty value; leave \
                 it out with `except`, or write `{{ zero = true, allow-null = true }}` to give null all the same"
            )));
        }
    };
    let constructor = MemberRef { owner: class, name: b"<init>", descriptor: b"()V", is_interface: false };
    code.with_class(op::NEW, class).op(op::DUP).with_member(op::INVOKESPECIAL, constructor);
    Ok(())
}

/// The literal is the value inside the class.
fn push_value_class(code: &mut Coder<'_, '_>, literal: &Literal, class: &ValueClass) -> Result<()> {
    let underlying = FieldType::parse(&class.underlying)?;
    let misfit = || {
        let name = FieldType::parse(&descriptor_of(&class.name)).map(|it| it.to_string()).unwrap_or_default();
        Error::refused(format!("`{literal}` is not a value of type {name}"))
    };
    match (literal, &class.success) {
        (Literal::Null | Literal::Zero { .. }, _) if class.is_nullable => {
            code.op(op::ACONST_NULL);
            return Ok(());
        }
        (_, Some(success)) => push_result(code, literal, success)?,
        (Literal::Null, _) if underlying != FieldType::OBJECT => return Err(misfit()),
        (&Literal::Zero { allows_null }, _) if !class.may_hold_null => push_empty(code, underlying, allows_null)?,
        (&Literal::Integer(value), _) if class.is_unsigned => {
            Literal::Integer(unsigned_bits(value, underlying).ok_or_else(misfit)?).push(code, underlying)?;
        }
        _ => literal.push(code, underlying).map_err(|_| misfit())?,
    }
    if class.is_boxed {
        put_in_box(code, class);
    }
    Ok(())
}

/// The signed number that has the bits of an unsigned one.
fn unsigned_bits(value: i64, held: FieldType<'_>) -> Option<i64> {
    Some(match held.bytes() {
        b"B" => u8::try_from(value).ok()?.cast_signed().into(),
        b"S" => u16::try_from(value).ok()?.cast_signed().into(),
        b"I" => u32::try_from(value).ok()?.cast_signed().into(),
        _ => u64::try_from(value).ok()?.cast_signed(),
    })
}

fn put_in_box(code: &mut Coder<'_, '_>, class: &ValueClass) {
    let descriptor = [b"(", &class.underlying[..], b")", &descriptor_of(&class.name)].concat();
    let boxing = MemberRef { owner: &class.name, name: b"box-impl", descriptor: &descriptor, is_interface: false };
    code.with_member(op::INVOKESTATIC, boxing);
}

/// Boxes the object on the stack, which is the value inside the class or, if that may be, null.
pub fn box_object(code: &mut Coder<'_, '_>, class: &ValueClass) {
    unless_null(code, class, |code| {
        let underlying = FieldType::parse(&class.underlying).ok().filter(|it| it.kind() == Kind::Reference);
        code.with_class(op::CHECKCAST, underlying.and_then(FieldType::class_name).unwrap_or(OBJECT));
        put_in_box(code, class);
    });
}

/// The reverse of [`box_object`].
pub fn unbox_object(code: &mut Coder<'_, '_>, class: &ValueClass) {
    unless_null(code, class, |code| {
        let descriptor = [b"()", &class.underlying[..]].concat();
        let unboxing =
            MemberRef { owner: &class.name, name: b"unbox-impl", descriptor: &descriptor, is_interface: false };
        code.with_class(op::CHECKCAST, &class.name).with_member(op::INVOKEVIRTUAL, unboxing);
    });
}

fn unless_null(code: &mut Coder<'_, '_>, class: &ValueClass, convert: impl FnOnce(&mut Coder<'_, '_>)) {
    if !class.is_nullable {
        return convert(code);
    }
    // The casts give both paths one type.
    let done = code.new_label();
    convert(code.with_class(op::CHECKCAST, OBJECT).op(op::DUP).jump(op::IFNULL, done));
    code.with_class(op::CHECKCAST, OBJECT).place(done);
}
