//! Rewrites the names in a written class, and reports those that it cannot vouch for.

use foldhash::{HashMap, HashSet};

use super::literals::{StringUse, new_string};
use super::methods::is_named_after_trait;
use super::module::new_package;
use super::names::Renamed;
use super::relative::{computes_names, loads_resources};
use super::scala::renamed_signature;
use super::tasty::{is_quote, renamed_quote};
use crate::classfile::references::Usage;
use crate::classfile::type_names::map_type_names;
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Constants, FieldType, Flags, Index, MethodType, mutf8};
use crate::edit::{ClassEdit, blank_unused, replace_texts};
use crate::source::{describe_class, enclosing_names, kotlin};
use crate::store::split_path;
use crate::weave::{ClassPlan, Program, Reshaping, Severity};
use crate::{Error, Result};

const KOTLIN_REFLECTION: &[u8] = b"kotlin/reflect/jvm/internal/ReflectionFactoryImpl";

pub fn rename(plan: &mut ClassPlan<'_>, class: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    let (program, references) = (plan.program, class.references()?);
    let own = program.renamed(class.name)?;
    if let Some(own) = &own
        && let Some(reason) = program.objection(plan.subject, &own.name)?
    {
        plan.tally.note(Severity::Error, plan.describe_class(), Some(own.rule), reason);
        return Ok(None);
    }
    // The strings that rules have added are right as they are.
    let first_added = plan.class.pool.count();
    if class.name == KOTLIN_REFLECTION
        && let Some(moved) = program.renamed(b"kotlin/Unit")?
    {
        let reason = "kotlin-reflect finds Kotlin's own types by their original names, so they cannot be renamed; \
            leave `kotlin.**` out of the rule";
        plan.tally.note(Severity::Error, plan.describe_class(), Some(moved.rule), reason);
    }
    warn_of_stale_hashes(plan)?;
    let has_moved = own.as_ref().is_some_and(|own| package_of(&own.name) != package_of(class.name));
    let (scala_signature, undecided_rules) = (renamed_signature(program, class)?, HashSet::default());
    let mut texts = Texts { plan, class, program, has_moved, scala_signature, undecided_rules };
    let bytes = replace_texts(class, &references, first_added, |text, usage| texts.new_text(text, usage))?;
    let Some(bytes) = with_new_metadata(program, class, bytes.as_deref().unwrap_or(class.bytes))?.or(bytes) else {
        return Ok(None);
    };
    for unknown in references.iter().filter(|reference| reference.usage == Usage::Possible) {
        let name = mutf8::text(unknown.attribute);
        let reason = format!(
            "class names in this class were changed, but the unknown attribute {name:?} was copied unchanged and may \
             still have old names"
        );
        plan.tally.note(Severity::Warning, plan.describe_class(), None, reason);
    }
    if let Some(own) = own {
        check_native_methods(plan, class, &own)?;
        warn_of_resources(plan, class, &own)?;
        warn_of_kept_method_names(plan, class, &own);
        warn_of_nested_scala_class(plan, class, &own)?;
        return Ok(Some(bytes));
    }
    // The class keeps its name, so its stored objects should still load.
    let renamed = ClassView::parse(&bytes)?;
    let mut edit = ClassEdit::of(&renamed);
    edit.keep_serial_id(&ClassEdit::of(class), plan.lookup)?;
    edit.write().map(Some)
}

/// The `renamed` class with the names that Kotlin's metadata does not hold as whole texts; `None` if it has none.
fn with_new_metadata(program: &Program<'_>, class: &ClassView<'_>, renamed: &[u8]) -> Result<Option<Vec<u8>>> {
    if class.attribute(kotlin::ANNOTATIONS).is_none() {
        return Ok(None);
    }
    let renamed = ClassView::parse(renamed)?;
    let (mut edit, old) = (ClassEdit::of(&renamed), renamed.attribute(kotlin::ANNOTATIONS).unwrap_or_default());
    let Some(new) = kotlin::rename_metadata(
        class,
        old,
        &mut edit.pool,
        |name| program.new_name(name),
        |name| program.rehashed(name),
    )?
    else {
        return Ok(None);
    };
    edit.attributes.set(&mut edit.pool, kotlin::ANNOTATIONS, new);
    Ok(Some(blank_unused(&ClassView::parse(&edit.write()?)?)?.bytes))
}

