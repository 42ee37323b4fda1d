//! `subclass`: generates a subclass whose constructors and methods only call those of `super`.

use std::sync::Arc;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::classfile::code::variables;
use crate::classfile::tables::rows;
use crate::classfile::{ClassView, Constants, Flags, Index, Member, MemberRef, MethodType, Put, Variable, Version, op};
use crate::code::{Item, Snippet};
use crate::edit::{ClassEdit, MemberEdit};
use crate::jvm::{
    Classes, Declaration, Header, Truth, can_override, can_use_class, is_subtype, missing_class, supertypes,
};
use crate::select::{Query, Targets};
use crate::source::describe_class;
use crate::weave::editing::synthetic::load_all;
use crate::weave::keys::class_name::ClassName;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, Program, Reshaping};
use crate::{Error, Result};

/// An empty attribute by which a later run knows the class for its own work.
const MARK: &str = "classweave:subclass";

#[derive(Deserialize, JsonSchema)]
pub struct SubclassKeys {
    /// The name of a subclass to generate. Its methods only call `super`, and other rules can select them.
    subclass: ClassName,
}

impl Keys for SubclassKeys {
    const KEYS: &[&str] = &["subclass"];
    const TARGETS: Targets = Targets::CLASS;

    fn check(&self, query: &Query) -> Result<(), Mistake> {
        self.subclass.check_definable().map_err(|reason| Mistake::new("subclass", reason))?;
        let several = || {
            Mistake::new("subclass", "a generated subclass has one superclass, so `class` must name exactly one class")
        };
        query.only_class().map(drop).ok_or_else(several)
    }

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        Ok(Some(Box::new(Subclass(self.subclass))))
    }
}

struct Subclass(ClassName);

impl Action for Subclass {
    fn name(&self) -> &'static str {
        "subclass"
    }

    fn reshaping(&self) -> Option<Reshaping<'_>> {
        Some(Reshaping::NewClass(&self.0))
    }

    fn generate(&self, program: &Program<'_>, base: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
        let name = &self.0;
        if let Some(bytes) = program.before.class(&name.0)? {
            let is_ours = ClassView::parse(&bytes)?.attribute(MARK).is_some();
            if !is_ours || is_subtype(program.before, &name.0, base.name)? != Truth::Yes {
                return Err(Error::refused(format!("there is already a class {name}")));
            } else if program.before.input_name(&name.0)?.is_some() {
                return Ok(None);
            }
        }
        let Some(header) = program.header(base.name)? else { return Ok(None) };
        let refuse = |reason| Err(Error::refused(format!("{name} cannot extend it: {reason}")));
        if let Some(reason) = objection(program, &header, &name.0)? {
            return refuse(reason);
        }
        let access = Flags::PUBLIC | Flags::SUPER | header.access.only(Flags::ABSTRACT);
        let edit = ClassEdit::new(Version::major(base.version.major), access, &name.0, base.name);
        let mut subclass = NewSubclass { program, name: &name.0, edit, seen: HashSet::default() };
        subclass.add_constructors(&header, base)?;
        if subclass.edit.methods.is_empty() {
            return refuse("it has no constructor that a subclass in that package can call");
        }
        subclass.add_methods(base)?;
        subclass.edit.attributes.set(&mut subclass.edit.pool, MARK, Vec::new());
        subclass.edit.write().map(Some)
    }
}

fn objection(program: &Program<'_>, base: &Header, name: &[u8]) -> Result<Option<&'static str>> {
    Ok(Some(match base.access {
        access if access.has(Flags::INTERFACE) => "it is an interface",
        access if access.has(Flags::ENUM) => "it is an enum",
        access if access.has(Flags::FINAL) => "it is final; add `access = \"!final\"`",
        _ if base.permitted.is_some() => "it is sealed",
        _ if !can_use_class(program, name, base)? => "it is not public",
        _ => return Ok(None),
    }))
}

struct NewSubclass<'n> {
    program: &'n Program<'n>,
    name: &'n [u8],
    edit: ClassEdit<'n>,
    /// The names and descriptors of the methods that the superclasses so far declare.
    seen: HashSet<Vec<u8>>,
}

