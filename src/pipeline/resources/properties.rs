//! Joining the properties files in which one key has a list from each copy.

use std::collections::BTreeMap;

use java_properties::PropertiesWriter;

use crate::{Error, Result};

type Lists = BTreeMap<String, Vec<String>>;

pub fn join_lists(parts: &[&[u8]]) -> Result<Vec<u8>> {
    write(&read(parts)?)
}

/// The result is one module with the extension classes of all. Groovy takes any text as its name and version.
pub fn join_groovy_modules(parts: &[&[u8]]) -> Result<Vec<u8>> {
    let lists = read(parts)?;
    if let Some(factories) = lists.get("moduleFactory") {
        return Err(Error::refused(format!(
            "a Groovy extension module that is created by a factory ({}) cannot be merged with others",
            factories.join(" or ")
        )));
    }
    write(&lists)
}

/// Each key's items, in the order of the parts.
fn read(parts: &[&[u8]]) -> Result<Lists> {
    let mut lists = Lists::new();
    for part in parts {
        for (key, value) in java_properties::read(*part).map_err(unreadable)? {
            let list = lists.entry(key).or_default();
            for item in value.split(',').map(str::trim) {
                if !item.is_empty() && !list.iter().any(|known| known == item) {
                    list.push(item.to_owned());
                }
            }
        }
    }
    Ok(lists)
}

fn write(lists: &Lists) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    let mut writer = PropertiesWriter::new(&mut out);
    lists.iter().try_for_each(|(key, items)| writer.write(key, &items.join(","))).map_err(unreadable)?;
    writer.finish().map_err(unreadable)?;
    drop(writer);
    Ok(out)
}

fn unreadable(cause: java_properties::PropertiesError) -> Error {
    Error::malformed(cause.to_string())
}
