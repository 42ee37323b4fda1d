//! The rules for the version, and for the names and flags of a class and its members (JVMS 4.1, 4.5, 4.6).
//!
//! Old compilers wrote some flags that the specification forbids. Where HotSpot lets those pass, so does this.

use smallvec::SmallVec;

use super::{names, require};
use crate::Result;
use crate::classfile::{ClassView, Flags, Member, Version};

pub fn check_version(Version { major, minor }: Version) -> Result<()> {
    require!(major >= 45 && (major < 56 || matches!(minor, 0 | u16::MAX)), "{major}.{minor} is not a valid version");
    Ok(())
}

pub fn check_class(class: &ClassView<'_>) -> Result<()> {
    check_class_flags(class.access, class.version)?;
    let mut named = class.super_name.into_iter().chain([class.name]).chain(class.interface_names());
    require!(!named.any(|name| name.starts_with(b"[")), "an array type cannot be declared, extended or implemented");
    let is_root = class.name == b"java/lang/Object";
    require!(class.super_name.is_none() == is_root, "every class but java.lang.Object has a superclass");
    let extends_root = class.super_name.is_some_and(|name| name == b"java/lang/Object");
    require!(!class.is_interface() || extends_root, "the superclass of an interface must be java.lang.Object");
    require!(repeats(class.interface_names()).next().is_none(), "an interface is named twice");
    Ok(())
}

/// The positions of the items that equal an earlier one.
pub fn repeats<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> impl Iterator<Item = usize> {
    // Most lists are so short that a search costs less than a table.
    let (mut first, mut later) = (SmallVec::<[T; 16]>::new(), foldhash::HashSet::default());
    let mut is_new = move |item| match item {
        _ if first.contains(&item) => false,
        _ if first.len() == first.inline_size() => later.insert(item),
        _ => {
            first.push(item);
            true
        }
    };
    items.enumerate().filter_map(move |(position, item)| (!is_new(item)).then_some(position))
}

/// Also for a row of `InnerClasses`.
pub fn check_class_flags(access: Flags, version: Version) -> Result<()> {
    let is_interface = access.has(Flags::INTERFACE);
    let is_abstract = access.has(Flags::ABSTRACT) || is_interface && version < Version::JAVA_6;
    require!(!(is_abstract && access.has(Flags::FINAL)), "a class cannot be both abstract and final");
    require!(is_abstract || !is_interface, "an interface must be abstract");
    if version >= Version::JAVA_5 {
        require!(
            !is_interface || !access.has(Flags::SUPER | Flags::ENUM),
            "an interface cannot be ACC_SUPER or an enum"
        );
        require!(is_interface || !access.has(Flags::ANNOTATION), "an annotation type must be an interface");
    }
    Ok(())
}

fn check_visibility(access: Flags) -> Result<()> {
    require!(
        access.only(Flags::VISIBILITY).0.count_ones() <= 1,
        "it has more than one of public, protected and private"
    );
    Ok(())
}

/// `flags` in a class of at least version `since`, and otherwise none.
fn from(since: Version, class: &ClassView<'_>, flags: Flags) -> Flags {
    if class.version >= since { flags } else { Flags::NONE }
}

pub fn check_field(class: &ClassView<'_>, field: &Member<'_>) -> Result<()> {
    names::check_field_name(field.name, class.version)?;
    names::check_field_type(field.descriptor, class.version)?;
    check_visibility(field.access)?;
    require!(!(field.access.has(Flags::FINAL) && field.access.has(Flags::VOLATILE)), "it is both final and volatile");
    let constant = Flags::PUBLIC | Flags::STATIC | Flags::FINAL;
    let judged = constant | Flags::TRANSIENT | from(Version::JAVA_5, class, Flags::ENUM);
    require!(
        !class.is_interface() || field.access.only(judged) == constant,
        "an interface's field must be public static final"
    );
    Ok(())
}

pub fn check_method(class: &ClassView<'_>, method: &Member<'_>) -> Result<()> {
    let (access, slots) =
        (method.access, names::check_method(method.name, method.descriptor, class.version)?.parameter_slots());
    require!(method.is_static() || slots < 255, "its receiver and parameters take more than 255 slots");
    if method.is_static_initializer() {
        let is_plain = access.has(Flags::STATIC) && slots == 0;
        require!(is_plain || class.version < Version::JAVA_7, "<clinit> must be static and take nothing");
        return Ok(());
    }
    check_visibility(access)?;
    let bodily = Flags::FINAL | Flags::NATIVE | from(Version::JAVA_5, class, Flags::SYNCHRONIZED);
    if method.is_constructor() {
        require!(!class.is_interface(), "an interface cannot have a constructor");
        let forbidden = bodily | Flags::STATIC | Flags::SYNCHRONIZED | Flags::ABSTRACT;
        require!(
            !access.has(forbidden | from(Version::JAVA_5, class, Flags::BRIDGE)),
            "a constructor cannot have these flags"
        );
    }
    if access.has(Flags::ABSTRACT) {
        // From Java 17 on, `ACC_STRICT` means nothing.
        let strict = from(Version::JAVA_5, class, Flags::STRICT).without(from(Version::JAVA_17, class, Flags::STRICT));
        require!(
            !access.has(bodily | Flags::PRIVATE | Flags::STATIC | strict),
            "an abstract method cannot have these flags"
        );
    }
    if class.is_interface() {
        require!(!access.has(bodily), "an interface's method cannot be final, native or synchronized");
        require!(access.has(Flags::PUBLIC | Flags::PRIVATE), "an interface's method must be public or private");
        require!(
            access.has(Flags::ABSTRACT) || class.version >= Version::JAVA_8,
            "before version 52, an interface's methods must be abstract"
        );
    }
    Ok(())
}
