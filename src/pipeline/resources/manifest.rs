//! The names in a manifest: the classes that are started, and the packages of an OSGi bundle.

use std::collections::BTreeSet;

use super::{configuration, internal_name, new_class};
use crate::Result;
use crate::store::bundle::split_unquoted;
use crate::store::manifest::{MANIFEST, Manifest};
use crate::weave::{EntryPoint, Program, Relocation};

/// The attributes whose value is a class name, each with the method that is called.
const CLASS_ATTRIBUTES: [(&str, &str); 6] = [
    ("Main-Class", "main"),
    ("Start-Class", "main"),
    ("Premain-Class", "premain"),
    ("Agent-Class", "agentmain"),
    ("Launcher-Agent-Class", "agentmain"),
    ("Bundle-Activator", "start"),
];
const PACKAGE_HEADERS: [&str; 4] = ["Export-Package", "Import-Package", "DynamicImport-Package", "Private-Package"];
/// These name services and resources among other text.
const MIXED_HEADERS: [&str; 5] =
    ["Provide-Capability", "Require-Capability", "Export-Service", "Import-Service", "Service-Component"];

pub fn entry_points(content: &[u8]) -> Vec<(Vec<u8>, EntryPoint<'static>)> {
    let manifest = Manifest::parse(content);
    let entry = |(key, method)| Some((internal_name(&manifest.get(key)?), EntryPoint::Method(method)));
    CLASS_ATTRIBUTES.into_iter().filter_map(entry).collect()
}

pub fn renamed(program: &Program<'_>, content: &[u8]) -> Result<Option<Vec<u8>>> {
    let (mut manifest, relocation) = (Manifest::parse(content), program.relocation()?);
    let unchanged = manifest.to_bytes();
    for (key, _) in CLASS_ATTRIBUTES {
        if let Some(new) = manifest.get(key).map(|name| new_class(program, &name)).transpose()?.flatten() {
            manifest.set(key, &new);
        }
    }
    for key in PACKAGE_HEADERS {
        if let Some(new) = manifest.get(key).and_then(|header| renamed_packages(&relocation, &header)) {
            manifest.set(key, &new);
        }
    }
    for key in MIXED_HEADERS {
        let Some(old) = manifest.get(key) else { continue };
        let new = configuration::renamed(program, MANIFEST, old.as_bytes())?;
        if new != old.as_bytes() {
            manifest.set(key, &String::from_utf8_lossy(&new));
        }
    }
    manifest.rename_sections(|name| relocation.new_folder(name).map(str::to_owned).or(relocation.new_resource(name)));
    Ok(Some(manifest.to_bytes()).filter(|new| *new != unchanged))
}

/// `None` if no package in the header moves.
fn renamed_packages(relocation: &Relocation, header: &str) -> Option<String> {
    let (mut clauses, mut is_changed) = (Vec::new(), false);
    // A package must not be imported twice, though it may be exported under several versions.
    let all = || split_unquoted(header, ',').flat_map(|clause| split_unquoted(clause, ';'));
    let mut present =
        BTreeSet::from_iter(all().filter(|it| relocation.package(it).is_none_or(|it| it.stays)).map(String::from));
    for clause in split_unquoted(header, ',') {
        let (old_parameters, old_packages): (Vec<_>, Vec<_>) =
            split_unquoted(clause, ';').partition(|it| it.contains('='));
        let mut parts = Vec::new();
        for old in &old_packages {
            parts.extend(
                packages_after(relocation, old).into_iter().filter(|new| new == old || present.insert(new.clone())),
            );
        }
        let parameters = Vec::from_iter(old_parameters.iter().map(|it| renamed_parameter(relocation, it)));
        is_changed |= parts != old_packages || parameters != old_parameters;
        if !parts.is_empty() {
            clauses.push([parts, parameters].concat().join(";"));
        }
    }
    is_changed.then(|| clauses.join(","))
}

/// The packages that hold the classes of one afterwards. It may end in a wildcard.
fn packages_after(relocation: &Relocation, old: &str) -> Vec<String> {
    let package = old.strip_suffix(".*").unwrap_or(old);
    let Some(moved) = relocation.package(package) else { return vec![old.to_owned()] };
    let stays = moved.stays || package != old;
    let new = moved.new.iter().map(|new| format!("{new}{}", &old[package.len()..]));
    stays.then(|| old.to_owned()).into_iter().chain(new).collect()
}

fn renamed_parameter(relocation: &Relocation, parameter: &str) -> String {
    let Some((_, list)) = parameter.split_once(":=").filter(|(name, _)| name.trim() == "uses") else {
        return parameter.to_owned();
    };
    let old = Vec::from_iter(list.trim().trim_matches('"').split(',').map(str::trim));
    let new = Vec::from_iter(old.iter().flat_map(|package| packages_after(relocation, package)));
    if new == old { parameter.to_owned() } else { format!("uses:=\"{}\"", new.join(",")) }
}
