//! Gives a method reference a private method of its own, which runs exactly when its interface is called.

use super::handles;
use super::synthetic::{add_method, own_member, set_body};
use super::use_site::replace;
use crate::classfile::{
    ClassView, Constant, Constants, FieldType, Flags, Index, Instruction, Kind, MemberRef, MethodType, handle, op,
};
use crate::code::{Coder, Local, Snippet};
use crate::jvm::{Primitive, known, opcode_of_handle};
use crate::source::{Lambda, made};
use crate::weave::ClassPlan;
use crate::weave::editing::convert::{self};
use crate::{Error, Result};

const SERIALIZED: &[u8] = b"java/lang/invoke/SerializedLambda";
/// The position of the implementation among the arguments of `LambdaMetafactory`'s bootstrap methods.
const IMPLEMENTATION: usize = 1;

/// What a lambda's `invokedynamic` says.
pub struct LambdaSite<'c> {
    factory: &'c [u8],
    /// The interface's method, with its type arguments filled in.
    pub instantiated: &'c [u8],
    kind: u8,
    reference: Index,
    pub target: MemberRef<'c>,
}

impl<'c> LambdaSite<'c> {
    pub fn of(class: &'c ClassView<'_>, lambda: &Lambda) -> Result<Self> {
        let pool = &class.pool;
        let (Constant::MethodHandle { kind, member }, Constant::MethodType(instantiated)) =
            (pool.get(lambda.implementation)?, pool.get(lambda.instantiated_type)?)
        else {
            return Err(Error::malformed("its bootstrap arguments are not those of a lambda"));
        };
        let (factory, instantiated) = (pool.signature(lambda.call_site)?.1, pool.utf8(instantiated)?);
        Ok(Self { factory, instantiated, kind, reference: member, target: pool.member(member)? })
    }

    /// The descriptor of a static method that takes the captured values, then the interface's arguments.
    fn adapter_descriptor(&self) -> Result<Vec<u8>> {
        let captured = MethodType::parse(self.factory)?.parameters().flat_map(FieldType::bytes).copied();
        Ok([b'('].into_iter().chain(captured).chain(self.instantiated.iter().skip(1).copied()).collect())
    }
}

/// The position of a private method that the lambda now runs, and that calls what the lambda ran before.
pub fn adapter_of(plan: &mut ClassPlan<'_>, lambda: &Lambda) -> Result<usize> {
    let (class, holder) = (plan.class, &plan.class.methods[lambda.method]);
    let shape = LambdaSite::of(class, lambda)?;
    let (MemberRef { owner, name, descriptor, .. }, interface) = (shape.target, lambda.interface_method(&class.pool)?);
    // Serialised lambdas hold this name, so it does not depend on where in the method the lambda stands.
    let digest = made::digest(&[owner, name, descriptor, shape.factory, interface.name, shape.instantiated]);
    let target: &[u8] = if name == b"<init>" { b"new" } else { name };
    let purpose = [format!("ref{digest}$").as_bytes(), target].concat();
    let name = made::method_name(holder.name, holder.descriptor, &purpose);
    let descriptor = shape.adapter_descriptor()?;

    let is_first = plan.claim_shared(lambda.method, lambda.offset)?;
    let existing = plan.find_method(&name);
    let adapter = existing.map_or_else(|| add_method(plan, Flags::PRIVATE | Flags::STATIC, &name, &descriptor), Ok)?;
    if existing.is_none() {
        let (own, target) = (MethodType::parse(&descriptor)?, MethodType::parse(shape.target.descriptor)?);
        let line = class.source_line(holder, lambda.offset);
        set_body(plan, adapter, line, |code| forward(code, &shape, own, target))?;
    }
    if is_first {
        let member = own_member(plan, &name, &descriptor);
        let call_site = repoint(plan, lambda, member)?;
        if existing.is_none() && is_serializable(class, lambda)? {
            teach_deserializer(plan, &name, MethodType::parse(shape.factory)?, call_site)?;
        }
    }
    Ok(adapter)
}

