//! What the JDK finds by reflection, though no instruction shows it: members, and the class that called a method.

use super::{Classes, NameAndType, Truth, Visibility, is_subtype};
use crate::Result;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{Attributes, ClassView, Cursor, Flags, Index, MemberRef};

pub const SERIALIZABLE: &[u8] = b"java/io/Serializable";

/// Whether the method tells the code that calls it which class called that code, by counting frames on the stack.
pub fn tells_caller(method: MemberRef<'_>) -> bool {
    match (method.owner, method.name) {
        (
            b"java/lang/StackWalker" | b"sun/reflect/Reflection" | b"jdk/internal/reflect/Reflection",
            b"getCallerClass",
        ) => true,
        (_, name) => (name, method.descriptor) == (b"getClassContext", b"()[Ljava/lang/Class;"),
    }
}

/// What the JDK needs of a member, beyond that it is there.
#[derive(Clone, Copy)]
pub struct JdkUse {
    /// The part of the JDK that looks for it.
    pub user: &'static str,
    /// The flags that it goes by.
    flags: Flags,
    /// Whether it is looked for in superclasses too, so that it matters which subclasses inherit it.
    is_inherited: bool,
}

impl JdkUse {
    /// Whether the JDK treats the member with the flags `new` as it did with `old`.
    pub fn allows(self, old: Flags, new: Flags) -> bool {
        let heirs = |access| Visibility::of(access).min(Visibility::Protected);
        old.only(self.flags) == new.only(self.flags) && (!self.is_inherited || heirs(old) == heirs(new))
    }
}

/// How the JDK uses a member of `class` that has the flags `access`, if it does.
pub fn jdk_use(
    classes: &dyn Classes,
    class: &ClassView<'_>,
    member: NameAndType<'_>,
    access: Flags,
) -> Result<Option<JdkUse>> {
    let by = |user, flags| JdkUse { user, flags, is_inherited: false };
    let serialization = |flags| by("serialisation", flags);
    let has = |flags: Flags| access.only(flags) == flags;
    let (used, supertype) = match (member.name, member.descriptor) {
        (b"values", [b'(', b')', b'[', own @ ..])
            if class.access.has(Flags::ENUM) && *own == descriptor_of(class.name) =>
        {
            return Ok(Some(by("java.lang.Enum", Flags::PUBLIC)));
        }
        (b"writeObject", b"(Ljava/io/ObjectOutputStream;)V")
        | (b"readObject", b"(Ljava/io/ObjectInputStream;)V")
        | (b"readObjectNoData", b"()V")
            if has(Flags::PRIVATE) =>
        {
            (serialization(Flags::PRIVATE), SERIALIZABLE)
        }
        (b"readResolve" | b"writeReplace", b"()Ljava/lang/Object;") if !has(Flags::STATIC) => {
            (JdkUse { is_inherited: !class.access.has(Flags::FINAL), ..serialization(Flags::NONE) }, SERIALIZABLE)
        }
        (b"serialVersionUID", b"J") if has(Flags::STATIC | Flags::FINAL) => {
            (serialization(Flags::STATIC | Flags::FINAL), SERIALIZABLE)
        }
        (b"serialPersistentFields", b"[Ljava/io/ObjectStreamField;")
            if has(Flags::PRIVATE | Flags::STATIC | Flags::FINAL) =>
        {
            (serialization(Flags::PRIVATE | Flags::STATIC | Flags::FINAL), SERIALIZABLE)
        }
        _ if is_of_record(class, member)? => return Ok(Some(by("java.lang.Record", Flags::NONE))),
        (b"<init>", b"()V") if has(Flags::PUBLIC) && !class.access.has(Flags::ABSTRACT) => {
            (serialization(Flags::PUBLIC), &b"java/io/Externalizable"[..])
        }
        _ => return Ok(None),
    };
    // A method with such a name is hardly there for anything else, but a constructor is.
    Ok(match is_subtype(classes, class.name, supertype)? {
        Truth::Yes => Some(used),
        Truth::Unknown(_) if supertype == SERIALIZABLE => Some(used),
        Truth::Unknown(_) | Truth::No => None,
    })
}

/// Whether the member is a record's canonical constructor or one of its accessors.
fn is_of_record(class: &ClassView<'_>, member: NameAndType<'_>) -> Result<bool> {
    let Some(components) = record_components(class)? else { return Ok(false) };
    let is_accessor =
        |it: &NameAndType<'_>| member.name == it.name && member.descriptor.strip_prefix(b"()") == Some(it.descriptor);
    Ok(member.name == b"<init>" && member.descriptor == constructor_of(&components)
        || components.iter().any(is_accessor))
}

/// The position of the constructor of a record that takes its components.
pub fn canonical_constructor(class: &ClassView<'_>) -> Result<Option<usize>> {
    Ok(record_components(class)?.and_then(|components| class.find_method(b"<init>", &constructor_of(&components))))
}

fn constructor_of(components: &[NameAndType<'_>]) -> Vec<u8> {
    let parameters = components.iter().flat_map(|component| component.descriptor);
    b"(".iter().chain(parameters).chain(b")V").copied().collect()
}

fn record_components<'c>(class: &ClassView<'c>) -> Result<Option<Vec<NameAndType<'c>>>> {
    let read = |cursor: &mut Cursor<'c>| {
        let (name, descriptor) = (Index::read(cursor)?, Index::read(cursor)?);
        Attributes::read(cursor)?;
        Ok(NameAndType { name: class.pool.utf8(name)?, descriptor: class.pool.utf8(descriptor)? })
    };
    class.attribute("Record").map(|data| Cursor::new(data).list(read)).transpose()
}
