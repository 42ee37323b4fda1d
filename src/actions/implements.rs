//! `implements`: adds interfaces to a class. It adds no methods.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::tables::{self, InnerClass};
use crate::classfile::{ClassView, Constants, Cursor, Flags, Index, mutf8};
use crate::select::Targets;
use crate::source::{Definition, describe_class};
use crate::weave::keys::class_name::ClassName;
use crate::weave::keys::{Keys, Mistake, OneOrMany};
use crate::weave::{Action, AddedSupertype, ClassPlan, Reshaping, Selection, Shaping};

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
            return Err(Mistake::new("implements", "this list is empty; give at least one interface"));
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

    /// Writes those of the class's new interfaces that the current rule gives it.
    fn add(&self, plan: &mut ClassPlan<'_>) -> Result<()> {
        let (shape, rule) = (plan.shape, plan.rule);
        for added in shape.interfaces.iter().filter(|added| added.rule == rule) {
            self.extend_signature(plan, &added.name)?;
            if let Some(bytes) = plan.lookup.class(&added.name)? {
                add_inner_class(plan, &ClassView::parse(&bytes)?)?;
            }
            plan.edit.interfaces.push(plan.edit.pool.add_class(&added.name));
        }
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

    fn reshaping(&self) -> Option<Reshaping<'_>> {
        Some(Reshaping::Interfaces(&self.interfaces))
    }

    fn shape(shaping: &mut Shaping<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        // A wildcard also reaches `package-info`, which is no type.
        if shaping.subject.class.name.ends_with(b"package-info") {
            return Ok(());
        }
        for selection in selections {
            for name in &selection.action.interfaces {
                match name.require(shaping.subject.lookup) {
                    Ok(interface) => add_to_shape(shaping, selection.rule, &interface.name),
                    Err(error) => shaping.refuse(Definition::Class, selection.rule, error.to_string()),
                }
            }
        }
        Ok(())
    }

    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        plan.each_rule(selections, |plan, implements, _| implements.add(plan));
        Ok(())
    }
}

/// A wildcard also reaches the interface itself.
fn add_to_shape(shaping: &mut Shaping<'_>, rule: usize, interface: &[u8]) {
    let class = shaping.subject.class;
    let is_added = shaping.shape.interfaces.iter().any(|added| *added.name == *interface);
    if is_added || interface == class.name || class.interface_names().any(|name| name == interface) {
        return;
    }
    if class.access.has(Flags::ANNOTATION) {
        let reason = format!("{} cannot be added to an annotation type", describe_class(interface));
        shaping.refuse(Definition::Class, rule, reason);
    } else {
        shaping.shape.interfaces.push(AddedSupertype { rule, name: interface.into() });
    }
}

/// Every nested class that a class names has a row in its `InnerClasses` (JVMS 4.7.6).
fn add_inner_class(plan: &mut ClassPlan<'_>, interface: &ClassView<'_>) -> Result<()> {
    let new_flags = plan.program.shape(interface.name)?.and_then(|shape| shape.flags);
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
            access: new_flags.map_or(access, |flags| flags.in_source),
        });
        edit.attributes.set(&mut edit.pool, "InnerClasses", InnerClass::write_all(&rows)?);
    }
    Ok(())
}
