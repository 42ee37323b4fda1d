//! `implements`: adds interfaces to a class. It adds no methods.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::jvm::convert::missing_class;
use super::jvm::visibility::can_use_class;
use super::keys::class_name::ClassName;
use super::{Keys, Mistake, OneOrMany, access};
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::tables::{self, InnerClass};
use crate::classfile::{ClassView, Constants, Cursor, Flags, Index, mutf8};
use crate::jvm::{Declared, Header, Lookup, Truth};
use crate::select::{Match, Targets, describe_class, describe_method};
use crate::weave::{Action, ClassPlan, Stage};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
pub struct ImplementsKeys {
    /// Interfaces to add, such as "app.Marker". The class must have their methods already.
    implements: OneOrMany<ClassName>,
}

impl Keys for ImplementsKeys {
    const KEYS: &[&str] = &["implements"];
    const TARGETS: Targets = Targets::CLASS;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        if self.implements.0.is_empty() {
            return Err(Mistake::new("implements", "this list is empty"));
        }
        Ok(Some(Box::new(Implements { interfaces: self.implements.0, arguments: Vec::new() })))
    }
}

pub struct Implements {
    interfaces: Vec<ClassName>,
    /// Type arguments as a signature has them, brackets included.
    arguments: Vec<u8>,
}

impl Implements {
    /// For a class tweaker's `inject-interface`: `a/B`, or `a/B<Ljava/lang/String;TT;>`.
    pub fn injecting(text: &str) -> Result<Self, String> {
        let (name, arguments) = text.split_at(text.find('<').unwrap_or(text.len()));
        let is_balanced = arguments.matches('<').count() == arguments.matches('>').count();
        if !arguments.is_empty() && !(is_balanced && (arguments.ends_with(";>") || arguments.ends_with("*>"))) {
            return Err("type arguments are written as in a signature, such as `<Ljava/lang/String;TT;>`".to_owned());
        }
        Ok(Self { interfaces: vec![name.to_owned().try_into()?], arguments: mutf8::encode(arguments).into_owned() })
    }

    fn add(&self, plan: &mut ClassPlan<'_>, interface: &Header) -> Result<()> {
        let edit = &mut plan.edit;
        if edit.interfaces.iter().any(|&known| edit.pool.class_name(known).is_ok_and(|it| *it == *interface.name)) {
            return Ok(());
        }
        let bytes = plan.lookup.class(&interface.name)?.unwrap_or_default();
        let declaration = ClassView::parse(&bytes)?;
        check_can_implement(plan, interface, &declaration)?;
        self.extend_signature(plan, &interface.name)?;
        add_inner_class(plan, &declaration)?;
        plan.edit.interfaces.push(plan.edit.pool.add_class(&interface.name));
        Ok(())
    }

    /// Reflection takes a class's generic interfaces from its signature, if it has one.
    fn extend_signature(&self, plan: &mut ClassPlan<'_>, interface: &[u8]) -> Result<()> {
        let edit = &mut plan.edit;
        let old = match edit.attributes.get(&edit.pool, "Signature") {
            Some(data) => edit.pool.utf8(Index::read(&mut Cursor::new(data))?)?.to_vec(),
            None if self.arguments.is_empty() => return Ok(()),
            None => {
                let parents = std::iter::once(&edit.super_class).chain(&edit.interfaces);
                parents.map(|&it| edit.pool.class_name(it).map(descriptor_of)).collect::<Result<Vec<_>>>()?.concat()
            }
        };
        let new = edit.pool.add_utf8(&[&old[..], b"L", interface, &self.arguments, b";"].concat());
        edit.attributes.set(&mut edit.pool, "Signature", new.0.to_be_bytes().to_vec());
        Ok(())
    }
}

impl Action for Implements {
    fn name(&self) -> &'static str {
        "implements"
    }

    fn apply(&self, plan: &mut ClassPlan<'_>, _: &[Match]) -> Result<()> {
        // A wildcard also reaches `package-info`, which is no type, and the interface itself.
        if plan.class.name.ends_with(b"package-info") {
            return Ok(());
        }
        for name in &self.interfaces {
            let interface = name.require(plan.lookup)?;
            if *interface.name != *plan.class.name {
                self.add(plan, &interface)?;
            }
        }
        plan.after_writing(Stage::Check, check_methods);
        Ok(())
    }
}

