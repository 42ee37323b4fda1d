//! Runs the patch's constructor and static initialiser as the first part of the target's.
//!
//! They are taken whole, by their instructions and never by their line numbers, and copied in, since only an
//! initialiser may assign a final field. A constructor that calls `this(...)` gets nothing, so they run once.

use super::patch::Patch;
use super::roles::{Role, Roles, is_zero};
use super::static_order;
use crate::classfile::{
    ClassView, Constants, FieldType, Flags, Index, Instruction, Kind, Label, Member, MethodType, op,
};
use crate::code::{Body, Item};
use crate::edit::{ClassEdit, Importer, MemberEdit};
use crate::jvm::{Classes, OBJECT};
use crate::weave::Patching;
use crate::{Error, Result};

const ALL_ALIKE: &str = "the constructors of a patch only initialise its new fields, so they must all run the same \
    code; give the patch a single constructor";
const LOAD_THIS: Instruction = Instruction::Local(op::ALOAD, 0);
const RETURN: Item = Item::Instruction(Instruction::Simple(op::RETURN));

pub fn merge(
    patching: &mut Patching<'_, '_>,
    patch: &Patch<'_>,
    roles: &Roles,
    importer: &mut Importer<'_, '_>,
    classes: &dyn Classes,
) -> Result<()> {
    let mut chosen: Option<(&Member<'_>, Body)> = None;
    for (position, method) in patch.class.methods.iter().enumerate().filter(|(_, it)| it.name.starts_with(b"<")) {
        let mut body = importer.code(&mut patching.edit, position)?;
        if method.is_constructor() {
            let Some(&call) = super_calls(&patching.edit, &body)?.0.first() else {
                // One that only hands on to another is there for `new` to compile.
                if !Vec::from_iter(opcodes(&body)).ends_with(&[op::INVOKESPECIAL, op::RETURN]) {
                    patching.refuse(patch.describe(method), ALL_ALIKE);
                }
                continue;
            };
            if assigns_added_field(&patching.edit, &body.items[..call], roles)? {
                let reason = "this constructor assigns a new field before `super(...)`, but only the code after that \
                    call is copied to the target; move the assignment after it";
                patching.refuse(patch.describe(method), reason);
            }
            body.items.drain(..=call);
            body.handlers.retain(|handler| body.items.contains(&Item::Label(handler.start)));
        }
        if let Err(error) = (Initializer { patching, patch, roles, method }).prepare(&mut body) {
            patching.refuse(patch.describe(method), error.to_string());
        } else if method.is_static_initializer() {
            into_static_initializer(&mut patching.edit, &body, roles, classes)?;
        } else if chosen.as_ref().is_some_and(|(_, other)| !do_the_same(other, &body)) {
            patching.refuse(patch.describe(method), ALL_ALIKE);
        } else {
            chosen = Some((method, body));
        }
    }
    match chosen.filter(|(_, body)| opcodes(body).next().is_some()) {
        Some((method, _)) if patching.subject.class.is_interface() => {
            patching.refuse(
                patch.describe(method),
                "the target is an interface, so it has no constructor in which this code could run",
            );
            Ok(())
        }
        Some((_, body)) => into_constructors(&mut patching.edit, body, classes),
        None => Ok(()),
    }
}

/// Each instruction with its position among the items.
fn instructions(body: &Body) -> impl Iterator<Item = (usize, &Instruction)> {
    let items = body.items.iter().enumerate();
    items.filter_map(|(position, item)| if let Item::Instruction(it) = item { Some((position, it)) } else { None })
}

fn opcodes(body: &Body) -> impl Iterator<Item = u8> {
    instructions(body).map(|(_, instruction)| instruction.opcode())
}

/// Two methods number their labels and their locals differently.
fn do_the_same(one: &Body, other: &Body) -> bool {
    let is_alike = |((_, one), (_, other)): ((usize, &Instruction), (usize, &Instruction))| {
        matches!(
            one,
            Instruction::Jump(..) | Instruction::Switch(_) | Instruction::Local(..) | Instruction::Increment(..)
        ) || one == other
    };
    opcodes(one).eq(opcodes(other)) && instructions(one).zip(instructions(other)).all(is_alike)
}

/// The compiler's own fields, such as `this$0`, do not count.
fn assigns_added_field(edit: &ClassEdit<'_>, items: &[Item], roles: &Roles) -> Result<bool> {
    for item in items {
        if let Item::Instruction(Instruction::Field(op::PUTFIELD, field)) = *item {
            let name = edit.pool.member(field)?.name;
            if !name.contains(&b'$') && roles.fields.iter().any(|it| it.role == Role::Added && it.name == name) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The labels that are reached other than from the instruction before, or where a handler's range begins or ends.
fn boundaries(body: &Body) -> Vec<Label> {
    let targets = instructions(body).flat_map(|(_, instruction)| instruction.targets());
    targets.chain(body.handlers.iter().flat_map(|it| [it.start, it.end, it.target])).collect()
}

/// The positions of a constructor's `super(...)` calls, and whether it calls `this(...)` too.
fn super_calls(edit: &ClassEdit<'_>, body: &Body) -> Result<(Vec<usize>, bool)> {
    let (mut under_construction, mut calls, mut delegates) = (Vec::new(), Vec::new(), false);
    for (position, instruction) in instructions(body) {
        match *instruction {
            Instruction::Type(op::NEW, class) => under_construction.push(edit.pool.class_name(class)?),
            Instruction::Invoke(op::INVOKESPECIAL, method) if edit.pool.signature(method)?.0 == b"<init>" => {
                let owner = edit.pool.member(method)?.owner;
                match under_construction.iter().rposition(|&made| made == owner) {
                    Some(made) => _ = under_construction.remove(made),
                    None if owner == edit.name()? => delegates = true,
                    None => calls.push(position),
                }
            }
            _ => {}
        }
    }
    Ok((calls, delegates))
}

/// Whether the target's initialisers assign the field at this position after those of the patch have run.
fn is_set_later(target: &ClassView<'_>, field: usize) -> Result<bool> {
    let field = &target.fields[field];
    if field.is_static() && static_order::holds_instances(target.name, field.name, field.descriptor) {
        return Ok(false);
    }
    let assigns = |instruction: Instruction| {
        matches!(instruction, Instruction::Field(op::PUTFIELD | op::PUTSTATIC, index)
            if target.pool.member(index).is_ok_and(|it| it.owner == target.name && it.name == field.name))
    };
    for method in target.methods.iter().filter(|method| method.name.starts_with(b"<")) {
        if target.code(method)?.is_some_and(|code| code.instructions().map_while(Result::ok).any(|it| assigns(it.1))) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// One initialiser of the patch.
struct Initializer<'i, 'p, 'a> {
    patching: &'i mut Patching<'p, 'a>,
    patch: &'i Patch<'i>,
    roles: &'i Roles,
    method: &'i Member<'i>,
}

impl Initializer<'_, '_, '_> {
    /// Makes its code fit to be copied into another method.
    fn prepare(&mut self, body: &mut Body) -> Result<()> {
        if !body.items.contains(&RETURN) {
            return Err(Error::refused(
                "this initialiser never returns normally, so the target's own initialisation could not finish once it \
                 is copied there",
            ));
        }
        self.drop_assignments_to_stand_ins(body)?;
        let parameters = 1..=MethodType::parse(self.method.descriptor)?.parameter_slots();
        let reads_parameter = |it: &Instruction| matches!(it, Instruction::Local(op::ILOAD..=op::ALOAD, slot) if parameters.contains(slot));
        if instructions(body).any(|(_, instruction)| reads_parameter(instruction)) {
            return Err(Error::refused(
                "a patch's constructor cannot use its parameters, because its code is copied into every constructor of \
                 the target; to use the arguments of a constructor, put a hook on `<init>`",
            ));
        }
        let (last, end) = (instructions(body).last().map(|(position, _)| position), body.new_label());
        if let Some(last) = last.filter(|&last| body.items[last] == RETURN) {
            body.items.remove(last);
        }
        for item in body.items.iter_mut().filter(|item| **item == RETURN) {
            *item = Item::Instruction(Instruction::Jump(op::GOTO, end));
        }
        body.items.push(Item::Label(end));
        Ok(())
    }

    /// The position in the patch of the field at `index`, if that is not one that the patch adds.
    fn stand_in(&self, index: Index) -> Result<Option<usize>> {
        let field = self.patching.edit.pool.member(index)?;
        let position =
            self.roles.fields.iter().position(|it| it.name == field.name && it.descriptor == field.descriptor);
        Ok(position.filter(|&it| field.owner == self.patch.target && self.roles.fields[it].role != Role::Added))
    }

    /// Java and Kotlin often want a value for a stand-in, but the target's field has its own initialiser.
    fn drop_assignments_to_stand_ins(&mut self, body: &mut Body) -> Result<()> {
        let all = Vec::from_iter(instructions(body).map(|(position, instruction)| (position, instruction.clone())));
        let (boundaries, patch) = (boundaries(body), self.patch);
        for (at, (position, instruction)) in all.iter().enumerate().rev() {
            let Instruction::Field(opcode, index) = *instruction else { continue };
            let Some(field) = self.stand_in(index)? else { continue };
            let (role, field) = (self.roles.fields[field].role, &patch.class.fields[field]);
            if matches!(opcode, op::GETFIELD | op::GETSTATIC) {
                if let Role::StandIn(Some(own)) = role
                    && field.is_static() == self.method.is_static()
                    && is_set_later(self.patching.subject.class, own)?
                {
                    let reason = "an initialiser of the patch reads this field, but runs before the target has given \
                        the field its value; compute the new field when it is first used instead";
                    self.patching.refuse(patch.describe(field), reason);
                }
                continue;
            }
            let (length, is_placeholder) = match &all[..at] {
                // A Kotlin `object` makes its one instance.
                [.., (_, Instruction::Type(op::NEW, _)), _, _] if role == Role::Dropped => (3, true),
                [.., (_, LOAD_THIS), (_, value)] if opcode == op::PUTFIELD && value.opcode() <= op::ALOAD => {
                    (2, is_zero(value) || matches!(value, Instruction::Local(..)))
                }
                [.., (_, value)] if opcode == op::PUTSTATIC && value.opcode() <= op::ALOAD => (1, is_zero(value)),
                _ => (0, false),
            };
            let statement = all[at - length].0..=*position;
            let is_boundary = |item: &Item| matches!(item, Item::Label(label) if boundaries.contains(label));
            if length > 0 && !body.items[statement.clone()].iter().any(is_boundary) {
                let labels = Vec::from_iter(
                    body.items[statement.clone()].iter().filter(|it| matches!(it, Item::Label(_))).cloned(),
                );
                body.items.splice(statement, labels);
            } else {
                let is_wide = matches!(FieldType::parse(field.descriptor)?.kind(), Kind::Long | Kind::Double);
                let pops = [if is_wide { op::POP2 } else { op::POP }]
                    .into_iter()
                    .chain((opcode == op::PUTFIELD).then_some(op::POP));
                body.items.splice(*position..=*position, pops.map(|pop| Item::Instruction(Instruction::Simple(pop))));
            }
            if !is_placeholder && role != Role::Dropped {
                self.patching.warn(
                    patch.describe(field),
                    "this field refers to the target's own field of the same name, so the value that the patch gives \
                     it is ignored",
                );
            }
        }
        Ok(())
    }
}

fn into_static_initializer(edit: &mut ClassEdit<'_>, added: &Body, roles: &Roles, classes: &dyn Classes) -> Result<()> {
    if opcodes(added).next().is_none() {
        return Ok(());
    }
    let own = edit.methods.iter().position(|it| edit.pool.utf8(it.name).is_ok_and(|name| name == b"<clinit>"));
    let position = own.unwrap_or(edit.methods.len());
    if own.is_none() {
        edit.methods.push(MemberEdit::new(&mut edit.pool, Flags::STATIC, b"<clinit>", b"()V"));
    }
    let mut body = edit.code(position)?.body(&mut edit.pool)?.clone();
    body.items.extend(own.is_none().then_some(RETURN));
    body.inline(static_order::start_of_added(edit, &body, added, roles)?, added, 0);
    edit.set_body(position, body, !boundaries(added).is_empty(), classes)
}

fn into_constructors(edit: &mut ClassEdit<'_>, whole: Body, classes: &dyn Classes) -> Result<()> {
    let is_stale = !boundaries(&whole).is_empty();
    // A superclass's constructor may call a method of the target, so what can be ready before that is.
    let early_length = if edit.pool.class_name(edit.super_class)? == OBJECT { 0 } else { early_part(edit, &whole)? };
    let (mut early, mut late) = (whole.clone(), whole.clone());
    late.items = early.items.split_off(early_length);
    early.handlers.clear();
    for position in 0..edit.methods.len() {
        if edit.pool.utf8(edit.methods[position].name)? != b"<init>" {
            continue;
        }
        let mut body = edit.code(position)?.body(&mut edit.pool)?.clone();
        let (calls, delegates) = super_calls(edit, &body)?;
        if calls.is_empty() {
            continue;
        }
        let is_split = early_length > 0 && !delegates;
        calls.iter().rev().for_each(|call| body.inline(call + 1, if is_split { &late } else { &whole }, 1));
        if is_split {
            body.inline(0, &early, 1);
        }
        edit.set_body(position, body, is_stale, classes)?;
    }
    Ok(())
}

/// How many items at the start only assign the class's own fields, with no other use of `this`. The JVM allows that
/// before `super(...)`.
fn early_part(edit: &ClassEdit<'_>, body: &Body) -> Result<usize> {
    let (boundaries, mut depth, mut length) = (boundaries(body), 0, 0);
    for (position, item) in body.items.iter().enumerate() {
        let instruction = match item {
            Item::Label(label) if boundaries.contains(label) => break,
            Item::Label(_) => continue,
            Item::Instruction(instruction) => instruction,
        };
        let (pops, pushes) = instruction.stack_effect(&edit.pool)?;
        match *instruction {
            LOAD_THIS if depth == 0 => {}
            Instruction::Field(op::PUTFIELD, field) if depth == pops && declares(edit, field)? => length = position + 1,
            Instruction::Local(..) | Instruction::Increment(..) | Instruction::Jump(..) | Instruction::Switch(_) => {
                break;
            }
            _ if pops >= depth => break,
            _ => {}
        }
        depth = depth - pops + pushes;
    }
    Ok(length)
}

fn declares(edit: &ClassEdit<'_>, field: Index) -> Result<bool> {
    let field = edit.pool.member(field)?;
    let is_it = |own: &MemberEdit<'_>| edit.pool.utf8(own.name).is_ok_and(|name| name == field.name);
    Ok(field.owner == edit.name()? && edit.fields.iter().any(is_it))
}
