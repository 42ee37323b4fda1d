//! Instructions, free of their encoding: `iload_1`, `iload 1` and `wide iload 1` are all one value.

use super::{Constants, FieldType, Index, MethodType, op};
use crate::Result;

/// A place in a method's code. In code that was read from a class, its number is the original offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(pub u32);

/// One instruction. Opcodes are the constants of [`op`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// An opcode with no operands.
    Simple(u8),
    /// `bipush` or `sipush`.
    Push(i16),
    /// `ldc` or `ldc_w`.
    Constant(Index),
    /// `ldc2_w`.
    WideConstant(Index),
    /// `iload` to `aload`, `istore` to `astore`, or `ret`, with the slot.
    Local(u8, u16),
    /// `iinc`, with the slot and the amount.
    Increment(u16, i16),
    /// A conditional jump, `goto` or `jsr`, however far it goes.
    Jump(u8, Label),
    /// `tableswitch` or `lookupswitch`.
    Switch(Box<Switch>),
    /// `getstatic`, `putstatic`, `getfield` or `putfield`.
    Field(u8, Index),
    /// `invokevirtual`, `invokespecial` or `invokestatic`.
    Invoke(u8, Index),
    /// `invokeinterface`, with the number of slots that it takes, the receiver's included.
    InvokeInterface(Index, u8),
    /// `invokedynamic`.
    InvokeDynamic(Index),
    /// `new`, `anewarray`, `checkcast` or `instanceof`.
    Type(u8, Index),
    /// `newarray`, with the code of the element type.
    NewArray(u8),
    /// `multianewarray`, with the number of dimensions to make.
    MultiNewArray(Index, u8),
}

/// The cases of a switch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    /// Whether this is a `tableswitch`, whose keys must be consecutive.
    pub is_table: bool,
    /// Keys in rising order, each with its target.
    pub cases: Vec<(i32, Label)>,
    /// The target for any other key.
    pub default: Label,
}

impl Instruction {
    /// The field instruction or the call with this opcode, for the member that `pool` holds at `member`.
    pub(crate) fn using(opcode: u8, member: Index, pool: &impl Constants) -> Self {
        match opcode {
            op::GETSTATIC..=op::PUTFIELD => Self::Field(opcode, member),
            op::INVOKEINTERFACE => {
                let method = pool.signature(member).and_then(|(_, descriptor)| MethodType::parse(descriptor));
                Self::InvokeInterface(member, method.map_or(0, |method| (method.parameter_slots() + 1) as u8))
            }
            _ => Self::Invoke(opcode, member),
        }
    }

    /// The opcode of the plainest form: `iload` for `iload_1`, `goto` for `goto_w`, `ldc` for `ldc_w`.
    #[inline]
    pub fn opcode(&self) -> u8 {
        match *self {
            Self::Simple(opcode)
            | Self::Local(opcode, _)
            | Self::Jump(opcode, _)
            | Self::Field(opcode, _)
            | Self::Invoke(opcode, _)
            | Self::Type(opcode, _) => opcode,
            Self::Push(value) if i8::try_from(value).is_ok() => op::BIPUSH,
            Self::Push(_) => op::SIPUSH,
            Self::Constant(_) => op::LDC,
            Self::WideConstant(_) => op::LDC2_W,
            Self::Increment(..) => op::IINC,
            Self::Switch(ref switch) if switch.is_table => op::TABLESWITCH,
            Self::Switch(_) => op::LOOKUPSWITCH,
            Self::InvokeInterface(..) => op::INVOKEINTERFACE,
            Self::InvokeDynamic(_) => op::INVOKEDYNAMIC,
            Self::NewArray(_) => op::NEWARRAY,
            Self::MultiNewArray(..) => op::MULTIANEWARRAY,
        }
    }

    /// Whether this returns from the method.
    #[inline]
    pub fn is_return(&self) -> bool {
        matches!(self, Self::Simple(op::IRETURN..=op::RETURN))
    }

    /// Whether the next instruction can run after this one. It can after `jsr`, once the subroutine returns.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !matches!(self.opcode(), op::GOTO | op::RET..=op::RETURN | op::ATHROW)
    }

    /// The places that this may jump to.
    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = Label> {
        let (first, cases) = match self {
            Self::Jump(_, target) => (Some(*target), &[][..]),
            Self::Switch(switch) => (Some(switch.default), &switch.cases[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(cases.iter().map(|&(_, target)| target))
    }

    /// Replaces each place that this may jump to.
    pub fn retarget(&mut self, mut replace: impl FnMut(Label) -> Label) {
        match self {
            Self::Jump(_, target) => *target = replace(*target),
            Self::Switch(switch) => {
                switch.default = replace(switch.default);
                switch.cases.iter_mut().for_each(|(_, target)| *target = replace(*target));
            }
            _ => {}
        }
    }

    /// How many stack slots this takes, and how many it gives.
    #[inline]
    pub fn stack_effect(&self, pool: &impl Constants) -> Result<(u16, u16)> {
        let info = op::TABLE.get(usize::from(self.opcode()));
        let (pops, pushes) = info.map_or((0, 0), |info| (u16::from(info.pops), u16::from(info.pushes)));
        Ok(match *self {
            Self::Field(opcode, field) => {
                let slots = FieldType::parse(pool.signature(field)?.1)?.kind().slots();
                if matches!(opcode, op::GETSTATIC | op::GETFIELD) { (pops, slots) } else { (pops + slots, 0) }
            }
            Self::Invoke(_, method) | Self::InvokeInterface(method, _) | Self::InvokeDynamic(method) => {
                let method_type = MethodType::parse(pool.signature(method)?.1)?;
                (pops + method_type.parameter_slots(), method_type.result().kind().slots())
            }
            Self::MultiNewArray(_, dimensions) => (dimensions.into(), pushes),
            _ => (pops, pushes),
        })
    }
}
