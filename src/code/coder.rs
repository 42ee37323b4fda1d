//! Writing new code: the shortest instruction for each job, with the stack's depth counted on the way.

use super::{Item, KnownMethod, PoolBuilder, Snippet};
use crate::classfile::{Constant, FieldType, Index, Instruction, Kind, Label, MemberRef, MethodType, op};

/// A local slot and the kind of value in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    /// The slot; a long or double also takes the next.
    pub slot: u16,
    /// The kind of value.
    pub kind: Kind,
}

impl Local {
    /// The receiver of an instance method, until the method stores something else there.
    pub const THIS: Self = Self { slot: 0, kind: Kind::Reference };

    /// The local of each parameter, with its declared type.
    pub fn parameters(method: MethodType<'_>, is_static: bool) -> impl Iterator<Item = (Self, FieldType<'_>)> + Clone {
        method.parameters().scan(u16::from(!is_static), |slot, declared| {
            let local = Self { slot: *slot, kind: declared.kind() };
            *slot += local.kind.slots();
            Some((local, declared))
        })
    }
}

/// Writes a [`Snippet`].
pub struct Coder<'c, 'a> {
    /// The constants of the class that the code is for.
    pub pool: &'c mut PoolBuilder<'a>,
    snippet: &'c mut Snippet,
}

impl Snippet {
    /// Writes at the end of this snippet, adding constants to `pool`.
    pub fn coder<'c, 'a>(&'c mut self, pool: &'c mut PoolBuilder<'a>) -> Coder<'c, 'a> {
        Coder { pool, snippet: self }
    }
}

impl Coder<'_, '_> {
    /// Adds any instruction.
    pub fn instruction(&mut self, instruction: Instruction) -> &mut Self {
        // Only a full pool or a bad descriptor hides the effect, and neither gives a class that loads.
        let effect = instruction.stack_effect(self.pool).unwrap_or_default();
        self.push(instruction, effect)
    }

    #[inline(always)]
    fn push(&mut self, instruction: Instruction, effect: (u16, u16)) -> &mut Self {
        self.snippet.push(instruction, effect);
        self
    }

    /// Adds the code of another snippet for the same class.
    pub fn snippet(&mut self, other: &Snippet) -> &mut Self {
        let first = self.snippet.label_count();
        let moved = |label: Label| Label(first + label.0);
        (0..other.label_count()).for_each(|_| _ = self.new_label());
        for item in other.items() {
            match item {
                Item::Label(label) => self.place(moved(label)),
                Item::Instruction(mut instruction) => {
                    instruction.retarget(moved);
                    self.instruction(instruction)
                }
            };
        }
        self
    }

    /// Adds an instruction that has no operands, such as [`op::DUP`].
    pub fn op(&mut self, opcode: u8) -> &mut Self {
        self.instruction(Instruction::Simple(opcode))
    }

    /// A label of this snippet that is not yet placed.
    pub fn new_label(&mut self) -> Label {
        self.snippet.new_label()
    }

    /// Puts `label` before the next instruction.
    pub fn place(&mut self, label: Label) -> &mut Self {
        self.snippet.place(label);
        self
    }

    /// Adds a `goto` or a conditional jump. In code inserted into an existing method, jumps go forward only.
    pub fn jump(&mut self, opcode: u8, target: Label) -> &mut Self {
        self.instruction(Instruction::Jump(opcode, target))
    }

    /// Pushes the value of `local`.
    pub fn load(&mut self, local: Local) -> &mut Self {
        self.push(Instruction::Local(op::ILOAD + local.kind as u8, local.slot), (0, local.kind.slots()))
    }

    /// Pops a value into `local`.
    pub fn store(&mut self, local: Local) -> &mut Self {
        self.push(Instruction::Local(op::ISTORE + local.kind as u8, local.slot), (local.kind.slots(), 0))
    }

    /// Repeats the value on top of the stack; nothing for `Void`.
    pub fn duplicate(&mut self, kind: Kind) -> &mut Self {
        self.by_size(kind, op::DUP, op::DUP2)
    }

    /// Drops the value on top of the stack; nothing for `Void`.
    pub fn discard(&mut self, kind: Kind) -> &mut Self {
        self.by_size(kind, op::POP, op::POP2)
    }

    fn by_size(&mut self, kind: Kind, narrow: u8, wide: u8) -> &mut Self {
        match kind.slots() {
            0 => self,
            1 => self.op(narrow),
            _ => self.op(wide),
        }
    }

    /// Returns the value on top of the stack, or nothing for `Void`.
    pub fn return_value(&mut self, kind: Kind) -> &mut Self {
        self.op(kind.return_opcode())
    }

