//! Copies code and attributes from one class into another, whose constant pool has other indexes.

use foldhash::HashMap;

use super::{AttributeList, ClassEdit};
use crate::classfile::references::{Reference, Usage};
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{
    Attributes, ClassView, Constant, Constants, Index, Instruction, MemberRef, VerificationType, handle,
};
use crate::code::{Body, Item};
use crate::jvm::opcode_of_handle;
use crate::{Error, Result};

/// How deep constants may refer to others. It ends a cycle in a damaged class.
const MAX_DEPTH: usize = 128;

/// What changes on the way.
pub trait Translation {
    /// `None` keeps the text.
    fn text(&self, text: &[u8], usage: Usage) -> Result<Option<Vec<u8>>>;

    /// What an instruction with this opcode, or a method handle that behaves as one, becomes.
    fn member(&mut self, opcode: u8, member: MemberRef<'_>) -> Result<MemberUse>;
}

/// A field or method, and the opcode that uses it.
#[derive(Clone, PartialEq, Eq)]
pub struct MemberUse {
    pub opcode: u8,
    pub owner: Vec<u8>,
    pub name: Vec<u8>,
    pub descriptor: Vec<u8>,
    pub is_interface: bool,
}

impl MemberUse {
    pub fn member(&self) -> MemberRef<'_> {
        MemberRef {
            owner: &self.owner,
            name: &self.name,
            descriptor: &self.descriptor,
            is_interface: self.is_interface,
        }
    }

    fn handle_kind(&self) -> u8 {
        if self.name == b"<init>" {
            return handle::NEW_INVOKE_SPECIAL;
        }
        let mut kinds = handle::GET_FIELD..=handle::INVOKE_INTERFACE;
        kinds.find(|&kind| opcode_of_handle(kind) == self.opcode).unwrap_or(handle::INVOKE_SPECIAL)
    }
}

/// Copies from one class into one other.
pub struct Importer<'s, 't> {
    class: &'s ClassView<'s>,
    /// Decoding a method may add to the pool, so constants are read from here.
    source: ClassEdit<'s>,
    references: Vec<Reference<'s>>,
    bootstraps: Vec<BootstrapMethod>,
    translation: &'t mut dyn Translation,
    copied: HashMap<(Index, Usage), Index>,
    depth: usize,
}

impl<'s, 't> Importer<'s, 't> {
    pub fn new(class: &'s ClassView<'s>, translation: &'t mut dyn Translation) -> Result<Self> {
        let (references, bootstraps) = (class.references()?, class.bootstrap_methods()?);
        let source = ClassEdit::of(class);
        Ok(Self { class, source, references, bootstraps, translation, copied: HashMap::default(), depth: 0 })
    }

