//! What each use of a field or method becomes when the patch's code moves.
//!
//! The patch's nested classes join no nest, since the target may be too old to have one, or nested itself. They reach
//! private members through accessors, as they would have before Java 11.

use foldhash::{HashMap, HashSet};

use super::patch::Patch;
use super::roles::{Role, Roles};
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::references::Usage;
use crate::classfile::{Constant, Constants, Flags, MemberRef, MethodType, Version, op};
use crate::code::Snippet;
use crate::edit::{ClassEdit, MemberEdit, MemberUse, Translation};
use crate::jvm::OBJECT;
use crate::weave::Patching;
use crate::weave::editing::synthetic::load_all;
use crate::{Error, Result};

pub struct Linking<'l> {
    patch: &'l Patch<'l>,
    /// The new name of the class whose code is being copied.
    pub user: Vec<u8>,
    superclass: Vec<u8>,
    is_interface: bool,
    /// Whether `invokevirtual` can call the target's private methods.
    has_nests: bool,
    /// The names that the patch's members get, by their own name and descriptor.
    names: HashMap<[&'l [u8]; 2], &'l [u8]>,
    /// By owner, name and descriptor, as they will be.
    private_members: HashSet<[Vec<u8>; 3]>,
    /// Each use that needs an accessor, with the call of that.
    accessors: Vec<(MemberUse, MemberUse)>,
}

impl<'l> Linking<'l> {
    pub fn new(patching: &Patching<'_, '_>, patch: &'l Patch<'l>, roles: &'l Roles) -> Result<Self> {
        let (edit, target) = (&patching.edit, patching.subject.class);
        let (mut names, mut private_members) = (HashMap::default(), HashSet::default());
        for member in edit.fields.iter().chain(&edit.methods).filter(|member| member.access.has(Flags::PRIVATE)) {
            private_members
                .insert([target.name, edit.pool.utf8(member.name)?, edit.pool.utf8(member.descriptor)?].map(Vec::from));
        }
        for (member, placed) in
            patch.class.fields.iter().zip(&roles.fields).chain(patch.class.methods.iter().zip(&roles.methods))
        {
            names.insert([member.name, member.descriptor], &placed.name[..]);
            if matches!(placed.role, Role::Original(_))
                || placed.role == Role::Added && member.access.has(Flags::PRIVATE)
            {
                private_members.insert([target.name, &placed.name, &placed.descriptor].map(Vec::from));
            }
        }
        for class in &patch.nested {
            for member in class.fields.iter().chain(&class.methods).filter(|member| member.access.has(Flags::PRIVATE)) {
                let (owner, descriptor) = (
                    patch.translated(class.name, Usage::ClassName)?,
                    patch.translated(member.descriptor, Usage::Descriptor)?,
                );
                private_members.insert([owner, member.name.to_vec(), descriptor]);
            }
        }
        Ok(Self {
            patch,
            user: target.name.to_vec(),
            superclass: target.super_name.unwrap_or(OBJECT).to_vec(),
            is_interface: target.is_interface(),
            has_nests: target.version >= Version::JAVA_11,
            names,
            private_members,
            accessors: Vec::new(),
        })
    }

    /// `$deserializeLambda$` has the name of each serialisable lambda as a string.
    fn is_serialisable_lambda(&self, member: MemberRef<'_>) -> bool {
        let pool = &self.patch.class.pool;
        let spells_it = |(_, constant)| matches!(constant, Constant::String(text) if pool.utf8(text).is_ok_and(|it| it == member.name));
        member.name.starts_with(b"lambda$") && pool.iter().any(spells_it)
    }

    fn check_kind_can_stay(&self, member: MemberRef<'_>) -> Result<()> {
        if self.has_nests && self.is_interface == member.is_interface {
            return Ok(());
        }
        Err(Error::refused(
            "a serialisable lambda that uses `this` could not be deserialised once it is in the target; compile the \
             patch with the same `--release` as the library",
        ))
    }

