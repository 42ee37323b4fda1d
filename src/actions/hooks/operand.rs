//! What a hook's arguments stand for at one joint, and the code that pushes them.

use super::annotation::Stated;
use super::hook::Argument;
use super::joint::{Joint, Slot};
use crate::classfile::{FieldType, Kind, op};
use crate::code::{Coder, Local};
use crate::edit::Advice;
use crate::jvm::known;
use crate::weave::ClassPlan;
use crate::weave::editing::convert;
use crate::weave::keys::literal::Literal;
use crate::{Error, Result};

/// One value for a hook.
pub enum Operand<'j> {
    Slot(Slot<'j>),
    /// A new `Object[]` of these.
    Array(&'j [Slot<'j>]),
    /// What `before` returned, which is of this type.
    Token(FieldType<'j>),
    Outcome(Completion<'j>),
    Literal(Literal),
    Site(&'j Joint<'j>),
    Stated(Stated),
}

/// The `result`, the `thrown` or the `call`: a hook has at most one of them.
#[derive(Clone, Copy)]
pub struct Completion<'j> {
    /// Its type in the code, which is `void` where there is no value.
    pub held: FieldType<'j>,
    /// Its type in the source.
    pub declared: FieldType<'j>,
}

/// The types of the values that only some hooks have.
#[derive(Clone, Copy, Default)]
pub struct Extras<'j> {
    pub outcome: Option<Completion<'j>>,
    pub token: Option<FieldType<'j>>,
}

/// Where the values are when a hook is called.
#[derive(Clone, Default)]
pub struct Places {
    /// Each local that has been copied, with its copy.
    copies: Vec<(Local, Local)>,
    pub token: Option<Local>,
    /// `None` passes null.
    pub outcome: Option<Local>,
}

impl<'j> Completion<'j> {
    pub fn of(declared: FieldType<'j>) -> Self {
        Self { held: declared, declared }
    }

    pub fn alone(self) -> Extras<'j> {
        Extras { outcome: Some(self), token: None }
    }
}

impl<'j> Operand<'j> {
    pub fn of(plan: &ClassPlan<'_>, joint: &'j Joint<'j>, argument: &Argument, extras: Extras<'j>) -> Result<Self> {
        let lacking = |why: &str| Error::refused(format!("`{argument}` has no value here: {why}"));
        Ok(match argument {
            Argument::This => Self::Slot(joint.receiver.ok_or_else(|| {
                lacking(
                    "static methods and lambdas have no `this`; to leave static methods out, add `!static` to the \
                     selector",
                )
            })?),
            Argument::Arg(position) => Self::Slot(*joint.arguments.get(*position).ok_or_else(|| {
                lacking(&match joint.arguments.len() {
                    0 => "the method takes no arguments".to_owned(),
                    count => format!("the last argument is `arg{}`", count - 1),
                })
            })?),
            Argument::Args => Self::Array(&joint.arguments),
            Argument::Token => Self::Token(extras.token.ok_or_else(|| lacking("the `before` hook returns nothing"))?),
            Argument::Result | Argument::Thrown | Argument::Call => {
                Self::Outcome(extras.outcome.ok_or_else(|| lacking("it is not available to this kind of hook"))?)
            }
            Argument::Site => Self::Site(joint),
            Argument::Caller => {
                let caller = joint.caller.ok_or_else(|| {
                    lacking(
                        "the caller is known only where a call is hooked; select the calls with `call` instead of \
                         `method`",
                    )
                })?;
                Self::Literal(Literal::Text(plan.describe_method(caller)))
            }
            Argument::Annotation(element) => Self::Stated(Stated::of(plan, joint, element)?),
            Argument::Literal(literal) => Self::Literal(literal.clone()),
        })
    }

    /// Its type; `None` for null.
    pub fn declared(&self) -> Option<FieldType<'_>> {
        Some(match self {
            Self::Slot(Slot { declared, .. }) | Self::Token(declared) | Self::Outcome(Completion { declared, .. }) => {
                *declared
            }
            Self::Array(_) => known("[Ljava/lang/Object;"),
            Self::Literal(literal) => return literal.own_type(),
            Self::Site(_) => FieldType::STRING,
            Self::Stated(stated) => stated.declared(),
        })
    }

    /// The locals that it reads.
    pub fn slots(&self) -> &[Slot<'j>] {
        match self {
            Self::Slot(slot) => std::slice::from_ref(slot),
            Self::Array(slots) => slots,
            _ => &[],
        }
    }

    /// Pushes it as a value of type `wanted`, which it is known to fit.
    pub fn push(&self, code: &mut Coder<'_, '_>, places: &Places, wanted: FieldType<'_>) -> Result<()> {
        match self {
            Self::Slot(slot) => _ = code.load(places.of(slot.local)),
            Self::Array(slots) => push_array(code, slots, places),
            Self::Token(_) => places.token.into_iter().for_each(|token| _ = code.load(token)),
            Self::Outcome(Completion { held, declared }) => match places.outcome {
                Some(local) if wanted == FieldType::OBJECT && held.kind() == Kind::Reference => _ = code.load(local),
                Some(local) => convert::cast(code.load(local), *held, *declared),
                None => _ = code.zero(Kind::Reference),
            },
            Self::Literal(literal) => return literal.push(code, wanted),
            Self::Site(joint) => joint.push_site(code),
            Self::Stated(stated) => stated.push(code),
        }
        self.declared().into_iter().for_each(|declared| convert::widen(code, declared, wanted));
        Ok(())
    }
}

/// Pushes a new `Object[]` that holds the values, boxed.
pub fn push_array(code: &mut Coder<'_, '_>, slots: &[Slot<'_>], places: &Places) {
    code.int(slots.len() as i32).with_class(op::ANEWARRAY, b"java/lang/Object");
    for (position, slot) in (0..).zip(slots) {
        code.op(op::DUP).int(position).load(places.of(slot.local));
        convert::widen(code, slot.declared, FieldType::OBJECT);
        code.op(op::AASTORE);
    }
}

impl Places {
    /// Copies the slots as the method is entered, since its code may overwrite them.
    pub fn keeping<'s>(
        advice: &mut Advice<'_, '_>,
        joint: &Joint<'_>,
        slots: impl IntoIterator<Item = Slot<'s>>,
    ) -> Self {
        let mut places = Self::default();
        for Slot { local, declared } in slots {
            if places.of(local) != local {
                continue;
            }
            let copy = new_local(advice, declared);
            // A constructor's receiver is not an object until `begin`.
            let is_receiver = joint.receiver.is_some_and(|receiver| receiver.local == local);
            (if is_receiver { advice.begin() } else { advice.entry() }).load(local).store(copy);
            places.copies.push((local, copy));
        }
        places
    }

    /// These places, with the outcome in `local`.
    pub fn with_outcome(&self, local: Local) -> Self {
        Self { outcome: Some(local), ..self.clone() }
    }

    fn of(&self, local: Local) -> Local {
        self.copies.iter().find(|(original, _)| *original == local).map_or(local, |(_, copy)| *copy)
    }
}

/// A local of this type that lasts until the method ends.
pub fn new_local(advice: &mut Advice<'_, '_>, declared: FieldType<'_>) -> Local {
    let holds = advice.pool.add_frame_type(declared);
    advice.local(holds)
}
