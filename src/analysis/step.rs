//! The effect of one instruction on the types in a frame (JVMS 4.10.1.9).
//!
//! What needs no hierarchy is checked here. Whether one class may stand for another is left to a [`Judge`].

use super::effects::{array_element, fixed_effect};
use super::types::{Signature, SignatureKind};
use super::{AnalysedMethod, State, Type, Types};
use crate::classfile::{Constant, Constants, Index, Instruction, op};
use crate::{Error, Result};

/// Decides whether a value of one class may be used as another.
pub trait Judge {
    /// Whether any of these operands is worth checking. If none is, their declared types are not even read.
    fn inspects(&self, operands: &[Type]) -> bool;

    /// Whether the object `found` may be used as the class or array `wanted`.
    fn accepts(&mut self, types: &mut Types, found: Type, wanted: Type) -> Result<bool>;

    /// Whether a value of any type may be used as `wanted`, which is not `TOP`.
    #[inline]
    fn allows(&mut self, types: &mut Types, found: Type, wanted: Type) -> Result<bool> {
        let is_object = found.is_object() && wanted.is_named();
        Ok(found == wanted || is_object && (found == Type::NULL || self.accepts(types, found, wanted)?))
    }
}

/// The judge of code that is taken to be right.
pub struct Trusting;

impl Judge for Trusting {
    fn inspects(&self, _: &[Type]) -> bool {
        false
    }

    fn accepts(&mut self, _: &mut Types, _: Type, _: Type) -> Result<bool> {
        Ok(true)
    }
}

/// Runs a method's instructions on types in place of values.
pub struct Machine<'m, P, J> {
    pub method: &'m AnalysedMethod<'m>,
    pub pool: &'m P,
    pub types: &'m mut Types,
    pub state: &'m mut State,
    pub judge: J,
}

