//! The flags that a class file may not have (JVMS 4.1, 4.5, 4.6), and changes that a member's own code cannot survive.

use super::change::Demand;
use crate::classfile::{ClassView, Flags, Member, Version};
use crate::jvm::Visibility;

/// `nested` holds the flags of the class's `InnerClasses` row, if it has one.
pub fn of_class(class: &ClassView<'_>, nested: Option<Flags>, demand: &Demand, new: Flags) -> Option<&'static str> {
    let old = nested.unwrap_or(class.access);
    let is_sealed = class.attribute("PermittedSubclasses").is_some() && !demand.unseals;
    first([
        (
            nested.is_none() && matches!(demand.widest, Visibility::Private | Visibility::Protected),
            "a top-level class can only be `public` or `package`",
        ),
        (
            differ(old, demand.applied_to(old), Flags::STATIC),
            "`static` cannot be added to or removed from a class, because its constructors depend on it",
        ),
        (class.is_interface() && new.has(Flags::FINAL), "an interface cannot be final"),
        (class.is_interface() && demand.clear.has(Flags::ABSTRACT), "an interface must be abstract"),
        (new.has(Flags::FINAL) && new.has(Flags::ABSTRACT), "a class cannot be both final and abstract"),
        (new.has(Flags::FINAL) && is_sealed, "a sealed class cannot be final"),
    ])
}

pub fn of_field(class: &ClassView<'_>, old: Flags, new: Flags) -> Option<&'static str> {
    first([
        (
            class.is_interface() && differ(old, new, Flags(!Flags::SYNTHETIC.0)),
            "a field of an interface must stay public, static and final",
        ),
        (new.has(Flags::FINAL) && new.has(Flags::VOLATILE), "a field cannot be both final and volatile"),
    ])
}

pub fn of_method(class: &ClassView<'_>, method: &Member<'_>, new: Flags) -> Option<&'static str> {
    let (old, visibility) = (method.access, Visibility::of(new));
    let is_final_or_locked = new.has(Flags::FINAL | Flags::SYNCHRONIZED);
    let becomes_private = visibility == Visibility::Private && !old.has(Flags::PRIVATE);
    first([
        (
            differ(old, new, Flags::STATIC),
            "`static` cannot be added to or removed from a method, because its code and its callers depend on it",
        ),
        (
            differ(old, new, Flags::ABSTRACT | Flags::NATIVE),
            "`abstract` and `native` cannot be added or removed, because they say whether the method has code",
        ),
        (method.is_constructor() && is_final_or_locked, "a constructor cannot be final or synchronized"),
        (method.is_constructor() && new.has(Flags::BRIDGE), "a constructor cannot be a bridge"),
        (class.is_interface() && is_final_or_locked, "a method of an interface cannot be final or synchronized"),
        (
            class.is_interface() && matches!(visibility, Visibility::Package | Visibility::Protected),
            "a method of an interface can only be `public` or `private`",
        ),
        (
            new.has(Flags::ABSTRACT) && (is_final_or_locked || becomes_private),
            "an abstract method cannot be private, final or synchronized",
        ),
        (
            class.is_interface() && becomes_private && !method.is_static() && class.version < Version::JAVA_11,
            "before Java 11, `invokeinterface` cannot call a private method",
        ),
    ])
}

fn differ(old: Flags, new: Flags, flags: Flags) -> bool {
    old.only(flags) != new.only(flags)
}

fn first<const COUNT: usize>(checks: [(bool, &'static str); COUNT]) -> Option<&'static str> {
    checks.into_iter().find_map(|(fails, reason)| fails.then_some(reason))
}
