//! Makes `kotlin.Metadata` follow what `access` and `remove` do to a class.

use super::declarations::internal_name;
use super::fields::{callable, class, constructor, function, jvm_property, property};
use super::signatures::{JvmMember, PropertyMembers, Reader, callable_fields};
use super::{ANNOTATIONS, CLASS, Texts};
use crate::Result;
use crate::classfile::Flags;
use crate::code::PoolBuilder;
use crate::jvm::{NameAndType, Visibility};
use crate::source::Subject;
use crate::source::kotlin::protobuf::Message;

// The bits of a declaration's flags, by Kotlin's `Flags.java`.
const HAS_ANNOTATIONS: u64 = 1;
const VISIBILITY: u64 = 7 << 1;
const INTERNAL: u64 = 0;
const PRIVATE: u64 = 1 << 1;
const PROTECTED: u64 = 2 << 1;
const PUBLIC: u64 = 3 << 1;
const MODALITY: u64 = 3 << 4;
const FINAL: u64 = 0;
const OPEN: u64 = 1 << 4;
const ABSTRACT: u64 = 2 << 4;
const SEALED: u64 = 3 << 4;
const CLASS_KIND: u64 = 7 << 6;
const IS_VALUE_CLASS: u64 = 1 << 13;
const IS_VARIABLE: u64 = 1 << 8;
const HAS_GETTER: u64 = 1 << 9;
const HAS_SETTER: u64 = 1 << 10;
const IS_CONSTANT: u64 = 1 << 11;
const IS_DELEGATED: u64 = 1 << 15;

/// What the rules do to one member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Removed,
    Changed { old: Flags, new: Flags },
}

/// What the rules do to the program. Classes go by the names that they came with.
pub trait Changes {
    /// The flags that the source of the subject would now have, and whether it is no longer sealed.
    fn class_flags(&self) -> Option<(Flags, bool)>;

    fn member(&self, class: &[u8], member: NameAndType<'_>) -> Fate;

    fn is_removed(&self, class: &[u8]) -> bool;
}

/// What has to change in a class for Kotlin to see it as it is.
pub struct Reshaped {
    /// The new data of the attribute [`ANNOTATIONS`].
    pub annotations: Vec<u8>,
    /// The positions of the fields that Kotlin can now use, if they are marked `@JvmField`.
    pub exposed_fields: Vec<usize>,
}

/// `None` if the class has no metadata, or none that the changes bear on.
pub fn reshape_metadata(
    subject: &Subject<'_>,
    changes: &dyn Changes,
    pool: &mut PoolBuilder<'_>,
) -> Result<Option<Reshaped>> {
    let class = subject.class;
    let Some((metadata, annotations)) = subject.metadata().zip(class.attribute(ANNOTATIONS)) else { return Ok(None) };
    let mut texts = Texts::of(&metadata.annotation, &class.pool);
    let mut exposed_fields = Vec::new();
    if metadata.is_facade() {
        texts.data.retain(|part| !changes.is_removed(part));
    } else if let Some(mut declarations) = metadata.declarations(&texts) {
        let old = declarations.body.clone();
        let reader = Reader::new(&old, &declarations.strings);
        let facade = texts.facade.as_deref().filter(|name| !name.is_empty());
        let mut reshaper = Reshaper { subject, changes, reader, facade, exposed_fields: &mut exposed_fields };
        if metadata.kind == CLASS {
            reshaper.class(&mut declarations.body, |number| declarations.strings.get(number).map(internal_name))?;
        }
        let (functions, properties) = callable_fields(metadata.kind == CLASS);
        declarations.body.retain_messages(functions, |it| reshaper.function(it));
        declarations.body.retain_messages(properties, |it| reshaper.property(it));
        if declarations.body == old {
            return Ok(None);
        }
        declarations.encode(&mut texts);
    }
    Ok(metadata.with_texts(annotations, &texts, pool)?.map(|annotations| Reshaped { annotations, exposed_fields }))
}

struct Reshaper<'r> {
    subject: &'r Subject<'r>,
    changes: &'r dyn Changes,
    reader: Reader<'r>,
    /// The class that callers name, if this is a part of one.
    facade: Option<&'r [u8]>,
    exposed_fields: &'r mut Vec<usize>,
}

