//! Whether a field of the patch stands for one of the target's, or is new.

use super::judge::{Judge, help};
use super::{Placed, Role};
use crate::classfile::{ClassView, Constant, Constants, Cursor, FieldType, Flags, Index, Instruction, Member, op};
use crate::edit::MemberEdit;
use crate::jvm::{NameAndType, Permission, can_use_member};
use crate::source::kotlin;
use crate::{Error, Result};

impl Judge<'_, '_> {
    pub fn field(&self, field: &Member<'_>, placed: &Placed) -> Result<Role> {
        let (shown, patch) = (&self.shown, self.patch);
        let own = self.position(&self.edit.fields, &placed.name, &placed.descriptor);
        let class = FieldType::parse(field.descriptor)?.class_name().unwrap_or_default();
        let is_singleton = self.subject.is_kotlin() && field.name == b"INSTANCE" && class == patch.class.name;
        // The Compose compiler gives each class a `$stable`.
        if matches!(field.name, b"serialVersionUID" | b"$stable") || is_singleton {
            return Ok(Role::Dropped);
        }
        let is_helper = field.access.has(Flags::SYNTHETIC) && !field.name.starts_with(b"this$");
        if is_helper || class.strip_suffix(kotlin::COMPANION) == Some(patch.class.name) {
            return Ok(Role::Added);
        }
        let is_assigned = self.is_assigned(field)?;
        if let Some(position) = own {
            if position >= self.target.class.fields.len() && is_assigned {
                return self.beside_another_patch(field);
            }
            self.check_static(field, self.edit.fields[position].access)?;
            self.check_not_copied(field, Some(&self.edit.fields[position]))?;
            return Ok(Role::StandIn(own));
        }
        if let Some(other) = self.target.class.fields.iter().find(|other| other.name == field.name) {
            return Err(Error::refused(format!(
                "{shown} has a field of this name, but its type is {}; use that type, or rename the patch's field",
                FieldType::parse(other.descriptor)?
            )));
        }
        if let Some(inherited) = self.inherited(placed, false)?.found()
            && can_use_member(self.target.lookup, patch.target, patch.target, inherited)? != Permission::Denied
        {
            self.check_static(field, inherited.access)?;
            self.check_not_copied(field, None)?;
            return Ok(Role::StandIn(None));
        }
        if is_assigned || self.is_listed(field, placed) {
            return Ok(Role::Added);
        }
        let help = help(field.name, &self.target.class.fields);
        Err(Error::refused(format!("{shown} has no such field, and the patch never assigns it{help}")))
    }

    /// Java wants a value for a final field even if it is a stand-in, so null or zero there says nothing.
    fn is_assigned(&self, field: &Member<'_>) -> Result<bool> {
        if field.attributes.named(&self.patch.class.pool, "ConstantValue").is_some() {
            return Ok(true);
        }
        for class in self.patch.classes() {
            for method in &class.methods {
                let mut follows_zero = false;
                for decoded in class.code(method)?.iter().flat_map(|code| code.instructions()) {
                    let (_, instruction) = decoded?;
                    if let Instruction::Field(op::PUTFIELD | op::PUTSTATIC, member) = instruction
                        && let member = class.pool.member(member)?
                        && (member.owner, NameAndType::from(member)) == (self.patch.class.name, field.into())
                        && !(follows_zero && field.access.has(Flags::FINAL) && !has_jumps(class, method)?)
                    {
                        return Ok(true);
                    }
                    follows_zero = is_zero(&instruction);
                }
            }
        }
        Ok(false)
    }

    /// The code of the patch holds copies of a constant, and would not read the target's field.
    fn check_not_copied(&self, field: &Member<'_>, own: Option<&MemberEdit<'_>>) -> Result<()> {
        let (pool, own_pool) = (&self.patch.class.pool, &self.edit.pool);
        let Some(value) = field.attributes.named(pool, "ConstantValue") else { return Ok(()) };
        let own_value = own.and_then(|own| own.attributes.get(own_pool, "ConstantValue"));
        let is_same =
            own_value.map(|own| constant_value(own_pool, own)).transpose()? == Some(constant_value(pool, value)?);
        if is_same || self.subject.is_kotlin() && !field.is_static() {
            return Ok(());
        }
        Err(Error::refused(format!(
            "this field refers to a field of {}, but it is a compile-time constant, so the compiler has copied its \
             value into the patch's code; declare it without `final` and without a value. To change a constant, use a \
             `constant` rule",
            self.shown
        )))
    }

    fn beside_another_patch(&self, field: &Member<'_>) -> Result<Role> {
        if field.access.has(Flags::PRIVATE) {
            return Ok(Role::Added);
        }
        Err(Error::refused(format!(
            "another patch adds this field to {} too; rename the field, or make it private",
            self.shown
        )))
    }
}

/// Whether the instruction pushes null or a zero.
pub fn is_zero(instruction: &Instruction) -> bool {
    matches!(instruction.opcode(), op::ACONST_NULL | op::ICONST_0 | op::LCONST_0 | op::FCONST_0 | op::DCONST_0)
}

fn has_jumps(class: &ClassView<'_>, method: &Member<'_>) -> Result<bool> {
    Ok(class
        .code(method)?
        .is_some_and(|code| code.instructions().flatten().any(|(_, it)| it.targets().next().is_some())))
}

/// The data of a `ConstantValue`, in a form that compares across pools.
fn constant_value<'p>(pool: &'p impl Constants, data: &[u8]) -> Result<Constant<'p>> {
    match pool.get(Index::read(&mut Cursor::new(data))?)? {
        Constant::String(text) => pool.get(text),
        number => Ok(number),
    }
}
