//! Gives the classes that `kotlin.Metadata` names their new names.

use super::declarations::{Declarations, internal_name};
use super::fields::class;
use super::{CLASS, Metadata, Texts};
use crate::classfile::references::Usage;
use crate::classfile::tables::{self, InnerClass};
use crate::classfile::type_names::map_type_names;
use crate::classfile::{ClassView, FieldType, MethodType};
use crate::code::PoolBuilder;
use crate::source::describe_class;
use crate::source::kotlin::{dotted, moved_package, slashed};
use crate::{Error, Result};

/// Gives the new internal name of a class, or `None` if it keeps its name.
type NewName<'n> = dyn FnMut(&[u8]) -> Result<Option<Vec<u8>>> + 'n;

/// New data for the `RuntimeVisibleAnnotations` of a class whose other names have been changed; `None` if it is right.
///
/// `original` is the class before any renaming, and `annotations` and `pool` are those of the renamed one. The metadata
/// is worked out afresh from `original`, so it does not matter what has been done to its strings meanwhile.
pub fn rename_metadata(
    original: &ClassView<'_>,
    annotations: &[u8],
    pool: &mut PoolBuilder<'_>,
    mut new_name: impl FnMut(&[u8]) -> Result<Option<Vec<u8>>>,
    new_method_name: impl Fn(&[u8]) -> Result<Option<Vec<u8>>>,
) -> Result<Option<Vec<u8>>> {
    let Some(metadata) = Metadata::of(original) else { return Ok(None) };
    let mut texts = Texts::of(&metadata.annotation, &original.pool);
    if metadata.kind == CLASS {
        rename_nested_classes(original, &mut texts, &mut new_name)?;
    }
    for text in &mut texts.strings {
        if let Some(new) = new_string(text, &mut new_name)? {
            *text = new;
        } else if let Some(new) = new_method_name(text)? {
            *text = new;
        }
    }
    let parts = if metadata.is_facade() { &mut texts.data[..] } else { &mut [] };
    for class in parts.iter_mut().chain(texts.facade.iter_mut().filter(|name| !name.is_empty())) {
        if let Some(new) = new_name(class)? {
            *class = new;
        }
    }
    if let Some(package) = texts.package.as_mut().filter(|name| !name.is_empty())
        && let Some(new) = new_name(original.name)?
    {
        *package = dotted(&moved_package(&slashed(package), original.name, &new));
    }
    metadata.with_texts(annotations, &texts, pool)
}

/// Most classes are stored as descriptors. Local ones, and those with a `$` of their own, are as in `a/B$1.Inner`.
fn new_string(text: &[u8], new_name: &mut NewName<'_>) -> Result<Option<Vec<u8>>> {
    if MethodType::parse(text).is_ok() || FieldType::parse(text).is_ok() {
        return map_type_names(text, Usage::Descriptor, new_name);
    } else if !text.iter().any(|byte| b"/$".contains(byte)) {
        return Ok(None);
    }
    let old = internal_name(text);
    let Some(mut new) = new_name(&old)? else { return Ok(None) };
    let kept = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    new.splice(new.len() - kept.., text[text.len() - kept..].iter().copied());
    Ok(Some(new))
}

/// A class lists its nested classes by their simple names, whose strings other declarations may share.
fn rename_nested_classes(outer: &ClassView<'_>, texts: &mut Texts, new_name: &mut NewName<'_>) -> Result<()> {
    let new_outer = new_name(outer.name)?.unwrap_or(outer.name.to_vec());
    let mut renamed = Vec::new();
    for row in tables::rows(outer.attribute("InnerClasses"), InnerClass::read)? {
        let name = outer.pool.class_name(row.class)?;
        if let Some([b'$', old @ ..]) = name.strip_prefix(outer.name)
            && let Some(new) = new_name(name)?
            && let Some([b'$', new @ ..]) = new.strip_prefix(&new_outer[..])
            && new != old
        {
            renamed.push((old, new.to_vec(), name));
        }
    }
    if renamed.is_empty() {
        return Ok(());
    }
    let Some(mut declarations) = Declarations::decode(texts) else { return Ok(()) };
    let Declarations { body, strings } = &mut declarations;
    let mut nested = body.numbers(class::NESTED_NAMES);
    for (old, new, name) in renamed {
        if strings.in_field(body, class::COMPANION_NAME) == Some(old) {
            return Err(Error::refused(format!(
                "its companion object {} cannot get another simple name, because Kotlin finds it through a field of \
                 that name",
                describe_class(name)
            )));
        }
        // Two classes may swap names, so the search is among the old numbers.
        if let Some(at) = body.numbers(class::NESTED_NAMES).iter().position(|&it| strings.get(it) == Some(old)) {
            nested[at] = strings.add(&new);
        }
    }
    body.set_numbers(class::NESTED_NAMES, &nested);
    declarations.encode(texts);
    Ok(())
}
