//! The rules on which object a field access or a call may have as its receiver, beyond its type (JVMS 4.9.2, 4.10.1.8).

use super::judge::Examiner;
use super::require;
use crate::analysis::{Judge, Machine, Type};
use crate::classfile::{Constants, Flags, Index, Instruction, MemberRef, Pool, mutf8, op};
use crate::jvm::{Declaration, Resolved, resolve};
use crate::{Error, Result};

/// The machine that verifies.
pub type Verifier<'m, 'e> = Machine<'m, Pool<'e>, &'m mut Examiner<'e>>;

/// Checks the receiver of `instruction`, before its step.
pub fn check_receiver(machine: &mut Verifier<'_, '_>, instruction: &Instruction) -> Result<()> {
    let (Instruction::Field(opcode @ (op::GETFIELD | op::PUTFIELD), index)
    | Instruction::Invoke(opcode @ (op::INVOKEVIRTUAL | op::INVOKESPECIAL), index)) = *instruction
    else {
        return Ok(());
    };
    // The step reports a stack that is too shallow, and a receiver of the wrong type.
    let Some(receiver) = machine.receiver(opcode, index)? else { return Ok(()) };
    if opcode != op::INVOKESPECIAL && receiver == machine.method.this {
        return Ok(());
    }
    let pool = machine.pool;
    match opcode {
        op::INVOKESPECIAL if pool.signature(index)?.0 == b"<init>" => check_construction(machine, index, receiver),
        op::INVOKESPECIAL => check_direct_call(machine, pool.member(index)?),
        op::PUTFIELD if receiver == Type::UNINITIALIZED_THIS => {
            let (class, member) = (machine.judge.class, pool.member(index)?);
            let is_own = member.owner == class.name && class.find_field(member.name, member.descriptor).is_some();
            require!(is_own, "before super(...), a constructor may assign only the fields that its class declares");
            Ok(())
        }
        _ => check_protected(machine, index, receiver),
    }
}

fn check_construction(machine: &mut Verifier<'_, '_>, constructor: Index, object: Type) -> Result<()> {
    let (class, owner) = (machine.class_under_construction(object)?, machine.owner(constructor)?);
    let is_this = object == Type::UNINITIALIZED_THIS;
    if owner != class && !(is_this && machine.judge.superclasses.first() == Some(&owner)) {
        let [class, owner] = [class, owner].map(|it| machine.types.describe(it));
        return Err(Error::malformed(format!("a constructor of {owner} cannot initialise a {class}")));
    }
    if is_this { Ok(()) } else { check_protected(machine, constructor, class) }
}

/// `invokespecial` reaches this class, its superclasses and its direct superinterfaces.
fn check_direct_call(machine: &mut Verifier<'_, '_>, method: MemberRef<'_>) -> Result<()> {
    let class = machine.judge.class;
    if class.interface_names().chain(class.super_name).chain([class.name]).any(|name| name == method.owner) {
        return Ok(());
    }
    let owner = machine.types.named(method.owner);
    let is_inherited = !method.is_interface && machine.judge.accepts(machine.types, machine.method.this, owner)?;
    require!(is_inherited, "{} is neither a superclass nor a direct superinterface", mutf8::dotted(method.owner));
    Ok(())
}

/// A protected member of a superclass in another package may be used only on objects of this class.
fn check_protected(machine: &mut Verifier<'_, '_>, member: Index, receiver: Type) -> Result<()> {
    let (this, owner, examiner) = (machine.method.this, machine.owner(member)?, &mut machine.judge);
    let is_superclass = examiner.superclasses.contains(&owner);
    let may_be_superclass = is_superclass || examiner.missing_superclass.is_some() && owner != this;
    if !may_be_superclass || receiver == this || !receiver.is_named() {
        return Ok(());
    }
    let member = machine.pool.member(member)?;
    if machine.types.is_array(receiver) && owner == Type::OBJECT && member.name == b"clone" {
        return Ok(());
    }
    let (classes, name) = (examiner.subtyping.classes, member.name);
    match resolve(classes, member.owner, member.into())? {
        Resolved::Found(Declaration { owner, access })
            if access.has(Flags::PROTECTED) && !classes.same_package(&owner.name, examiner.class.name)? =>
        {
            if let Some(missing) = examiner.missing_superclass.filter(|_| !is_superclass) {
                examiner.unchecked.count(machine.types.name(missing));
            } else if receiver == Type::OBJECT || !examiner.accepts(machine.types, receiver, this)? {
                let wanted = format!("{}, since {} is protected", machine.types.describe(this), mutf8::text(name));
                return Err(machine.types.unexpected(&wanted, receiver));
            }
        }
        Resolved::Unknown(missing) => examiner.unchecked.count(&missing),
        Resolved::Found(_) | Resolved::Absent => {}
    }
    Ok(())
}
