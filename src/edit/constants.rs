//! Rewrites the constants of a finished class. No index moves, so unknown attributes stay right.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::ClassEdit;
use crate::classfile::reach::Reach;
use crate::classfile::references::{Reference, Usage};
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{ClassView, Constant, Constants, Index, Put};
use crate::{Error, Result};

const BLANK: Constant<'static> = Constant::Utf8(b"");

/// A class without the constants and bootstrap methods that nothing uses.
pub struct Pruned<'a> {
    pub bytes: Vec<u8>,
    /// For each text that stays only because an unknown attribute may refer to it, that attribute's name.
    pub held_by: Vec<&'a [u8]>,
}

pub fn blank_unused<'a>(class: &ClassView<'a>) -> Result<Pruned<'a>> {
    let mut references = class.references()?;
    references.sort_by_key(|reference| reference.usage == Usage::Possible);
    let reach = Reach::of(class, references)?;
    let mut edit = ClassEdit::of(class);
    let mut row_numbers = Vec::new();
    let mut rows = Vec::new();
    for (row, &is_used) in class.bootstrap_methods()?.into_iter().zip(&reach.bootstraps) {
        row_numbers.push(rows.len() as u16);
        rows.extend(is_used.then_some(row));
    }
    if rows.len() < row_numbers.len() {
        edit.attributes.set(&mut edit.pool, "BootstrapMethods", BootstrapMethod::write_all(&rows)?);
    }
    let (mut constants, mut held_by) = (Vec::with_capacity(class.pool.count().into()), Vec::new());
    for (index, mut constant) in class.pool.iter() {
        let Some(user) = reach.constants[usize::from(index.0)] else {
            constants.extend(std::iter::repeat_n(BLANK, 1 + usize::from(constant.is_wide())));
            continue;
        };
        match &mut constant {
            Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } => {
                *bootstrap = row_numbers.get(usize::from(*bootstrap)).copied().unwrap_or(*bootstrap);
            }
            Constant::Utf8([_, ..]) if user.usage == Usage::Possible => held_by.push(user.attribute),
            _ => {}
        }
        constants.push(constant);
    }
    Ok(Pruned { bytes: with_pool(class, &constants, &edit.write()?[class.pool_end()..])?, held_by })
}

/// The class with each use of a text replaced by what `new_text` gives for it; `None` if nothing changes.
///
/// An entry is overwritten only if no use keeps the old text. So a string literal is safe when a name shares its entry.
/// The string constants from the index `first_added` on keep their texts.
pub fn replace_texts(
    class: &ClassView<'_>,
    references: &[Reference<'_>],
    first_added: u16,
    mut new_text: impl FnMut(&[u8], Usage) -> Result<Option<Vec<u8>>>,
) -> Result<Option<Vec<u8>>> {
    let mut constants = Vec::from_iter(class.pool.iter().map(|(_, constant)| constant));
    let is_of_method = |at| class.pool.name_and_type(at).is_ok_and(|(_, descriptor)| descriptor.starts_with(b"("));
    let usage_at = |at: Index, usage| match (usage, class.pool.get(at)) {
        (Usage::Literal, _) if at.0 >= first_added => Usage::Plain,
        (Usage::Plain, Ok(Constant::NameAndType { .. })) if is_of_method(at) => Usage::MethodName,
        _ => usage,
    };
    let certain = references.iter().filter(|reference| reference.usage != Usage::Possible);
    let in_pool =
        class.pool.iter().zip(&mut constants).flat_map(|((at, _), constant)| {
            constant.operands().map(move |(index, usage)| (*index, usage_at(at, usage)))
        });
    let mut is_kept = vec![false; class.pool.count().into()];
    let (mut known, mut changes) = (HashMap::default(), Vec::new());
    for used @ (index, usage) in in_pool.chain(certain.clone().map(|reference| (reference.index, reference.usage))) {
        let Ok(Constant::Utf8(text)) = class.pool.get(index) else { continue };
        if usage == Usage::Plain {
            is_kept[usize::from(index.0)] = true;
        } else if let Entry::Vacant(new) = known.entry(used) {
            new.insert(index);
            match new_text(text, usage)? {
                Some(text) => changes.push((used, text)),
                None => is_kept[usize::from(index.0)] = true,
            }
        }
    }
    if changes.is_empty() {
        return Ok(None);
    }
    let (mut texts, mut next) = (HashMap::default(), class.pool.count());
    let mut places = HashMap::default();
    for (used @ (index, _), text) in &changes {
        let place = *places.entry((index, text)).or_insert_with(|| {
            let is_taken = std::mem::replace(&mut is_kept[usize::from(index.0)], true);
            let place = if is_taken { Index(next) } else { *index };
            next = next.saturating_add(is_taken.into());
            texts.insert(place, Constant::Utf8(text));
            place
        });
        known.insert(*used, place);
    }
    for ((index, _), constant) in class.pool.iter().zip(&mut constants) {
        for (old, usage) in constant.operands() {
            *old = known.get(&(*old, usage_at(index, usage))).copied().unwrap_or(*old);
        }
        *constant = texts.remove(&index).unwrap_or(*constant);
    }
    constants.extend((class.pool.count()..=next).filter_map(|added| texts.remove(&Index(added))));
    let mut rest = class.bytes[class.pool_end()..].to_vec();
    for Reference { index, usage, at, .. } in certain {
        if let Some(new) = known.get(&(*index, *usage)) {
            rest[at - class.pool_end()..][..2].copy_from_slice(&new.0.to_be_bytes());
        }
    }
    with_pool(class, &constants, &rest).map(Some)
}

/// The file of `class` with other constants, and with `rest` after them.
fn with_pool(class: &ClassView<'_>, constants: &[Constant<'_>], rest: &[u8]) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(class.bytes.len() + 256);
    out.extend_from_slice(&class.bytes[..8]);
    out.put_count(1 + constants.len() + constants.iter().filter(|it| it.is_wide()).count(), "constants")?;
    for constant in constants {
        if matches!(constant, Constant::Utf8(text) if text.len() > usize::from(u16::MAX)) {
            return Err(Error::limit("a name or string would be longer than 65,535 bytes"));
        }
        constant.write(&mut out);
    }
    out.extend_from_slice(rest);
    Ok(out)
}