/// JNI finds a native method's function by the name of its class.
fn check_native_methods(plan: &mut ClassPlan<'_>, class: &ClassView<'_>, own: &Renamed) -> Result<()> {
    let is_allowed = |it: Reshaping<'_>| matches!(it, Reshaping::Name(renaming) if renaming.takes_native_methods);
    // The `native` methods of a patch only stand for its target's.
    if class.methods.iter().all(|method| !method.access.has(Flags::NATIVE))
        || plan.rules.is_patch_class(class.name)
        || plan.rules.rules[own.rule].reshapings().any(is_allowed)
        || class.name.starts_with(b"io/netty/") && plan.program.relocation()?.netty_prefix().is_some()
    {
        return Ok(());
    }
    let reason = "this class has native methods, which the JVM finds in their library by the class's name; leave it \
        out with `except`, or set `rename-native = true` if the library works with the new name, as under JNA";
    plan.tally.note(Severity::Error, describe_class(class.name), Some(own.rule), reason);
    Ok(())
}

/// Resources that go by a class's package, and that cannot follow it.
fn warn_of_resources(plan: &mut ClassPlan<'_>, class: &ClassView<'_>, own: &Renamed) -> Result<()> {
    let lacks_resources = package_of(class.name) != package_of(&own.name)
        && loads_resources(class)
        && plan.program.relocation()?.resources_from(&folder_of(class)).next().is_none()
        && computes_names(class)?;
    if lacks_resources {
        let reason = "this class moves to another package and calls Class.getResource with a computed name, but the \
            inputs have no resources in its package to move with it; if it loads any, add them to the inputs";
        plan.tally.note(Severity::Warning, describe_class(class.name), Some(own.rule), reason);
    }
    Ok(())
}

fn warn_of_kept_method_names(plan: &mut ClassPlan<'_>, class: &ClassView<'_>, own: &Renamed) {
    let is_scala_trait =
        || class.is_interface() && ["ScalaSig", "Scala"].iter().any(|it| class.attribute(it).is_some());
    let trouble = if own.methods.is_some() {
        return;
    } else if plan.subject.is_kotlin() && class.methods.iter().any(|it| it.name == b"box-impl") {
        "the names of functions that take this value class still contain a hash of its old name; woven code runs, but \
         Kotlin code that is compiled against it later will not find those functions"
    } else if is_scala_trait() && class.methods.iter().any(is_named_after_trait) {
        "the names of this trait's accessors still contain its old name; woven code runs, but a class that is compiled \
         against it later cannot extend it"
    } else {
        return;
    };
    let reason = format!(
        "{trouble}; add `rename-methods = true` if all code that calls or overrides them is among the inputs, or \
         `false` to keep the names"
    );
    plan.tally.note(Severity::Warning, describe_class(class.name), Some(own.rule), reason);
}

fn warn_of_stale_hashes(plan: &mut ClassPlan<'_>) -> Result<()> {
    for (position, method) in plan.class.methods.iter().enumerate() {
        if !method.access.has(Flags::PRIVATE | Flags::SYNTHETIC) && plan.program.has_stale_hash(method.name)? {
            let reason = "its name keeps the hash of a value class's old name, because native code or a class outside \
                the inputs uses that hash, or because of its older scheme; woven code runs, but Kotlin code that is \
                compiled against it later will not find this function";
            plan.tally.note(Severity::Warning, plan.describe_method(position), None, reason);
        }
    }
    Ok(())
}

/// In TASTy, a nested class may be named through any class that inherits it.
fn warn_of_nested_scala_class(plan: &mut ClassPlan<'_>, class: &ClassView<'_>, own: &Renamed) -> Result<()> {
    let program = plan.program;
    if class.attribute("Scala").is_some()
        && let Some(top) = enclosing_names(class.name).last().filter(|top| *top != class.name)
        && let new_top = program.new_name(top)?.unwrap_or(top.to_vec())
        && class.name.strip_prefix(top) != own.name.strip_prefix(&new_top[..])
        && let Some(top) = program.before.class(top)?
        && ClassView::parse(&top)?.attribute("TASTY").is_some()
    {
        let reason = "its outer class's .tasty file keeps its old simple name, so Scala 3 cannot compile against it";
        plan.tally.note(Severity::Warning, describe_class(class.name), Some(own.rule), reason);
    }
    Ok(())
}

fn folder_of(class: &ClassView<'_>) -> String {
    split_path(&mutf8::text(class.name)).0.to_owned()
}

