//! `META-INF/*.kotlin_module`, by which kotlinc finds the classes that hold each package's top-level declarations.
//!
//! The file is a version, from Kotlin 1.4 on some flags, and the `Module` message of Kotlin's `jvm_module.proto`.

use std::collections::BTreeMap;

use super::protobuf::Message;
use super::{dotted, moved_package, slashed};
use crate::classfile::view::package_of;
use crate::classfile::{Cursor, mutf8};
use crate::source::describe_class;
use crate::{Error, Result};

const PACKAGES: u64 = 1;
const JVM_PACKAGE_NAMES: u64 = 3;

// The fields of `PackageParts`. An outside part is one that `@JvmPackageName` puts in another package.
const PACKAGE_NAME: u64 = 1;
const PARTS: u64 = 2;
const FACADE_NUMBERS: u64 = 3;
const FACADES: u64 = 4;
const OUTSIDE_PARTS: u64 = 5;
const OUTSIDE_PACKAGE_NUMBERS: u64 = 6;
const OUTSIDE_FACADE_NUMBERS: u64 = 7;

/// The class of one source file. All names are internal names.
#[derive(PartialEq, Eq)]
struct Part {
    kotlin_package: Vec<u8>,
    class: Vec<u8>,
    /// The class that callers name, if several files share one.
    facade: Option<Vec<u8>>,
}

/// The file with each class under the name that `name_after` gives it; `None` if nothing changes.
///
/// `name_after` takes an internal name, and gives that same name for a class that stays and `None` for a removed one.
pub fn rewrite_module_file(
    file: &[u8],
    mut name_after: impl FnMut(&[u8]) -> Result<Option<Vec<u8>>>,
) -> Result<Option<Vec<u8>>> {
    let (head, mut module) = parse(file)?;
    let (old, mut new) = (read_parts(&module), Vec::new());
    for part in &old {
        let Some(class) = name_after(&part.class)? else { continue };
        let facade = match &part.facade {
            Some(facade) => match name_after(facade)? {
                // Callers can name only the facade.
                None => continue,
                kept => kept,
            },
            None => None,
        };
        if let Some(facade) = facade.as_deref().filter(|facade| package_of(facade) != package_of(&class)) {
            return Err(Error::refused(format!(
                "{} and its part {} would be in different packages, where kotlinc could not find them; move them \
                 together",
                describe_class(facade),
                describe_class(&class)
            )));
        }
        new.push(Part { kotlin_package: moved_package(&part.kotlin_package, &part.class, &class), class, facade });
    }
    if new == old {
        return Ok(None);
    }
    write_parts(&mut module, &new);
    Ok(Some([head, &module.to_bytes()].concat()))
}

