//! From a `Code` attribute to a `Body`. Only jumps, switches and returns are decoded.

use std::borrow::Cow;

use super::{Body, CodeAnnotation, Item, PoolBuilder, initial_locals};
use crate::Result;
use crate::classfile::annotation::{TypeAnnotation, TypeTarget};
use crate::classfile::{
    Attribute, Code, Constants, Cursor, Index, Instruction, Label, MethodType, code, decode, op, stack_map,
};

/// What a method's code depends on besides its own bytes.
#[derive(Clone, Copy, Debug)]
pub struct MethodHead {
    /// Where the pool holds the method's class.
    pub class: Index,
    /// Where the pool holds the method's descriptor.
    pub descriptor: Index,
    pub is_static: bool,
    /// Whether the receiver starts uninitialised, as in every constructor but `Object`'s.
    pub calls_super: bool,
    /// Whether the code must have frames.
    pub has_frames: bool,
}

/// The size of each instruction that can be copied to another offset; 0 for the others, and for `wide`.
const COPIED_SIZES: [u8; 256] = {
    let mut sizes = [0; 256];
    let mut opcode = 0;
    while opcode < op::IFNULL {
        if opcode < op::IFEQ || opcode > op::RETURN {
            sizes[opcode as usize] = op::TABLE[opcode as usize].size;
        }
        opcode += 1;
    }
    sizes
};

impl<'a> Body<'a> {
    pub(crate) fn empty(head: &MethodHead, pool: &impl Constants) -> Result<Self> {
        let parameters = MethodType::parse(pool.utf8(head.descriptor)?)?.parameter_slots() + u16::from(!head.is_static);
        Ok(Self { max_locals: parameters.into(), frames: head.has_frames.then(Vec::new), ..Self::default() })
    }

    pub(crate) fn read(data: &'a [u8], head: &MethodHead, pool: &mut PoolBuilder<'_>) -> Result<Self> {
        let code = Code::parse(data)?;
        let mut body = Self {
            max_stack: code.max_stack.into(),
            max_locals: code.max_locals.into(),
            items: split(code.bytes)?,
            handlers: code.handlers().collect(),
            frames: head.has_frames.then(Vec::new),
            original: Cow::Borrowed(code.bytes),
            label_count: code.bytes.len() as u32 + 1,
            ..Self::default()
        };
        for attribute in code.attributes {
            body.read_attribute(attribute, head, pool)?;
        }
        // An offset past the end would otherwise come to mean a label that is added later.
        let end = Label(code.bytes.len() as u32);
        body.lines.retain(|line| line.start < end);
        body.variables.retain(|variable| variable.end <= end);
        body.generic_variables.retain(|variable| variable.end <= end);
        Ok(body)
    }

    fn read_attribute(
        &mut self,
        attribute: Attribute<'_>,
        head: &MethodHead,
        pool: &mut PoolBuilder<'_>,
    ) -> Result<()> {
        let data = attribute.data;
        match pool.utf8(attribute.name)? {
            b"LineNumberTable" => self.lines.extend(code::lines(data)?),
            b"LocalVariableTable" => self.variables.extend(code::variables(data)?),
            b"LocalVariableTypeTable" => self.generic_variables.extend(code::variables(data)?),
            b"StackMapTable" if head.has_frames => {
                self.frames = Some(stack_map::expand(data, &initial_locals(head, pool)?)?);
            }
            name @ (b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations") => {
                // The JVM does not read these, so a class whose table is damaged still runs.
                match read_annotations(data, name == b"RuntimeVisibleTypeAnnotations") {
                    Ok(annotations) => self.annotations.extend(annotations),
                    Err(_) => self.dropped_attributes.push(attribute.name),
                }
            }
            _ => self.dropped_attributes.push(attribute.name),
        }
        Ok(())
    }
}

fn split(code: &[u8]) -> Result<Vec<Item>> {
    let mut items = Vec::with_capacity(4 + code.len() / 4);
    let (mut start, mut at) = (0, 0);
    while let Some(&opcode) = code.get(at) {
        let size = usize::from(COPIED_SIZES[usize::from(opcode)]);
        if size != 0 && at + size <= code.len() {
            at += size;
            continue;
        }
        if start < at {
            items.push(Item::Verbatim(start as u32..at as u32));
        }
        let (instruction, next) = match opcode {
            op::IRETURN..=op::RETURN => (Instruction::Simple(opcode), at + 1),
            _ => decode::instruction_at(code, at)?,
        };
        items.extend([Item::Label(Label(at as u32)), Item::Instruction(instruction)]);
        (start, at) = (next, next);
    }
    if start < at {
        items.push(Item::Verbatim(start as u32..at as u32));
    }
    items.push(Item::Label(Label(at as u32)));
    Ok(items)
}

fn read_annotations(data: &[u8], is_visible: bool) -> Result<impl Iterator<Item = CodeAnnotation>> {
    Ok(Cursor::new(data).list(TypeAnnotation::read)?.into_iter().filter_map(move |read| {
        let target = match read.target {
            TypeTarget::Declaration(_) => return None,
            TypeTarget::Variable(ranges) => TypeTarget::Variable(ranges),
            TypeTarget::Handler(row) => TypeTarget::Handler(row),
            TypeTarget::Instruction(at, argument) => TypeTarget::Instruction(at, argument),
        };
        let rest = [&[(read.path.len() / 2) as u8], read.path, read.annotation].concat();
        Some(CodeAnnotation { is_visible, target_type: read.target_type, target, rest })
    }))
}
