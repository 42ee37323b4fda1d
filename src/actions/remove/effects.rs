//! Which instructions can be dropped when nothing wants their result, and what they must still do then.

use super::values::{Computed, Values, is_builder};
use crate::Result;
use crate::analysis::Type;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{ClassView, Constant, Constants, FieldType, Flags, Index, Instruction, MemberRef, op};
use crate::jvm::Primitive;

const STRING: &[u8] = b"java/lang/String";
const INTRINSICS: &[u8] = b"kotlin/jvm/internal/Intrinsics";
const CONCATENATION: &[u8] = b"java/lang/invoke/StringConcatFactory";

fn is_box(class: &[u8]) -> bool {
    FieldType::parse(&descriptor_of(class)).is_ok_and(|boxed| Primitive::in_box(boxed).is_some())
}

/// Judges the instructions of one method, by their positions.
pub struct Effects<'e> {
    class: &'e ClassView<'e>,
    values: &'e Values,
    bootstraps: Vec<BootstrapMethod>,
    /// Whether slot 0 holds `this` throughout.
    keeps_this: bool,
}

impl<'e> Effects<'e> {
    pub fn new(class: &'e ClassView<'e>, method: usize, values: &'e Values) -> Result<Self> {
        let overwrites =
            values.listing.instructions.iter().any(|it| it.instruction == Instruction::Local(op::ASTORE, 0));
        let keeps_this = !class.methods[method].is_static() && !overwrites;
        Ok(Self { class, values, bootstraps: class.bootstrap_methods()?, keeps_this })
    }

