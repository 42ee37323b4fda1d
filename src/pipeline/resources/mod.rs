//! The resources that name classes, and those that a program reads from every input at once.

use crate::Result;
use crate::classfile::mutf8;
use crate::jvm::Lookup;
use crate::store::manifest::{Manifest, is_manifest};
use crate::store::split_path;
use crate::weave::{EntryPoint, Note, Weaver};

/// The manifest attributes whose value is a class name, each with the method that is called.
const CLASS_ATTRIBUTES: [(&str, &str); 5] = [
    ("Main-Class", "main"),
    ("Start-Class", "main"),
    ("Premain-Class", "premain"),
    ("Agent-Class", "agentmain"),
    ("Launcher-Agent-Class", "agentmain"),
];

pub fn is_service_file(path: &str) -> bool {
    let (directory, name) = split_path(path);
    !name.is_empty() && (directory == "META-INF/services/" || directory.ends_with("/META-INF/services/"))
}

pub fn names_classes(path: &str) -> bool {
    is_service_file(path) || is_manifest(path.as_bytes())
}

/// The path and content of a resource that [`names_classes`], if `rename` rules change either.
pub fn renamed(weaver: &Weaver, lookup: &Lookup<'_>, path: &str, content: &[u8]) -> Result<Option<(String, Vec<u8>)>> {
    let new_name = |name: &str| -> Result<Option<String>> {
        Ok(weaver.renamed(&internal_name(name), lookup)?.map(|new| mutf8::dotted(&new)))
    };
    if is_manifest(path.as_bytes()) {
        let (mut manifest, mut is_changed) = (Manifest::parse(content), false);
        for (key, _) in CLASS_ATTRIBUTES {
            if let Some(new) = manifest.get(key).map(|name| new_name(&name)).transpose()?.flatten() {
                manifest.set(key, &new);
                is_changed = true;
            }
        }
        return Ok(is_changed.then(|| (path.to_owned(), manifest.to_bytes())));
    }
    let mut lines = Vec::new();
    for line in lines_of(content) {
        let text = String::from_utf8_lossy(line);
        let provider = provider_in(&text);
        match new_name(provider)? {
            Some(new) => lines.extend(text.replacen(provider, &new, 1).bytes()),
            None => lines.extend(line),
        }
    }
    let (directory, service) = split_path(path);
    let new_path = new_name(service)?.map_or_else(|| path.to_owned(), |new| format!("{directory}{new}"));
    Ok((new_path != path || lines != content).then_some((new_path, lines)))
}

/// The errors for the classes that a resource names, if the rules leave them unfit for that.
pub fn broken_links(weaver: &Weaver, lookup: &Lookup<'_>, path: &str, content: &[u8]) -> Result<Vec<Note>> {
    let service = internal_name(split_path(path).1);
    let mut entries = Vec::new();
    if is_manifest(path.as_bytes()) {
        let manifest = Manifest::parse(content);
        for (key, method) in CLASS_ATTRIBUTES {
            entries.extend(manifest.get(key).map(|class| (internal_name(class.trim()), EntryPoint::Method(method))));
        }
    } else {
        for line in lines_of(content).map(String::from_utf8_lossy) {
            entries.push((internal_name(provider_in(&line)), EntryPoint::Provider(&service)));
        }
    }
    let named = entries.into_iter().filter(|(class, _)| !class.is_empty());
    named.filter_map(|(class, entry)| weaver.check_entry_point(path, &class, entry, lookup).transpose()).collect()
}

fn lines_of(service_file: &[u8]) -> impl Iterator<Item = &[u8]> {
    service_file.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
}

fn provider_in(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

fn internal_name(dotted: &str) -> Vec<u8> {
    mutf8::encode(&dotted.replace('.', "/")).into_owned()
}

/// Whether the copies of `path` in several inputs, one after the other, mean what they meant apart.
pub fn is_joinable(path: &str) -> bool {
    let (directory, name) = split_path(path);
    let is_legal_text = ["LICENSE", "NOTICE"].iter().any(|stem| name.to_ascii_uppercase().starts_with(stem))
        && ["", "META-INF/"].contains(&directory)
        && !name.ends_with(".class");
    is_service_file(path)
        || is_legal_text
        || directory == "META-INF/spring/" && name.ends_with(".imports")
        || ["META-INF/spring.handlers", "META-INF/spring.schemas", "reference.conf"].contains(&path)
}

/// Each distinct part once, starting on a new line.
pub fn join(parts: &[Vec<u8>]) -> Vec<u8> {
    let mut joined = Vec::new();
    for (_, part) in parts.iter().enumerate().filter(|(index, part)| !parts[..*index].contains(part)) {
        if !joined.is_empty() && !joined.ends_with(b"\n") {
            joined.push(b'\n');
        }
        joined.extend(part);
    }
    joined
}