fn check_can_implement(plan: &ClassPlan<'_>, interface: &Header, declaration: &ClassView<'_>) -> Result<()> {
    let class = plan.class;
    let permitted = tables::rows(declaration.attribute("PermittedSubclasses"), Index::read)?;
    let permits = |&it: &Index| declaration.pool.class_name(it).is_ok_and(|name| name == class.name);
    let problem = if !interface.is_interface() {
        "is not an interface"
    } else if class.access.has(Flags::ANNOTATION) {
        "cannot be added to an annotation type"
    } else if !can_use_class(class.name, &interface.name, access::class_flags(plan, interface)?) {
        "is not public"
    } else if !permitted.is_empty() && !permitted.iter().any(permits) {
        "is sealed"
    } else if class.is_interface() && plan.lookup.is_subtype(&interface.name, class.name)? == Truth::Yes {
        "extends this interface"
    } else {
        return Ok(());
    };
    Err(Error::refused(format!("{} {problem}", describe_class(&interface.name))))
}

/// Every nested class that a class names has a row in its `InnerClasses` (JVMS 4.7.6).
fn add_inner_class(plan: &mut ClassPlan<'_>, interface: &ClassView<'_>) -> Result<()> {
    let edit = &mut plan.edit;
    let mut rows = tables::rows(edit.attributes.get(&edit.pool, "InnerClasses").map(|it| &**it), InnerClass::read)?;
    let is_listed = rows.iter().any(|row| edit.pool.class_name(row.class).is_ok_and(|name| name == interface.name));
    if let Some(InnerClass { outer: Some(outer), simple_name: Some(name), access, .. }) = interface.own_inner_class()?
        && !is_listed
    {
        rows.push(InnerClass {
            class: edit.pool.add_class(interface.name),
            outer: Some(edit.pool.add_class(interface.pool.class_name(outer)?)),
            simple_name: Some(edit.pool.add_utf8(interface.pool.utf8(name)?)),
            access,
        });
        edit.attributes.set(&mut edit.pool, "InnerClasses", InnerClass::write_all(&rows)?);
    }
    Ok(())
}

/// Checks the written class, so that what other rules did to its methods counts.
fn check_methods(plan: &mut ClassPlan<'_>, class: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    let added = class.interface_names().skip(plan.class.interfaces.len());
    let (mut wanted, lookup) = (Vec::new(), plan.lookup);
    for interface in supertypes(lookup, added)?.into_iter().filter(|it| it.is_interface()) {
        wanted.extend(lookup.members(&interface.name)?.map(|members| (interface, members)));
    }
    for (interface, members) in &wanted {
        for method in members.methods.iter().filter(|it| !it.access.has(Flags::STATIC | Flags::PRIVATE)) {
            if let Some(problem) = problem_with(lookup, class, method)? {
                let method = describe_method(&interface.name, &method.name, &method.descriptor);
                plan.fail(plan.describe_class(), &Error::refused(format!("it cannot implement {method}: {problem}")));
            }
        }
    }
    Ok(None)
}

fn supertypes<'n>(lookup: &Lookup<'_>, classes: impl Iterator<Item = &'n [u8]>) -> Result<Vec<Arc<Header>>> {
    let mut all = Vec::new();
    for class in classes {
        for supertype in lookup.supertypes(class)? {
            let header = supertype.map_err(|missing| missing_class(&missing, "which methods it has"))?;
            if !all.contains(&header) {
                all.push(header);
            }
        }
    }
    Ok(all)
}

/// Why a call of the interface's `method` on this class would fail (JVMS 5.4.6).
fn problem_with(lookup: &Lookup<'_>, class: &ClassView<'_>, method: &Declared) -> Result<Option<&'static str>> {
    let judge = |access: Flags| {
        (!access.has(Flags::PUBLIC) || access.has(Flags::STATIC)).then_some("its own is not a public instance method")
    };
    if let Some(own) = class.find_method(&method.name, &method.descriptor) {
        return Ok(judge(class.methods[own].access));
    }
    let mut declaring = Vec::new();
    for header in supertypes(lookup, class.super_name.into_iter().chain(class.interface_names()))? {
        let members = lookup.members(&header.name)?;
        let mut methods = members.iter().flat_map(|members| &members.methods);
        match methods.find(|it| it.name == method.name && it.descriptor == method.descriptor) {
            Some(found) if found.access.has(Flags::PRIVATE | Flags::STATIC) => {}
            Some(found) if !header.is_interface() => return Ok(judge(found.access)),
            Some(found) => declaring.push((header, found.access)),
            None => {}
        }
    }
    let (mut defaults, mut was_promised) = (0, false);
    for (header, access) in &declaring {
        let mut is_overridden = false;
        for (other, _) in declaring.iter().filter(|(other, _)| other != header) {
            is_overridden |= lookup.is_subtype(&other.name, &header.name)? == Truth::Yes;
        }
        defaults += usize::from(!is_overridden && !access.has(Flags::ABSTRACT));
        was_promised |= lookup.is_subtype(class.name, &header.name)? == Truth::Yes;
    }
    Ok(match defaults {
        0 if was_promised && class.access.has(Flags::ABSTRACT) => None,
        0 => Some("it has no such method"),
        1 => None,
        _ => Some("it would inherit two default methods for it"),
    })
}