/// One file that lists the classes of all. The rest is that of the file with the most, since a multiplatform library's
/// common part has a namesake that lists none.
pub fn join_module_files(files: &[&[u8]]) -> Result<Vec<u8>> {
    let modules = files.iter().filter(|file| !file.is_empty()).map(|file| parse(file)).collect::<Result<Vec<_>>>()?;
    let mut parts = Vec::new();
    for part in modules.iter().flat_map(|(_, module)| read_parts(module)) {
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    let Some((head, mut module)) = modules.into_iter().max_by_key(|(_, module)| read_parts(module).len()) else {
        return Ok(Vec::new());
    };
    write_parts(&mut module, &parts);
    Ok([head, &module.to_bytes()].concat())
}

fn parse(file: &[u8]) -> Result<(&[u8], Message)> {
    let malformed = || Error::malformed("this is not in the format of a Kotlin module file");
    let (head, body) = file.split_at(head_length(file).map_err(|_| malformed())?);
    Ok((head, Message::parse(body).ok_or_else(malformed)?))
}

fn head_length(file: &[u8]) -> Result<usize> {
    let mut cursor = Cursor::new(file);
    let version = (0..cursor.u32()?).map(|_| cursor.u32()).collect::<Result<Vec<_>>>()?;
    if version[..] >= [1, 4][..] {
        cursor.u32()?;
    }
    Ok(cursor.position())
}

fn read_parts(module: &Message) -> Vec<Part> {
    let name_in_class_file = |text: &[u8]| slashed(&mutf8::encode(&String::from_utf8_lossy(text)));
    let jvm_packages = Vec::from_iter(module.texts(JVM_PACKAGE_NAMES).map(name_in_class_file));
    let mut parts = Vec::new();
    for package in module.messages(PACKAGES) {
        let kotlin_package = name_in_class_file(package.texts(PACKAGE_NAME).next().unwrap_or_default());
        let facades = Vec::from_iter(package.texts(FACADES));
        let mut add = |jvm_package: &[u8], name: &[u8], facade_number: Option<&u64>| {
            let separator: &[u8] = if jvm_package.is_empty() { b"" } else { b"/" };
            let whole = |name: &[u8]| [jvm_package, separator, &name_in_class_file(name)].concat();
            let facade = facade_number.and_then(|&number| facades.get((number as usize).checked_sub(1)?));
            let facade = facade.map(|facade| whole(facade));
            parts.push(Part { kotlin_package: kotlin_package.clone(), class: whole(name), facade });
        };
        let facade_numbers = package.numbers(FACADE_NUMBERS);
        for (position, name) in package.texts(PARTS).enumerate() {
            add(&kotlin_package, name, facade_numbers.get(position));
        }
        let facade_numbers = package.numbers(OUTSIDE_FACADE_NUMBERS);
        let package_numbers = package.numbers(OUTSIDE_PACKAGE_NUMBERS);
        for (position, name) in package.texts(OUTSIDE_PARTS).enumerate() {
            let number = package_numbers.get(position).or(package_numbers.last());
            if let Some(jvm_package) = number.and_then(|&number| jvm_packages.get(number as usize)) {
                add(jvm_package, name, facade_numbers.get(position));
            }
        }
    }
    parts
}

fn write_parts(module: &mut Message, parts: &[Part]) {
    let mut by_package = BTreeMap::<_, Vec<_>>::new();
    parts.iter().for_each(|part| by_package.entry(&part.kotlin_package[..]).or_default().push(part));
    module.remove(PACKAGES);
    module.remove(JVM_PACKAGE_NAMES);
    let mut jvm_packages = Vec::new();
    for (name, parts) in by_package {
        let (mut package, mut facades) = (Message::default(), Vec::new());
        add_name(&mut package, PACKAGE_NAME, &dotted(name));
        let (inside, outside): (Vec<&Part>, _) = parts.iter().partition(|part| package_of(&part.class) == name);
        for (parts, names, numbers) in
            [(&inside, PARTS, FACADE_NUMBERS), (&outside, OUTSIDE_PARTS, OUTSIDE_FACADE_NUMBERS)]
        {
            let mut facade_numbers = Vec::new();
            for part in parts {
                add_name(&mut package, names, short_name(&part.class));
                facade_numbers
                    .push(part.facade.as_deref().map_or(0, |it| 1 + position_in(&mut facades, short_name(it))));
            }
            package.set_numbers(numbers, &facade_numbers);
        }
        let package_numbers = outside.iter().map(|part| position_in(&mut jvm_packages, package_of(&part.class)));
        package.set_numbers(OUTSIDE_PACKAGE_NUMBERS, &Vec::from_iter(package_numbers));
        facades.iter().for_each(|facade| add_name(&mut package, FACADES, facade));
        module.add_message(PACKAGES, &package);
    }
    jvm_packages.iter().for_each(|name| add_name(module, JVM_PACKAGE_NAMES, &dotted(name)));
}

fn add_name(message: &mut Message, field: u64, name: &[u8]) {
    message.add_text(field, mutf8::text(name).as_bytes());
}

fn short_name(class: &[u8]) -> &[u8] {
    class.rsplit(|&byte| byte == b'/').next().unwrap_or(class)
}

/// Adds the name to the list if it is not there.
fn position_in<'n>(list: &mut Vec<&'n [u8]>, name: &'n [u8]) -> u64 {
    let known = list.iter().position(|known| *known == name);
    if known.is_none() {
        list.push(name);
    }
    known.unwrap_or(list.len() - 1) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(package: &str, class: &str, facade: Option<&str>) -> Part {
        Part { kotlin_package: package.into(), class: class.into(), facade: facade.map(Vec::from) }
    }

    fn file(parts: &[Part]) -> Vec<u8> {
        let mut module = Message::default();
        write_parts(&mut module, parts);
        [[3, 2, 3, 0, 0].map(u32::to_be_bytes).concat(), module.to_bytes()].concat()
    }

    #[test]
    fn parts_follow_their_classes() {
        let old = file(&[
            part("", "RootKt", None),
            part("a", "a/GoneKt", None),
            part("a", "a/All__OneKt", Some("a/All")),
            part("a", "a/jdk8/NewKt", None),
        ]);
        let name_after = |name: &[u8]| Ok((name != b"a/GoneKt").then(|| [b"x/", name].concat()));
        let new = file(&[
            part("x", "x/RootKt", None),
            part("x/a", "x/a/All__OneKt", Some("x/a/All")),
            part("x/a", "x/a/jdk8/NewKt", None),
        ]);
        assert_eq!(rewrite_module_file(&old, name_after).unwrap(), Some(new));
        assert_eq!(rewrite_module_file(&old, |name| Ok(Some(name.to_vec()))).unwrap(), None);
    }

    #[test]
    fn files_of_one_name_are_joined() {
        let (one, other) = (|| part("a", "a/OneKt", None), || part("b", "b/OtherKt", None));
        let joined = join_module_files(&[b"", &file(&[]), &file(&[one()]), &file(&[one(), other()])]).unwrap();
        assert_eq!(joined, file(&[one(), other()]));
    }

    #[test]
    fn a_part_that_leaves_its_facade_and_a_damaged_file_are_refused() {
        let old = file(&[part("a", "a/All__OneKt", Some("a/All"))]);
        let name_after = |name: &[u8]| Ok(Some(if name == b"a/All" { b"b/All".to_vec() } else { name.to_vec() }));
        assert!(rewrite_module_file(&old, name_after).unwrap_err().message().contains("move them together"));
        for length in [2, 9, old.len() - 1] {
            assert!(rewrite_module_file(&old[..length], name_after).unwrap_err().message().contains("format"));
        }
    }
}
