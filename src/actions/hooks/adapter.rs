//! Finds or makes the method that runs exactly when a lambda or method reference is called through its interface.

use super::joint::{Joint, Joints, can_move_out_of};
use crate::actions::convert::{self, Primitive};
use crate::actions::synthetic::{add_method, find, own_member, replace_instruction, set_body, signature};
use crate::actions::uses::opcode_of_handle;
use crate::classfile::{
    ClassView, Constant, Constants, FieldType, Flags, Index, Instruction, Kind, MemberRef, MethodType, handle, op,
};
use crate::code::{Coder, Local};
use crate::select::{Lambda, SiteForm, made};
use crate::weave::{ClassPlan, Part};
use crate::{Error, Result};

const SERIALIZED: &[u8] = b"java/lang/invoke/SerializedLambda";
/// The position of the implementation among the arguments of `LambdaMetafactory`'s bootstrap methods.
const IMPLEMENTATION: usize = 1;

/// What a lambda's `invokedynamic` says.
struct Shape<'c> {
    factory: &'c [u8],
    /// The interface's method, with its type arguments filled in.
    instantiated: &'c [u8],
    kind: u8,
    reference: Index,
    target: MemberRef<'c>,
}

impl<'c> Shape<'c> {
    fn of(class: &'c ClassView<'_>, lambda: &Lambda) -> Result<Self> {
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

pub fn hook_lambda<'a>(plan: &mut ClassPlan<'a>, lambda: &Lambda, joints: &mut Joints<'_, 'a>) -> Result<()> {
    let is_removed = plan.removals.code.contains(&(lambda.method, lambda.offset));
    if is_removed || plan.removals.methods.contains(&lambda.method) || !can_move_out_of(plan, lambda.method)? {
        return Ok(());
    }
    let shape = Shape::of(plan.class, lambda)?;
    let method = match own_body(plan, lambda, &shape)? {
        Some(body) => body,
        None => adapter_of(plan, lambda)?,
    };
    let is_static = plan.edit.methods[method].access.has(Flags::STATIC);
    let (_, descriptor) = signature(plan, method)?;
    let count = MethodType::parse(shape.instantiated)?.parameters().count();
    let caller = plan.subject.host(lambda.method)?;
    joints.visit(plan, Joint::passing_on((method, is_static, &descriptor), count, shape.target, caller)?)
}

/// The lambda's body, if it has the interface's types and no lambda of another interface shares it.
fn own_body(plan: &ClassPlan<'_>, lambda: &Lambda, shape: &Shape<'_>) -> Result<Option<usize>> {
    let (body, wanted) = (MethodType::parse(shape.target.descriptor)?, MethodType::parse(shape.instantiated)?);
    let captured = body.parameters().count().saturating_sub(wanted.parameters().count());
    let has_its_types = body.result() == wanted.result() && body.parameters().skip(captured).eq(wanted.parameters());
    let interface = |lambda: &Lambda| lambda.interface_method(&plan.class.pool).ok();
    let mut sharers = plan.subject.lambdas()?.iter().filter(|other| other.body == lambda.body);
    Ok(lambda.body.filter(|_| has_its_types && sharers.all(|other| interface(other) == interface(lambda))))
}

/// The position of a private method that the lambda now runs, and that calls what the lambda ran before.
pub fn adapter_of(plan: &mut ClassPlan<'_>, lambda: &Lambda) -> Result<usize> {
    let (class, holder) = (plan.class, &plan.class.methods[lambda.method]);
    let shape = Shape::of(class, lambda)?;
    let (MemberRef { owner, name, descriptor, .. }, interface) = (shape.target, lambda.interface_method(&class.pool)?);
    // Serialised lambdas hold this name, so it does not depend on where in the method the lambda stands.
    let digest = made::digest(&[owner, name, descriptor, shape.factory, interface.name, shape.instantiated]);
    let name = made::method_name(holder.name, holder.descriptor, format!("ref{digest}").as_bytes());
    let descriptor = shape.adapter_descriptor()?;

    let existing = find(plan, &name);
    let adapter = existing.map_or_else(|| add_method(plan, Flags::PRIVATE | Flags::STATIC, &name, &descriptor), Ok)?;
    if existing.is_none() {
        let (own, target) = (MethodType::parse(&descriptor)?, MethodType::parse(shape.target.descriptor)?);
        let line = class.source_line(holder, lambda.offset);
        set_body(plan, adapter, line, |code| forward(code, &shape, own, target))?;
    }
    let form = SiteForm::BootstrapArgument { bootstrap: lambda.bootstrap, argument: IMPLEMENTATION };
    if plan.claim_shared(Part::Use(lambda.method, lambda.offset, form))? {
        let member = own_member(plan, &name, &descriptor);
        let call_site = repoint(plan, lambda, member)?;
        if existing.is_none() {
            teach_deserializer(plan, &name, MethodType::parse(shape.factory)?, call_site, lambda)?;
        }
    }
    Ok(adapter)
}

/// Writes the adapter's code, with the conversions that `LambdaMetafactory` would have made.
fn forward(code: &mut Coder<'_, '_>, shape: &Shape<'_>, own: MethodType<'_>, target: MethodType<'_>) {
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
    let number = Primitive::of(to).filter(|wanted| wanted.box_fits(convert::known("Ljava/lang/Number;")));
    match number.filter(|_| from.kind() == Kind::Reference && Primitive::in_box(from).is_none()) {
        Some(number) => number.unwrap(code, b"java/lang/Number"),
        None => convert::cast(code, from, to),
    }
}

/// Gives the lambda a call site of its own, since others may share its row of `BootstrapMethods`, and returns that.
fn repoint(plan: &mut ClassPlan<'_>, lambda: &Lambda, adapter: MemberRef<'_>) -> Result<Index> {
    let mut row = plan.class.bootstrap_methods()?.swap_remove(lambda.bootstrap.into());
    let pool = &mut plan.edit.pool;
    let member = pool.add_member(adapter);
    row.arguments[IMPLEMENTATION] = pool.add(Constant::MethodHandle { kind: handle::INVOKE_STATIC, member });
    let (name, descriptor) = plan.class.pool.signature(lambda.call_site)?;
    let name_and_type = pool.add_name_and_type(name, descriptor);
    let bootstrap = plan.edit.add_bootstrap_method(row.handle, row.arguments)?;
    let call_site = plan.edit.pool.add(Constant::InvokeDynamic { bootstrap, name_and_type });
    replace_instruction(plan, lambda.method, lambda.offset, |code| {
        code.instruction(Instruction::InvokeDynamic(call_site));
    })?;
    Ok(call_site)
}

/// A serialisable lambda is stored under its implementation's name, which `$deserializeLambda$` must know.
fn teach_deserializer(
    plan: &mut ClassPlan<'_>,
    name: &[u8],
    factory: MethodType<'_>,
    call_site: Index,
    lambda: &Lambda,
) -> Result<()> {
    const FLAG_SERIALIZABLE: i32 = 1;
    let Some(deserializer) = find(plan, b"$deserializeLambda$") else { return Ok(()) };
    let flags = plan.class.bootstrap_methods()?[usize::from(lambda.bootstrap)].arguments.get(3).copied();
    let flags = flags.map(|flags| plan.class.pool.get(flags)).transpose()?;
    if !matches!(flags, Some(Constant::Integer(flags)) if flags & FLAG_SERIALIZABLE != 0) {
        return Ok(());
    }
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