impl NewSubclass<'_> {
    /// The method as the rules leave it; `None` if they remove it.
    fn declaration(&self, owner: &Arc<Header>, method: &Member<'_>) -> Result<Option<Declaration>> {
        let shape = self.program.shape(&owner.name)?;
        let access = shape.map_or(Some(method.access), |shape| shape.flags_of(method.into(), method.access));
        Ok(access.map(|access| Declaration { owner: Arc::clone(owner), access }))
    }

    fn add_constructors(&mut self, header: &Arc<Header>, base: &ClassView<'_>) -> Result<()> {
        for method in base.methods.iter().filter(|method| method.is_constructor()) {
            // A subclass can call the constructors that it could override if they were methods.
            if let Some(constructor) = self.declaration(header, method)?
                && can_override(self.program, self.name, &constructor)?
            {
                forward(&mut self.edit, base, method, constructor.access.without(Flags::VISIBILITY) | Flags::PUBLIC)?;
            }
        }
        Ok(())
    }

    fn add_methods(&mut self, base: &ClassView<'_>) -> Result<()> {
        let program = self.program;
        for header in supertypes(program, base.name)? {
            let header = header.map_err(|missing| missing_class(&missing, "which methods it inherits"))?;
            if *header.name == *base.name {
                self.add_overrides(&header, base)?;
            } else if program.before.input_name(&header.name)?.is_some() {
                self.add_overrides(
                    &header,
                    &ClassView::parse(&program.before.class(&header.name)?.unwrap_or_default())?,
                )?;
            } else if let Some(members) = program.members(&header.name)? {
                // A platform class's methods differ from release to release, so they only hide those beyond them.
                self.seen.extend(members.methods.iter().map(|method| [&method.name[..], &method.descriptor].concat()));
            }
        }
        Ok(())
    }

    /// Overrides what `owner` declares and no nearer class does. A bridge is left, since it calls an overridden method.
    fn add_overrides(&mut self, header: &Arc<Header>, owner: &ClassView<'_>) -> Result<()> {
        for method in owner.methods.iter().filter(|method| !method.name.starts_with(b"<")) {
            if let Some(inherited) = self.declaration(header, method)?
                && self.seen.insert([method.name, method.descriptor].concat())
                && can_override(self.program, self.name, &inherited)?
                && !inherited.access.has(Flags::FINAL | Flags::ABSTRACT | Flags::BRIDGE | Flags::SYNTHETIC)
            {
                forward(&mut self.edit, owner, method, inherited.access)
                    .map_err(|error| error.in_member(describe_class(owner.name)))?;
            }
        }
        Ok(())
    }
}

fn forward(edit: &mut ClassEdit<'_>, owner: &ClassView<'_>, method: &Member<'_>, access: Flags) -> Result<()> {
    let Member { name, descriptor, .. } = *method;
    let access = access.only(Flags::VISIBILITY | Flags::VARARGS | Flags::SYNTHETIC);
    let mut member = MemberEdit::new(&mut edit.pool, access, name, descriptor);
    let thrown = rows(method.attributes.named(&owner.pool, "Exceptions"), Index::read)?;
    if !thrown.is_empty() {
        let mut data = Vec::new();
        data.put_count(thrown.len(), "exceptions")?;
        for class in thrown {
            data.put_u16(edit.pool.add_class(owner.pool.class_name(class)?).0);
        }
        member.attributes.set(&mut edit.pool, "Exceptions", data);
    }
    edit.methods.push(member);

    let (method_type, mut snippet) = (MethodType::parse(descriptor)?, Snippet::default());
    let base = &edit.pool.class_name(edit.super_class)?.to_vec();
    let mut call = snippet.coder(&mut edit.pool);
    load_all(&mut call, method_type, false);
    call.with_member(op::INVOKESPECIAL, MemberRef { owner: base, name, descriptor, is_interface: false });
    call.return_value(method_type.result().kind());

    let position = edit.methods.len() - 1;
    let mut code = edit.code(position)?;
    let body = code.body(&mut edit.pool)?;
    let (start, end) = (body.new_label(), body.new_label());
    body.items.push(Item::Label(start));
    body.append(&snippet);
    body.items.push(Item::Label(end));
    body.max_stack = snippet.peak();
    // The parameters keep their names, which `log` shows and redacts by.
    let table = owner.code(method)?.and_then(|code| code.attributes.named(&owner.pool, "LocalVariableTable"));
    for old in table.map(variables).transpose()?.into_iter().flatten() {
        if old.start.0 == 0 && (1..=method_type.parameter_slots()).contains(&old.slot) {
            let name = edit.pool.add_utf8(owner.pool.utf8(old.name)?);
            let descriptor = edit.pool.add_utf8(owner.pool.utf8(old.descriptor)?);
            body.variables.push(Variable { start, end, name, descriptor, slot: old.slot });
        }
    }
    edit.set_code(position, code)
}
