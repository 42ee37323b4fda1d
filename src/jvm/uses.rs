//! The classes and members that a class's code makes the JVM resolve.

use foldhash::HashSet;

use super::has_polymorphic_methods;
use crate::Result;
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{
    ClassView, Constant, Constants, FieldType, Index, Instruction, MemberRef, MethodType, handle, op,
};

/// One thing that code refers to.
#[derive(Clone, Copy, Debug)]
pub enum Use<'c> {
    /// A class, which for an array is that of its elements.
    Class { name: &'c [u8], is_instantiated: bool },
    /// A field or method, with the opcode that uses it, or that its method handle behaves as.
    Member { member: MemberRef<'c>, opcode: u8, is_handle: bool },
}

/// Where in a class a use is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UsePlace {
    /// The position of the method.
    pub method: usize,
    /// The offset of the instruction, or of the handler that catches a class.
    pub offset: u32,
}

/// Calls `visit` with each use in the class's code, those behind bootstrap methods included. What a constant refers to
/// is given once for each method that loads it.
pub fn each_use<'c>(class: &'c ClassView<'_>, visit: impl FnMut(UsePlace, Use<'c>) -> Result<()>) -> Result<()> {
    find_uses(class, false, visit)
}

/// As [`each_use`], but leaves out most uses that must link just as an earlier one does. That is several times quicker.
pub fn each_distinct_use<'c>(
    class: &'c ClassView<'_>,
    visit: impl FnMut(UsePlace, Use<'c>) -> Result<()>,
) -> Result<()> {
    find_uses(class, true, visit)
}

fn find_uses<'c>(
    class: &'c ClassView<'_>,
    is_distinct: bool,
    visit: impl FnMut(UsePlace, Use<'c>) -> Result<()>,
) -> Result<()> {
    let bootstraps = class.bootstrap_methods()?;
    let place = UsePlace { method: 0, offset: 0 };
    let (constants, seen) = Default::default();
    let last_opcodes = if is_distinct { vec![op::NOP; class.pool.count().into()] } else { Vec::new() };
    let mut finder = Finder { class, bootstraps: &bootstraps, visit, place, constants, seen, last_opcodes };
    for (position, method) in class.methods.iter().enumerate() {
        let Some(code) = class.code(method)? else { continue };
        finder.place.method = position;
        if !is_distinct {
            finder.seen.clear();
        }
        for decoded in code.instructions() {
            let (at, instruction) = decoded?;
            finder.place.offset = at.0;
            finder.instruction(&instruction)?;
        }
        for handler in code.handlers() {
            finder.place.offset = handler.target.0;
            finder.constants.extend(handler.class);
            finder.loaded_constants()?;
        }
    }
    Ok(())
}

struct Finder<'c, 'b, V> {
    class: &'c ClassView<'c>,
    bootstraps: &'b [BootstrapMethod],
    visit: V,
    place: UsePlace,
    /// Constants that are yet to be looked into.
    constants: Vec<Index>,
    /// Those that have been.
    seen: HashSet<Index>,
    /// For each constant, the opcode that it was last given with. Empty if every use is to be given.
    last_opcodes: Vec<u8>,
}

