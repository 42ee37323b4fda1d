//! The static constraints on instructions and on the tables that go with them (JVMS 4.7.12 to 4.7.14, 4.9.1).

use smallvec::SmallVec;

use super::constants::is_loadable;
use super::declarations::repeats;
use super::{names, require};
use crate::Result;
use crate::analysis::{Listed, Type, slots_of};
use crate::classfile::decode::switch_padding;
use crate::classfile::descriptor::{MAX_DIMENSIONS, dimensions};
use crate::classfile::{
    ClassView, Code, Constant, Constants, Index, Instruction, Label, MethodType, Variable, Version, code, mutf8, op,
};

/// These hold for unreachable instructions too.
pub fn check_operands(class: &ClassView<'_>, code: &Code<'_>, listed: &Listed) -> Result<()> {
    let (pool, at) = (&class.pool, usize::from(listed.offset));
    if let Some(slots) = slots_of(&listed.instruction) {
        let (last, max_locals) = (slots.end - 1, code.max_locals);
        require!(last < max_locals.into(), "local {last} is used, but max_locals is {max_locals}");
    }
    match listed.instruction {
        Instruction::Jump(op::JSR, _) | Instruction::Local(op::RET, _) => {
            require!(class.version < Version::JAVA_7, "class files from version 51 may not have subroutines");
        }
        Instruction::Constant(index) | Instruction::WideConstant(index) => {
            require!(is_loadable(pool.get(index)?, class.version), "constant #{} cannot be loaded", index.0);
        }
        Instruction::Switch(ref switch) => {
            require!(switch.cases.is_sorted_by(|a, b| a.0 < b.0), "its keys are not in rising order");
            let is_zero = code.bytes[at + 1..][..switch_padding(at)].iter().all(|&byte| byte == 0);
            require!(is_zero || class.version >= Version::JAVA_7, "its padding is not zero");
        }
        Instruction::Field(opcode, field) => {
            require!(matches!(pool.get(field)?, Constant::Field { .. }), "constant #{} is not a field", field.0);
            let is_of_array = pool.member(field)?.owner.starts_with(b"[");
            require!(!is_of_array || opcode <= op::PUTSTATIC, "an array has no fields");
        }
        Instruction::Invoke(opcode, method) => check_call(class, opcode, method)?,
        Instruction::InvokeInterface(method, count) => {
            check_call(class, op::INVOKEINTERFACE, method)?;
            let slots = MethodType::parse(pool.signature(method)?.1)?.parameter_slots() + 1;
            require!(slots == u16::from(count), "its count is {count}, but it takes {slots} slots");
            require!(code.bytes[at + 4] == 0, "its last byte is not zero");
        }
        Instruction::InvokeDynamic(call_site) => {
            check_call(class, op::INVOKEDYNAMIC, call_site)?;
            require!(code.bytes[at + 3..at + 5] == [0, 0], "its last two bytes are not zero");
        }
        Instruction::Type(opcode, class) => {
            let dimensions = dimensions(pool.class_name(class)?);
            require!(opcode != op::NEW || dimensions == 0, "it cannot make an array");
            require!(
                opcode != op::ANEWARRAY || dimensions < MAX_DIMENSIONS,
                "the array would have over 255 dimensions"
            );
        }
        Instruction::NewArray(element) => {
            require!(Type::primitive_array(element).is_some(), "{element} is not the code of a primitive type");
        }
        Instruction::MultiNewArray(class, made) => {
            let dimensions = dimensions(pool.class_name(class)?);
            require!((1..=dimensions).contains(&made.into()), "it makes {made} of {dimensions} dimensions");
        }
        _ => {}
    }
    Ok(())
}

fn check_call(class: &ClassView<'_>, opcode: u8, method: Index) -> Result<()> {
    let fits = match class.pool.get(method)? {
        Constant::Method { .. } => opcode <= op::INVOKESTATIC,
        Constant::InterfaceMethod { .. } => {
            let is_direct = matches!(opcode, op::INVOKESPECIAL | op::INVOKESTATIC);
            opcode == op::INVOKEINTERFACE || is_direct && class.version >= Version::JAVA_8
        }
        Constant::InvokeDynamic { .. } => opcode == op::INVOKEDYNAMIC,
        _ => false,
    };
    require!(fits, "constant #{} is not a method of the kind that it calls", method.0);
    let name = class.pool.signature(method)?.0;
    let is_construction = opcode == op::INVOKESPECIAL && name == b"<init>";
    require!(is_construction || !name.starts_with(b"<"), "it cannot call {}", mutf8::text(name));
    Ok(())
}

/// Checks the tables of lines and variables, and leaves the variables in `variables`.
pub fn check_debug_tables(class: &ClassView<'_>, code: &Code<'_>, variables: &mut Vec<Variable>) -> Result<()> {
    let end = Label(code.bytes.len() as u32);
    let mut generic = SmallVec::<[Variable; 8]>::new();
    variables.clear();
    for attribute in code.attributes {
        match class.pool.utf8(attribute.name)? {
            b"LineNumberTable" => {
                require!(code::lines(attribute.data)?.all(|line| line.start < end), "a line starts past the code");
            }
            b"LocalVariableTable" => variables.extend(code::variables(attribute.data)?),
            b"LocalVariableTypeTable" if class.version >= Version::JAVA_5 => {
                generic.extend(code::variables(attribute.data)?)
            }
            _ => {}
        }
    }
    for variable in variables.iter().chain(&generic) {
        let (name, descriptor) = (class.pool.utf8(variable.name)?, class.pool.utf8(variable.descriptor)?);
        names::check_field_name(name, class.version)?;
        require!(
            variable.start < end && variable.end <= end,
            "the variable {} reaches past the code",
            mutf8::text(name)
        );
        let last = u32::from(variable.slot) + u32::from(matches!(descriptor, b"J" | b"D"));
        require!(last < code.max_locals.into(), "the variable {} lies beyond max_locals", mutf8::text(name));
    }
    variables
        .iter()
        .try_for_each(|variable| names::check_field_type(class.pool.utf8(variable.descriptor)?, class.version))?;
    // HotSpot matches generic variables to the plain ones, and with none of those looks no further.
    if variables.is_empty() {
        return Ok(());
    }
    let identity = |variable: &Variable| (variable.start, variable.end, variable.name, variable.slot);
    let is_repeated =
        [&variables[..], &generic].iter().any(|table| repeats(table.iter().map(identity)).next().is_some());
    require!(!is_repeated || class.version < Version::JAVA_5, "a local variable is listed twice");
    if generic.is_empty() {
        return Ok(());
    }
    let matched = repeats(variables.iter().chain(&generic).map(identity)).filter(|&row| row >= variables.len()).count();
    require!(matched == generic.len(), "a generic variable is not in the LocalVariableTable");
    Ok(())
}
