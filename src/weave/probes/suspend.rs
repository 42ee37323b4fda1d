//! Following one call of a Kotlin suspend function across its suspensions. `Suspension.java` is the other half.

use crate::classfile::code::variables;
use crate::classfile::{
    ClassView, Code, Constant, Constants, Index, Instruction, Member, MethodType, VerificationType, op,
};
use crate::code::{Coder, KnownMethod, Local};
use crate::edit::Advice;
use crate::source::{Subject, kotlin};
use crate::{Error, Result};

const SUSPENSION: &str = "dev/classweave/runtime/Suspension";
const CONTINUATION: &[u8] = b"kotlin/coroutines/Continuation";
const LAMBDA_CLASSES: [&[u8]; 2] =
    [b"kotlin/coroutines/jvm/internal/SuspendLambda", b"kotlin/coroutines/jvm/internal/RestrictedSuspendLambda"];

const FINDS: &str = "(Ljava/lang/Object;Ljava/lang/String;)Ldev/classweave/runtime/Suspension;";
static FIND: KnownMethod = KnownMethod::new(SUSPENSION, "find", FINDS);
static FIND_IN_LAMBDA: KnownMethod = KnownMethod::new(SUSPENSION, "findInLambda", FINDS);
static ATTACH: KnownMethod = KnownMethod::new(
    SUSPENSION,
    "attach",
    "(Ldev/classweave/runtime/Suspension;Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;",
);
static ATTACH_TO_LAMBDA: KnownMethod = KnownMethod::new(
    SUSPENSION,
    "attachToLambda",
    "(Ldev/classweave/runtime/Suspension;Ljava/lang/Object;Ljava/lang/String;)V",
);
static RETURNED: KnownMethod =
    KnownMethod::new(SUSPENSION, "returned", "(Ljava/lang/Object;Ldev/classweave/runtime/Suspension;)V");
static THREW: KnownMethod =
    KnownMethod::new(SUSPENSION, "threw", "(Ljava/lang/Throwable;Ldev/classweave/runtime/Suspension;)V");

/// How kotlinc has compiled a suspend function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspend {
    /// It makes no use of its continuation, so it runs like any other method.
    Immediate,
    /// It hands its continuation to its last callee, and is not entered again.
    TailCall { continuation: Local },
    /// It is entered again with an object of `class` as its continuation, and the sign bit of that one's `label` set.
    StateMachine { continuation: Local, class: Index, label: Index },
    /// The `invokeSuspend` of a suspend lambda, which is its own state machine. Its `label` is 0 at first.
    Lambda { label: Index },
}

impl Suspend {
    /// `None` for any other method, even one that takes a continuation last and returns `Object`.
    pub fn of(subject: &Subject<'_>, method: usize) -> Result<Option<Self>> {
        let (class, member) = (subject.class, &subject.class.methods[method]);
        let is_lambda = member.name == b"invokeSuspend"
            && member.descriptor == b"(Ljava/lang/Object;)Ljava/lang/Object;"
            && class.super_name.is_some_and(|name| LAMBDA_CLASSES.contains(&name));
        if !is_lambda && !kotlin::is_suspend(member.descriptor) {
            return Ok(None);
        }
        let Some(code) = class.code(member)? else { return Ok(None) };
        let code = decoded(code)?;
        if is_lambda {
            return Ok(lambda_label(class, &code).map(|label| Self::Lambda { label }));
        }
        let locals = Local::parameters(MethodType::parse(member.descriptor)?, member.is_static());
        let Some((continuation, _)) = locals.last() else { return Ok(None) };
        match state_machine(class, &code, continuation) {
            Some(found) => Ok(Some(found)),
            None if subject.is_kotlin() => Self::without_state(class, member, &code, continuation),
            None => Ok(None),
        }
    }

    fn without_state(
        class: &ClassView<'_>,
        member: &Member<'_>,
        code: &[Instruction],
        continuation: Local,
    ) -> Result<Option<Self>> {
        let load = Instruction::Local(op::ALOAD, continuation.slot);
        let names = variable_names(class, member).unwrap_or_default();
        let name = names.iter().find(|(slot, _)| *slot == continuation.slot).map(|(_, name)| class.pool.utf8(*name));
        let looks_at_it = |pair: &[Instruction]| match pair[1] {
            Instruction::Type(op::INSTANCEOF | op::CHECKCAST, tested) if pair[0] == load => {
                class.pool.class_name(tested).is_ok_and(|tested| tested != CONTINUATION)
            }
            _ => false,
        };
        match name.transpose()? {
            Some(name) if name != b"$completion" => Ok(None),
            _ if !code.contains(&load) => Ok(Some(Self::Immediate)),
            None => Err(Error::refused(
                "cannot tell whether this is a suspend function, because it has no local variable table; compile it \
                 with debug information, or leave it out with `except`",
            )),
            Some(_) if code.windows(2).any(looks_at_it) => Err(Error::refused(
                "this suspend function checks its continuation's class in an unusual way, so classweave cannot tell \
                 when it ends; leave it out with `except`",
            )),
            Some(_) => Ok(Some(Self::TailCall { continuation })),
        }
    }

