//! Makes advice that was written for an ordinary method run once for each call of a Kotlin suspend function.
//!
//! The entry code runs on the first entry only, and its locals are saved for the later ones. The exit code runs when
//! the function ends and not when it suspends. A function that ends in a tail callee is never there to see its end,
//! so a copy of its exit code goes into a private method, which `HookedSuspension.java` calls. A method that returns
//! a future is treated in the same way, if the rule asks for that.

use super::stand_in::{box_object, unbox_object};
use super::suspend::Suspend;
use crate::classfile::{Constant, Flags, Index, Instruction, Kind, MemberRef, VerificationType, Version, handle, op};
use crate::code::{Coder, KnownMethod, Local};
use crate::edit::{Advice, Layer};
use crate::jvm::OBJECT;
use crate::source::kotlin::ValueClass;
use crate::weave::ClassPlan;
use crate::weave::editing::synthetic::{add_method, free_name, set_body, signature};
use crate::{Error, Result};

macro_rules! hooked {
    ($name:literal, $descriptor:literal) => {
        KnownMethod::new("dev/classweave/runtime/HookedSuspension", $name, $descriptor)
    };
}

static BEGIN: KnownMethod = hooked!(
    "begin",
    "(Ljava/lang/Object;Ldev/classweave/runtime/HookedSuspension$Ending;)Ldev/classweave/runtime/Suspension;"
);
static SAVE: KnownMethod =
    hooked!("save", "(Ldev/classweave/runtime/Suspension;Ljava/lang/Object;)Ldev/classweave/runtime/Suspension;");
static SAVE_LONG: KnownMethod =
    hooked!("save", "(Ldev/classweave/runtime/Suspension;J)Ldev/classweave/runtime/Suspension;");
static SAVE_DOUBLE: KnownMethod =
    hooked!("save", "(Ldev/classweave/runtime/Suspension;D)Ldev/classweave/runtime/Suspension;");
static SAVED: KnownMethod = hooked!("saved", "(Ldev/classweave/runtime/Suspension;I)Ljava/lang/Object;");
static SAVED_LONG: KnownMethod = hooked!("savedLong", "(Ldev/classweave/runtime/Suspension;I)J");
static SAVED_DOUBLE: KnownMethod = hooked!("savedDouble", "(Ldev/classweave/runtime/Suspension;I)D");
static FINISH: KnownMethod = hooked!("finish", "(Ldev/classweave/runtime/Suspension;)V");
static OUTCOME: KnownMethod = hooked!("outcome", "(Ldev/classweave/runtime/Suspension;)Ljava/lang/Object;");
static ATTACH: KnownMethod = KnownMethod::new(
    "dev/classweave/runtime/HookedFuture",
    "attach",
    "(Ljava/lang/Object;Ldev/classweave/runtime/Suspension;)V",
);
static SUSPENDED: KnownMethod =
    KnownMethod::new("dev/classweave/runtime/Suspension", "suspended", "(Ljava/lang/Object;)Z");
static METAFACTORY: KnownMethod = KnownMethod::new(
    "java/lang/invoke/LambdaMetafactory",
    "metafactory",
    "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;\
     Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)\
     Ljava/lang/invoke/CallSite;",
);

/// The descriptor of the method that runs exit code after a tail callee.
pub const ENDING: &[u8] = b"(Ldev/classweave/runtime/Suspension;)Ljava/lang/Object;";

/// Rewrites the method's innermost layer, if it is a suspend function. `key` tells the layer from the method's others.
///
/// `unboxed` is the value class whose value the function returns bare. A tail callee resumes with it in its box.
pub fn make_resumable(
    plan: &mut ClassPlan<'_>,
    method: usize,
    suspend: Option<Suspend>,
    unboxed: Option<&ValueClass>,
    key: &str,
) -> Result<()> {
    let Some(suspend) = suspend.filter(|suspend| suspend.can_suspend()) else { return Ok(()) };
    let (name, descriptor) = signature(plan, method)?;
    let key = [key.as_bytes(), b" ", plan.class.name, b".", &name, &descriptor].concat();
    let Some(layer) = plan.code(method)?.0.take_layer() else { return Ok(()) };
    let has_exits = !layer.on_return.is_empty() || !layer.on_throw.is_empty() || !layer.catches.is_empty();
    let is_tail_call = matches!(suspend, Suspend::TailCall { .. });
    let ending = (has_exits && is_tail_call).then(|| add_ending(plan, method, &layer, unboxed)).transpose()?;

    let (code, pool) = plan.code(method)?;
    if !has_exits {
        let enter = |code: &mut Coder<'_, '_>| _ = code.snippet(&layer.entry).snippet(&layer.begin);
        suspend.on_entry(&mut code.advise(pool).entry(), enter, |_| ());
        return Ok(());
    }
    let mut advice = code.advise_with_locals(&layer, pool);
    let call = suspend.follow(&mut advice, &key, |code| {
        code.snippet(&layer.entry).snippet(&layer.begin);
        begin_call(code, suspend, ending);
        layer.locals.iter().for_each(|&local| save(code, local));
    });
    restore(&mut advice.begin(), &layer, call);
    exits(&mut advice, &layer, call);
    Ok(())
}