impl<'c, V: FnMut(UsePlace, Use<'c>) -> Result<()>> Finder<'c, '_, V> {
    #[inline(always)]
    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        match *instruction {
            Instruction::Field(_, member)
            | Instruction::Invoke(_, member)
            | Instruction::InvokeInterface(member, _) => match instruction.opcode() {
                opcode if self.is_repeated(member, opcode) => Ok(()),
                opcode => self.member(member, opcode, false),
            },
            Instruction::Type(op::NEW, class) if self.is_repeated(class, op::NEW) => Ok(()),
            Instruction::Type(op::NEW, class) => self.class_name(self.class.pool.class_name(class)?, true),
            Instruction::Type(_, constant)
            | Instruction::MultiNewArray(constant, _)
            | Instruction::Constant(constant)
            | Instruction::WideConstant(constant)
            | Instruction::InvokeDynamic(constant) => {
                self.constants.push(constant);
                self.loaded_constants()
            }
            _ => Ok(()),
        }
    }

    /// Whether a final field may be assigned depends on the method, so an assignment never counts as repeated.
    fn is_repeated(&mut self, constant: Index, opcode: u8) -> bool {
        let last = self.last_opcodes.get_mut(usize::from(constant.0));
        !matches!(opcode, op::PUTFIELD | op::PUTSTATIC)
            && last.is_some_and(|last| std::mem::replace(last, opcode) == opcode)
    }

    /// A work list rather than recursion, since dynamic constants can nest without end or form a cycle.
    fn loaded_constants(&mut self) -> Result<()> {
        let pool = &self.class.pool;
        while let Some(index) = self.constants.pop() {
            match pool.get(index)? {
                Constant::String(_) => {}
                _ if !self.seen.insert(index) => {}
                Constant::Class(name) => self.class_name(pool.utf8(name)?, false)?,
                Constant::MethodType(descriptor) => self.descriptor(pool.utf8(descriptor)?)?,
                Constant::MethodHandle { kind, member } => {
                    let reference = pool.member(member)?;
                    self.class_name(reference.owner, kind == handle::NEW_INVOKE_SPECIAL)?;
                    self.descriptor(reference.descriptor)?;
                    self.member(member, opcode_of_handle(kind), true)?;
                }
                Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } => {
                    self.descriptor(pool.signature(index)?.1)?;
                    if let Some(bootstrap) = self.bootstraps.get(usize::from(bootstrap)) {
                        self.constants.push(bootstrap.handle);
                        self.constants.extend(&bootstrap.arguments);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn member(&mut self, index: Index, opcode: u8, is_handle: bool) -> Result<()> {
        let member = self.class.pool.member(index)?;
        // The plain use of a class is one that `ldc` could make.
        if !self.is_repeated(self.class.pool.owner_index(index)?, op::LDC) {
            self.class_name(member.owner, false)?;
        }
        // Such a call makes a method type of its descriptor (JVMS 6.5, `invokevirtual`).
        if has_polymorphic_methods(member.owner) && member.descriptor.starts_with(b"(") {
            self.descriptor(member.descriptor)?;
        }
        (self.visit)(self.place, Use::Member { member, opcode, is_handle })
    }

    fn descriptor(&mut self, descriptor: &'c [u8]) -> Result<()> {
        if !descriptor.starts_with(b"(") {
            return self.field_type(FieldType::parse(descriptor)?);
        }
        let method = MethodType::parse(descriptor)?;
        method.parameters().chain([method.result()]).try_for_each(|declared| self.field_type(declared))
    }

    fn field_type(&mut self, declared: FieldType<'c>) -> Result<()> {
        let base = std::iter::successors(Some(declared), |array| array.element()).last();
        base.and_then(FieldType::class_name)
            .map_or(Ok(()), |name| (self.visit)(self.place, Use::Class { name, is_instantiated: false }))
    }

    fn class_name(&mut self, name: &'c [u8], is_instantiated: bool) -> Result<()> {
        if name.starts_with(b"[") {
            self.descriptor(name)
        } else {
            (self.visit)(self.place, Use::Class { name, is_instantiated })
        }
    }
}

/// The instruction that a method handle of this kind behaves as (JVMS 5.4.3.5).
pub fn opcode_of_handle(kind: u8) -> u8 {
    match kind {
        handle::GET_FIELD => op::GETFIELD,
        handle::GET_STATIC => op::GETSTATIC,
        handle::PUT_FIELD => op::PUTFIELD,
        handle::PUT_STATIC => op::PUTSTATIC,
        handle::INVOKE_VIRTUAL => op::INVOKEVIRTUAL,
        handle::INVOKE_STATIC => op::INVOKESTATIC,
        handle::INVOKE_INTERFACE => op::INVOKEINTERFACE,
        _ => op::INVOKESPECIAL,
    }
}