/// Writes the adapter's code, with the conversions that `LambdaMetafactory` would have made.
fn forward(code: &mut Coder<'_, '_>, shape: &LambdaSite<'_>, own: MethodType<'_>, target: MethodType<'_>) {
    let makes_object = shape.kind == handle::NEW_INVOKE_SPECIAL;
    if makes_object {
        code.with_class(op::NEW, shape.target.owner).op(op::DUP);
    }
    let receiver = (!makes_object && shape.kind != handle::INVOKE_STATIC).then_some(FieldType::OBJECT);
    for ((local, from), to) in Local::parameters(own, true).zip(receiver.into_iter().chain(target.parameters())) {
        code.load(local);
        if from.kind() != Kind::Reference || to.kind() != Kind::Reference {
            adapt(code, from, to);
        }
    }
    code.with_member_at(opcode_of_handle(shape.kind), shape.reference);
    adapt(code, if makes_object { FieldType::OBJECT } else { target.result() }, own.result());
    code.return_value(own.result().kind());
}

/// As a cast, but an object whose box is not known may be any number.
fn adapt(code: &mut Coder<'_, '_>, from: FieldType<'_>, to: FieldType<'_>) {
    let number = Primitive::of(to).filter(|wanted| wanted.box_fits(known("Ljava/lang/Number;")));
    match number.filter(|_| from.kind() == Kind::Reference && Primitive::in_box(from).is_none()) {
        Some(number) => convert::unwrap(code, number, b"java/lang/Number"),
        None => convert::cast(code, from, to),
    }
}

/// Gives the lambda a call site of its own that leads to the adapter, and returns that.
fn repoint(plan: &mut ClassPlan<'_>, lambda: &Lambda, adapter: MemberRef<'_>) -> Result<Index> {
    let mut row = plan.class.bootstrap_methods()?.swap_remove(lambda.bootstrap.into());
    let pool = &mut plan.edit.pool;
    let member = pool.add_member(adapter);
    row.arguments[IMPLEMENTATION] = pool.add(Constant::MethodHandle { kind: handle::INVOKE_STATIC, member });
    let (call_site, mut new) = (handles::add_call_site(plan, lambda.call_site, row)?, Snippet::default());
    new.coder(&mut plan.edit.pool).instruction(Instruction::InvokeDynamic(call_site));
    replace(plan, lambda.method, [(lambda.offset, new)].into())?;
    Ok(call_site)
}

pub fn is_serializable(class: &ClassView<'_>, lambda: &Lambda) -> Result<bool> {
    Ok(handles::is_serializable(&class.bootstrap_methods()?[usize::from(lambda.bootstrap)].arguments, &class.pool))
}

/// Whether the code that makes the lambda is being removed.
pub fn is_removed(plan: &ClassPlan<'_>, lambda: &Lambda) -> bool {
    let removals = &plan.removals;
    removals.methods.contains(&lambda.method) || removals.code.contains(&(lambda.method, lambda.offset))
}

/// A serialisable lambda is stored under its implementation's name, which `$deserializeLambda$` must know.
fn teach_deserializer(plan: &mut ClassPlan<'_>, name: &[u8], factory: MethodType<'_>, call_site: Index) -> Result<()> {
    let Some(deserializer) = plan.find_method(b"$deserializeLambda$") else { return Ok(()) };
    let (code, pool) = plan.code(deserializer)?;
    let mut advice = code.advise(pool);
    let mut code = advice.entry();
    let (stored, other) = (Local { slot: 0, kind: Kind::Reference }, code.new_label());
    code.string(name).load(stored);
    convert::call(&mut code, op::INVOKEVIRTUAL, SERIALIZED, "getImplMethodName", "()Ljava/lang/String;");
    convert::call(&mut code, op::INVOKEVIRTUAL, b"java/lang/String", "equals", "(Ljava/lang/Object;)Z");
    code.jump(op::IFEQ, other);
    for (position, captured) in (0..).zip(factory.parameters()) {
        code.load(stored).int(position);
        convert::call(&mut code, op::INVOKEVIRTUAL, SERIALIZED, "getCapturedArg", "(I)Ljava/lang/Object;");
        convert::cast(&mut code, FieldType::OBJECT, captured);
    }
    code.instruction(Instruction::InvokeDynamic(call_site)).return_value(Kind::Reference).place(other);
    Ok(())
}