/// Rewrites the innermost layer of a method that returns a `CompletableFuture`, so that its exit code runs when that
/// completes, with the future's value as the result.
pub fn make_async(plan: &mut ClassPlan<'_>, method: usize) -> Result<()> {
    let Some(layer) = plan.code(method)?.0.take_layer() else { return Ok(()) };
    let has_exits = !layer.on_return.is_empty() || !layer.on_throw.is_empty();
    let ending = has_exits.then(|| add_ending(plan, method, &layer, None)).transpose()?;
    let (code, pool) = plan.code(method)?;
    let mut advice = code.advise_with_locals(&layer, pool);
    advice.entry().snippet(&layer.entry);
    advice.begin().snippet(&layer.begin);
    advice.on_throw().snippet(&layer.on_throw);
    if let Some(ending) = ending {
        let mut code = advice.on_return();
        code.op(op::DUP).op(op::ACONST_NULL).instruction(Instruction::InvokeDynamic(ending)).call(&BEGIN);
        layer.locals.iter().for_each(|&local| save(&mut code, local));
        code.call(&ATTACH);
    }
    Ok(())
}

fn begin_call(code: &mut Coder<'_, '_>, suspend: Suspend, ending: Option<Index>) {
    match suspend {
        Suspend::Lambda { .. } => code.load(Local::THIS),
        _ => code.op(op::ACONST_NULL),
    };
    code.instruction(ending.map_or(Instruction::Simple(op::ACONST_NULL), Instruction::InvokeDynamic)).call(&BEGIN);
}

fn save(code: &mut Coder<'_, '_>, (slot, holds): (u16, VerificationType)) {
    code.load(Local { slot, kind: holds.kind() });
    match holds.kind() {
        Kind::Int => code.op(op::I2L).call(&SAVE_LONG),
        Kind::Long => code.call(&SAVE_LONG),
        Kind::Float => code.op(op::F2D).call(&SAVE_DOUBLE),
        Kind::Double => code.call(&SAVE_DOUBLE),
        Kind::Reference | Kind::Void => code.call(&SAVE),
    };
}

fn restore(code: &mut Coder<'_, '_>, layer: &Layer, call: Local) {
    for (position, &(slot, holds)) in (0..).zip(&layer.locals) {
        code.load(call).int(position);
        match holds {
            VerificationType::Int => code.call(&SAVED_LONG).op(op::L2I),
            VerificationType::Long => code.call(&SAVED_LONG),
            VerificationType::Float => code.call(&SAVED_DOUBLE).op(op::D2F),
            VerificationType::Double => code.call(&SAVED_DOUBLE),
            VerificationType::Object(class) => code.call(&SAVED).instruction(Instruction::Type(op::CHECKCAST, class)),
            _ => code.call(&SAVED),
        };
        code.store(Local { slot, kind: holds.kind() });
    }
}

fn exits(advice: &mut Advice<'_, '_>, layer: &Layer, call: Local) {
    let mut code = advice.on_return();
    let done = code.new_label();
    // The casts give both paths one type, whatever the function returns and whatever a hook puts in its place.
    code.with_class(op::CHECKCAST, OBJECT).op(op::DUP).call(&SUSPENDED).jump(op::IFNE, done);
    code.load(call).call(&FINISH).snippet(&layer.on_return).with_class(op::CHECKCAST, OBJECT).place(done);
    for (class, handler) in &layer.catches {
        advice.catch_at(*class).load(call).call(&FINISH).snippet(handler);
    }
    advice.on_throw().load(call).call(&FINISH).snippet(&layer.on_throw);
}

/// Adds the method that runs the layer's exits after a tail callee, and returns the call site that makes an `Ending`.
fn add_ending(plan: &mut ClassPlan<'_>, method: usize, layer: &Layer, unboxed: Option<&ValueClass>) -> Result<Index> {
    if plan.class.version < Version::JAVA_8 {
        return Err(Error::refused(
            "code that runs when a future completes, or when a suspend function with a tail call ends, needs a JVM \
             target of 1.8 or later",
        ));
    }
    let max_locals = *plan.code(method)?.0.max_locals();
    let name = free_name(plan, method, "ended")?;
    let position = add_method(plan, Flags::PRIVATE | Flags::STATIC, &name, ENDING)?;
    let call = Local { slot: 0, kind: Kind::Reference };
    set_body(plan, position, None, |code| _ = code.load(call).call(&OUTCOME).return_value(Kind::Reference))?;

    let (code, pool) = plan.code(position)?;
    *code.max_locals() = max_locals;
    if let Some(class) = unboxed {
        box_object(&mut code.advise(pool).on_return(), class);
    }
    let mut advice = code.advise_with_locals(layer, pool);
    restore(&mut advice.entry(), layer, call);
    if let Some(class) = unboxed {
        unbox_object(&mut advice.on_return(), class);
    }
    advice.on_return().snippet(&layer.on_return);
    layer.catches.iter().for_each(|(class, handler)| _ = advice.catch_at(*class).snippet(handler));
    advice.on_throw().snippet(&layer.on_throw);
    ending_call_site(plan, &name)
}

fn ending_call_site(plan: &mut ClassPlan<'_>, name: &[u8]) -> Result<Index> {
    let pool = &mut plan.edit.pool;
    let ending =
        MemberRef { owner: plan.class.name, name, descriptor: ENDING, is_interface: plan.class.is_interface() };
    let members = [pool.add_known_method(&METAFACTORY), pool.add_member(ending)];
    let [factory, body] =
        members.map(|member| pool.add(Constant::MethodHandle { kind: handle::INVOKE_STATIC, member }));
    let descriptor = pool.add_utf8(ENDING);
    let method_type = pool.add(Constant::MethodType(descriptor));
    let name_and_type = pool.add_name_and_type(b"end", b"()Ldev/classweave/runtime/HookedSuspension$Ending;");
    let bootstrap = plan.edit.add_bootstrap_method(factory, vec![method_type, body, method_type])?;
    Ok(plan.edit.pool.add(Constant::InvokeDynamic { bootstrap, name_and_type }))
}
