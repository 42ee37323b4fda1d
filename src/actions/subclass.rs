//! `subclass`: generates a subclass whose constructors and methods only call those of `super`.

use std::sync::Arc;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use super::editing::synthetic::load_all;
use super::jvm::convert::missing_class;
use super::jvm::visibility::{Visibility, can_use_class, overrides, same_package};
use super::keys::class_name::ClassName;
use super::{Keys, Mistake};
use crate::classfile::code::variables;
use crate::classfile::tables::rows;
use crate::classfile::{ClassView, Constants, Flags, Index, Member, MemberRef, MethodType, Put, Variable, Version, op};
use crate::code::{Item, Snippet};
use crate::edit::{ClassEdit, MemberEdit};
use crate::jvm::{Header, Lookup};
use crate::select::{Match, Query, Targets, describe_class};
use crate::weave::{Action, ClassPlan, RuleBook, Stage};
use crate::{Error, Result};

/// An empty attribute by which a later run knows the class for its own work.
const MARK: &str = "classweave:subclass";

#[derive(Deserialize, JsonSchema)]
pub struct SubclassKeys {
    /// The name of a subclass to generate, which forwards to the class and which other rules can select.
    subclass: ClassName,
}

impl Keys for SubclassKeys {
    const KEYS: &[&str] = &["subclass"];
    const TARGETS: Targets = Targets::CLASS;

    fn check(&self, query: &Query) -> Result<(), Mistake> {
        self.subclass.check_definable().map_err(|reason| Mistake::new("subclass", reason))?;
        let several = || Mistake::new("subclass", "a subclass has one superclass, so `class` must name exactly one");
        query.only_class().map(drop).ok_or_else(several)
    }

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        Ok(Some(Box::new(Subclass(self.subclass))))
    }
}

struct Subclass(ClassName);

/// The superclass of the class `name`, if a rule generates that.
pub fn generated_from(rules: &RuleBook, lookup: &Lookup<'_>, name: &[u8]) -> Result<Option<Arc<Header>>> {
    let mut makers = rules.with_action::<Subclass>().filter(|(.., subclass)| subclass.0.0 == name);
    makers.find_map(|(_, rule, _)| rule.query.only_class()).map_or(Ok(None), |base| ClassName(base).find(lookup))
}

impl Action for Subclass {
    fn name(&self) -> &'static str {
        "subclass"
    }

    fn apply(&self, plan: &mut ClassPlan<'_>, _: &[Match]) -> Result<()> {
        let mut earlier = plan.rules.with_action::<Self>().take_while(|&(rule, ..)| rule < plan.rule);
        if let Some((_, other, _)) = earlier.find(|(.., other)| other.0 == self.0) {
            return Err(Error::refused(format!("{other} generates {} too", self.0)));
        }
        plan.after_writing(Stage::Check, generate_all);
        Ok(())
    }
}

/// It works on the written class, so that what other rules open or remove counts.
fn generate_all(plan: &mut ClassPlan<'_>, base: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    for selection in plan.rules.select::<Subclass>(plan.subject, plan.class)? {
        plan.rule = selection.rule;
        match generate(plan.lookup, base, &selection.action.0) {
            Ok(bytes) => plan.generated.extend(bytes),
            Err(error) => plan.fail(plan.describe_class(), &error),
        }
    }
    Ok(None)
}

/// `None` if an earlier run has made the class.
fn generate(lookup: &Lookup<'_>, base: &ClassView<'_>, name: &ClassName) -> Result<Option<Vec<u8>>> {
    if let Some(bytes) = lookup.class(&name.0)? {
        let existing = ClassView::parse(&bytes)?;
        if existing.attribute(MARK).is_none() || existing.super_name != Some(base.name) {
            return Err(Error::refused(format!("there is already a class {name}")));
        } else if lookup.input_name(&name.0)?.is_some() {
            return Ok(None);
        }
    }
    let refuse = |reason| Err(Error::refused(format!("{name} cannot extend it: {reason}")));
    if let Some(reason) = objection(base, &name.0) {
        return refuse(reason);
    }
    let access = Flags::PUBLIC | Flags::SUPER | base.access.only(Flags::ABSTRACT);
    let mut edit = ClassEdit::new(Version::major(base.version.major), access, &name.0, base.name);
    for constructor in
        base.methods.iter().filter(|it| it.is_constructor() && is_callable(&name.0, base.name, it.access))
    {
        forward(&mut edit, base, constructor, constructor.access.without(Flags::VISIBILITY) | Flags::PUBLIC)?;
    }
    if edit.methods.is_empty() {
        return refuse("it has no constructor that a subclass there can call");
    }
    let mut seen = HashSet::default();
    add_overrides(&mut edit, base, &mut seen)?;
    // A platform class's methods differ from release to release, so they only hide those that lie beyond them.
    for header in lookup.supertypes(base.name)?.into_iter().skip(1) {
        let header = header.map_err(|missing| missing_class(&missing, "which methods it inherits"))?;
        if lookup.input_name(&header.name)?.is_some() {
            add_overrides(&mut edit, &ClassView::parse(&lookup.class(&header.name)?.unwrap_or_default())?, &mut seen)?;
        } else if let Some(members) = lookup.members(&header.name)? {
            seen.extend(members.methods.iter().map(|method| [&method.name[..], &method.descriptor].concat()));
        }
    }
    edit.attributes.set(&mut edit.pool, MARK, Vec::new());
    edit.write().map(Some)
}

fn objection(base: &ClassView<'_>, name: &[u8]) -> Option<&'static str> {
    Some(match base.access {
        access if access.has(Flags::INTERFACE) => "it is an interface",
        access if access.has(Flags::ENUM) => "it is an enum",
        access if access.has(Flags::FINAL) => "it is final; add `access = \"!final\"`",
        _ if base.attribute("PermittedSubclasses").is_some() => "it is sealed",
        access if !can_use_class(name, base.name, access) => "it is not public",
        _ => return None,
    })
}

/// Whether `subclass` can call a constructor of `base` that has these flags.
pub fn is_callable(subclass: &[u8], base: &[u8], access: Flags) -> bool {
    Visibility::of(access) > if same_package(subclass, base) { Visibility::Private } else { Visibility::Package }
}

/// Overrides what `owner` declares and no nearer class does. A bridge is left, since it calls an overridden method.
fn add_overrides(edit: &mut ClassEdit<'_>, owner: &ClassView<'_>, seen: &mut HashSet<Vec<u8>>) -> Result<()> {
    for method in owner.methods.iter().filter(|method| !method.name.starts_with(b"<")) {
        if seen.insert([method.name, method.descriptor].concat())
            && overrides(edit.name()?, Flags::PUBLIC, owner.name, method.access)
            && !method.access.has(Flags::FINAL | Flags::ABSTRACT | Flags::BRIDGE | Flags::SYNTHETIC)
        {
            forward(edit, owner, method, method.access).map_err(|it| it.in_member(describe_class(owner.name)))?;
        }
    }
    Ok(())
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
