//! Rewrites the names in a written class, and reports those that it cannot vouch for.

use super::module::new_package;
use super::names::Renamed;
use super::strings::{new_binary_name, swap};
use crate::Result;
use crate::classfile::references::Usage;
use crate::classfile::type_names::map_type_names;
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Constant, Constants, FieldType, Flags, Index, MethodType, mutf8};
use crate::edit::{ClassEdit, replace_texts};
use crate::source::describe_class;
use crate::weave::{ClassPlan, Program, Severity};

pub fn rename(plan: &mut ClassPlan<'_>, class: &ClassView<'_>) -> Result<Option<Vec<u8>>> {
    let (program, references) = (plan.program, class.references()?);
    let own = program.renamed(class.name)?;
    if let Some(own) = &own
        && let Some(reason) = program.objection(plan.subject, &own.name)?
    {
        plan.tally.note(Severity::Error, plan.describe_class(), Some(own.rule), reason);
        return Ok(None);
    }
    let mut texts = Texts { plan, class, program };
    let Some(bytes) = replace_texts(class, &references, |text, usage| texts.new_text(text, usage))? else {
        return Ok(None);
    };
    for unknown in references.iter().filter(|reference| reference.usage == Usage::Possible) {
        let name = mutf8::text(unknown.attribute);
        let reason = format!("names in it change, but the unknown attribute {name:?} is copied as it is");
        plan.tally.note(Severity::Warning, plan.describe_class(), None, reason);
    }
    if let Some(own) = own {
        warn_of_files(plan, class, &own);
        return Ok(Some(bytes));
    }
    // The class keeps its name, so its stored objects should still load.
    let renamed = ClassView::parse(&bytes)?;
    let mut edit = ClassEdit::of(&renamed);
    edit.keep_serial_id(&ClassEdit::of(class), plan.lookup)?;
    edit.write().map(Some)
}

/// Files that go by a class's package or name stay where they are.
fn warn_of_files(plan: &mut ClassPlan<'_>, class: &ClassView<'_>, own: &Renamed) {
    let finds_resource = |(index, constant)| {
        matches!(constant, Constant::Method { .. })
            && class
                .pool
                .member(index)
                .is_ok_and(|it| it.owner == b"java/lang/Class" && it.name.starts_with(b"getResource"))
    };
    let mut warn =
        |reason: &str| plan.tally.note(Severity::Warning, describe_class(class.name), Some(own.rule), reason);
    if package_of(class.name) != package_of(&own.name) && class.pool.iter().any(finds_resource) {
        warn("it moves and calls Class.getResource, but resources stay where they are");
    }
    if class.methods.iter().any(|method| method.access.has(Flags::NATIVE)) {
        warn("it has native methods, whose library may know it by its old name");
    }
}

struct Texts<'t, 'a> {
    plan: &'t mut ClassPlan<'a>,
    class: &'t ClassView<'t>,
    program: &'a Program<'a>,
}

impl Texts<'_, '_> {
    fn new_text(&mut self, text: &[u8], usage: Usage) -> Result<Option<Vec<u8>>> {
        match usage {
            Usage::SimpleName(class) => self.simple_name(class),
            Usage::PackageName => new_package(self.plan.rules, self.plan.subject.input, self.class, text),
            Usage::Literal => self.literal(text),
            Usage::KotlinText if MethodType::parse(text).is_ok() || FieldType::parse(text).is_ok() => {
                self.types(text, Usage::Descriptor)
            }
            Usage::KotlinText if text.contains(&b'/') => self.program.new_name(text),
            Usage::KotlinText if text.contains(&b'.') => new_binary_name(self.program, text),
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

    fn literal(&mut self, text: &[u8]) -> Result<Option<Vec<u8>>> {
        // Kotlin's callable references hold `name(descriptor)`, which reflection looks up in the renamed metadata.
        if let Some((name, descriptor)) = memchr::memchr(b'(', text).map(|at| text.split_at(at))
            && MethodType::parse(descriptor).is_ok()
            && self.plan.subject.is_kotlin()
        {
            return Ok(self.types(descriptor, Usage::Descriptor)?.map(|new| [name, &new].concat()));
        }
        let is_dotted = !text.contains(&b'/');
        let Some(renamed) = self.program.renamed(&swap(text, b'.', b'/'))? else { return Ok(None) };
        if renamed.strings.is_none() {
            let reason = format!(
                "the string {:?} spells the name of a renamed class, and stays; `rename-strings` says whether it should",
                mutf8::text(text)
            );
            self.plan.tally.note(Severity::Warning, self.plan.describe_class(), Some(renamed.rule), reason);
        }
        let new = if is_dotted { swap(&renamed.name, b'/', b'.') } else { renamed.name };
        Ok((renamed.strings == Some(true)).then_some(new))
    }
}