struct Texts<'t, 'a> {
    plan: &'t mut ClassPlan<'a>,
    class: &'t ClassView<'t>,
    program: &'a Program<'a>,
    /// Whether the class goes to another package.
    has_moved: bool,
    /// What replaces each string of its Scala signature.
    scala_signature: HashMap<&'t [u8], Vec<u8>>,
    /// The rules that lack `rename-strings` and have been refused for it. One string of a class is example enough.
    undecided_rules: HashSet<usize>,
}

impl Texts<'_, '_> {
    fn new_text(&mut self, text: &[u8], usage: Usage) -> Result<Option<Vec<u8>>> {
        match usage {
            Usage::SimpleName(class) => self.simple_name(class),
            Usage::PackageName => new_package(self.plan.rules, self.plan.subject.input, self.class, text),
            Usage::Literal if let Some(new) = self.scala_signature.get(text) => Ok(Some(new.clone())),
            Usage::Literal if is_quote(text) && self.class.attribute("Scala").is_some() => Ok(self.quote(text)),
            Usage::MethodName => self.program.new_method_name(text),
            Usage::Literal => self.literal(text),
            Usage::KotlinText if MethodType::parse(text).is_ok() || FieldType::parse(text).is_ok() => {
                self.types(text, Usage::Descriptor)
            }
            Usage::KotlinText if text.contains(&b'/') => self.program.new_name(text),
            Usage::KotlinText if text.contains(&b'.') => self.program.new_binary_name(text),
            Usage::KotlinText => self.program.rehashed(text),
            _ => self.types(text, usage),
        }
    }

    fn types(&self, text: &[u8], usage: Usage) -> Result<Option<Vec<u8>>> {
        map_type_names(text, usage, |name| self.program.new_name(name))
    }

    /// A local class's name has a number before its simple name (JLS 13.1).
    fn simple_name(&self, class: Index) -> Result<Option<Vec<u8>>> {
        let last_part = |name: &[u8]| {
            let last = name.rsplit(|byte| b"$/".contains(byte)).next().unwrap_or_default();
            Vec::from_iter(last.iter().copied().skip_while(u8::is_ascii_digit))
        };
        let old = self.class.pool.class_name(class)?;
        Ok(self.program.new_name(old)?.map(|new| last_part(&new)).filter(|new| *new != last_part(old)))
    }

    /// Only a compiler reads a quote, so the program runs even if it cannot be renamed.
    fn quote(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        renamed_quote(self.program, text).unwrap_or_else(|cause| {
            let reason = format!("a quote in this Scala macro keeps the old names, so it may not compile: {cause}");
            self.plan.tally.note(Severity::Warning, self.plan.describe_class(), None, reason);
            None
        })
    }

    fn literal(&mut self, text: &[u8]) -> Result<Option<Vec<u8>>> {
        // Kotlin's callable references hold `name(descriptor)`, which reflection looks up in the renamed metadata.
        if let Some((name, descriptor)) = memchr::memchr(b'(', text).map(|at| text.split_at(at))
            && MethodType::parse(descriptor).is_ok()
            && self.plan.subject.is_kotlin()
        {
            let (new_name, new_descriptor) = (self.program.rehashed(name)?, self.types(descriptor, Usage::Descriptor)?);
            let new = [new_name.as_deref().unwrap_or(name), new_descriptor.as_deref().unwrap_or(descriptor)].concat();
            return Ok((new != text).then_some(new));
        }
        if self.has_moved {
            self.check_relative_name(text)?;
        }
        let new = new_string(self.program, text, StringUse::Unknown)?;
        if let Some(rule) = new.undecided_by.filter(|&rule| self.undecided_rules.insert(rule)) {
            let reason = format!(
                "the string {:?} looks like the name of a renamed class or package, and the code does not show whether \
                 it is one; set `rename-strings = true` to update such strings, or `false` to keep them",
                mutf8::text(text)
            );
            self.plan.tally.note(Severity::Error, self.plan.describe_class(), Some(rule), reason);
        }
        Ok(new.text)
    }

    /// A class that names a resource beside itself must not find another one in its new package.
    fn check_relative_name(&self, text: &[u8]) -> Result<()> {
        let resource = folder_of(self.class) + &mutf8::text(text);
        match self.program.relocation()?.taken_name(&resource) {
            Some(new) => Err(Error::refused(format!(
                "its resource {resource} cannot move with it, because {new} already exists"
            ))),
            None => Ok(()),
        }
    }
}
