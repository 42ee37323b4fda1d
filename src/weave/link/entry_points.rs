//! Checks the classes that a file names for the JDK to start: a manifest, a service file or a module descriptor.

use super::LinkCheck;
use super::cause::describe;
use crate::Result;
use crate::classfile::view::package_of;
use crate::classfile::{Constant, Cursor, Flags, Index};
use crate::jvm::{Visibility, superclasses};
use crate::source::describe_class;
use crate::weave::{MemberChange, Note, Program, Severity};

/// What the JDK does with a class that a file names.
#[derive(Clone, Copy)]
pub enum EntryPoint<'e> {
    /// It calls the method with this name.
    Method(&'static str),
    /// It makes an object of it, for the service with this internal name.
    Provider(&'e [u8]),
}

impl Program<'_> {
    /// The error, if the rules leave `class` unfit for what `file` names it for.
    pub(in crate::weave) fn check_entry_point(
        &self,
        file: &str,
        class: &[u8],
        entry: EntryPoint<'_>,
    ) -> Result<Option<Note>> {
        let problem = match (self.remover(class)?, entry) {
            // Nothing can ask for a service that is gone.
            (_, EntryPoint::Provider(service)) if self.remover(service)?.is_some() => None,
            (Some(rule), _) => Some((describe_class(class), rule, "be removed".to_owned())),
            (None, EntryPoint::Provider(_)) => self.unfit_provider(class)?,
            (None, EntryPoint::Method(name)) => self.unfit_method(class, name)?,
        };
        Ok(problem.map(|(target, rule, what)| {
            let reason = format!("it cannot {what}: {file} names {}", describe_class(class));
            Note { severity: Severity::Error, target, rule: Some(rule), reason }
        }))
    }

    fn unfit_provider(&self, class: &[u8]) -> Result<Option<BrokenEntryPoint>> {
        let Some((shape, header)) = self.shape(class)?.zip(self.before.header(class)?) else { return Ok(None) };
        if let Some(flags) = shape.flags {
            if header.access.without(flags.new).has(Flags::PUBLIC) {
                return Ok(Some((describe_class(class), flags.rule, "be made non-public".to_owned())));
            } else if flags.new.without(header.access).has(Flags::ABSTRACT) {
                return Ok(Some((describe_class(class), flags.rule, "be abstract".to_owned())));
            }
        }
        let makes_one = |change: &&MemberChange| {
            let is_factory = *change.name == *b"provider" && change.old.has(Flags::STATIC);
            (*change.name == *b"<init>" || is_factory)
                && change.descriptor.starts_with(b"()")
                && change.old.has(Flags::PUBLIC)
        };
        Ok(shape.members().iter().filter(makes_one).find_map(|change| lost(class, change)))
    }

    /// The launcher also finds an inherited `main`.
    fn unfit_method(&self, class: &[u8], name: &str) -> Result<Option<BrokenEntryPoint>> {
        let mut owner = Box::<[u8]>::from(class);
        for header in superclasses(self.before, class)?.into_iter().flatten() {
            owner.clone_from(&header.name);
            let members = self.before.members(&owner)?;
            if members.iter().flat_map(|members| &members.methods).any(|it| is_entry(name, &it.name, &it.descriptor)) {
                break;
            }
        }
        let Some(shape) = self.shape(&owner)? else { return Ok(None) };
        let mut changes = shape.members().iter().filter(|change| is_entry(name, &change.name, &change.descriptor));
        Ok(changes.find_map(|change| lost(&owner, change)))
    }
}

/// What is changed, by which rule, and what cannot be done to it.
type BrokenEntryPoint = (String, usize, String);

fn is_entry(wanted: &str, name: &[u8], descriptor: &[u8]) -> bool {
    let descriptors: [&[u8]; 2] = match wanted {
        "main" => [b"([Ljava/lang/String;)V", b"()V"],
        _ => [b"(Ljava/lang/String;)V", b"(Ljava/lang/String;Ljava/lang/instrument/Instrumentation;)V"],
    };
    name == wanted.as_bytes() && descriptors.contains(&descriptor)
}

fn lost(owner: &[u8], change: &MemberChange) -> Option<BrokenEntryPoint> {
    let what = match change.new.map(Visibility::of) {
        None => "be removed".to_owned(),
        Some(new) if new < Visibility::of(change.old) => format!("be {new}"),
        Some(_) => return None,
    };
    Some((describe(owner, change.name_and_type()), change.rule, what))
}

impl LinkCheck<'_> {
    /// A removed class is found with all other mentions of one, so this is for flags and members (JVMS 4.7.25).
    pub(super) fn module(&mut self) -> Result<()> {
        let (class, mut entries) = (self.class, Vec::new());
        let name = |cursor: &mut Cursor<'_>| class.pool.class_name(Index::read(cursor)?);
        if let Some(data) = class.attribute("ModuleMainClass") {
            entries.push((name(&mut Cursor::new(data))?, EntryPoint::Method("main")));
        }
        if let Some(data) = class.attribute("Module") {
            let mut cursor = Cursor::new(data);
            cursor.take(6)?;
            cursor.list(|requires| requires.take(6))?;
            for _exports_then_opens in 0..2 {
                cursor.list(|package| package.take(4).and_then(|_| package.list(Index::read)))?;
            }
            cursor.list(Index::read)?;
            for (service, providers) in cursor.list(|provides| Ok((name(provides)?, provides.list(name)?)))? {
                entries.extend(providers.into_iter().map(|provider| (provider, EntryPoint::Provider(service))));
            }
        }
        self.packages_of_new_classes()?;
        for (named, entry) in entries {
            if self.program.remover(named)?.is_none() {
                self.errors.extend(self.program.check_entry_point("module-info", named, entry)?);
            }
        }
        Ok(())
    }

    /// A module's loader finds only the classes of the packages that its descriptor lists, if it lists any.
    fn packages_of_new_classes(&mut self) -> Result<()> {
        let (class, reshaping) = (self.class, &self.program.rules.reshaping);
        let is_listed = |package: &[u8]| {
            class.pool.iter().any(|(_, it)| matches!(it, Constant::Package(name) if class.pool.utf8(name).is_ok_and(|name| name == package)))
        };
        let mut names =
            Vec::from_iter(reshaping.generated_classes().filter(|_| class.attribute("ModulePackages").is_some()));
        names.sort_unstable();
        for name in names.into_iter().filter(|name| !is_listed(package_of(name))) {
            let Some((rule, base)) = reshaping.generator_of(name) else { continue };
            let Some(base) = base.find(self.program.before)? else { continue };
            if self.program.before.input_name(&base.name)?.as_deref() == Some(self.original.input) {
                self.refuse(
                    describe_class(name),
                    rule,
                    "this class would be added to a module, so it must be in one of that module's packages",
                );
            }
        }
        Ok(())
    }
}