    /// Pushes zero or null; nothing for `Void`.
    pub fn zero(&mut self, kind: Kind) -> &mut Self {
        match kind {
            Kind::Int => self.int(0),
            Kind::Long => self.long(0),
            Kind::Float => self.float(0.0),
            Kind::Double => self.double(0.0),
            Kind::Reference => self.op(op::ACONST_NULL),
            Kind::Void => self,
        }
    }

    /// Pushes an `int`.
    pub fn int(&mut self, value: i32) -> &mut Self {
        match i16::try_from(value) {
            Ok(small @ -1..=5) => self.op(op::ICONST_0.wrapping_add(small as u8)),
            Ok(short) => self.instruction(Instruction::Push(short)),
            Err(_) => self.constant(Constant::Integer(value)),
        }
    }

    /// Pushes a `long`.
    pub fn long(&mut self, value: i64) -> &mut Self {
        match value {
            0 | 1 => self.op(op::LCONST_0 + value as u8),
            _ => self.constant(Constant::Long(value)),
        }
    }

    /// Pushes a `float`.
    pub fn float(&mut self, value: f32) -> &mut Self {
        match [0.0f32, 1.0, 2.0].iter().position(|short| short.to_bits() == value.to_bits()) {
            Some(short) => self.op(op::FCONST_0 + short as u8),
            None => self.constant(Constant::Float(value.to_bits())),
        }
    }

    /// Pushes a `double`.
    pub fn double(&mut self, value: f64) -> &mut Self {
        match [0.0f64, 1.0].iter().position(|short| short.to_bits() == value.to_bits()) {
            Some(short) => self.op(op::DCONST_0 + short as u8),
            None => self.constant(Constant::Double(value.to_bits())),
        }
    }

    /// Pushes a string, given as modified UTF-8.
    pub fn string(&mut self, text: &[u8]) -> &mut Self {
        let text = self.pool.add_utf8(text);
        self.string_at(text)
    }

    /// Pushes as a string the text that the pool already holds at `text`, which costs three bytes.
    pub fn string_at(&mut self, text: Index) -> &mut Self {
        let string = self.pool.add_string_at(text);
        self.constant_at(string)
    }

    /// Pushes the constant of one slot that the pool holds at `constant`.
    pub(crate) fn constant_at(&mut self, constant: Index) -> &mut Self {
        self.push(Instruction::Constant(constant), (0, 1))
    }

    /// Pushes a constant by `ldc`. A dynamic constant must not be a long or double.
    pub fn constant(&mut self, constant: Constant<'_>) -> &mut Self {
        let index = self.pool.add(constant);
        if constant.is_wide() {
            self.push(Instruction::WideConstant(index), (0, 2))
        } else {
            self.push(Instruction::Constant(index), (0, 1))
        }
    }

    /// Makes an array of this type, whose length is on the stack.
    pub(crate) fn new_array(&mut self, array: FieldType<'_>) -> &mut Self {
        let class = self.pool.add_class(array.bytes());
        self.instruction(Instruction::MultiNewArray(class, 1))
    }

    /// Adds `new`, `anewarray`, `checkcast` or `instanceof` of the class with this internal name.
    pub fn with_class(&mut self, opcode: u8, class: &[u8]) -> &mut Self {
        let class = self.pool.add_class(class);
        self.instruction(Instruction::Type(opcode, class))
    }

    /// Adds a field instruction or a call; `opcode` says which.
    pub fn with_member(&mut self, opcode: u8, member: MemberRef<'_>) -> &mut Self {
        let index = self.pool.add_member(member);
        self.with_member_at(opcode, index)
    }

    /// Adds a field instruction or a call for the member that the pool holds at `member`.
    pub fn with_member_at(&mut self, opcode: u8, member: Index) -> &mut Self {
        let instruction = Instruction::using(opcode, member, self.pool);
        self.instruction(instruction)
    }

    /// Calls a static method.
    pub(crate) fn call(&mut self, method: &'static KnownMethod) -> &mut Self {
        let index = self.pool.add_known_method(method);
        self.push(Instruction::Invoke(op::INVOKESTATIC, index), method.effect)
    }

    /// Calls the static method of this type that the pool holds at `method`.
    pub(crate) fn call_at(&mut self, method: Index, method_type: MethodType<'_>) -> &mut Self {
        let effect = (method_type.parameter_slots(), method_type.result().kind().slots());
        self.push(Instruction::Invoke(op::INVOKESTATIC, method), effect)
    }
}