    /// The index in `into` of the source's constant at `index`.
    pub fn constant(&mut self, into: &mut ClassEdit<'_>, index: Index, usage: Usage) -> Result<Index> {
        if let Some(&known) = self.copied.get(&(index, usage)) {
            return Ok(known);
        } else if self.depth == MAX_DEPTH {
            return Err(Error::limit(format!("constants refer to others more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let copy = self.copy_constant(into, index, usage);
        self.depth -= 1;
        Ok(*self.copied.entry((index, usage)).or_insert(copy?))
    }

    fn copy_constant(&mut self, into: &mut ClassEdit<'_>, index: Index, usage: Usage) -> Result<Index> {
        let pool = &self.source.pool;
        let mut constant = match pool.get(index)? {
            Constant::Utf8(text) => {
                return Ok(into.pool.add_utf8(self.translation.text(text, usage)?.as_deref().unwrap_or(text)));
            }
            Constant::Class(name) => {
                let name = pool.utf8(name)?;
                return Ok(into
                    .pool
                    .add_class(self.translation.text(name, Usage::ClassName)?.as_deref().unwrap_or(name)));
            }
            Constant::MethodHandle { kind, member } => {
                let used = self.translation.member(opcode_of_handle(kind), pool.member(member)?)?;
                let member = into.pool.add_member(used.member());
                return Ok(into.pool.add(Constant::MethodHandle { kind: used.handle_kind(), member }));
            }
            _ => self.class.pool.get(index)?,
        };
        for (operand, usage) in constant.operands() {
            *operand = self.constant(into, *operand, usage)?;
        }
        if let Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } = &mut constant {
            *bootstrap = self.bootstrap_method(into, *bootstrap)?;
        }
        Ok(into.pool.add(constant))
    }

    fn bootstrap_method(&mut self, into: &mut ClassEdit<'_>, number: u16) -> Result<u16> {
        let row = self.bootstraps.get(usize::from(number)).cloned();
        let mut row = row.ok_or_else(|| Error::malformed(format!("there is no bootstrap method {number}")))?;
        for index in [&mut row.handle].into_iter().chain(&mut row.arguments) {
            *index = self.constant(into, *index, Usage::Plain)?;
        }
        into.add_bootstrap_method(row.handle, row.arguments)
    }

    /// Copies the attributes whose names `is_wanted` accepts. Left out are `Code`, `BootstrapMethods`, and unknown ones
    /// that may hold an index.
    pub fn attributes(
        &mut self,
        into: &mut ClassEdit<'_>,
        attributes: Attributes<'s>,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<AttributeList<'static>> {
        let mut list = AttributeList::default();
        for attribute in attributes {
            let name = self.class.pool.utf8(attribute.name)?;
            if matches!(name, b"Code" | b"BootstrapMethods") || !is_wanted(name) {
                continue;
            }
            let start = self.class.offset_of(attribute.data);
            let is_inside = |it: &&Reference<'_>| (start..start + attribute.data.len()).contains(&it.at);
            let inside = Vec::from_iter(self.references.iter().filter(is_inside).copied());
            if inside.iter().any(|reference| reference.usage == Usage::Possible) {
                continue;
            }
            let mut data = attribute.data.to_vec();
            for Reference { index, usage, at, .. } in inside {
                data[at - start..][..2].copy_from_slice(&self.constant(into, index, usage)?.0.to_be_bytes());
            }
            list.0.push((into.pool.add_utf8(name), data.into()));
        }
        Ok(list)
    }

    /// The code of the source's method at this position. Annotations on its instructions are left out.
    pub fn code(&mut self, into: &mut ClassEdit<'_>, method: usize) -> Result<Body> {
        let mut body = self.source.code(method)?.body(&mut self.source.pool)?.clone();
        body.annotations.clear();
        body.dropped_attributes.clear();
        for item in &mut body.items {
            if let Item::Instruction(instruction) = item {
                self.instruction(into, instruction)?;
            }
        }
        for class in body.handlers.iter_mut().filter_map(|handler| handler.class.as_mut()) {
            *class = self.constant(into, *class, Usage::Plain)?;
        }
        for frame in body.frames.iter_mut().flatten() {
            for entry in frame.locals.iter_mut().chain(&mut frame.stack) {
                if let VerificationType::Object(class) = entry {
                    *class = self.constant(into, *class, Usage::Plain)?;
                }
            }
        }
        for (table, usage) in
            [(&mut body.variables, Usage::Descriptor), (&mut body.generic_variables, Usage::Signature)]
        {
            for variable in table {
                variable.name = self.constant(into, variable.name, Usage::Plain)?;
                variable.descriptor = self.constant(into, variable.descriptor, usage)?;
            }
        }
        Ok(body)
    }

    fn instruction(&mut self, into: &mut ClassEdit<'_>, instruction: &mut Instruction) -> Result<()> {
        let opcode = instruction.opcode();
        match instruction {
            Instruction::Field(_, member)
            | Instruction::Invoke(_, member)
            | Instruction::InvokeInterface(member, _) => {
                let used = self.translation.member(opcode, self.source.pool.member(*member)?)?;
                let member = into.pool.add_member(used.member());
                *instruction = Instruction::using(used.opcode, member, &into.pool);
            }
            Instruction::Constant(index)
            | Instruction::WideConstant(index)
            | Instruction::InvokeDynamic(index)
            | Instruction::Type(_, index)
            | Instruction::MultiNewArray(index, _) => *index = self.constant(into, *index, Usage::Plain)?,
            _ => {}
        }
        Ok(())
    }
}
