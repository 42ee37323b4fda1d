//! Code that converts the value on top of the stack (JLS 5.1).

use crate::classfile::{FieldType, Kind, MemberRef, op};
use crate::code::Coder;
use crate::jvm::Primitive;

/// Boxes a value of this type.
pub fn wrap(code: &mut Coder<'_, '_>, primitive: &Primitive) {
    call(
        code,
        op::INVOKESTATIC,
        primitive.box_class(),
        "valueOf",
        &format!("({}){}", primitive.value, primitive.boxed),
    );
}

/// Takes a value of this type out of an object, which must be of the class `holder`.
pub fn unwrap(code: &mut Coder<'_, '_>, primitive: &Primitive, holder: &[u8]) {
    code.with_class(op::CHECKCAST, holder);
    call(code, op::INVOKEVIRTUAL, holder, &format!("{}Value", primitive.value()), &format!("(){}", primitive.value));
}

/// Calls a method of a class, not of an interface.
pub fn call(code: &mut Coder<'_, '_>, opcode: u8, owner: &[u8], name: &str, descriptor: &str) {
    let (name, descriptor) = (name.as_bytes(), descriptor.as_bytes());
    code.with_member(opcode, MemberRef { owner, name, descriptor, is_interface: false });
}

/// Turns the value on top of the stack into a supertype of its type, by widening or boxing it.
pub fn widen(code: &mut Coder<'_, '_>, from: FieldType<'_>, to: FieldType<'_>) {
    match (from.kind(), to.kind()) {
        (Kind::Int, Kind::Long) => code.op(op::I2L),
        (Kind::Int, Kind::Float) => code.op(op::I2F),
        (Kind::Int, Kind::Double) => code.op(op::I2D),
        (Kind::Long, Kind::Float) => code.op(op::L2F),
        (Kind::Long, Kind::Double) => code.op(op::L2D),
        (Kind::Float, Kind::Double) => code.op(op::F2D),
        (_, Kind::Reference) => {
            Primitive::of(from).into_iter().for_each(|primitive| wrap(code, primitive));
            code
        }
        _ => code,
    };
}

/// Turns the value on top of the stack into any type, with a check at run time. `void` takes anything and gives null.
pub fn cast(code: &mut Coder<'_, '_>, from: FieldType<'_>, to: FieldType<'_>) {
    match (from.kind(), Primitive::of(to)) {
        _ if from == to => {}
        (kind, _) if to.kind() == Kind::Void => _ = code.discard(kind),
        (Kind::Void, _) => _ = code.zero(to.kind()),
        (Kind::Reference, Some(wanted)) => {
            let held = Primitive::in_box(from).unwrap_or(wanted);
            unwrap(code, held, held.box_class());
            widen(code, held.value(), to);
        }
        (Kind::Reference, None) if to != FieldType::OBJECT => {
            code.with_class(op::CHECKCAST, to.class_name().unwrap_or_default());
        }
        _ => widen(code, from, to),
    }
}
