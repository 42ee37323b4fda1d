//! `annotate`: adds annotations to a class, method or field.
//!
//! `syntax` reads one from the rule, `declaration` reads its class, and `values` checks the one against the other.

mod declaration;
mod syntax;
mod values;

use schemars::JsonSchema;
use serde::Deserialize;

use declaration::AnnotationType;
use syntax::Written;
use values::{Encoder, is_same};

use crate::classfile::annotation::{Annotation, ElementValue, annotations};
use crate::classfile::{Constants, Flags, Version};
use crate::code::PoolBuilder;
use crate::select::{Match, Targets};
use crate::source::{Definition, MethodRole, Subject, describe_class};
use crate::weave::keys::{Keys, Mistake, OneOrMany};
use crate::weave::{Action, PatchStage, Patching};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
pub struct AnnotateKeys {
    /// Annotations to add, written as in source code, such as "@app.Audited(level = 2)".
    annotate: OneOrMany<Written>,
}

impl Keys for AnnotateKeys {
    const KEYS: &[&str] = &["annotate"];
    const TARGETS: Targets = Targets::DEFINITIONS;

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        if self.annotate.0.is_empty() {
            return Err(Mistake::new("annotate", "this list is empty; give at least one annotation"));
        }
        Ok(Some(Box::new(Annotate(self.annotate.0))))
    }
}

struct Annotate(Vec<Written>);

impl Action for Annotate {
    fn name(&self) -> &'static str {
        "annotate"
    }

    fn patch_stage(&self) -> Option<PatchStage> {
        Some(PatchStage::Annotations)
    }

    fn patch(&self, patching: &mut Patching<'_, '_>, matches: &[Match]) -> Result<()> {
        let subject = patching.subject;
        if subject.class.version < Version::JAVA_5 {
            return Err(Error::refused(
                "this class is compiled for a release older than Java 5, so the JVM would ignore its annotations",
            ));
        }
        for written in &self.0 {
            // A fault in the annotation is the same for every match, and is reported against the annotation.
            let (declared, annotation) = match encode(patching, written) {
                Ok(encoded) => encoded,
                Err(error) => {
                    patching.refuse(format!("@{}", written.class), error.to_string());
                    continue;
                }
            };
            for matched in matches.iter().filter(|it| matches!(it, Match::Class | Match::Field(_) | Match::Method(_))) {
                let Some((_, place)) = matched.place() else { continue };
                if let Err(error) = annotate(patching, place, &declared, &annotation) {
                    patching.refuse(subject.describe(place), error.to_string());
                }
            }
        }
        Ok(())
    }
}

fn encode(patching: &mut Patching<'_, '_>, written: &Written) -> Result<(AnnotationType, Annotation)> {
    let lookup = patching.subject.lookup;
    let declared = AnnotationType::find(&written.class, lookup)?;
    if declared.is_visible.is_none() {
        return Err(Error::refused(
            "the annotation has SOURCE retention, so nothing would read it from a class file; use one with CLASS or \
             RUNTIME retention",
        ));
    }
    let annotation = Encoder { pool: &mut patching.edit.pool, lookup }.annotation(written, &declared)?;
    Ok((declared, annotation))
}

/// The `ElementType`s that a definition counts as; none if no source could annotate it.
fn kinds(subject: &Subject<'_>, place: Definition) -> &'static [&'static str] {
    let class = subject.class;
    match place {
        Definition::Class if class.name.ends_with(b"package-info") => &["PACKAGE"],
        Definition::Class if class.access.has(Flags::ANNOTATION) => &["TYPE", "TYPE_USE", "ANNOTATION_TYPE"],
        Definition::Class => &["TYPE", "TYPE_USE"],
        Definition::Field(_) => &["FIELD"],
        Definition::Method(method) if class.methods[method].is_constructor() => &["CONSTRUCTOR"],
        Definition::Method(method) if class.methods[method].is_static_initializer() => &[],
        Definition::Method(method) if subject.role(method) == MethodRole::Lambda => &[],
        Definition::Method(_) => &["METHOD"],
    }
}

fn annotate(
    patching: &mut Patching<'_, '_>,
    place: Definition,
    declared: &AnnotationType,
    new: &Annotation,
) -> Result<()> {
    let Patching { subject, edit, .. } = patching;
    let is_named = patching.rules.rules[patching.rule].query.spells_definition(subject, place);
    match kinds(subject, place) {
        [] if is_named => return Err(Error::refused("a static initialiser or a lambda cannot be annotated")),
        // A wildcard also reaches these.
        kinds @ (["PACKAGE"] | ["CONSTRUCTOR"]) if !is_named && declared.check_target(kinds).is_err() => return Ok(()),
        [] => return Ok(()),
        kinds => declared.check_target(kinds)?,
    }
    let (attributes, as_it_came) = match place {
        Definition::Class => (&mut edit.attributes, subject.class.attributes),
        Definition::Field(field) => (&mut edit.fields[field].attributes, subject.class.fields[field].attributes),
        Definition::Method(method) => (&mut edit.methods[method].attributes, subject.class.methods[method].attributes),
    };
    let (pool, is_visible) = (&mut edit.pool, declared.is_visible == Some(true));
    let mut all = attributes.annotations(pool, is_visible)?;
    let own = position_of(&all, pool.utf8(new.descriptor)?, pool);
    match (own, &declared.container) {
        (Some(own), _) if is_same(&all[own], new, pool) => return Ok(()),
        (_, Some(container)) => repeat(&mut all, own, new, container, pool),
        (Some(own), None) if annotations(as_it_came, pool)?.contains(&all[own]) => all[own] = new.clone(),
        (Some(_), None) => {
            let shown = describe_class(&declared.name);
            return Err(Error::refused(format!(
                "it would get @{shown} twice, with different values; narrow one of the rules with `except`"
            )));
        }
        (None, None) => all.push(new.clone()),
    }
    attributes.set_annotations(pool, is_visible, &all)
}

fn position_of(all: &[Annotation], descriptor: &[u8], pool: &impl Constants) -> Option<usize> {
    all.iter().position(|annotation| pool.utf8(annotation.descriptor).is_ok_and(|it| it == descriptor))
}

/// Several annotations of one type stand in their container (JLS 9.7.5). `own` is the position of one that is alone.
fn repeat(
    all: &mut Vec<Annotation>,
    own: Option<usize>,
    new: &Annotation,
    container: &[u8],
    pool: &mut PoolBuilder<'_>,
) {
    let held = position_of(all, container, pool).and_then(|position| all[position].elements.first_mut());
    match (held, own) {
        (Some((_, ElementValue::Array(held))), _) => {
            if !held.iter().any(|it| matches!(it, ElementValue::Annotation(it) if is_same(it, new, pool))) {
                held.push(ElementValue::Annotation(new.clone()));
            }
        }
        (_, Some(own)) => {
            let both = ElementValue::Array([all[own].clone(), new.clone()].map(ElementValue::Annotation).into());
            all[own] =
                Annotation { descriptor: pool.add_utf8(container), elements: vec![(pool.add_utf8(b"value"), both)] };
        }
        _ => all.push(new.clone()),
    }
}