    /// The static method that makes `used` for other classes.
    fn accessor(&mut self, used: MemberUse) -> MemberUse {
        if let Some((_, call)) = self.accessors.iter().find(|(known, _)| *known == used) {
            return call.clone();
        }
        let (receiver, own) = (descriptor_of(&used.owner), &used.descriptor[..]);
        let descriptor = match used.opcode {
            op::GETSTATIC => [b"()", own].concat(),
            op::PUTSTATIC => [b"(", own, b")V"].concat(),
            op::GETFIELD => [b"(", &receiver[..], b")", own].concat(),
            op::PUTFIELD => [b"(", &receiver[..], own, b")V"].concat(),
            op::INVOKESTATIC => own.to_vec(),
            _ => [b"(", &receiver[..], own.get(1..).unwrap_or_default()].concat(),
        };
        let name = [b"access$", self.patch.simple_name(), format!("${}", self.accessors.len()).as_bytes()].concat();
        let call = MemberUse { opcode: op::INVOKESTATIC, name, descriptor, ..used.clone() };
        self.accessors.push((used, call.clone()));
        call
    }

    /// Gives a class the accessors that the code copied so far calls in it.
    pub fn add_accessors(&self, class: &mut ClassEdit<'_>) -> Result<()> {
        let name = class.name()?.to_vec();
        let visibility = if class.access.has(Flags::INTERFACE) { Flags::PUBLIC } else { Flags::NONE };
        for (used, call) in self.accessors.iter().filter(|(used, _)| used.owner == name) {
            let access = visibility | Flags::STATIC | Flags::SYNTHETIC;
            class.methods.push(MemberEdit::new(&mut class.pool, access, &call.name, &call.descriptor));
            let (method_type, mut snippet) = (MethodType::parse(&call.descriptor)?, Snippet::default());
            let mut code = snippet.coder(&mut class.pool);
            load_all(&mut code, method_type, true);
            code.with_member(used.opcode, used.member()).return_value(method_type.result().kind());
            let position = class.methods.len() - 1;
            let mut code = class.code(position)?;
            let body = code.body(&mut class.pool)?;
            body.append(&snippet);
            body.max_stack = snippet.peak();
            class.set_code(position, code)?;
        }
        Ok(())
    }
}

impl Translation for Linking<'_> {
    fn text(&self, text: &[u8], usage: Usage) -> Result<Option<Vec<u8>>> {
        self.patch.new_text(text, usage)
    }

    fn member(&mut self, opcode: u8, member: MemberRef<'_>) -> Result<MemberUse> {
        let patch = self.patch;
        let is_of_patch = member.owner == patch.class.name;
        let renamed = self.names.get(&[member.name, member.descriptor]).filter(|_| is_of_patch);
        let mut used = MemberUse {
            opcode,
            owner: patch.translated(member.owner, Usage::ClassName)?,
            name: renamed.map_or(member.name, |name| name).to_vec(),
            descriptor: patch.translated(member.descriptor, Usage::Descriptor)?,
            is_interface: if is_of_patch { self.is_interface } else { member.is_interface },
        };
        if used.name == b"<init>" {
            return Ok(used);
        }
        let is_private = self.private_members.contains(&[&used.owner, &used.name, &used.descriptor].map(Vec::clone));
        let is_in_target = self.user == patch.target;
        // How a method is called depends on its flags in the target, which a stand-in need not have.
        match opcode {
            // `$deserializeLambda$` knows a lambda by the kind of its handle too.
            op::INVOKEVIRTUAL | op::INVOKEINTERFACE
                if is_private && is_in_target && self.is_serialisable_lambda(member) =>
            {
                self.check_kind_can_stay(member)?;
            }
            op::INVOKEVIRTUAL | op::INVOKEINTERFACE if is_private => used.opcode = op::INVOKESPECIAL,
            op::INVOKESPECIAL if is_private || !is_in_target => {}
            op::INVOKEVIRTUAL | op::INVOKEINTERFACE | op::INVOKESPECIAL if is_of_patch => {
                used.opcode = if self.is_interface { op::INVOKEINTERFACE } else { op::INVOKEVIRTUAL };
            }
            op::INVOKESPECIAL if !member.is_interface => used.owner.clone_from(&self.superclass),
            _ => {}
        }
        Ok(if is_private && used.owner != self.user { self.accessor(used) } else { used })
    }
}
