//! Changing a module descriptor for the runtime or for other classes that are added (JVMS 4.7.25, 4.7.26).

use std::collections::BTreeMap;

use super::placement::{RuntimePlace, unversioned};
use crate::classfile::{ClassView, Constant, Constants, Cursor, Index, Put, mutf8};
use crate::edit::ClassEdit;
use crate::jvm::Lookup;
use crate::runtime::{MODULE, PACKAGE};
use crate::store::{Archive, FileKind, split_path, split_root};
use crate::weave::{Rule, Weaver};
use crate::{Error, Result};

/// `requires static`: the module need not be there at run time.
const STATIC_PHASE: u16 = 0x0040;
const REQUIRES_ROW_SIZE: usize = 6;

/// The JDK's modules that rules need, each with whether this module can no longer run without it.
pub type JdkModules = BTreeMap<String, bool>;

/// The root of the classes that `path` describes, if it is a module descriptor's.
pub fn module_root(path: &str) -> Option<&str> {
    let (directory, name) = split_path(path);
    (name == "module-info.class").then(|| unversioned(directory))
}

/// The descriptor for a module that finds the runtime at `place`, if it has to change.
pub fn linked(descriptor: &[u8], place: &RuntimePlace) -> Result<Option<Vec<u8>>> {
    if let RuntimePlace::Classes(_) = place {
        return with_package(descriptor, PACKAGE);
    }
    with_requirement(descriptor, MODULE, true)
}

/// The JDK's modules with classes that the rules bring into woven code, as a patch that uses `java.sql` does.
pub fn added_jdk_modules(weaver: &Weaver, lookup: &Lookup<'_>, module: ModuleClasses<'_>) -> Result<JdkModules> {
    let mut modules = JdkModules::new();
    for rule in weaver.rules() {
        for class in weaver.dependencies_of(rule, lookup)? {
            let Some(required) = lookup.jdk_module_of(&class)? else { continue };
            let Some(is_new_use) = module.comes_to_use(&class, rule, lookup)? else { continue };
            *modules.entry(required).or_default() |= is_new_use;
        }
    }
    Ok(modules)
}

/// The classes of the module that is being described.
#[derive(Clone, Copy)]
pub enum ModuleClasses<'m> {
    InArchive(&'m Archive),
    /// Those of the input directories, which may be parts of one module, as for Java's and Kotlin's classes.
    InDirectories,
}

impl ModuleClasses<'_> {
    /// Whether `rule` may make one of them use `used`, which it did not use before. `None` if it matches none of them.
    fn comes_to_use(self, used: &[u8], rule: &Rule, lookup: &Lookup<'_>) -> Result<Option<bool>> {
        let Some(targets) = rule.query.named_classes(lookup)? else {
            // The cache would not notice a new class in a directory, so any is taken to be there.
            let Self::InArchive(archive) = self else { return Ok(Some(true)) };
            return Ok(class_names(archive).any(|name| rule.query.may_match_class(&name)).then_some(true));
        };
        let mut is_new_use = None;
        for target in targets {
            if self.holds(&target, lookup)?
                && let Some(bytes) = lookup.class(&target)?
            {
                *is_new_use.get_or_insert(false) |= ClassView::parse(&bytes)?.pool.classes().all(|it| it.1 != used);
            }
        }
        Ok(is_new_use)
    }

    fn holds(self, class: &[u8], lookup: &Lookup<'_>) -> Result<bool> {
        Ok(match self {
            Self::InArchive(archive) => class_names(archive).any(|name| name == class),
            Self::InDirectories => {
                lookup.input_name(class)?.is_some_and(|input| FileKind::of(input.as_bytes()) != FileKind::Archive)
            }
        })
    }
}

fn class_names(archive: &Archive) -> impl Iterator<Item = Vec<u8>> {
    let name_at = |path: &str| Some(mutf8::encode(split_root(path.strip_suffix(".class")?).1).into_owned());
    archive.entries().filter_map(move |entry| name_at(&entry.path()))
}

/// The descriptor for a module that reads these modules too, if it has to change.
pub fn requiring(descriptor: &[u8], modules: &JdkModules) -> Result<Option<Vec<u8>>> {
    let mut new = None;
    for (module, &is_vital) in modules {
        new = with_requirement(new.as_deref().unwrap_or(descriptor), module, is_vital)?.or(new);
    }
    Ok(new)
}

fn with_requirement(descriptor: &[u8], required: &str, is_vital: bool) -> Result<Option<Vec<u8>>> {
    let class = ClassView::parse(descriptor)?;
    let module = class.attribute("Module").and_then(|data| data.split_at_checked(6));
    let (name_flags_and_version, requires) =
        module.ok_or_else(|| Error::malformed("this module descriptor has no Module attribute"))?;
    let mut edit = ClassEdit::of(&class);
    let requires = if let Some(row) = row_of(&class, requires, REQUIRES_ROW_SIZE, required)? {
        // The table's count and the row's module come first.
        let at = 2 + row * REQUIRES_ROW_SIZE + 2;
        let flags = Cursor::new(&requires[at..]).u16()?;
        if !is_vital || flags & STATIC_PHASE == 0 {
            return Ok(None);
        }
        [&requires[..at], &(flags & !STATIC_PHASE).to_be_bytes(), &requires[at + 2..]].concat()
    } else {
        let name = edit.pool.add_utf8(required.as_bytes());
        with_row(requires, &[edit.pool.add(Constant::Module(name)).0, 0, 0])?
    };
    edit.attributes.set(&mut edit.pool, "Module", [name_flags_and_version, &requires].concat());
    edit.write().map(Some)
}

/// The descriptor for a module that also holds the package with this internal name, if it has to change.
pub fn with_package(descriptor: &[u8], package: &str) -> Result<Option<Vec<u8>>> {
    let class = ClassView::parse(descriptor)?;
    // Without this attribute the JVM finds the packages by looking.
    let Some(packages) = class.attribute("ModulePackages") else { return Ok(None) };
    if row_of(&class, packages, 2, package)?.is_some() {
        return Ok(None);
    }
    let mut edit = ClassEdit::of(&class);
    let name = edit.pool.add_utf8(package.as_bytes());
    let packages = with_row(packages, &[edit.pool.add(Constant::Package(name)).0])?;
    edit.attributes.set(&mut edit.pool, "ModulePackages", packages);
    edit.write().map(Some)
}

/// The row of the counted `table` that begins with the module or package `name`.
fn row_of(class: &ClassView<'_>, table: &[u8], row_size: usize, name: &str) -> Result<Option<usize>> {
    let rows = Cursor::new(table).list(|cursor| Cursor::new(cursor.take(row_size)?).u16())?;
    Ok(rows.into_iter().position(|index| match class.pool.get(Index(index)) {
        Ok(Constant::Module(text) | Constant::Package(text)) => {
            class.pool.utf8(text).is_ok_and(|text| text == name.as_bytes())
        }
        _ => false,
    }))
}

/// The counted `table`, and whatever follows it, with `row` added at the table's end.
fn with_row(table: &[u8], row: &[u16]) -> Result<Vec<u8>> {
    let mut cursor = Cursor::new(table);
    let count = usize::from(cursor.u16()?);
    let mut out = Vec::new();
    out.put_count(count + 1, "rows in a module descriptor's table")?;
    out.extend(cursor.take(count * 2 * row.len())?);
    row.iter().for_each(|&word| out.put_u16(word));
    out.extend(cursor.rest());
    Ok(out)
}