impl Reshaper<'_> {
    fn fate_in(&self, class: &[u8], (name, descriptor): &JvmMember) -> Fate {
        self.changes.member(class, NameAndType { name, descriptor })
    }

    fn fate(&self, member: &JvmMember) -> Fate {
        match (self.fate_in(self.subject.class.name, member), self.facade) {
            (Fate::Kept, Some(facade)) => self.fate_in(facade, member),
            (fate, _) => fate,
        }
    }

    fn class(&self, body: &mut Message, name_of: impl Fn(u64) -> Option<Vec<u8>>) -> Result<()> {
        let own = self.subject.class.name;
        let stays = |number: &u64| name_of(*number).is_none_or(|name| !self.changes.is_removed(&name));
        let nested_stays =
            |number: &u64| name_of(*number).is_none_or(|name| !self.changes.is_removed(&[own, b"$", &name].concat()));
        body.set_numbers(
            class::NESTED_NAMES,
            &Vec::from_iter(body.numbers(class::NESTED_NAMES).into_iter().filter(nested_stays)),
        );
        if body.number(class::COMPANION_NAME).is_some_and(|name| !nested_stays(&name)) {
            body.remove(class::COMPANION_NAME);
        }
        let mut subclasses = Vec::from_iter(body.numbers(class::SEALED_SUBCLASSES).into_iter().filter(stays));

        let old = body.number(class::FLAGS).unwrap_or(PUBLIC);
        let mut flags = old;
        if let Some((new, unseals)) = self.changes.class_flags() {
            flags = with_visibility(flags, self.subject.source_flags()?, new);
            let is_plain_class = flags & (CLASS_KIND | IS_VALUE_CLASS) == 0;
            if flags & MODALITY == SEALED && unseals {
                flags = flags & !MODALITY | ABSTRACT;
                subclasses.clear();
            } else if flags & MODALITY != SEALED && is_plain_class {
                let modality = if new.has(Flags::ABSTRACT) { ABSTRACT } else { OPEN };
                flags = flags & !MODALITY | if new.has(Flags::FINAL) { FINAL } else { modality };
            }
        }
        set_flags(body, class::FLAGS, old, flags);
        body.set_numbers(class::SEALED_SUBCLASSES, &subclasses);
        let is_unsealed = old & MODALITY == SEALED && flags & MODALITY != SEALED;
        body.retain_messages(class::CONSTRUCTORS, |it| self.constructor(it, is_unsealed));
        Ok(())
    }

    fn constructor(&self, declaration: &mut Message, is_unsealed: bool) -> bool {
        let Some((member, _)) = self.reader.constructor(declaration) else { return true };
        let old = declaration.number(constructor::FLAGS).unwrap_or(PUBLIC);
        // The metadata may name a stub that takes a marker last, for a constructor that is private to the JVM.
        let behind_stub = member.1.strip_suffix(b"Lkotlin/jvm/internal/DefaultConstructorMarker;)V");
        let behind_stub = behind_stub.map(|start| self.fate(&(member.0.clone(), [start, b")V"].concat())));
        let flags = match (self.fate(&member), behind_stub) {
            (Fate::Removed, _) => return false,
            // kotlinc calls the stub only for a sealed class.
            (_, Some(Fate::Changed { new, .. })) if is_unsealed => old & !VISIBILITY | visibility(new),
            _ if is_unsealed => old & !VISIBILITY | PRIVATE,
            (Fate::Changed { old: before, new }, _) => with_visibility(old, before, new),
            _ => old,
        };
        set_flags(declaration, constructor::FLAGS, old, flags);
        true
    }

    fn function(&self, declaration: &mut Message) -> bool {
        let Some((member, _)) = self.reader.function(declaration) else { return true };
        let (old, fate) = (declaration.number(function::FLAGS).unwrap_or(PUBLIC), self.fate(&member));
        set_flags(declaration, function::FLAGS, old, of_method(old, fate));
        fate != Fate::Removed
    }

    fn property(&mut self, declaration: &mut Message) -> bool {
        let Some((PropertyMembers { field, getter, setter }, _)) = self.reader.property(declaration) else {
            return true;
        };
        let [of_getter, of_setter] = [&getter, &setter].map(|it| it.as_ref().map_or(Fate::Kept, |it| self.fate(it)));
        let of_field = field.as_ref().map_or(Fate::Kept, |field| self.field_fate(field));
        if [of_getter, of_setter, of_field] == [Fate::Kept; 3] {
            return true;
        } else if of_getter == Fate::Removed || getter.is_none() && of_field == Fate::Removed {
            return false;
        }
        let old = declaration.number(property::FLAGS).unwrap_or(PUBLIC | HAS_GETTER);
        let usual = old & (HAS_ANNOTATIONS | VISIBILITY | MODALITY);
        let [mut getter_flags, mut setter_flags] =
            [(property::GETTER_FLAGS, of_getter), (property::SETTER_FLAGS, of_setter)]
                .map(|(field, fate)| of_method(declaration.number(field).unwrap_or(usual), fate));
        let mut flags = of_method(old, of_getter);
        if let (Some(field), Fate::Changed { old: before, new }, None, None) = (&field, of_field, &getter, &setter) {
            flags = self.of_bare_field(flags, field, before, new);
            [getter_flags, setter_flags] = [getter_flags, setter_flags].map(|it| it & !VISIBILITY | flags & VISIBILITY);
        }
        if of_setter == Fate::Removed {
            flags &= !(IS_VARIABLE | HAS_SETTER);
            declaration.remove(callable::PARAMETERS);
        }
        declaration.set_number(property::FLAGS, flags);
        declaration.set_number(property::GETTER_FLAGS, getter_flags);
        if flags & HAS_SETTER == 0 {
            declaration.remove(property::SETTER_FLAGS);
        } else {
            declaration.set_number(property::SETTER_FLAGS, setter_flags);
        }
        declaration.retain_messages(callable::JVM_SIGNATURE, |stated| {
            let parts = [(jvm_property::FIELD, of_field), (jvm_property::SETTER, of_setter)];
            parts.into_iter().filter(|(_, fate)| *fate == Fate::Removed).for_each(|(part, _)| stated.remove(part));
            true
        });
        true
    }

    /// The fields of a companion's properties are in its outer class.
    fn field_fate(&self, field: &JvmMember) -> Fate {
        let class = self.subject.class;
        match memchr::memrchr(b'$', class.name) {
            Some(end) if class.find_field(&field.0, &field.1).is_none() => self.fate_in(&class.name[..end], field),
            _ => self.fate(field),
        }
    }

    /// The flags of a property with no accessors, whose field goes from the flags `old` to `new`.
    fn of_bare_field(&mut self, flags: u64, (name, descriptor): &JvmMember, old: Flags, new: Flags) -> u64 {
        let shown = with_visibility(flags, old, new);
        if flags & IS_CONSTANT != 0 {
            return shown;
        }
        let Some(position) = self.subject.class.find_field(name, descriptor).filter(|_| flags & IS_DELEGATED == 0)
        else {
            return flags;
        };
        let mut flags =
            shown & !(IS_VARIABLE | HAS_SETTER) | if new.has(Flags::FINAL) { 0 } else { IS_VARIABLE | HAS_SETTER };
        if old.has(Flags::PRIVATE) && !new.has(Flags::PRIVATE) {
            self.exposed_fields.push(position);
            flags |= HAS_ANNOTATIONS;
        }
        flags
    }
}

