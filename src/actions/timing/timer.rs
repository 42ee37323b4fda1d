//! The code of one timer.

use xxhash_rust::xxh3::xxh3_64;

use super::duration::Nanos;
use crate::classfile::{ClassView, VerificationType, op};
use crate::code::{Coder, KnownMethod, Local};
use crate::edit::Advice;
use crate::weave::probes::declared::SourceSignature;
use crate::weave::probes::suspend::{self, Suspend};

/// The runtime's methods for one kind of timer.
struct Calls {
    enter: KnownMethod,
    enter_call: KnownMethod,
    count: KnownMethod,
    start: KnownMethod,
    exit: KnownMethod,
}

macro_rules! calls {
    ($class:expr, $begins:literal) => {
        Calls {
            enter: KnownMethod::new($class, "enter", $begins),
            enter_call: KnownMethod::new($class, "enterCall", $begins),
            count: KnownMethod::new($class, "count", $begins),
            start: KnownMethod::new($class, "start", "(Ljava/lang/Object;)Ljava/lang/Object;"),
            exit: KnownMethod::new($class, "exit", "(Ljava/lang/Object;)V"),
        }
    };
}

const TIMING: &str = "dev/classweave/runtime/Timing";
const MUTABLE_TIMING: &str = "dev/classweave/runtime/MutableTiming";
static EXACT: Calls = calls!(TIMING, "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;");
static MUTABLE: Calls =
    calls!(MUTABLE_TIMING, "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)Ljava/lang/Object;");
static PASS: KnownMethod =
    KnownMethod::new(MUTABLE_TIMING, "pass", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V");
static TRACE: KnownMethod = KnownMethod::new(TIMING, "trace", "(Ljava/lang/Object;)V");
static EXIT_WITH_LIMIT: KnownMethod = KnownMethod::new(TIMING, "exit", "(Ljava/lang/Object;J)V");
static EXIT_WITH_FUTURE: KnownMethod =
    KnownMethod::new("dev/classweave/runtime/TimedFuture", "exit", "(Ljava/lang/Object;Ljava/lang/Object;JZ)V");

const SUSPENSION: &str = "dev/classweave/runtime/TimedSuspension";
static BEGIN_CALL: KnownMethod = KnownMethod::new(
    SUSPENSION,
    "begin",
    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;JZI)Ldev/classweave/runtime/Suspension;",
);
static RUN: KnownMethod =
    KnownMethod::new(SUSPENSION, "run", "(Ldev/classweave/runtime/Suspension;)Ljava/lang/Object;");
/// As in `TimedSuspension.java`.
const NO_SLOT: i32 = 1 << 16;

/// Chooses the places of a class's timers in the runtime's table of muted methods. Classes are woven one by one and
/// libraries apart, so a slot depends on nothing else. Two classes may share one, which only costs time.
pub struct Slots(u16);

impl Slots {
    pub fn of(class: &ClassView<'_>) -> Self {
        // The length tells two versions of a class apart.
        Self(hash(class.name) ^ hash(&(class.bytes.len() as u32).to_le_bytes()))
    }

    pub fn for_method(&self, position: usize, method: &SourceSignature<'_>) -> i16 {
        match method.callee {
            Some(callee) => hash(&[callee.owner, callee.name, callee.descriptor].concat()) as i16,
            None => self.0.wrapping_add(position as u16) as i16,
        }
    }
}

/// The same on every platform, as woven bytes must be.
fn hash(bytes: &[u8]) -> u16 {
    xxh3_64(bytes) as u16
}

pub struct Timer {
    pub slower_than: Option<Nanos>,
    pub trace: bool,
    /// `None` if it is never muted.
    pub slot: Option<i16>,
    /// Whether the method's code can never take long.
    pub is_instant: bool,
    pub returns_future: bool,
}

impl Timer {
    pub fn weave(&self, advice: &mut Advice<'_, '_>, method: &SourceSignature<'_>) {
        if let Some(suspend) = method.suspend.filter(|suspend| suspend.can_suspend()) {
            return self.weave_suspend(advice, method, suspend);
        }
        if let Some(slot) = self.slot.filter(|_| self.is_instant && !self.returns_future) {
            let mut entry = advice.entry();
            method.push_signature(&mut entry);
            entry.int(slot.into()).call(&PASS);
            return advice.make_entry_dispensable();
        }
        let (token, calls) = (new_token(advice), if self.slot.is_some() { &MUTABLE } else { &EXACT });
        let mut entry = advice.entry();
        method.push_signature(&mut entry);
        if let Some(slot) = self.slot {
            entry.int(slot.into());
        }
        if method.member.is_constructor() {
            entry.call(&calls.count);
            advice.begin().load(token).call(&calls.start).store(token);
        } else {
            entry.call(if method.callee.is_some() { &calls.enter_call } else { &calls.enter });
        }
        advice.make_entry_dispensable();
        if self.trace {
            advice.begin().load(token).call(&TRACE);
        }
        if self.returns_future {
            self.exit_with_future(advice.on_return().op(op::DUP), token);
            self.exit_with_future(advice.on_throw().op(op::ACONST_NULL), token);
            return;
        }
        self.exit(&mut advice.on_return(), token, calls);
        self.exit(&mut advice.on_throw(), token, calls);
    }

    fn exit(&self, code: &mut Coder<'_, '_>, token: Local, calls: &'static Calls) {
        match self.slower_than {
            Some(Nanos(limit)) => code.load(token).long(limit).call(&EXIT_WITH_LIMIT),
            None => code.load(token).call(&calls.exit),
        };
    }

    fn exit_with_future(&self, code: &mut Coder<'_, '_>, token: Local) {
        self.push_options(code.load(token));
        code.call(&EXIT_WITH_FUTURE);
    }

    fn push_options(&self, code: &mut Coder<'_, '_>) {
        code.long(self.slower_than.map_or(i64::MAX, |Nanos(limit)| limit)).int(self.trace.into());
    }

    fn weave_suspend(&self, advice: &mut Advice<'_, '_>, method: &SourceSignature<'_>, suspend: Suspend) {
        let call = suspend.follow(advice, &method.key("time"), |code| {
            method.push_signature(code);
            self.push_options(code);
            code.int(self.slot.map_or(NO_SLOT, i32::from)).call(&BEGIN_CALL);
        });
        let token = new_token(advice);
        advice.begin().load(call).call(&RUN).store(token);
        advice.on_return().load(token).call(&EXACT.exit);
        advice.on_throw().load(token).call(&EXACT.exit);
        suspend::observe_end(advice, call);
    }
}

fn new_token(advice: &mut Advice<'_, '_>) -> Local {
    let object = advice.pool.add_known_class("java/lang/Object");
    advice.local(VerificationType::Object(object))
}
