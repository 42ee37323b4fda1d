//! The way back from `Call.proceed` into moved code. `Invocation.java` is the other half.
//!
//! A small class beside the woven one extends `Invocation`, and hands a number and the boxed values to one static
//! method of the woven class, which switches on the number. That needs neither reflection nor `invokedynamic`, so it
//! works for every class version and on Android.

use super::joint::{Joint, Slot};
use super::operand::{Places, push_array};
use super::visible::check_visible;
use crate::Result;
use crate::classfile::{ClassView, FieldType, Flags, Instruction, Kind, MemberRef, MethodType, Switch, Version, op};
use crate::code::{Coder, Local, Snippet};
use crate::edit::{ClassEdit, MemberEdit};
use crate::source::made;
use crate::weave::ClassPlan;
use crate::weave::editing::convert;
use crate::weave::editing::synthetic::{add_method, own_member, set_body};

pub const CALL: &[u8] = b"dev/classweave/runtime/Call";
const INVOCATION: &[u8] = b"dev/classweave/runtime/Invocation";
const CONSTRUCTOR: &str = "(I[Ljava/lang/Object;ZIILjava/lang/String;)V";
const RUN: &str = "(I[Ljava/lang/Object;)Ljava/lang/Object;";

/// With more, a switch could pass the size above which HotSpot does not compile a method.
const MAX_CASES: usize = 64;

/// The private method that holds moved code.
#[derive(Clone)]
pub struct Moved {
    pub name: Vec<u8>,
    pub descriptor: Vec<u8>,
    pub is_static: bool,
}

/// The moved code that the next generated class leads to.
#[derive(Default)]
pub struct Proceeds(Vec<Moved>);

impl Moved {
    /// Calls it, with the receiver and the arguments on the stack.
    pub fn invoke(&self, code: &mut Coder<'_, '_>, class: &ClassView<'_>) {
        let (name, descriptor) = (&self.name, &self.descriptor);
        let member = MemberRef { owner: class.name, name, descriptor, is_interface: class.is_interface() };
        code.with_member(if self.is_static { op::INVOKESTATIC } else { op::INVOKESPECIAL }, member);
    }
}

impl Proceeds {
    /// Writes code that pushes a `Call` which leads to `moved`.
    pub fn add(&mut self, plan: &mut ClassPlan<'_>, joint: &Joint<'_>, moved: Moved, out: &mut Snippet) -> Result<()> {
        if self.0.len() == MAX_CASES {
            std::mem::take(self).finish(plan)?;
        }
        let method_type = MethodType::parse(&moved.descriptor)?;
        method_type.parameters().try_for_each(|declared| check_visible(plan, declared))?;
        let this = (!moved.is_static).then_some((Local::THIS, FieldType::OBJECT));
        let locals = this.into_iter().chain(Local::parameters(method_type, moved.is_static));
        let values = Vec::from_iter(locals.map(|(local, declared)| Slot { local, declared }));
        let first = values.iter().position(|value| joint.arguments.first() == Some(value)).unwrap_or_default();

        let class = made::class_name(plan.class.name, &self.0.first().unwrap_or(&moved).name);
        let mut code = out.coder(&mut plan.edit.pool);
        code.with_class(op::NEW, &class).op(op::DUP).int(self.0.len() as i32);
        push_array(&mut code, &values, &Places::default());
        code.int(joint.receiver.is_some().into()).int(first as i32).int(joint.arguments.len() as i32);
        joint.push_site(&mut code);
        convert::call(&mut code, op::INVOKESPECIAL, &class, "<init>", CONSTRUCTOR);
        self.0.push(moved);
        Ok(())
    }

    /// Adds the switch and generates the class.
    pub fn finish(self, plan: &mut ClassPlan<'_>) -> Result<()> {
        let Some(first) = self.0.first() else { return Ok(()) };
        let (class, name) = (plan.class, made::method_name(b"around", &first.name, b"proceed"));
        // An interface has no package-private methods.
        let visibility = if class.is_interface() { Flags::PUBLIC } else { Flags::NONE };
        let method = add_method(plan, visibility | Flags::STATIC, &name, RUN.as_bytes())?;
        let types = self.0.iter().map(|moved| MethodType::parse(&moved.descriptor)).collect::<Result<Vec<_>>>()?;
        set_body(plan, method, None, |code| self.switch(code, class, &types))?;
        let switch = own_member(plan, &name, RUN.as_bytes());
        plan.generated.push(invocation_class(&made::class_name(class.name, &first.name), switch)?);
        Ok(())
    }

    fn switch(&self, code: &mut Coder<'_, '_>, class: &ClassView<'_>, types: &[MethodType<'_>]) {
        let (number, values) = (Local { slot: 0, kind: Kind::Int }, Local { slot: 1, kind: Kind::Reference });
        let cases = Vec::from_iter((0..).zip(&self.0).map(|(number, _)| (number, code.new_label())));
        let switch = Switch { is_table: true, default: cases[0].1, cases: cases.clone() };
        code.load(number).instruction(Instruction::Switch(Box::new(switch)));
        for ((moved, method_type), (_, label)) in self.0.iter().zip(types).zip(cases) {
            code.place(label);
            if !moved.is_static {
                code.load(values).int(0).op(op::AALOAD).with_class(op::CHECKCAST, class.name);
            }
            for (position, declared) in (i32::from(!moved.is_static)..).zip(method_type.parameters()) {
                convert::cast(code.load(values).int(position).op(op::AALOAD), FieldType::OBJECT, declared);
            }
            moved.invoke(code, class);
            convert::cast(code, method_type.result(), FieldType::OBJECT);
            code.return_value(Kind::Reference);
        }
    }
}

fn invocation_class(name: &[u8], switch: MemberRef<'_>) -> Result<Vec<u8>> {
    let mut class = ClassEdit::new(Version::JAVA_8, Flags::FINAL | Flags::SUPER | Flags::SYNTHETIC, name, INVOCATION);
    let parent =
        MemberRef { owner: INVOCATION, name: b"<init>", descriptor: CONSTRUCTOR.as_bytes(), is_interface: false };
    add_forwarder(&mut class, Flags::NONE, b"<init>", op::INVOKESPECIAL, parent)?;
    add_forwarder(&mut class, Flags::PROTECTED, b"run", op::INVOKESTATIC, switch)?;
    class.write()
}

/// Adds an instance method that only calls `target`, which has the same descriptor.
fn add_forwarder(
    class: &mut ClassEdit<'_>,
    access: Flags,
    name: &[u8],
    opcode: u8,
    target: MemberRef<'_>,
) -> Result<()> {
    let (position, method_type) = (class.methods.len(), MethodType::parse(target.descriptor)?);
    class.methods.push(MemberEdit::new(&mut class.pool, access, name, target.descriptor));
    let mut snippet = Snippet::default();
    let mut code = snippet.coder(&mut class.pool);
    let this = (opcode != op::INVOKESTATIC).then_some(Local::THIS);
    let locals = this.into_iter().chain(Local::parameters(method_type, false).map(|(local, _)| local));
    locals.for_each(|local| _ = code.load(local));
    code.with_member(opcode, target).return_value(method_type.result().kind());
    let mut method = class.code(position)?;
    let body = method.body(&mut class.pool)?;
    body.append(&snippet);
    body.max_stack = snippet.peak();
    class.set_code(position, method)
}
