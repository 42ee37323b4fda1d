//! How the woven classes of an OSGi bundle reach the runtime and the hooks. A framework ignores `Class-Path`.
//!
//! No bundle of ours can be counted on to be installed. So each woven bundle carries the runtime, and both exports and
//! imports it: the framework then wires them all to one copy, which gives one profile.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::classfile::mutf8;
use crate::classfile::view::package_of;
use crate::runtime::{CLASSES, MODULE, is_runtime_class};
use crate::store::bundle::split_unquoted;
use crate::store::manifest::Manifest;
use crate::store::{Archive, FileKind, split_path};

/// A class path and a module path never look here, and Android's packaging leaves out a folder with such a name.
pub const CARRIED_RUNTIME: &str = "META-INF/_classweave/classweave-runtime.jar";

/// The runtime's package, with an attribute that keeps the runtimes of two releases apart.
pub static RUNTIME_CLAUSE: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = blake3::Hasher::new();
    CLASSES.iter().for_each(|(_, bytes)| _ = hasher.update(bytes));
    format!("{MODULE};build={}", &hasher.finalize().to_hex()[..16])
});

/// Where a bundle has its copy of the runtime.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuntimeCopy {
    AmongClasses,
    Carried,
    /// The user installs the runtime's jar, which is a bundle too.
    Installed,
}

pub fn link_runtime(manifest: &mut Manifest, bundle: &Archive, copy: RuntimeCopy) {
    if copy == RuntimeCopy::Carried {
        if manifest.get("Bundle-ClassPath").is_none() {
            manifest.set("Bundle-ClassPath", ".");
        }
        manifest.set_clause("Bundle-ClassPath", CARRIED_RUNTIME);
    }
    // The runtime must see the Kotlin library that the bundle sees, which another bundle's copy may not.
    let has_own_kotlin =
        bundle.entries().any(|it| it.name().starts_with(b"kotlin/") || it.path().contains("kotlin-stdlib"));
    if copy == RuntimeCopy::Installed || !has_own_kotlin {
        manifest.set_clause("Import-Package", &format!("{};resolution:=optional", *RUNTIME_CLAUSE));
    }
    if copy != RuntimeCopy::Installed && !has_own_kotlin {
        export_runtime(manifest);
    }
}

pub fn export_runtime(manifest: &mut Manifest) {
    manifest.set_clause("Export-Package", &RUNTIME_CLAUSE);
    manifest.set_clause("DynamicImport-Package", "kotlin;kotlin.coroutines;kotlin.coroutines.jvm.internal");
}

/// Drops the imports of packages that a merge has put into the bundle, unless it exports them too. If they are renamed,
/// no other bundle can have them.
pub fn drop_own_imports(manifest: &mut Manifest, holds: impl Fn(&str) -> bool) {
    let Some(imports) = manifest.get("Import-Package") else { return };
    let exports = manifest.get("Export-Package").unwrap_or_default();
    let is_exported =
        |package: &str| split_unquoted(&exports, ',').flat_map(|it| split_unquoted(it, ';')).any(|it| it == package);
    let mut clauses = Vec::new();
    for clause in split_unquoted(&imports, ',') {
        let parts = Vec::from_iter(split_unquoted(clause, ';').filter(|it| !holds(it) || is_exported(it)));
        if parts.iter().any(|part| !part.contains('=')) {
            clauses.push(parts.join(";"));
        }
    }
    if clauses.is_empty() {
        manifest.remove("Import-Package");
    } else if clauses != Vec::from_iter(split_unquoted(&imports, ',')) {
        manifest.set("Import-Package", &clauses.join(","));
    }
}

/// Lets the bundle find these classes in any other that exports them. Returns whether it lacks any.
pub fn import_on_demand(manifest: &mut Manifest, bundle: &Archive, classes: &[Vec<u8>]) -> bool {
    let wanted = classes.iter().filter(|class| !is_runtime_class(class) && !class.starts_with(b"java/"));
    let mut packages = BTreeSet::from_iter(wanted.map(|class| mutf8::text(package_of(class))));
    packages.retain(|package| {
        let classes = bundle.entries().filter(|entry| entry.kind() == FileKind::Class);
        let mut folders = classes.map(|entry| split_path(&entry.path()).0.trim_end_matches('/').to_owned());
        !package.is_empty() && folders.all(|folder| folder != *package)
    });
    packages.iter().for_each(|package| manifest.set_clause("DynamicImport-Package", &package.replace('/', ".")));
    !packages.is_empty()
}