impl<P: Constants, J: Judge> Machine<'_, P, J> {
    /// Applies the instruction at offset `at`, and says whether that may have changed a local.
    #[inline]
    pub fn step(&mut self, at: usize, instruction: &Instruction) -> Result<bool> {
        match *instruction {
            Instruction::Local(opcode @ op::ILOAD..=op::ALOAD, slot) => self.load(opcode - op::ILOAD, slot)?,
            Instruction::Local(op::RET, slot) => match self.state.local(slot)? {
                address if address.jsr_offset().is_some() => {}
                found => return Err(self.types.unexpected("a return address", found)),
            },
            Instruction::Local(opcode, slot) => return self.store(opcode - op::ISTORE, slot).map(|()| true),
            Instruction::Invoke(opcode, method) => return self.invoke(opcode, method),
            Instruction::InvokeInterface(method, _) => return self.invoke(op::INVOKEINTERFACE, method),
            Instruction::InvokeDynamic(call_site) => return self.invoke(op::INVOKEDYNAMIC, call_site),
            Instruction::Field(opcode, field) => self.access(opcode, field)?,
            Instruction::Simple(opcode) | Instruction::Jump(opcode, _) => self.simple(opcode, at)?,
            Instruction::Push(_) => self.state.push(Type::INT),
            Instruction::Constant(index) => self.constant(index, false)?,
            Instruction::WideConstant(index) => self.constant(index, true)?,
            Instruction::Increment(slot, _) => self.expect(self.state.local(slot)?, Type::INT)?,
            Instruction::Switch(_) => self.pop_as(Type::INT)?,
            Instruction::Type(opcode, class) => self.with_class(opcode, class, at)?,
            Instruction::NewArray(element) => {
                let unknown = || Error::malformed(format!("{element} is not the code of a primitive type"));
                self.pop_as(Type::INT)?;
                self.state.push(Type::primitive_array(element).ok_or_else(unknown)?);
            }
            Instruction::MultiNewArray(class, dimensions) => {
                (0..dimensions).try_for_each(|_| self.pop_as(Type::INT))?;
                self.state.push(self.types.class(self.pool, class)?);
            }
        }
        Ok(false)
    }

    /// Fails unless `found` may be used as `wanted`, which is not `TOP`.
    #[inline]
    pub fn expect(&mut self, found: Type, wanted: Type) -> Result<()> {
        if self.judge.allows(self.types, found, wanted)? { Ok(()) } else { Err(self.types.mismatch(wanted, found)) }
    }

    #[inline]
    fn pop(&mut self) -> Result<Type> {
        self.state.stack.pop().ok_or_else(underflow)
    }

    /// Pops a whole value, of one slot or two.
    #[inline]
    fn pop_value(&mut self) -> Result<Type> {
        match self.pop()? {
            Type::HIGH_HALF => self.pop(),
            value => Ok(value),
        }
    }

    #[inline]
    fn pop_as(&mut self, wanted: Type) -> Result<()> {
        let found = self.pop_value()?;
        self.expect(found, wanted)
    }

    #[inline]
    fn pop_reference(&mut self) -> Result<Type> {
        let found = self.pop_value()?;
        if found.is_reference() { Ok(found) } else { Err(self.types.unexpected("a reference", found)) }
    }

    /// `kind` counts from `iload`.
    #[inline]
    fn load(&mut self, kind: u8, slot: u16) -> Result<()> {
        let found = self.state.local(slot)?;
        if !PRIMITIVES.get(usize::from(kind)).map_or(found.is_reference(), |&wanted| found == wanted) {
            let wanted = PRIMITIVES.get(usize::from(kind)).map_or("a reference".into(), |&it| self.types.describe(it));
            return Err(self.types.unexpected(&format!("{wanted} in local {slot}"), found));
        }
        self.state.push(found);
        Ok(())
    }

    /// `kind` counts from `istore`.
    #[inline]
    fn store(&mut self, kind: u8, slot: u16) -> Result<()> {
        let found = self.pop_value()?;
        match PRIMITIVES.get(usize::from(kind)) {
            Some(&wanted) => self.expect(found, wanted)?,
            None if found.is_reference() || found.jsr_offset().is_some() => {}
            None => return Err(self.types.unexpected("a reference", found)),
        }
        self.state.set_local(slot, found)
    }

    fn simple(&mut self, opcode: u8, at: usize) -> Result<()> {
        match opcode {
            op::POP..=op::SWAP => return self.shuffle(opcode),
            op::IALOAD..=op::SALOAD => {
                self.pop_as(Type::INT)?;
                let element = self.pop_array(opcode - op::IALOAD)?;
                self.state.push(element);
            }
            op::IASTORE..=op::SASTORE => {
                self.pop_as(array_element(opcode - op::IASTORE).map_or(Type::OBJECT, |(_, element)| element))?;
                self.pop_as(Type::INT)?;
                self.pop_array(opcode - op::IASTORE)?;
            }
            op::ARRAYLENGTH => match self.pop_value()? {
                found if matches!(found, Type::NULL | Type::UNKNOWN) || self.types.is_array(found) => {
                    self.state.push(Type::INT);
                }
                found => return Err(self.types.unexpected("an array", found)),
            },
            op::IF_ACMPEQ | op::IF_ACMPNE => _ = (self.pop_reference()?, self.pop_reference()?),
            op::IFNULL | op::IFNONNULL | op::MONITORENTER | op::MONITOREXIT => _ = self.pop_reference()?,
            op::IRETURN..=op::RETURN => self.leave(opcode)?,
            op::JSR => self.state.push(Type::return_address(at)),
            _ => {
                let (operands, result) = fixed_effect(opcode);
                operands.iter().rev().try_for_each(|&operand| self.pop_as(operand))?;
                result.into_iter().for_each(|result| self.state.push(result));
            }
        }
        Ok(())
    }

    /// `pop`, `dup`, `swap` and their kin, which move slots but may not split a long or double.
    #[inline]
    fn shuffle(&mut self, opcode: u8) -> Result<()> {
        let info = op::TABLE[usize::from(opcode)];
        let stack = &mut self.state.stack;
        let base = stack.len().checked_sub(info.pops.into()).ok_or_else(underflow)?;
        let copied = usize::from(info.pushes.saturating_sub(info.pops));
        let top = stack.len() - if opcode == op::SWAP { 1 } else { copied };
        let splits = |boundary: usize| stack.get(boundary) == Some(&Type::HIGH_HALF);
        if splits(base) || splits(top) {
            return Err(Error::malformed("it would split a long or double"));
        }
        if stack[base..].contains(&Type::TOP) {
            return Err(self.types.unexpected("a value", Type::TOP));
        }
        match opcode {
            op::POP | op::POP2 => stack.truncate(base),
            op::DUP => stack.push(stack[base]),
            op::SWAP => stack.swap(base, top),
            _ => {
                stack.extend_from_within(top..);
                stack[base..].rotate_right(copied);
            }
        }
        Ok(())
    }

    /// Pops the array of a load or store whose `kind` counts from `iaload`, and gives the type of its elements.
    fn pop_array(&mut self, kind: u8) -> Result<Type> {
        let found = self.pop_value()?;
        let is_any_array = matches!(found, Type::NULL | Type::UNKNOWN);
        match array_element(kind) {
            Some((Type::BYTE_ARRAY, element)) if found == Type::BOOLEAN_ARRAY => Ok(element),
            Some((array, element)) if found == array || is_any_array => Ok(element),
            Some((array, _)) => Err(self.types.mismatch(array, found)),
            None if is_any_array => Ok(found),
            None => self.types.element(found).ok_or_else(|| self.types.unexpected("an array of references", found)),
        }
    }

    fn leave(&mut self, opcode: u8) -> Result<()> {
        let result = self.method.result;
        let fitting = match PRIMITIVES.iter().position(|&primitive| primitive == result) {
            Some(kind) => op::IRETURN + kind as u8,
            None if result == Type::TOP => op::RETURN,
            None => op::ARETURN,
        };
        match result {
            _ if self.state.is_this_uninitialized => Err(Error::malformed("it returns before super(...) or this(...)")),
            Type::TOP if opcode == fitting => Ok(()),
            Type::TOP => Err(Error::malformed("the method's result is void")),
            _ if opcode == fitting => self.pop_as(result),
            _ => Err(Error::malformed(format!("the method's result is {}", self.types.describe(result)))),
        }
    }

    fn constant(&mut self, index: Index, is_wide: bool) -> Result<()> {
        let value = match self.pool.get(index)? {
            Constant::String(_) => Type::STRING,
            Constant::Integer(_) => Type::INT,
            Constant::Float(_) => Type::FLOAT,
            Constant::Long(_) => Type::LONG,
            Constant::Double(_) => Type::DOUBLE,
            Constant::Class(_) => Type::CLASS,
            Constant::MethodType(_) => self.types.named(b"java/lang/invoke/MethodType"),
            Constant::MethodHandle { .. } => self.types.named(b"java/lang/invoke/MethodHandle"),
            Constant::Dynamic { .. } => self.field_type(index)?,
            _ => return Err(Error::malformed(format!("constant #{} cannot be loaded", index.0))),
        };
        if value.is_wide() != is_wide {
            let wanted = if is_wide { "a long or double" } else { "a constant of one slot" };
            return Err(self.types.unexpected(wanted, value));
        }
        self.state.push(value);
        Ok(())
    }

    fn with_class(&mut self, opcode: u8, class: Index, at: usize) -> Result<()> {
        if opcode != op::NEW {
            self.pop_as(if opcode == op::ANEWARRAY { Type::INT } else { Type::OBJECT })?;
        }
        let result = match opcode {
            op::NEW => Type::uninitialized(at),
            op::INSTANCEOF => Type::INT,
            op::CHECKCAST => self.types.class(self.pool, class)?,
            _ => self.types.class(self.pool, class).map(|element| self.types.array_of(element, 1))?,
        };
        self.state.push(result);
        Ok(())
    }

    #[inline]
    fn field_type(&mut self, index: Index) -> Result<Type> {
        match self.types.signature(self.pool, index)? {
            Signature { value, kind: SignatureKind::Field, .. } => Ok(value),
            _ => Err(Error::malformed(format!("constant #{} has the type of a method", index.0))),
        }
    }

    #[inline]
    fn access(&mut self, opcode: u8, field: Index) -> Result<()> {
        let value = self.field_type(field)?;
        if matches!(opcode, op::PUTSTATIC | op::PUTFIELD) {
            self.pop_as(value)?;
        }
        if matches!(opcode, op::GETFIELD | op::PUTFIELD) {
            let receiver = self.pop_value()?;
            if self.judge.inspects(&[receiver]) {
                // A constructor may assign its own class's fields before it calls `super(...)`.
                let is_early = opcode == op::PUTFIELD && receiver == Type::UNINITIALIZED_THIS;
                let owner = self.owner(field)?;
                self.expect(if is_early { self.method.this } else { receiver }, owner)?;
            }
        }
        if matches!(opcode, op::GETSTATIC | op::GETFIELD) {
            self.state.push(value);
        }
        Ok(())
    }

    /// The class that the field or method reference at `member` names.
    pub fn owner(&mut self, member: Index) -> Result<Type> {
        self.types.class(self.pool, self.pool.owner_index(member)?)
    }

    /// The object that this field access or call is about to be made on, if the stack is deep enough.
    pub fn receiver(&mut self, opcode: u8, member: Index) -> Result<Option<Type>> {
        let Signature { value, parameter_slots, .. } = self.types.signature(self.pool, member)?;
        Ok(self.state.under(if opcode == op::PUTFIELD { value.slots() } else { parameter_slots.into() }))
    }

    #[inline]
    fn invoke(&mut self, opcode: u8, method: Index) -> Result<bool> {
        let Signature { value, parameter_slots, kind, .. } = self.types.signature(self.pool, method)?;
        let has_receiver = !matches!(opcode, op::INVOKESTATIC | op::INVOKEDYNAMIC);
        let slots = usize::from(parameter_slots) + usize::from(has_receiver);
        let base = self.state.stack.len().checked_sub(slots).ok_or_else(underflow)?;
        if self.judge.inspects(&self.state.stack[base..]) {
            self.check_arguments(method, base + usize::from(has_receiver))?;
            if has_receiver && kind != SignatureKind::Constructor {
                let wanted = if opcode == op::INVOKESPECIAL { self.method.this } else { self.owner(method)? };
                self.expect(self.state.stack[base], wanted)?;
            }
        }
        let constructed = (has_receiver && kind == SignatureKind::Constructor).then(|| self.state.stack[base]);
        self.state.stack.truncate(base);
        if value != Type::TOP {
            self.state.push(value);
        }
        constructed.map_or(Ok(false), |object| self.initialize(object))
    }

    /// Checks the arguments of a call, which start at `slot` on the stack.
    fn check_arguments(&mut self, method: Index, mut slot: usize) -> Result<()> {
        let mut position = self.types.first_parameter(self.pool, method)?;
        while let Some(&found) = self.state.stack.get(slot) {
            let wanted = self.types.parameter(position);
            self.expect(found, wanted)?;
            (position, slot) = (position + 1, slot + wanted.slots());
        }
        Ok(())
    }

    /// The class of an object whose constructor has not yet run.
    pub fn class_under_construction(&mut self, object: Type) -> Result<Type> {
        match object.new_offset().and_then(|new| self.method.code.bytes.get(new..new + 3)) {
            Some(&[op::NEW, high, low]) => self.types.class(self.pool, Index(u16::from_be_bytes([high, low]))),
            _ if object == Type::UNINITIALIZED_THIS => Ok(self.method.this),
            _ => Err(self.types.unexpected("an uninitialised object", object)),
        }
    }

    /// Gives every copy of `object` its class, and says whether a local held one.
    fn initialize(&mut self, object: Type) -> Result<bool> {
        let class = self.class_under_construction(object)?;
        let replace =
            |slots: &mut [Type]| slots.iter_mut().filter(|slot| **slot == object).map(|it| *it = class).count();
        replace(&mut self.state.stack);
        self.state.is_this_uninitialized &= object != Type::UNINITIALIZED_THIS;
        Ok(replace(&mut self.state.locals) > 0)
    }
}

/// In the order of the typed opcodes. The fifth of each family is for references.
const PRIMITIVES: [Type; 4] = [Type::INT, Type::LONG, Type::FLOAT, Type::DOUBLE];

#[cold]
fn underflow() -> Error {
    Error::malformed("it takes more than the stack holds")
}
