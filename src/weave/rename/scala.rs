//! The new names in a Scala 2 signature, from which scalac and Scala's reflection learn what a class declares.
//!
//! A symbol has a simple name and an owner, so a package is a chain of symbols. Chains are shared by classes that may
//! not move together, so each class that moves gets the chain of its new package, and the old ones stay.

use foldhash::HashMap;

use super::literals::{StringUse, new_string};
use super::pickle::{Pickle, numbers};
use crate::classfile::annotation::{ElementValue, annotations};
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, mutf8};
use crate::source::MAX_NESTING;
use crate::weave::Program;
use crate::{Error, Result};

const TERM_NAME: u8 = 1;
const NO_SYMBOL: u8 = 3;
const FIRST_OWN_SYMBOL: u8 = 4;
const CLASS: u8 = 6;
const MODULE: u8 = 7;
const LAST_OWN_SYMBOL: u8 = 8;
const EXTERNAL: u8 = 9;
const EXTERNAL_MODULE_CLASS: u8 = 10;
const THIS_TYPE: u8 = 13;
const SINGLE_TYPE: u8 = 14;
const TYPE_REFERENCE: u8 = 16;
const STRING: u8 = 33;

// The fields of a symbol.
const NAME: usize = 0;
const OWNER: usize = 1;
const PRIVATE_WITHIN: usize = 3;
// The fields of a type.
const PREFIX: usize = 0;
const SYMBOL: usize = 1;

const EMPTY_PACKAGE: &[u8] = b"<empty>";

/// What replaces each string of the class's signature. A long one has several.
pub(super) fn renamed_signature<'c>(
    program: &Program<'_>,
    class: &'c ClassView<'_>,
) -> Result<HashMap<&'c [u8], Vec<u8>>> {
    if class.attribute("ScalaSig").is_none() {
        return Ok(HashMap::default());
    }
    let strings = signature_strings(class)?;
    let Some((_, full)) = strings.split_last() else { return Ok(HashMap::default()) };
    let unreadable = |error| Error::malformed(format!("its Scala signature cannot be renamed: {error}"));
    let old = Pickle::parse(&strings.concat()).map_err(unreadable)?;
    let mut new = Pickle::parse(&strings.concat())?;
    rename(program, &old, &mut new).map_err(unreadable)?;
    if new.entries == old.entries {
        return Ok(HashMap::default());
    }
    let text = mutf8::encode(&new.to_text()).into_owned();
    let (mut rest, mut replacements) = (&text[..], Vec::new());
    for string in full {
        // A zero takes two bytes, which must stay together.
        let end = string.len().min(rest.len());
        let (first, others) = rest.split_at(end - usize::from(rest[..end].ends_with(&[0xC0])));
        replacements.push(first.to_vec());
        rest = others;
    }
    replacements.push(rest.to_vec());
    Ok(strings.into_iter().zip(replacements).collect())
}

fn signature_strings<'c>(class: &'c ClassView<'_>) -> Result<Vec<&'c [u8]>> {
    for annotation in annotations(class.attributes, &class.pool)? {
        let descriptor = class.pool.utf8(annotation.descriptor)?;
        if let b"Lscala/reflect/ScalaSignature;" | b"Lscala/reflect/ScalaLongSignature;" = descriptor {
            let values = match annotation.element(&class.pool, b"bytes") {
                Some(ElementValue::Array(values)) => &values[..],
                one => one.map_or(&[][..], std::slice::from_ref),
            };
            let texts =
                values.iter().filter_map(|it| if let ElementValue::Constant(b's', at) = it { Some(*at) } else { None });
            return texts.map(|at| class.pool.utf8(at)).collect();
        }
    }
    Ok(Vec::new())
}

