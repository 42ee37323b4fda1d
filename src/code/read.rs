//! From a `Code` attribute to a `Body`.

use super::{Body, CodeAnnotation, Item, MethodHead, PoolBuilder, initial_locals};
use crate::Result;
use crate::classfile::{Attribute, Code, Constants, Label, MethodType, code, stack_map};

impl Body {
    pub(crate) fn empty(head: &MethodHead, pool: &impl Constants) -> Result<Self> {
        let parameters = MethodType::parse(pool.utf8(head.descriptor)?)?.parameter_slots() + u16::from(!head.is_static);
        Ok(Self { max_locals: parameters.into(), frames: head.has_frames.then(Vec::new), ..Self::default() })
    }

    pub(crate) fn read(data: &[u8], head: &MethodHead, pool: &mut PoolBuilder<'_>) -> Result<Self> {
        let code = Code::parse(data)?;
        let mut body = Self {
            max_stack: code.max_stack.into(),
            max_locals: code.max_locals.into(),
            items: items(&code)?,
            handlers: code.handlers().collect(),
            frames: head.has_frames.then(Vec::new),
            original_length: code.bytes.len(),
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
                let mut initial = Vec::new();
                initial_locals(head, pool, &mut initial)?;
                self.frames = Some(stack_map::expand(data, &initial, Ok)?);
            }
            name @ (b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations")
                if let Some(all) = CodeAnnotation::read_all(data, name == b"RuntimeVisibleTypeAnnotations") =>
            {
                self.annotations.extend(all)
            }
            _ => self.dropped_attributes.push(attribute.name),
        }
        Ok(())
    }
}

fn items(code: &Code<'_>) -> Result<Vec<Item>> {
    let mut items = Vec::with_capacity(code.bytes.len() + 4);
    for decoded in code.instructions() {
        let (at, instruction) = decoded?;
        items.extend([Item::Label(at), Item::Instruction(instruction)]);
    }
    items.push(Item::Label(Label(code.bytes.len() as u32)));
    Ok(items)
}