    pub fn callee(&self, position: usize) -> Option<MemberRef<'e>> {
        match *self.values.instruction(position) {
            Instruction::Invoke(_, method) | Instruction::InvokeInterface(method, _) => {
                self.class.pool.member(method).ok()
            }
            _ => None,
        }
    }

    fn bootstrap_class(&self, position: usize) -> Option<&'e [u8]> {
        let &Instruction::InvokeDynamic(call_site) = self.values.instruction(position) else { return None };
        let Ok(Constant::InvokeDynamic { bootstrap, .. }) = self.class.pool.get(call_site) else { return None };
        Some(self.bootstraps.get(usize::from(bootstrap))?.method(&self.class.pool)?.owner)
    }

    /// Whether the instruction brings text of its own.
    pub fn holds_text(&self, position: usize) -> bool {
        match *self.values.instruction(position) {
            Instruction::Constant(constant) => matches!(self.class.pool.get(constant), Ok(Constant::String(_))),
            _ => self.bootstrap_class(position) == Some(CONCATENATION),
        }
    }

    /// The string that the instruction loads, or the recipe by which it joins strings.
    pub fn text(&self, position: usize) -> Option<&'e [u8]> {
        let pool = &self.class.pool;
        let constant = match *self.values.instruction(position) {
            Instruction::Constant(constant) => constant,
            Instruction::InvokeDynamic(site) if self.holds_text(position) => {
                let Ok(Constant::InvokeDynamic { bootstrap, .. }) = pool.get(site) else { return None };
                *self.bootstraps.get(usize::from(bootstrap))?.arguments.first()?
            }
            _ => return None,
        };
        let Ok(Constant::String(text)) = pool.get(constant) else { return None };
        pool.utf8(text).ok()
    }

    /// Whether the instruction does nothing but give a value and, perhaps, [render](Self::renders) operands.
    pub fn only_gives(&self, position: usize) -> bool {
        let pool = &self.class.pool;
        match *self.values.instruction(position) {
            Instruction::Simple(op::IDIV | op::LDIV | op::IREM | op::LREM) => false,
            Instruction::Simple(op::ACONST_NULL..=op::DCONST_1 | op::IADD..=op::DCMPG) => true,
            Instruction::Push(_) | Instruction::Local(op::ILOAD..=op::ALOAD, _) => true,
            Instruction::Constant(it) | Instruction::WideConstant(it) => {
                !matches!(pool.get(it), Ok(Constant::Dynamic { .. }))
            }
            Instruction::Field(op::GETSTATIC, field) => {
                self.is_own_plain_field(field) || pool.member(field).is_ok_and(|it| it.owner == b"java/lang/System")
            }
            Instruction::Field(op::GETFIELD, field) => {
                let is_this = |giver: &Instruction| *giver == Instruction::Local(op::ALOAD, 0);
                self.keeps_this && self.is_own_plain_field(field) && self.comes_from(position, is_this)
            }
            Instruction::Type(op::NEW, class) => pool.class_name(class).is_ok_and(is_builder),
            Instruction::Type(op::ANEWARRAY, _) => self.comes_from(position, |length| {
                matches!(length, Instruction::Simple(op::ICONST_0..=op::ICONST_5) | Instruction::Push(0..))
            }),
            Instruction::Type(op::CHECKCAST, class) => match pool.class_name(class) {
                Ok(STRING | b"java/lang/CharSequence") => self.values.operands_of(position)[0].of_type == Type::STRING,
                name => name.is_ok_and(|name| name == b"java/lang/Object"),
            },
            Instruction::Type(op::INSTANCEOF, _) => true,
            Instruction::InvokeDynamic(_) => {
                matches!(self.bootstrap_class(position), Some(CONCATENATION | b"java/lang/invoke/LambdaMetafactory"))
            }
            _ => self.callee(position).is_some_and(|callee| self.call_only_gives(position, callee)),
        }
    }

    fn call_only_gives(&self, position: usize, MemberRef { owner, name, descriptor, .. }: MemberRef<'_>) -> bool {
        let operands = self.values.operands_of(position);
        let takes_text = || operands.iter().any(|operand| operand.of_type.is_reference());
        match (owner, name) {
            (STRING, b"valueOf") => !descriptor.starts_with(b"([C"),
            (STRING, b"format" | b"formatted") => {
                operands.last().is_some_and(|it| self.holds_inert(it.value, position))
            }
            (INTRINSICS, b"stringPlus") => true,
            (_, b"toString") if is_builder(owner) => true,
            (_, b"valueOf" | b"toString") => is_box(owner) && !takes_text(),
            _ => false,
        }
    }

    /// Reading another class's field may initialise that class, and reading a volatile one orders memory.
    fn is_own_plain_field(&self, field: Index) -> bool {
        let field = self.class.pool.member(field).ok().filter(|field| field.owner == self.class.name);
        let own = field.and_then(|field| self.class.find_field(field.name, field.descriptor));
        own.is_some_and(|own| !self.class.fields[own].access.has(Flags::VOLATILE))
    }

    /// Whether the instruction's only operand is always given by an instruction that `is_wanted` accepts.
    fn comes_from(&self, position: usize, is_wanted: impl Fn(&Instruction) -> bool) -> bool {
        let value = self.values.operands_of(position)[0].value;
        value != self.values.pinned()
            && self.values.givers[value].iter().all(|&it| is_wanted(self.values.instruction(it)))
    }

    /// Whether `array` is made only for the instruction at `taker`, of values whose text comes from no application code.
    fn holds_inert(&self, array: Computed, taker: usize) -> bool {
        let is_harmless = |&other: &usize| match self.values.instruction(other) {
            Instruction::Simple(op::AASTORE) => self.is_inert(self.values.operands_of(other)[2].of_type),
            instruction => other == taker || *instruction == Instruction::Simple(op::DUP),
        };
        self.is_fresh(array) && self.values.takers[array].iter().all(is_harmless)
    }

    fn is_inert(&self, of_type: Type) -> bool {
        let name = self.values.types.name(of_type);
        !of_type.is_object()
            || of_type == Type::NULL
            || name == STRING
            || name.starts_with(b"[")
            || is_builder(name)
            || is_box(name)
    }

    /// Whether `value` is always a builder or an array that was just made, so that only its takers can see it.
    fn is_fresh(&self, value: Computed) -> bool {
        let makes = |&giver: &usize| {
            matches!(self.values.instruction(giver), Instruction::Type(op::NEW | op::ANEWARRAY, _))
                && self.only_gives(giver)
        };
        value != self.values.pinned() && self.values.givers[value].iter().all(makes)
    }

    /// Whether the instruction, which takes `value`, has no point once nothing else wants that.
    pub fn only_serves(&self, position: usize, value: Computed) -> bool {
        let operands = self.values.operands_of(position);
        let is_subject = operands[0].value == value && operands[1..].iter().all(|other| other.value != value);
        match (self.values.instruction(position), self.callee(position)) {
            (Instruction::Simple(op::DUP | op::POP | op::POP2), _) => true,
            (Instruction::Simple(op::AASTORE), _) => is_subject && self.is_fresh(value),
            (_, Some(MemberRef { owner, name: b"<init>" | b"append", descriptor, .. })) if is_builder(owner) => {
                // These read their argument by other means than `toString`.
                let reads_argument = descriptor.starts_with(b"([C")
                    || descriptor.starts_with(b"(Ljava/lang/CharSequence;") && !self.is_inert(operands[1].of_type);
                is_subject && self.is_fresh(value) && !reads_argument
            }
            (_, Some(MemberRef { owner: INTRINSICS, name: b"checkNotNullExpressionValue" | b"checkNotNull", .. })) => {
                let is_never_null = |&giver: &usize| self.callee(giver).is_some() && self.only_gives(giver);
                is_subject && self.values.givers[value].iter().all(is_never_null)
            }
            _ => false,
        }
    }

    /// Whether the instruction, if it is dropped, leaves an operand of this type whose `toString` must still be called.
    pub fn renders(&self, position: usize, of_type: Type) -> bool {
        let makes_text = match self.callee(position) {
            Some(MemberRef { owner, name, .. }) => {
                matches!((owner, name), (STRING, b"valueOf") | (INTRINSICS, b"stringPlus"))
                    || is_builder(owner) && name == b"append"
            }
            None => self.bootstrap_class(position) == Some(CONCATENATION),
        };
        makes_text && !self.is_inert(of_type)
    }
}
