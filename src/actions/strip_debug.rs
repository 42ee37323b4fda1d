//! `strip-debug`: drops line numbers, local variable tables and the source file's name.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::classfile::annotation::Annotation;
use crate::classfile::references::KOTLIN_DEBUG_METADATA;
use crate::classfile::{Attribute, ClassView, Code, Cursor, Pool, Put};
use crate::code::put_attribute;
use crate::edit::ClassEdit;
use crate::select::{Match, Targets};
use crate::source::MethodRole;
use crate::weave::keys::{Keys, Mistake};
use crate::weave::{Action, ClassPlan, Selection};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct StripDebugKeys {
    /// Remove line numbers and local variable tables. For a whole class, also remove the name of its source file.
    strip_debug: bool,
}

impl Keys for StripDebugKeys {
    const KEYS: &[&str] = &["strip-debug"];
    const TARGETS: Targets = Targets::CLASS.union(Targets::METHOD);

    fn into_action(self, _: Targets) -> Result<Option<Box<dyn Action>>, Mistake> {
        Ok(self.strip_debug.then(|| Box::new(StripDebug) as _))
    }
}

struct StripDebug;

impl Action for StripDebug {
    fn name(&self) -> &'static str {
        "strip-debug"
    }

    fn edit(plan: &mut ClassPlan<'_>, selections: &[Selection<'_, Self>]) -> Result<()> {
        plan.has_dropped_text = true;
        let class = plan.class;
        for method in single_methods(plan, selections).unwrap_or_default() {
            if class.code(&class.methods[method])?.is_some_and(|code| has_debug_tables(&code, &class.pool)) {
                let (body, _) = plan.body(method)?;
                (body.lines, body.variables, body.generic_variables) = Default::default();
            }
        }
        Ok(())
    }

    fn rewrite(
        plan: &mut ClassPlan<'_>,
        written: &[u8],
        selections: &[Selection<'_, Self>],
    ) -> Result<Option<Vec<u8>>> {
        if single_methods(plan, selections).is_some() {
            Ok(None)
        } else {
            strip_class(plan, &ClassView::parse(written)?)
        }
    }
}

/// The positions of the methods to strip; `None` if the rules cover the whole class.
fn single_methods(plan: &ClassPlan<'_>, selections: &[Selection<'_, StripDebug>]) -> Option<Vec<usize>> {
    let (methods, subject) = (&plan.class.methods, plan.subject);
    let mut is_matched = vec![false; methods.len()];
    for matched in selections.iter().flat_map(|selection| selection.matches) {
        let method = match matched {
            Match::Class => return None,
            Match::Method(method) => subject.implementation(*method).inspect(|_| is_matched[*method] = true),
            Match::Lambda(lambda) => lambda.body,
            _ => None,
        };
        method.into_iter().for_each(|method| is_matched[method] = true);
    }
    let is_covered = |method: usize| {
        is_matched[method] || !methods[method].has_code() || subject.role(method) == MethodRole::Forwarder
    };
    if (0..methods.len()).all(is_covered) {
        return None;
    }
    Some((0..methods.len()).filter(|&method| is_matched[method]).collect())
}

/// It works on the written class, so that code which other actions added or moved is stripped too.
fn strip_class(plan: &mut ClassPlan<'_>, class: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    let mut edit = ClassEdit::of(class);
    for (method, planned) in edit.methods.iter_mut().zip(&plan.edit.methods) {
        let Some(data) = method.attributes.get(&class.pool, "Code") else { continue };
        if let Some(stripped) = strip_code(data, &class.pool)? {
            let is_untouched = matches!(planned.attributes.get(&plan.edit.pool, "Code"), Some(Cow::Borrowed(_)));
            plan.tally.methods_changed += u64::from(is_untouched);
            method.attributes.set(&mut edit.pool, "Code", stripped);
        }
    }
    for name in ["SourceFile", "SourceDebugExtension"] {
        edit.attributes.remove(&class.pool, name);
    }
    for name in ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"] {
        // The JVM ignores a damaged table, so such a one is kept.
        if let Some(Ok(kept)) = class.attribute(name).map(|data| strip_annotations(data, &class.pool)) {
            edit.attributes.set(&mut edit.pool, name, kept);
        }
    }
    (!edit.is_same_as(class)).then(|| edit.write()).transpose()
}

fn is_debug_table(attribute: &Attribute<'_>, pool: &Pool<'_>) -> bool {
    matches!(
        pool.utf8(attribute.name),
        Ok(b"LineNumberTable" | b"LocalVariableTable" | b"LocalVariableTypeTable" | b"CharacterRangeTable")
    )
}

fn has_debug_tables(code: &Code<'_>, pool: &Pool<'_>) -> bool {
    { code.attributes }.any(|attribute| is_debug_table(&attribute, pool))
}

/// The code does not move, so it is copied without being decoded.
fn strip_code(data: &[u8], pool: &Pool<'_>) -> Result<Option<Vec<u8>>> {
    let code = Code::parse(data)?;
    if !has_debug_tables(&code, pool) {
        return Ok(None);
    }
    let mut out = data[..8 + code.bytes.len() + 2 + 8 * code.handlers().len()].to_vec();
    let kept = code.attributes.filter(|attribute| !is_debug_table(attribute, pool));
    out.put_count(kept.clone().count(), "attributes")?;
    for attribute in kept {
        put_attribute(&mut out, attribute.name, |out| {
            out.extend_from_slice(attribute.data);
            Ok(())
        })?;
    }
    Ok(Some(out))
}

/// kotlinc repeats file names, lines and variable names in two annotations.
fn strip_annotations(data: &[u8], pool: &Pool<'_>) -> Result<Vec<u8>> {
    let annotations = Cursor::new(data).list(|cursor| {
        let (start, descriptor) = (cursor.position(), pool.utf8(Annotation::read(cursor)?.descriptor)?);
        let is_debug = matches!(descriptor, KOTLIN_DEBUG_METADATA | b"Lkotlin/jvm/internal/SourceDebugExtension;");
        Ok((!is_debug).then(|| &data[start..cursor.position()]))
    })?;
    let mut out = Vec::with_capacity(data.len());
    out.put_count(annotations.iter().flatten().count(), "annotations")?;
    annotations.into_iter().flatten().for_each(|annotation| out.extend_from_slice(annotation));
    Ok(out)
}