fn rename(program: &Program<'_>, old: &Pickle, new: &mut Pickle) -> Result<()> {
    let mut new_owners = HashMap::default();
    for (index, entry) in old.entries.iter().enumerate() {
        if (FIRST_OWN_SYMBOL..=LAST_OWN_SYMBOL).contains(&entry.tag)
            && let Some(boundary) = entry.field(PRIVATE_WITHIN)
            && old.get(boundary)?.tag == EXTERNAL_MODULE_CLASS
            && let package = jvm_name(program, old, boundary, 0)?
            && let Some(moved) = program.relocation()?.package(&mutf8::dotted(&package))
            && let ([package], false) = (&moved.new[..], moved.stays)
        {
            let boundary = add_package(new, &mutf8::encode(&package.replace('.', "/")));
            new.entries[index].set_field(PRIVATE_WITHIN, boundary);
        }
        if entry.tag == TERM_NAME
            && let Some(name) = program.new_method_name(&entry.data)?
        {
            new.entries[index].data = name;
        }
        // scalac copies a constant into the code that uses it.
        if entry.tag == STRING
            && let Some(text) = entry.field(NAME)
        {
            // Its entry may also be that of a method's name, which changes in place.
            let text = &old.get(text)?.data;
            let kept = program.new_method_name(text)?.map(|_| text.clone());
            if let Some(text) = new_string(program, text, StringUse::Unknown)?.text.or(kept) {
                let text = new.add(TERM_NAME, text);
                new.entries[index].set_field(NAME, text);
            }
        }
        if !matches!(entry.tag, CLASS | MODULE | EXTERNAL | EXTERNAL_MODULE_CLASS) {
            continue;
        }
        let name = jvm_name(program, old, index, 0)?;
        let Some(new_name) = program.new_name(&name)? else { continue };
        let simple = old.get(entry.field(NAME).unwrap_or_default())?;
        let owner = &name[..name.len() - simple.data.len()];
        let new_simple = if let Some(outer) = owner.strip_suffix(b"$") {
            new_name.get(program.new_name(outer)?.map_or(outer.len(), |it| it.len()) + 1..).unwrap_or_default()
        } else {
            let package = add_package(new, package_of(&new_name));
            new.entries[index].set_field(OWNER, package);
            new_owners.insert(index, package);
            new_name.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
        };
        let new_simple = new.add(simple.tag, new_simple.to_vec());
        new.entries[index].set_field(NAME, new_simple);
    }
    for (index, entry) in
        old.entries.iter().enumerate().filter(|(_, it)| matches!(it.tag, SINGLE_TYPE | TYPE_REFERENCE))
    {
        if let Some(&package) = entry.field(SYMBOL).and_then(|symbol| new_owners.get(&symbol)) {
            let prefix = new.add(THIS_TYPE, numbers(&[package]));
            new.entries[index].set_field(PREFIX, prefix);
        }
    }
    Ok(())
}

/// The internal name that a symbol has if it is a class, an object or a package.
fn jvm_name(program: &Program<'_>, pickle: &Pickle, symbol: usize, depth: usize) -> Result<Vec<u8>> {
    let entry = pickle.get(symbol)?;
    let Some(name) = entry.field(NAME).filter(|_| entry.tag != NO_SYMBOL) else { return Ok(Vec::new()) };
    let name = &pickle.get(name)?.data;
    if depth > 4 * MAX_NESTING {
        return Err(Error::malformed("a symbol owns itself"));
    }
    let owner = entry.field(OWNER).map(|owner| jvm_name(program, pickle, owner, depth + 1)).transpose()?;
    match owner {
        _ if name == EMPTY_PACKAGE || name == b"<root>" => Ok(Vec::new()),
        Some(owner) if owner.contains(&b'$') || !owner.is_empty() && program.before.input_name(&owner)?.is_some() => {
            Ok([&owner[..], b"$", name].concat())
        }
        Some(owner) if !owner.is_empty() => Ok([&owner[..], b"/", name].concat()),
        _ => Ok(name.clone()),
    }
}

fn add_package(pickle: &mut Pickle, package: &[u8]) -> usize {
    let mut owner = None;
    for part in if package.is_empty() { EMPTY_PACKAGE } else { package }.split(|&byte| byte == b'/') {
        let fields = Vec::from_iter([pickle.add(TERM_NAME, part.to_vec())].into_iter().chain(owner));
        owner = Some(pickle.add(EXTERNAL_MODULE_CLASS, numbers(&fields)));
    }
    owner.unwrap_or_default()
}
