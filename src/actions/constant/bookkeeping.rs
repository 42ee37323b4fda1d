//! The numbers that a compiler writes for its own ends. Changing one would break the code, and no source shows it.

use crate::classfile::{Constants, Instruction, MemberRef, MethodType, op};
use crate::source::kotlin::compose;
use crate::source::{Subject, is_null_check, kotlin};

/// One instruction, with those before and after it.
pub struct Surroundings<'s> {
    pub subject: &'s Subject<'s>,
    /// Whether its method fills in Kotlin's default arguments.
    pub is_default_stub: bool,
    pub before: &'s [Instruction],
    pub after: &'s [Instruction],
}

impl Surroundings<'_> {
    /// For an instruction that pushes an `int`.
    pub fn is_bookkeeping(&self) -> bool {
        self.lays_out_array()
            || self.is_ordinal()
            || self.numbers_string_case()
            || self.subject.is_kotlin() && (self.is_kotlin_s() || self.is_of_compose())
    }

    /// For an instruction that pushes a number: how far that is beyond the end of a Kotlin range, if it may be the
    /// bound of one. `1..N` becomes `x < N + 1`, and `downTo N` becomes `N - 1 < x`.
    pub fn step_past_range(&self) -> Option<i64> {
        let tests_less = |code: &[Instruction]| {
            matches!(
                code,
                [Instruction::Jump(op::IF_ICMPGE | op::IF_ICMPLT, _), ..]
                    | [Instruction::Simple(op::LCMP), Instruction::Jump(op::IFGE | op::IFLT, _), ..]
            )
        };
        match self.after {
            [Instruction::Local(op::ILOAD | op::LLOAD, _), rest @ ..] => tests_less(rest).then_some(-1),
            rest => tests_less(rest).then_some(1),
        }
    }

    /// For an instruction that pushes -1: whether the source has `~x`.
    pub fn complements(&self) -> bool {
        matches!(self.after, [Instruction::Simple(op::IXOR | op::LXOR), ..])
    }

    /// The key of a group, or one of the two flags that say whether an argument has changed.
    fn is_of_compose(&self) -> bool {
        let is_of_composer = |it: &Instruction, start: &[u8]| {
            self.member(it)
                .is_some_and(|it| it.owner == b"androidx/compose/runtime/Composer" && it.name.starts_with(start))
        };
        match (self.before, self.after) {
            ([.., call, Instruction::Jump(op::IFEQ, _)], [Instruction::Jump(op::GOTO, _), ..])
            | ([.., call, Instruction::Jump(op::IFEQ, _), _, Instruction::Jump(op::GOTO, _)], _) => {
                is_of_composer(call, b"changed")
            }
            (_, [call, ..]) => is_of_composer(call, b"start"),
            _ => false,
        }
    }

    /// Compose's other flags are combined, compared and passed to composables, as a number of the source may be too.
    pub fn may_be_of_compose(&self, method: usize) -> bool {
        let is_plain_call = |call: MemberRef<'_>| {
            !call.owner.starts_with(b"androidx/compose/runtime/")
                && compose::added_parameters(call.descriptor) == 0
                && call.owner != b"java/lang/Integer"
        };
        let is_the_source_s = self.after.first().is_some_and(|next| {
            matches!(next.opcode(), op::I2L..=op::I2D | op::IADD | op::ISUB | op::IMUL | op::IDIV | op::IREM)
                || self.member(next).is_some_and(is_plain_call)
        });
        self.subject.is_composable(method) && !is_the_source_s
    }

    /// The length and the indexes of an array that is written as a list of values, as variable arguments are.
    fn lays_out_array(&self) -> bool {
        let is_store = |it: &Instruction| (op::IASTORE..=op::SASTORE).contains(&it.opcode());
        match (self.before, self.after) {
            (_, [new, Instruction::Simple(op::DUP), Instruction::Simple(op::ICONST_0), ..]) if makes_array(new) => true,
            ([.., store, Instruction::Simple(op::DUP)], _) => is_store(store),
            _ if !self.subject.is_kotlin() => false,
            (_, [new, rest @ ..]) if makes_array(new) => kotlin_list_slot(rest).is_some(),
            ([earlier @ .., store, Instruction::Local(op::ALOAD, slot)], _) if is_store(store) => {
                let stored = earlier.iter().rposition(|it| *it == Instruction::Local(op::ASTORE, *slot));
                stored.is_some_and(|at| {
                    at > 0 && makes_array(&earlier[at - 1]) && kotlin_list_slot(&earlier[at..]).is_some()
                })
            }
            _ => false,
        }
    }

    /// An enum's constant is made with its name and its position.
    fn is_ordinal(&self) -> bool {
        let class = self.subject.class;
        let [.., Instruction::Type(op::NEW, made), Instruction::Simple(op::DUP), Instruction::Constant(_)] =
            *self.before
        else {
            return false;
        };
        class.super_name == Some(b"java/lang/Enum")
            && class.pool.class_name(made).is_ok_and(|it| it.starts_with(class.name))
    }

    /// javac turns a switch on strings into one on hashes, which notes a number, and a second one on that number.
    fn numbers_string_case(&self) -> bool {
        let [Instruction::Local(op::ISTORE, slot), ..] = *self.after else { return false };
        self.begins_string_switch(self.after).is_some() || self.open_string_switch() == Some(slot)
    }

    /// The slot for that number, if this code starts such a pair of switches.
    fn begins_string_switch(&self, code: &[Instruction]) -> Option<u16> {
        let [Instruction::Local(op::ISTORE, slot), Instruction::Local(op::ALOAD, _), call, Instruction::Switch(_), ..] =
            code
        else {
            return None;
        };
        self.member(call).is_some_and(|it| it.name == b"hashCode").then_some(*slot)
    }

    /// The slot for that number, if the first switch is behind and the second is not.
    fn open_string_switch(&self) -> Option<u16> {
        let last = self.before.iter().rposition(|it| matches!(it, Instruction::Switch(_)))?;
        self.begins_string_switch(&self.before[last.checked_sub(3)?..])
    }

    /// A text of one character in a concatenation may be held as a number.
    pub fn appends_char(&self) -> bool {
        let call = self.after.first().and_then(|next| self.member(next));
        self.is_concatenated() && call.is_some_and(|it| it.name == b"append" && it.descriptor.starts_with(b"(C)"))
    }

    /// For an instruction that pushes a string: whether that names what kotlinc checks for null.
    pub fn names_null_check(&self) -> bool {
        self.after.first().and_then(|next| self.member(next)).is_some_and(is_null_check)
    }

    /// A coroutine's state, the mask of the arguments that a call leaves out, and the case for null in a `when`.
    fn is_kotlin_s(&self) -> bool {
        match self.after {
            [store @ Instruction::Field(op::PUTFIELD, _), ..] => {
                self.member(store).is_some_and(|it| it.name == b"label")
            }
            [Instruction::Simple(op::IAND), Instruction::Jump(op::IFEQ, _), ..] => self.is_default_stub,
            [Instruction::Jump(op::GOTO, _), _, Instruction::Simple(op::SWAP), call, ..] => {
                self.member(call).is_some_and(|it| it.name == b"ordinal")
            }
            [Instruction::Simple(op::ACONST_NULL), call, ..] => {
                self.member(call).is_some_and(|it| is_default_stub(it.name, it.descriptor))
            }
            _ => false,
        }
    }

    /// For a switch: whether its keys are positions that the compiler has given to the source's cases.
    pub fn switches_on_positions(&self) -> bool {
        match self.before {
            [.., call, Instruction::Simple(op::IALOAD)] => self.member(call).is_some_and(|it| it.name == b"ordinal"),
            [.., Instruction::InvokeDynamic(_)] => true,
            [.., Instruction::Local(op::ILOAD, slot)] => self.open_string_switch() == Some(*slot),
            [.., last] => self.member(last).is_some_and(|it| matches!(it.name, b"ordinal" | b"hashCode" | b"label")),
            [] => false,
        }
    }

    /// For a switch: whether it is the first half of a switch on strings.
    pub fn switches_on_hash(&self) -> bool {
        let last = self.before.last().and_then(|last| self.member(last));
        last.is_some_and(|it| it.owner == b"java/lang/String" && it.name == b"hashCode")
    }

    /// For an instruction that pushes a string: whether that is a part of a concatenation.
    pub fn is_concatenated(&self) -> bool {
        let is_builder = |it: MemberRef<'_>| matches!(it.owner, b"java/lang/StringBuilder" | b"java/lang/StringBuffer");
        self.after.first().and_then(|next| self.member(next)).is_some_and(is_builder)
    }

    /// The descriptor of the field or the last parameter that the next instruction gives the value to.
    pub fn receiving_type(&self) -> Option<&[u8]> {
        let next = self.after.first()?;
        match (next.opcode(), self.member(next)) {
            (op::BASTORE, _) => Some(b"B"),
            (op::CASTORE, _) => Some(b"C"),
            (op::SASTORE, _) => Some(b"S"),
            (op::PUTFIELD | op::PUTSTATIC, Some(field)) => Some(field.descriptor),
            (op::INVOKEVIRTUAL..=op::INVOKEINTERFACE, Some(method)) => {
                Some(MethodType::parse(method.descriptor).ok()?.parameters().last()?.bytes())
            }
            _ => None,
        }
    }

    fn member(&self, instruction: &Instruction) -> Option<MemberRef<'_>> {
        match *instruction {
            Instruction::Field(_, index) | Instruction::Invoke(_, index) | Instruction::InvokeInterface(index, _) => {
                self.subject.class.pool.member(index).ok()
            }
            _ => None,
        }
    }
}

/// Whether a method is the one that fills in Kotlin's default arguments.
pub fn is_default_stub(name: &[u8], descriptor: &[u8]) -> bool {
    name.ends_with(kotlin::DEFAULT_STUB) || descriptor.ends_with(b"ILkotlin/jvm/internal/DefaultConstructorMarker;)V")
}

fn makes_array(instruction: &Instruction) -> bool {
    matches!(instruction.opcode(), op::NEWARRAY | op::ANEWARRAY)
}

/// kotlinc keeps such an array in a local while it fills it, from the first element on.
fn kotlin_list_slot(after_new: &[Instruction]) -> Option<u16> {
    match *after_new {
        [
            Instruction::Local(op::ASTORE, slot),
            Instruction::Local(op::ALOAD, loaded),
            Instruction::Simple(op::ICONST_0),
            ..,
        ] => (slot == loaded).then_some(slot),
        _ => None,
    }
}