fn set_flags(declaration: &mut Message, field: u64, old: u64, new: u64) {
    if new != old {
        declaration.set_number(field, new);
    }
}

/// Kotlin has no visibility for one package. Code in other modules can use neither it nor `internal`.
fn visibility(flags: Flags) -> u64 {
    match Visibility::of(flags) {
        Visibility::Public => PUBLIC,
        Visibility::Protected => PROTECTED,
        Visibility::Package => INTERNAL,
        Visibility::Private => PRIVATE,
    }
}

/// What is `internal` is public to the JVM, under a name that kotlinc uses only while it is `internal`.
fn with_visibility(flags: u64, old: Flags, new: Flags) -> u64 {
    let stays_internal = flags & VISIBILITY == INTERNAL && old.has(Flags::PUBLIC) && !new.has(Flags::PRIVATE);
    if stays_internal || Visibility::of(old) == Visibility::of(new) {
        flags
    } else {
        flags & !VISIBILITY | visibility(new)
    }
}

fn of_method(flags: u64, fate: Fate) -> u64 {
    let Fate::Changed { old, new } = fate else { return flags };
    let flags = with_visibility(flags, old, new);
    match (old.has(Flags::FINAL), new.has(Flags::FINAL)) {
        (true, false) if !new.has(Flags::STATIC) => flags & !MODALITY | OPEN,
        (false, true) => flags & !MODALITY | FINAL,
        _ => flags,
    }
}

pub(super) fn is_sealed(body: &Message) -> bool {
    body.number(class::FLAGS).is_some_and(|flags| flags & MODALITY == SEALED)
}