    /// Whether a call can outlast its first entry.
    pub fn can_suspend(self) -> bool {
        self != Self::Immediate
    }

    /// Writes code that runs `first` on a call's first entry and `resumed` on each later one.
    pub fn on_entry(
        self,
        code: &mut Coder<'_, '_>,
        first: impl FnOnce(&mut Coder<'_, '_>),
        resumed: impl FnOnce(&mut Coder<'_, '_>),
    ) {
        let (is_first, done) = (code.new_label(), code.new_label());
        match self {
            Self::Immediate | Self::TailCall { .. } => return first(code),
            Self::StateMachine { continuation, class, label } => {
                code.load(continuation).instruction(Instruction::Type(op::INSTANCEOF, class)).jump(op::IFEQ, is_first);
                code.load(continuation).instruction(Instruction::Type(op::CHECKCAST, class));
                code.with_member_at(op::GETFIELD, label).jump(op::IFGE, is_first);
            }
            Self::Lambda { label } => {
                code.load(Local::THIS).with_member_at(op::GETFIELD, label).jump(op::IFEQ, is_first);
            }
        }
        resumed(code);
        code.jump(op::GOTO, done).place(is_first);
        first(code);
        code.place(done);
    }

    /// Writes entry code that gives every entry of one call the same `Suspension`, in the local that this returns.
    /// `begin` runs on the first entry and pushes it, or null. No other action or method may use the same `key`.
    pub fn follow(self, advice: &mut Advice<'_, '_>, key: &[u8], begin: impl FnOnce(&mut Coder<'_, '_>)) -> Local {
        let holds = VerificationType::Object(advice.pool.add_known_class(SUSPENSION));
        let call = advice.local(holds);
        let (holder, find) = match self {
            Self::TailCall { continuation } | Self::StateMachine { continuation, .. } => (continuation, &FIND),
            Self::Lambda { .. } | Self::Immediate => (Local::THIS, &FIND_IN_LAMBDA),
        };
        let first = |code: &mut Coder<'_, '_>| {
            begin(code);
            code.store(call);
            match self {
                Self::Immediate => code,
                Self::Lambda { .. } => code.load(call).load(holder).string(key).call(&ATTACH_TO_LAMBDA),
                _ => code
                    .load(call)
                    .load(holder)
                    .string(key)
                    .call(&ATTACH)
                    .with_class(op::CHECKCAST, CONTINUATION)
                    .store(holder),
            };
        };
        self.on_entry(&mut advice.entry(), first, |code| {
            code.load(holder).string(key).call(find).store(call);
        });
        call
    }
}

/// Writes exit code that tells a probe's `Suspension` of each outcome.
pub fn observe_end(advice: &mut Advice<'_, '_>, call: Local) {
    advice.on_return().op(op::DUP).load(call).call(&RETURNED);
    advice.on_throw().op(op::DUP).load(call).call(&THREW);
}

fn decoded(code: Code<'_>) -> Result<Vec<Instruction>> {
    code.instructions().map(|decoded| decoded.map(|(_, instruction)| instruction)).collect()
}

/// Finds kotlinc's test for a resumption: `continuation instanceof C && (((C) continuation).label & MIN_VALUE) != 0`.
/// It goes by shape, since other tools may have put code before it or renamed the field.
fn state_machine(view: &ClassView<'_>, code: &[Instruction], continuation: Local) -> Option<Suspend> {
    let class = code.windows(2).find_map(|pair| match *pair {
        [Instruction::Local(op::ALOAD, slot), Instruction::Type(op::INSTANCEOF, class)]
            if slot == continuation.slot =>
        {
            Some(class)
        }
        _ => None,
    })?;
    let label = code.windows(3).find_map(|three| match *three {
        [Instruction::Field(op::GETFIELD, label), Instruction::Constant(mask), Instruction::Simple(op::IAND)]
            if view.pool.get(mask).ok() == Some(Constant::Integer(i32::MIN)) =>
        {
            Some(label)
        }
        _ => None,
    })?;
    let is_its_field = view.pool.member(label).ok()?.owner == view.pool.class_name(class).ok()?;
    is_its_field.then_some(Suspend::StateMachine { continuation, class, label })
}

/// The field that a suspend lambda first switches on.
fn lambda_label(view: &ClassView<'_>, code: &[Instruction]) -> Option<Index> {
    code.windows(2).find_map(|pair| match *pair {
        [Instruction::Field(op::GETFIELD, label), Instruction::Switch(_)] => {
            view.pool.member(label).is_ok_and(|field| field.owner == view.name).then_some(label)
        }
        _ => None,
    })
}

/// The slots that have a name in the `LocalVariableTable` from the first instruction on, with those names.
pub fn variable_names(class: &ClassView<'_>, member: &Member<'_>) -> Option<Vec<(u16, Index)>> {
    let code = Code::parse(member.attributes.named(&class.pool, "Code")?).ok()?;
    let table = variables(code.attributes.named(&class.pool, "LocalVariableTable")?).ok()?;
    Some(table.filter(|variable| variable.start.0 == 0).map(|variable| (variable.slot, variable.name)).collect())
}
